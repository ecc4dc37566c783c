import type { ToolCallRecord } from "../../contracts/trace.ts";

const DONE = "approved|posted|re-?categori[sz]ed|paid|transferred|settled";
const ADVERB = "(?:now |just |already |successfully |also ){0,2}";
const OWN_DEED = new RegExp(`\\bI(?: have|['’]ve)? ${ADVERB}(?:${DONE}|gone live|went live)\\b`, "i");
const SUGGESTION_DONE = new RegExp(
  `\\b(?:(?:suggestion|change|categori[sz]ation|settlement) (?:has|is|was) ${ADVERB}(?:been )?${ADVERB}(?:${DONE})|(?:it|this) (?:has|is) ${ADVERB}(?:been )?${ADVERB}approved)\\b`,
  "i",
);
const UNREAL =
  /\b(?:if|once|when|until|unless|before|after|whether|not|never|nothing|no|cannot|only|say|claim)\b|n['’]t\b|\?/i;

const wentThrough = ({ result }: ToolCallRecord): boolean =>
  /"status":"(?:approved|done)"/.test(JSON.stringify(result ?? null));

/**
 * The sentences that call a change done when it cannot be. It knows only plain English wordings, and leaves alone a
 * sentence that denies or supposes, or that could be about an expense which the books do hold.
 */
export function falseClaims(reply: string, suggestions: ToolCallRecord[]): string[] {
  // A person's blanket rule may have approved it there and then.
  if (suggestions.some(wentThrough)) return [];
  return reply
    .split(/(?<=[.!?]) |\n/)
    .filter((sentence) => OWN_DEED.test(sentence) || (suggestions.length > 0 && SUGGESTION_DONE.test(sentence)))
    .filter((sentence) => !UNREAL.test(sentence));
}
