import type { Mail } from "../contracts/reader.ts";
import { isPriced } from "../extract/message.ts";

/** A label and its amount, and no sentence: "Order total: $12.50", and not "I think the total was $12.50". */
const TOTAL_LINE =
  /^(?:\p{L}+ )?(?:total\p{L}*|amount|balance due|paid|charged|summe|gesamt\p{L}*|montant|importe|totaal|jumlah)(?: \p{L}+)?(?: \([^)]*\))?[ :.]*(?:[A-Z]{2,3} ?)?\p{Sc}? ?\d/iu;
const LONGEST_LABEL = 80;

/** The place of the first total. A table may put the amount on the line below its label. */
function totalAt(lines: string[]): number {
  return lines.findIndex((line, at) => {
    const stated = isPriced([line]) ? line : `${line} ${lines[at + 1] ?? ""}`;
    return !stated.includes("?") && isPriced([stated]) && TOTAL_LINE.test(stated.slice(0, LONGEST_LABEL));
  });
}

const linesOf = (text: string): string[] =>
  text
    .split("\n")
    .map((line) => line.replace(/[\s>*|]+/g, " ").trim())
    .filter(Boolean);

/** A question about money must not become an expense, so the sender's own text is a receipt only if nothing asks first. */
export function bodyKind(
  { subject, written, forwarded, origin }: Pick<Mail, "subject" | "written" | "forwarded" | "origin">,
  signature: string,
): Mail["body"] {
  const [own, passedOn] = [linesOf(written), linesOf(forwarded)];
  if (totalAt(passedOn) >= 0) return "receipt";
  // A receipt may be pasted below a signature, or have a rule of two dashes in it.
  const whole = [...own, ...linesOf(signature)];
  const total = totalAt(whole);
  // A program's "Need help?" asks nothing, and would get no answer.
  const asks =
    origin === "person" && [subject, ...(total < 0 ? own : whole.slice(0, total))].some((line) => line.includes("?"));
  if (total >= 0) return asks ? "priced" : "receipt";
  return isPriced(passedOn) || (isPriced(own) && !asks) ? "priced" : "other";
}
