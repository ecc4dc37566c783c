import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, request as plain, type ServerResponse } from "node:http";
import { request as secure } from "node:https";
import type { AddressInfo } from "node:net";
import { mayHaveWorked } from "../../shared/loop/contracts/model.ts";
import type { Endpoint } from "../config.ts";

/** In a JSON string the quotes would be escaped, so no text that a model writes can match. */
const STOP_REASON = /"stop_reason"\s*:\s*"(\w+)"/g;
const OVERLAP = 80;

/** What the forwarder saw of a run's model calls. The SDK tells none of it. */
interface Seen {
  redirected: boolean;
  /** The service may have charged for a call whose reply never came whole. */
  maybe_billed: boolean;
  /** Of each reply, in order. */
  stop_reasons: string[];
}

interface Forwarder extends Disposable {
  /** What the SDK is given in place of the service's address and key. Both die with the run. */
  endpoint: Endpoint;
  seen: Seen;
}

function fail(response: ServerResponse, status: number, message: string): void {
  if (response.headersSent) return void response.destroy();
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify({ type: "error", error: { type: "api_error", message } }));
}

function passOn(reply: IncomingMessage, response: ServerResponse, seen: Seen): void {
  const status = reply.statusCode ?? 502;
  if (status >= 300 && status < 400) {
    seen.redirected = true;
    reply.resume();
    fail(response, 502, "A redirect is not followed.");
    return;
  }
  if (mayHaveWorked(status)) seen.maybe_billed = true;
  let [tail, stop] = ["", ""];
  reply.on("data", (chunk: Buffer) => {
    const text = tail + chunk.toString("latin1");
    stop = [...text.matchAll(STOP_REASON)].at(-1)?.[1] ?? stop;
    tail = text.slice(-OVERLAP);
  });
  reply.on("end", () => stop && seen.stop_reasons.push(stop));
  reply.on("error", () => {
    seen.maybe_billed ||= status < 300;
    response.destroy();
  });
  reply.pipe(response.writeHead(status, reply.headers));
}

/**
 * The SDK follows a redirect, with the key and the documents, and no option stops it. So it never has the key, and
 * calls this on loopback, which calls the configured address and no other.
 */
export async function startForwarder({ url, secret }: Endpoint): Promise<Forwarder> {
  const seen: Seen = { redirected: false, maybe_billed: false, stop_reasons: [] };
  // Other users of this host can reach the port, but do not know the path.
  const prefix = `/${randomUUID()}`;
  const server = createServer((request, response) => {
    const path = request.url ?? "";
    if (path !== prefix && !path.startsWith(`${prefix}/`)) return fail(response, 404, "There is no such route.");
    const target = new URL(url + path.slice(prefix.length));
    const headers = { ...request.headers, host: target.host, "x-api-key": secret, "accept-encoding": "identity" };
    const onward = (target.protocol === "https:" ? secure : plain)(target, {
      method: request.method,
      headers,
      // A kept connection that the service had closed would pass for a call that was lost.
      agent: false,
    });
    let connected = false;
    onward.on("socket", (socket) =>
      socket.once(target.protocol === "https:" ? "secureConnect" : "connect", () => {
        connected = true;
      }),
    );
    onward.on("response", (reply) => passOn(reply, response, seen));
    onward.on("error", (error) => {
      seen.maybe_billed ||= connected && request.method === "POST";
      fail(response, 502, `The model's service cannot be reached: ${error.message}`);
    });
    response.on("close", () => response.writableEnded || onward.destroy());
    request.pipe(onward);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    endpoint: { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`, secret: "forwarded" },
    seen,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
