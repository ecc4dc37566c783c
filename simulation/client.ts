import type { Page } from "../src/shared/core/page.ts";
import type { Outcome } from "./auditor/record.ts";
import type { Log } from "./log.ts";
import type { Server } from "./server.ts";

export const TOKEN = "operator-token";

export interface Reply<Body> {
  outcome: Outcome;
  /** Null unless it was acknowledged. */
  body: Body | null;
  detail: string;
}

export interface Client {
  /** A buffer goes as it is, and anything else as JSON. It never throws. */
  send<Body = { id: string }>(method: string, path: string, body?: unknown, headers?: object): Promise<Reply<Body>>;
  /** For when no fault is being caused: anything but success is an error. */
  must<Body>(method: string, path: string, body?: unknown): Promise<Body>;
  list<Item>(path: string): Promise<Item[]>;
  /** The first page; empty if there was no answer. */
  peek<Item>(path: string, limit?: number): Promise<Item[]>;
  url(): Promise<string>;
  fetch(path: string, init?: RequestInit): Promise<Response>;
}

const paged = (path: string, limit = 1_000): string => `${path}${path.includes("?") ? "&" : "?"}limit=${limit}`;

export function createClient(server: Server, log: Log): Client {
  async function request(path: string, init: RequestInit = {}): Promise<Response> {
    const { url } = await server.ready();
    const headers = { authorization: `Bearer ${TOKEN}`, ...init.headers };
    return server.during(fetch(url + path, { ...init, headers, redirect: "manual" }));
  }

  async function exchange<Body>(method: string, path: string, body: unknown, more: object): Promise<Reply<Body>> {
    const headers = { "content-type": "application/json", ...more };
    const json = body === undefined ? {} : { body: JSON.stringify(body), headers };
    try {
      const response = await request(path, {
        method,
        ...(Buffer.isBuffer(body) ? { body: new Uint8Array(body) } : json),
      });
      const text = await response.text();
      if (response.ok) return { outcome: "acknowledged", body: JSON.parse(text), detail: "" };
      return { outcome: response.status < 500 ? "refused" : "unknown", body: null, detail: text };
    } catch (error) {
      return { outcome: "unknown", body: null, detail: String(error) };
    }
  }

  async function send<Body>(method: string, path: string, body?: unknown, headers = {}): Promise<Reply<Body>> {
    const began = performance.now();
    const reply = await exchange<Body>(method, path, body, headers);
    if (method !== "GET" || reply.detail) {
      const given = Buffer.isBuffer(body) ? `${body.length} bytes` : (JSON.stringify(body) ?? "");
      const told = reply.detail || (reply.body as { id?: string }).id;
      const took = Math.round(performance.now() - began);
      log.write(
        `${method} ${path} ${given.slice(0, 200)}: ${reply.outcome} in ${took} ms ${told?.slice(0, 400) ?? ""}`,
      );
    }
    return reply;
  }

  async function must<Body>(method: string, path: string, body?: unknown): Promise<Body> {
    const reply = await send<Body>(method, path, body);
    if (reply.body === null) throw new Error(`${method} ${path} failed with no fault to explain it: ${reply.detail}`);
    return reply.body;
  }

  async function list<Item>(path: string, cursor = ""): Promise<Item[]> {
    const { items, next_cursor } = await must<Page<Item>>("GET", paged(path) + cursor);
    return next_cursor ? [...items, ...(await list<Item>(path, `&cursor=${encodeURIComponent(next_cursor)}`))] : items;
  }

  const peek = async <Item>(path: string, limit?: number): Promise<Item[]> =>
    (await send<Page<Item>>("GET", paged(path, limit))).body?.items ?? [];

  return { send, must, list, peek, fetch: request, url: async () => (await server.ready()).url };
}
