// One HTTP request. `fetch` would do, but loading it takes a third of a short command's time.
import type { Agent, IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { VERSION } from "./package.ts";

const CONNECT_MS = 10_000;
const SILENCE_MS = 300_000;
/** workerd closes an unused connection after five seconds, and a request sent just then would be lost. */
const UNUSED_MS = 4_000;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface Sent {
  method: string;
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

export interface Received {
  status: number;
  ok: boolean;
  headers: Pick<Headers, "get">;
  /** Read it or destroy it, or it keeps the process alive. */
  body: Readable;
}

/** An `import` of node:http would load `fetch` too. */
const { getBuiltinModule: builtIn } = process;

const agents: Record<string, Agent> = {};

function unpacked(message: IncomingMessage): Readable {
  if (message.headers["content-encoding"] !== "gzip") return message;
  // A failure of either stream reaches whoever reads the last.
  return builtIn("node:stream").pipeline(message, builtIn("node:zlib").createGunzip(), () => {});
}

/** It follows no redirect, so the token goes only where the user said. */
export function request(url: string, { method, headers, body }: Sent): Promise<Received> {
  return new Promise((resolve, reject) => {
    const { protocol } = new URL(url);
    const secure = protocol === "https:";
    const client = secure ? builtIn("node:https") : builtIn("node:http");
    // Node's own agent has the proxy, if the user turned that on.
    agents[protocol] ??= new client.Agent({ ...Object(client.globalAgent).options, timeout: UNUSED_MS });
    const usual = { accept: "*/*", "user-agent": `mazda/${VERSION}`, ...(secure && { "accept-encoding": "gzip" }) };
    const options = { method, headers: { ...usual, ...headers }, agent: agents[protocol], timeout: CONNECT_MS };

    const sending = client.request(url, options, (message) => {
      const { statusCode: status = 0 } = message;
      if (REDIRECTS.includes(status)) return void sending.destroy(new Error("unexpected redirect"));
      const get = (name: string): string | null => message.headers[name]?.toString() ?? null;
      resolve({ status, ok: status >= 200 && status < 300, headers: { get }, body: unpacked(message) });
    });
    sending.setTimeout(SILENCE_MS, () => sending.destroy(new Error("it stayed silent for too long")));
    sending.on("error", reject).end(body);
  });
}
