import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll } from "vitest";
import { type Instance, type InstanceOptions, startInstance } from "../../src/cli/local/instance.ts";
import type { Json } from "./caller.ts";
import { borrowInstance } from "./spare.ts";

export type { Json };

/** Waits between polls, for a quarter of the time so far: each poll is work for the server that we are waiting on. */
export const pause = (began: number) => sleep(Math.min(Math.max((Date.now() - began) / 4, 25), 400));

/** The real Workers on Miniflare, as `mazda serve` runs them, and a client for their API. */
export const startServer = async (options?: InstanceOptions) => withClient(await startInstance(options));

/** The same, but cheap while `variables` is the only option: a server that an earlier test closed is emptied for it. */
export const borrowServer = async (options?: InstanceOptions) => withClient(await borrowInstance(options));

export function withClient(instance: Instance) {
  /** As any client sends it: books that do not exist are not made. */
  const sendBare = (path: string, init: RequestInit = {}) =>
    fetch(instance.url + path, { ...init, headers: { authorization: `Bearer ${instance.token}`, ...init.headers } });

  const makeBooks = (key: string) =>
    sendBare("/v1/entities", { method: "POST", body: JSON.stringify({ key, name: key }) });

  /** Makes the books that the path names, if there are none, so that a test can have its own by naming them. */
  async function send(path: string, init: RequestInit = {}) {
    const response = await sendBare(path, init);
    const entity = new URL(path, instance.url).searchParams.get("entity")?.toLowerCase();
    if (response.status !== 404 || !entity) return response;
    const { items }: Json = await (await sendBare("/v1/entities?limit=1000")).json();
    // A request sent at the same time may have made them already.
    if (!items.some(({ key }: Json) => key === entity)) await makeBooks(entity);
    return sendBare(path, init);
  }

  async function call(method: string, path: string, body?: unknown): Promise<{ status: number; body: Json }> {
    const json =
      body === undefined ? {} : { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
    const response = await send(path, { method, ...json });
    return { status: response.status, body: await response.json() };
  }

  /** The body of a call that must succeed. */
  async function ok(method: string, path: string, body?: unknown): Promise<Json> {
    const reply = await call(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${reply.body.detail}`);
    return reply.body;
  }

  const get = (path: string) => ok("GET", path);

  async function upload(content: string | Uint8Array, query = ""): Promise<string> {
    const response = await send(`/v1/documents?name=test-file&${query}`, { method: "POST", body: content });
    const body: Json = await response.json();
    if (!response.ok) throw new Error(`upload: ${response.status} ${body.detail}`);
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
