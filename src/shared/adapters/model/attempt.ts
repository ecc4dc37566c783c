import { messageOf } from "../../contracts/refusal.ts";
import { retryAfterSeconds } from "../../contracts/retry-after.ts";
import type { Dialect, Endpoint, Said, Sending } from "./dialect.ts";

/** The statuses with which a service says that the request itself is at fault. */
const BAD_REQUEST = [400, 413, 422];
const QUOTED_CHARACTERS = 300;
/** The longest that a queue can delay a message. */
const MAX_WAIT_SECONDS = 86_400;
const PROBE_MS = 5_000;

export interface Fault {
  /** `passing` may be gone in a moment; `standing` will not; for one left `unanswered` the service may have charged. */
  fault: "request" | "passing" | "standing" | "unanswered";
  reason: string;
  /** The service's own words. */
  complaint: string;
  asked_seconds: number;
}

function byStatus(status: number, { variables }: Dialect, { model }: Endpoint): [Fault["fault"], string] {
  if (BAD_REQUEST.includes(status)) return ["request", "The model's service refused the request"];
  if (status === 401 || status === 403) return ["standing", `The model's service refused ${variables.key}`];
  if (status === 404) return ["standing", `The service at ${variables.url} has no such route, or no model ${model}`];
  if (status === 429) return ["passing", "The model's service is limiting its rate"];
  if (status < 400) return ["standing", `${variables.url} redirects, and a redirect is not followed`];
  return [status === 408 || status >= 500 ? "passing" : "standing", "The model's service failed"];
}

function faultOf(error: unknown, dialect: Dialect, endpoint: Endpoint, now: Date): Fault {
  const { status, headers, cause } = error as { status?: number; headers?: Headers; cause?: unknown };
  const words = messageOf(status === undefined ? (cause ?? error) : error);
  // A service may quote the key that it refuses, and this text is stored and shown.
  const complaint = (endpoint.key ? words.replaceAll(endpoint.key, "[key]") : words).slice(0, QUOTED_CHARACTERS);
  const [fault, what]: [Fault["fault"], string] =
    status === undefined
      ? ["passing", `The model's service at ${dialect.variables.url} could not be reached`]
      : byStatus(status, dialect, endpoint);
  // For a refused key, even a part of it.
  const reason = `${what} (${status === 401 ? status : complaint}).`;
  return { fault, reason, complaint, asked_seconds: retryAfterSeconds(headers, now, MAX_WAIT_SECONDS) ?? 0 };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** workerd has one error for a connection that was refused, which costs nothing, and one that was cut, which may. */
const isListening = ({ url }: Endpoint): Promise<boolean> =>
  fetch(url, { method: "HEAD", redirect: "manual", signal: AbortSignal.timeout(PROBE_MS) }).then(
    () => true,
    () => false,
  );

export interface Line {
  dialect: Dialect;
  endpoint: Endpoint;
  timeout_seconds: number;
  now(): Date;
}

/** Sends a request once, and never throws. */
export async function attempt(line: Line, request: Sending): Promise<Said | Fault> {
  const { dialect, endpoint, timeout_seconds } = line;
  const plain = (fault: Fault["fault"], reason: string): Fault => ({ fault, reason, complaint: "", asked_seconds: 0 });
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), timeout_seconds * 1_000);
  try {
    const body = await (await dialect.send(endpoint, request, deadline.signal)).text();
    const what = body.trim() ? "something that is not a model's reply" : "nothing";
    const unreadable = `The service at ${dialect.variables.url} answered with ${what}.`;
    return dialect.read(parsed(body)) ?? plain("standing", unreadable);
  } catch (error) {
    if (deadline.signal.aborted) return plain("unanswered", `The model timed out: no answer in ${timeout_seconds} s.`);
    if ((error as { status?: number }).status === undefined && (await isListening(endpoint))) {
      return plain("unanswered", "The connection to the model's service was lost before it had answered.");
    }
    return faultOf(error, dialect, endpoint, line.now());
  } finally {
    clearTimeout(timer);
  }
}
