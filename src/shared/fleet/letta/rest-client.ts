import type { Letta as Client } from "@letta-ai/letta-client";
import { z } from "zod";
import { Refusal } from "../../core/refusal.ts";
import { down, misconfigured, noLetta, wrongToken } from "./faults.ts";

const CALL_MS = 60_000;
const DETAIL_CHARACTERS = 500;

export interface RestAddress {
  url: string;
  token: string;
  fetch?: typeof fetch;
}

/** One exchange with the server, never repeated. It throws an `Outage`, a `Refusal`, or the reason of `signal`. */
export type Ask = <Reply>(
  reply: z.ZodType<Reply>,
  request: (client: Client) => Promise<unknown>,
  options?: { signal?: AbortSignal; timeout_ms?: number },
) => Promise<Reply>;

/** What the client throws for a reply that is no success. */
const Failure = z.object({
  status: z.int(),
  error: z.object({ detail: z.string() }).catch({ detail: "" }),
});

function faultOf(thrown: unknown): Error {
  const failure = Failure.safeParse(thrown).data;
  if (!failure) return down("Letta cannot be reached at MAZDA_LETTA_URL, or its answer was not whole.");
  const { status } = failure;
  const detail = failure.error.detail.slice(0, DETAIL_CHARACTERS);
  if (status === 401 || status === 403) return wrongToken();
  if (/^NOT_FOUND: Handle|Must specify either model/.test(detail)) {
    return misconfigured(`Set MAZDA_LETTA_MODEL to a handle that Letta lists at /v1/models. It says: ${detail}`);
  }
  // Any other 404 is a wrong address. Taken for a missing agent, it would have the fleet made anew.
  if (status === 404 && /^Agent .*not found/.test(detail)) return new Refusal(404, "Letta has no such agent.");
  if (detail && [400, 413, 422].includes(status)) return new Refusal(422, `Letta refused the request: ${detail}`);
  if (status < 400 || status === 404 || status === 405) {
    return misconfigured(`MAZDA_LETTA_URL answers HTTP ${status}. Give the address of Letta's REST API, without /v1.`);
  }
  return down(`Letta is not working (HTTP ${status}). ${detail}`.trim(), 30);
}

async function clientOf({ url, token, fetch: send = fetch }: RestAddress, signal: AbortSignal): Promise<Client> {
  const { Letta } = await import("@letta-ai/letta-client");
  return new Letta({
    baseURL: url,
    apiKey: null,
    // A repeated POST would make a second agent, or say the same thing twice.
    maxRetries: 0,
    // The signal is the timeout: it covers the reply's body too.
    timeout: 3_600_000,
    logLevel: "off",
    // The client adds headers from the environment, and no option stops that, so they are replaced here.
    fetch: (target, init) =>
      send(target, {
        method: init?.method,
        body: init?.body,
        headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
        // A followed redirect would carry the token and the document to an address that nobody configured.
        redirect: "manual",
        signal,
      }),
  });
}

export const asker =
  (address: RestAddress): Ask =>
  async (reply, request, { signal, timeout_ms = CALL_MS } = {}) => {
    // With an empty address the client would turn to Letta's cloud.
    if (!address.url) throw noLetta();
    const late = AbortSignal.timeout(timeout_ms);
    const client = await clientOf(address, signal ? AbortSignal.any([signal, late]) : late);
    const [outcome] = await Promise.allSettled([request(client)]);
    // Also after a success: the client ends an aborted stream as though it were whole.
    signal?.throwIfAborted();
    if (late.aborted) throw down("Letta did not answer in time.", 30);
    if (outcome.status === "rejected") throw faultOf(outcome.reason);
    const { data, error } = reply.safeParse(outcome.value);
    if (error) throw down("MAZDA_LETTA_URL answered in a form that is not that of Letta's REST API.", 30);
    return data;
  };
