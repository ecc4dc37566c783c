import type { IncomingMessage, ServerResponse } from "node:http";
import type { Chance } from "./chance.ts";
import { FAULTS, type Fault, type Faults } from "./faults.ts";
import { type Listener, listen } from "./listen.ts";

const PASSED_HEADERS = ["authorization", "content-type", "idempotency-key", "webhook-id"];
/** One failure is mended by a retry within the call. It takes several in a row to make an outage. */
const STREAK = 0.5;

export interface Call {
  method: string;
  path: string;
  headers: Record<string, string>;
}

export interface GatewayOptions {
  service: "model" | "executor" | "Mattermost" | "webhook" | "QuickBooks" | "SDK";
  /** Undefined while the service is down. */
  origin(): string | undefined;
  /** How likely a fault that is due is to strike this call. */
  probability(call: Call): number;
  /** Runs as the service begins its work, and is told when that has ended. */
  meanwhile?(isDone: () => boolean): Promise<void>;
  /** Runs when the service has done its work, and the caller does not know it yet. */
  afterwards(call: Call, isLost: boolean): Promise<void>;
}

function callOf({ method = "", url: path = "", headers }: IncomingMessage): Call {
  const passed = PASSED_HEADERS.filter((name) => headers[name]).map((name) => [name, String(headers[name])]);
  return { method, path, headers: Object.fromEntries(passed) };
}

/** Stands between the Workers and an outside service, and fails their calls. */
export function startGateway(options: GatewayOptions, faults: Faults, chance: Chance): Promise<Listener> {
  const own = FAULTS.filter((fault) => fault.startsWith(`${options.service}: `));
  let justFailed = false;

  function turnAway(fault: Fault, response: ServerResponse): void {
    if (fault.endsWith("connection cut")) response.destroy();
    else if (fault.endsWith("429")) response.writeHead(429, { "retry-after": chance.pick(["1", "10", "45"]) }).end();
    else response.writeHead(chance.pick([500, 502, 503]) ?? 500).end();
  }

  async function forward({ path, ...call }: Call, body: Buffer<ArrayBuffer>): Promise<[Response, Buffer] | null> {
    const origin = options.origin();
    if (!origin) return null;
    const answer = await fetch(origin + path, { ...call, body: body.length > 0 ? body : null, redirect: "manual" });
    return [answer, Buffer.from(await answer.arrayBuffer())];
  }

  return listen(async (request, body, response) => {
    const call = callOf(request);
    // A HEAD only asks whether the service is there, which it is.
    if (call.method === "HEAD") return response.end();
    const strikes = chance.happens(justFailed ? STREAK : options.probability(call));
    const fault = strikes ? chance.pick(own.filter((each) => faults.wants(each, 1))) : undefined;
    justFailed = fault !== undefined;
    if (fault && !fault.endsWith("answer lost")) {
      faults.count(fault, call.path);
      return turnAway(fault, response);
    }
    let isDone = false;
    void options.meanwhile?.(() => isDone);
    const answered = await forward(call, body).catch(() => null);
    isDone = true;
    if (!answered) return response.destroy();
    // A caller that was killed in the meantime has no answer to lose.
    if (fault && !response.destroyed) faults.count(fault, call.path);
    await options.afterwards(call, fault !== undefined);
    if (fault) return response.destroy();
    const [{ status, headers }, bytes] = answered;
    const kept = [...headers].filter(([name]) => ["content-type", "date", "location", "retry-after"].includes(name));
    return response.writeHead(status, Object.fromEntries(kept)).end(bytes);
  });
}
