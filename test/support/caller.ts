// Apart from server.ts, so that the simulation can use the stand-ins without vitest or the spare servers.

// biome-ignore lint/suspicious/noExplicitAny: a test asserts on the shape that it gets
export type Json = any;

/** As much of a test's server as a stand-in calls. */
export interface Caller {
  url: string;
  ok(method: string, path: string, body?: unknown): Promise<Json>;
  send(path: string, init?: RequestInit): Promise<Response>;
  idle(): Promise<void>;
}
