// The calls that the application, and not the agent, records on a trace.
import type { Posting, Purchase } from "../../books/contracts/books.ts";
import type { RowsPosted } from "../../books/contracts/postings.ts";
import type { DocumentKind } from "../../finance/contracts/kinds.ts";
import { COACHING_CALL, type Coaching } from "../../loop/contracts/reviews.ts";
import type { ToolCallRecord, Trace } from "../../loop/contracts/trace.ts";

/** In no toolset, so the dispatcher refuses it, and an agent cannot make a record of it that `ran`. */
const POSTING_CALL = "books.post";

/** What the books were given. Money spent is positive. */
interface Handed {
  kind: DocumentKind;
  rows: number;
  total_cents: number;
  /** A purchase's. */
  date?: string;
}

export interface PostingCall {
  input: Handed;
  result: Posting | RowsPosted;
}

export const postingCall = ({ input, result }: PostingCall): ToolCallRecord => ({
  name: POSTING_CALL,
  input,
  decision: "ran",
  result,
});

export function withPosting(trace: Trace, purchase: Purchase | null, result: Posting | undefined): Trace {
  if (!purchase || !result) return trace;
  const { date, total_cents } = purchase.fields;
  const call = postingCall({ input: { kind: purchase.kind, rows: 1, total_cents, date }, result });
  return { ...trace, tool_calls: [...trace.tool_calls, call] };
}

const recorded = ({ tool_calls }: Trace, wanted: string): ToolCallRecord | undefined =>
  tool_calls.find(({ name, decision }) => name === wanted && decision === "ran");

export const postingOf = (trace: Trace): PostingCall | undefined =>
  recorded(trace, POSTING_CALL) as PostingCall | undefined;

export const coachingOf = (trace: Trace): Coaching | undefined =>
  recorded(trace, COACHING_CALL)?.result as Coaching | undefined;
