import type { Figure } from "./find.ts";
import type { Fact } from "./sources.ts";

/** A rounded figure is at most this far from the true one, however few digits it has. */
const ROUNDING_SHARE = 0.05;
/** Among more operands some sum or difference would fit by chance, and sooner with counts, which are small. */
const MOST_OPERANDS = { money: 8, count: 3 };

const SAYS_NEGATIVE =
  /refund|credit|overdra|negative|minus|return|short|deficit|\bowe|\bback\b|withdr|debit|\bout\b|revers/i;
const SAYS_SUM = /total|together|\bsum|combined|\bin all\b|\badd|\bplus\b|\bmak(?:es|ing)\b|\bnet\b|\+/i;
const SAYS_DIFFERENCE =
  /differ|\b(?:more|less|fewer|higher|lower|up|down|gap|minus|left|leav\w+|remain\w*|short|over|under|rose|fell)\b|(?:in|de)crease| [-−] /i;
const SAYS_THEIRS =
  /\b(?:said|say|told|replied|answered|mention(?:ed)?|ask(?:ed)?|gave|quoted?|wrote|expect(?:ed)?|cited?|stated)\b|\byour (?:figure|number|estimate|amount|message|question)/i;
const DENIED =
  /(?:\bnot |\b(?:no|nothing|(?:not|cannot|n['’]t) (?:find|see|confirm|show|match)) [^,;:]{0,50}|n['’]t (?:find|see|confirm|show|match) [^,;:]{0,50})$/i;
const BOUND = /(?:(?:[a-z]{3}s|are|none) (?:over|above|under|below|of at least)|\b(?:last|past|next|top|first)) $/i;

const sentenceOf = ({ before, after }: Figure): string => `${before} ${after}`;

const isDollar = (code: string): boolean => /^(?:\$|USD|CAD|AUD|NZD|SGD|HKD|TWD|MXN|BRL)$/.test(code);

function sameCurrency(a: string | null, b: string | null): boolean {
  if (a === null || b === null || a === b) return true;
  if (a === "$" || b === "$") return isDollar(a) && isDollar(b);
  // A sign that several currencies share, such as ¥.
  return a.length === 1 ? !isDollar(b) : b.length === 1 && !isDollar(a);
}

function sameKind(figure: Figure, { kind, hundredths }: Fact): boolean {
  if (figure.kind === kind) return true;
  if (figure.kind === "percent" || kind === "percent") return false;
  // In a document, a bare 30 is more likely days than dollars.
  if (figure.kind === "money") return kind === "number" && (hundredths % 100 !== 0 || hundredths >= 10_000);
  return figure.kind === "number" || kind === "number";
}

const sameSize = ({ hundredths, rounded_to }: Figure, size: number): boolean =>
  Math.abs(Math.abs(hundredths) - Math.abs(size)) <= Math.min(rounded_to / 2, Math.abs(size) * ROUNDING_SHARE);

/** A negative amount may lose its sign only to a word that says as much. */
const sameSign = (figure: Figure, value: number): boolean =>
  figure.hundredths < 0 ? value < 0 : value >= 0 || SAYS_NEGATIVE.test(sentenceOf(figure));

export function states(figure: Figure, fact: Fact): boolean {
  if (!sameSize(figure, fact.hundredths)) return false;
  return sameKind(figure, fact) && sameCurrency(figure.currency, fact.currency) && sameSign(figure, fact.hundredths);
}

/** Whether it is a sum or a difference, said to be one, of sourced figures that the reply itself gives. */
export function follows(figure: Figure, given: Fact[]): boolean {
  if (figure.kind === "percent") return false;
  const sentence = sentenceOf(figure);
  return (["money", "count"] as const).some((kind) => {
    if (figure.kind !== kind && figure.kind !== "number") return false;
    const facts = given.filter((fact) => fact.kind === kind && sameCurrency(figure.currency, fact.currency));
    if (facts.length < 2 || new Set(facts.flatMap(({ currency }) => currency ?? [])).size > 1) return false;
    const values = facts.map(({ hundredths }) => hundredths);
    const pairs =
      values.length > MOST_OPERANDS[kind]
        ? []
        : values.flatMap((a, at) => values.slice(at + 1).map((b) => [a, b] as const));
    const sums = [values.reduce((a, b) => a + b), ...pairs.map(([a, b]) => a + b)];
    return (
      (SAYS_SUM.test(sentence) && sums.some((sum) => sameSize(figure, sum) && sameSign(figure, sum))) ||
      (SAYS_DIFFERENCE.test(sentence) && pairs.some(([a, b]) => sameSize(figure, a - b)))
    );
  });
}

/** Whether it repeats somebody's figure as theirs: with a word that says so, to deny it, or as the bound they set. */
export const repeats = (figure: Figure, theirs: Fact[]): boolean =>
  theirs.some(({ hundredths }) => hundredths === figure.hundredths) &&
  (SAYS_THEIRS.test(`${figure.before.split(/[,;]/).at(-1)} ${figure.after.split(/[,;]/)[0]}`) ||
    DENIED.test(figure.before) ||
    BOUND.test(figure.before));
