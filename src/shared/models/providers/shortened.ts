// Ollama shortens a request that does not fit its context, and answers what is left as if it were all. Its chat
// completions have no switch against that, and only the count of tokens shows it.
import type { Sending } from "./api.ts";
import type { Said } from "./attempt.ts";
import { textOf } from "./prices.ts";

const OLLAMA = "fp_ollama";
/** Its default context, and no token is shorter than a byte. */
const ALWAYS_FITS_BYTES = 4_096;
/** However long its messages are, it keeps at least this much of them. */
const LEAST_KEPT_TOKENS = 1_024;
const ADDITION = "\n\nThat is all.";

export const SHORTENED =
  "The request does not fit the model's context, and Ollama left part of it out. Raise OLLAMA_CONTEXT_LENGTH.";

const countOf = ({ tokens }: Said): number => (tokens ? tokens.input + tokens.cached + tokens.written : 0);

/** The system message and the last one are never dropped. A count below their words is not of the whole prompt. */
function leastCount({ messages }: Sending): number {
  const kept = messages.filter(({ role }, position) => role === "system" || position === messages.length - 1);
  return Math.min(kept.flatMap(({ content }) => content.split(/\s+/, LEAST_KEPT_TOKENS)).length, LEAST_KEPT_TOKENS);
}

/**
 * Asks for one token more, with a few words added to the oldest message, which is the first to go. If the count does
 * not rise, then that message was dropped, or the prompt was cut to a fixed length.
 */
export async function wasShortened(
  request: Sending,
  said: Said,
  ask: (control: Sending) => Promise<Said>,
): Promise<boolean> {
  if (said.fingerprint !== OLLAMA) return false;
  const hasPictures = request.messages.some((message) => message.role === "user" && message.pictures?.length);
  if (!hasPictures && new TextEncoder().encode(textOf(request)).length <= ALWAYS_FITS_BYTES) return false;
  const least = leastCount(request);
  if (countOf(said) < least) return false;
  const oldest = request.messages.find(({ role }) => role !== "system");
  const messages = request.messages.map((one) => (one === oldest ? { ...one, content: one.content + ADDITION } : one));
  const control = countOf(await ask({ ...request, messages, max_output_tokens: 1 }));
  return control >= least && control <= countOf(said);
}
