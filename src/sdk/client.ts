// It takes only types from the declarations, since loading them would load zod into its user's program.
import type { z } from "zod";
import type { Operation, Output } from "../shared/core/operation.ts";
import { MazdaError } from "./error.ts";
import type { Connection } from "./types.ts";

/** Longer than the server ever holds a request for a task. */
const PATIENCE_MS = 60_000;

type Body<Op> = Op extends { input: infer Schema } ? z.input<Schema> : undefined;

export type Call = <Op extends Operation>(
  route: Op["route"],
  body: Body<Op>,
  options?: { id?: string; signal?: AbortSignal },
) => Promise<Output<Op>>;

export function createCall(agent: string, connection: Connection): Call {
  const { url = globalThis.process?.env.MAZDA_URL, token = globalThis.process?.env.MAZDA_TOKEN } = connection;
  if (!url || !/^https?:\/\/./.test(url)) {
    throw new Error("Set MAZDA_URL, or give `url`: the server's address, such as http://127.0.0.1:8787.");
  }
  if (!token) throw new Error(`Set MAZDA_TOKEN, or give \`token\`: a token of the server at ${url}.`);

  return async (route, body, { id = "", signal } = {}) => {
    const [method, path = ""] = route.split(" ");
    const address = path.replace("{agent}", encodeURIComponent(agent)).replace("{id}", encodeURIComponent(id));
    const json = JSON.stringify(body);
    const silence = (cause: Error): never => {
      throw new MazdaError(null, `No answer from the server at ${url}: ${cause.cause ?? cause.message}`, { cause });
    };
    const response = await fetch(url.replace(/\/$/, "") + address, {
      method,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: json,
      redirect: "manual",
      signal: AbortSignal.any([AbortSignal.timeout(PATIENCE_MS), ...(signal ? [signal] : [])]),
    }).catch(silence);
    const isJson = response.headers.get("content-type")?.includes("json");
    const text = await response.text().catch(silence);
    if (!isJson) throw new MazdaError(response.status, `${url} answered ${response.status}, and not in JSON.`);
    const reply = JSON.parse(text);
    if (!response.ok) throw new MazdaError(response.status, reply.detail ?? `${url} answered ${response.status}.`);
    return reply;
  };
}

/** Whether the same request may do better later. */
export const mayPass = (error: unknown): boolean =>
  error instanceof MazdaError && (error.status === null || error.status === 429 || error.status >= 500);
