import { z } from "zod";
import { retryAfterSeconds, tryJson } from "../../core/http.ts";
import { mayHaveWorked } from "../../loop/contracts/model.ts";
import { VARIABLES } from "../contracts/providers.ts";
import type { Endpoint } from "./api.ts";

/** The statuses with which a service says that the request itself is at fault. */
const BAD_REQUEST = [400, 413, 422];
const QUOTED_CHARACTERS = 300;
/** The longest that a queue can delay a message. */
const MAX_WAIT_SECONDS = 86_400;

/** `passing` may be gone in a moment; `standing` will not; for one left `unanswered` the service may have charged. */
type Kind = "request" | "passing" | "standing" | "unanswered";

export interface Fault {
  fault: Kind;
  reason: string;
  asked_seconds: number;
}

export const fault = (kind: Kind, reason: string): Fault => ({ fault: kind, reason, asked_seconds: 0 });

/** A service may quote the key that it refuses, and this text is stored and shown. */
export const quoted = (words: string, { key }: Endpoint): string =>
  (key ? words.replaceAll(key, "[key]") : words).slice(0, QUOTED_CHARACTERS).toWellFormed();

const Complaint = z.object({
  error: z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]),
});

/** For a person to read. Nothing is decided by it. */
const complaintIn = (body: string): string | undefined => Complaint.safeParse(tryJson(body)).data?.error;

function byStatus(status: number, { provider, model }: Endpoint): [Kind, string] {
  const { url, key } = VARIABLES[provider];
  if (BAD_REQUEST.includes(status)) return ["request", "The model's service refused the request"];
  if (status === 401 || status === 403) return ["standing", `The model's service refused ${key}`];
  if (status === 404) return ["standing", `The service at ${url} has no such route, or no model ${model}`];
  if (status === 429) return ["passing", "The model's service is limiting its rate"];
  if (status < 400) return ["standing", `${url} redirects, and a redirect is not followed`];
  if (mayHaveWorked(status)) return ["unanswered", "A gateway stopped waiting for the model"];
  return [status >= 500 ? "passing" : "standing", "The model's service failed"];
}

export function statusFault({ status, headers }: Response, body: string, endpoint: Endpoint, now: Date): Fault {
  const [kind, what] = byStatus(status, endpoint);
  // For a refused key, not even a part of it.
  const words = status === 401 ? "" : quoted(complaintIn(body) ?? body, endpoint);
  const asked_seconds = retryAfterSeconds(headers, now, MAX_WAIT_SECONDS) ?? 0;
  return { fault: kind, reason: `${what} (${`${status} ${words}`.trim()}).`, asked_seconds };
}

/** For a success that is no model's reply. A web page or a stated error cost nothing; a broken reply may have. */
export function unreadableFault(body: string, endpoint: Endpoint): Fault {
  const complaint = complaintIn(body);
  const what = body.trim() ? "something that is not a model's reply" : "nothing";
  const detail = complaint === undefined ? "" : ` (${quoted(complaint, endpoint)})`;
  const reason = `The service at ${VARIABLES[endpoint.provider].url} answered with ${what}${detail}.`;
  const begun = /^\s*(data:|event:|\{\s*"(id|object|choices|type|content|candidates|model)")/.test(body);
  return fault(begun && complaint === undefined ? "unanswered" : "standing", reason);
}
