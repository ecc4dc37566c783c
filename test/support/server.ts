import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll } from "vitest";
import type { Instance, InstanceOptions } from "../../src/cli/local/instance.ts";
import { request } from "../../src/cli/request.ts";
import { startWithCaller } from "./books-rpc.ts";
import type { Json } from "./caller.ts";
import { borrowInstance } from "./spare.ts";

export type { Json };

/** Waits between polls, for a quarter of the time so far: each poll is work for the server that we are waiting on. */
export const pause = (began: number) => sleep(Math.min(Math.max((Date.now() - began) / 4, 25), 400));

/** The real Workers on Miniflare, as `mazda serve` runs them, and a client for their API. */
export const startServer = async (options?: InstanceOptions) => withClient(await startWithCaller(options));

/** The same, but cheap while `variables` is the only option: a server that an earlier test closed is emptied for it. */
export const borrowServer = async (options?: InstanceOptions) => withClient(await borrowInstance(options));

export function withClient(instance: Instance) {
  /** As any client sends it: books that do not exist are not made. */
  const sendBare = (path: string, init: RequestInit = {}) =>
    fetch(instance.url + path, { ...init, headers: { authorization: `Bearer ${instance.token}`, ...init.headers } });

  const makeBooks = (key: string) =>
    sendBare("/v1/entities", { method: "POST", body: JSON.stringify({ key, name: key }) });

  /** Makes the books that the path names, if there are none, so that a test can have its own by naming them. */
  async function withBooks<Reply extends { status: number }>(path: string, ask: () => Promise<Reply>) {
    const reply = await ask();
    const entity = reply.status === 404 && new URL(path, instance.url).searchParams.get("entity")?.toLowerCase();
    if (!entity) return reply;
    const { items } = await get("/v1/entities?limit=1000");
    // A request sent at the same time may have made them already.
    if (!items.some(({ key }: Json) => key === entity)) await makeBooks(entity);
    return ask();
  }

  const send = (path: string, init: RequestInit = {}) => withBooks(path, () => sendBare(path, init));

  /** Most of the suite's requests come here. With `fetch`, each would cost this process as much as it costs the server. */
  const forJson = (method: string, path: string, body?: string | Uint8Array, type?: string) =>
    withBooks(path, async (): Promise<{ status: number; body: Json }> => {
      const headers = { authorization: `Bearer ${instance.token}`, ...(type && { "content-type": type }) };
      const reply = await request(instance.url + path, { method, headers, body });
      return { status: reply.status, body: await json(reply.body) };
    });

  const call = (method: string, path: string, body?: unknown) =>
    body === undefined ? forJson(method, path) : forJson(method, path, JSON.stringify(body), "application/json");

  /** The body of a call that must succeed. */
  async function ok(method: string, path: string, body?: unknown): Promise<Json> {
    const reply = await call(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${reply.body.detail}`);
    return reply.body;
  }

  const get = (path: string) => ok("GET", path);

  async function upload(content: string | Uint8Array, query = ""): Promise<string> {
    const type = typeof content === "string" ? "text/plain;charset=UTF-8" : undefined;
    const { status, body } = await forJson("POST", `/v1/documents?name=test-file&${query}`, content, type);
    if (status >= 300) throw new Error(`upload: ${status} ${body.detail}`);
    return body.id;
  }

  async function idle() {
    const began = Date.now();
    while ((await get("/v1/status")).pending > 0) {
      if (Date.now() - began > 100_000) throw new Error("The server still has work pending.");
      await pause(began);
    }
  }

  /** Uploads one file and gives the document once it has been dealt with. */
  async function ingest(content: string | Uint8Array, query = "") {
    const id = await upload(content, query);
    await pause(Date.now());
    await idle();
    return get(`/v1/documents/${id}`);
  }

  return { ...instance, send, sendBare, makeBooks, call, ok, get, upload, idle, ingest };
}

export type Server = Awaited<ReturnType<typeof startServer>>;

/** One borrowed server for all the tests of a file. Give each test an `entity` of its own to keep their books apart. */
export function useServer(options?: InstanceOptions): Server {
  const server = {} as Server;
  beforeAll(async () => void Object.assign(server, await borrowServer(options)));
  afterAll(() => server.close());
  return server;
}
