import { z } from "zod";
import { retryAfterSeconds } from "../../core/retry-after.ts";
import { IntuitFault } from "../contracts/intuit.ts";

const TIMEOUT_MS = 30_000;
/** The throttle counts requests by the minute. */
const THROTTLED_SECONDS = 60;
const LONGEST_WAIT_SECONDS = 3_600;

export interface Reply {
  status: number;
  /** Undefined when it is not JSON. */
  body: unknown;
}

/** Gives any answer that a second try would not change. */
export async function ask(url: string | URL, init: RequestInit): Promise<Reply> {
  // A followed redirect would hand a token to an address that nobody configured.
  const response = await fetch(url, { ...init, redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(
    () => Promise.reject(new IntuitFault("unavailable", "QuickBooks did not answer.")),
  );
  const { status, headers } = response;
  const body = await response.json().catch(() => undefined);
  if (status === 429) {
    const seconds = retryAfterSeconds(headers, new Date(), LONGEST_WAIT_SECONDS) ?? THROTTLED_SECONDS;
    throw new IntuitFault("unavailable", "QuickBooks asks for fewer requests (HTTP 429).", seconds);
  }
  if (status >= 500 || status === 408) throw new IntuitFault("unavailable", `QuickBooks answered HTTP ${status}.`);
  return { status, body };
}

/** An answer that was cut off looks like any other that cannot be read, so neither shows that a write failed. */
export function read<Schema extends z.ZodType>(schema: Schema, body: unknown): z.output<Schema> {
  const result = schema.safeParse(body);
  if (!result.success) throw new IntuitFault("unavailable", "QuickBooks gave an answer that cannot be read.");
  return result.data;
}

const Faulty = z.object({
  Fault: z.object({
    type: z.string().optional(),
    Error: z.array(z.object({ code: z.coerce.string(), Message: z.string(), Detail: z.string() }).partial()),
  }),
});
const AnyFaulty = z.union([Faulty, z.object({ QueryResponse: Faulty }).transform((body) => body.QueryResponse)]);

const CLOSED = "Its period is closed in QuickBooks. Reopen the period there, or change the purchase by hand.";

/** A fault may come with any status, 200 included. */
export function faultIn({ status, body }: Reply): IntuitFault | null {
  if (status === 401) return new IntuitFault("unauthorised", "QuickBooks does not accept the connection (HTTP 401).");
  const fault = AnyFaulty.safeParse(body).data?.Fault;
  if (!fault) return status === 200 ? null : new IntuitFault("refused", `QuickBooks answered HTTP ${status}.`);
  const { code = "unnumbered", Message, Detail } = fault.Error[0] ?? {};
  if (code === "5010") return new IntuitFault("stale", "Someone is changing the purchase in QuickBooks.");
  if (code === "6200" || code === "6210") return new IntuitFault("refused", CLOSED);
  // 600 is a request id that it has seen, so the first request with it may yet go through.
  const passing = code === "600" || fault.type === "SystemFault";
  const said = `QuickBooks answered with fault ${code}: ${(Detail || Message || "no reason").slice(0, 300)}`;
  return new IntuitFault(passing ? "unavailable" : "refused", said);
}
