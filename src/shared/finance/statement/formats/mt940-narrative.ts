// SWIFT leaves field 86 as free text, and banks fill it with subfields in one of two ways.
import { oneLine } from "../../../core/wording.ts";
import { describePayment } from "../sections.ts";

/** A line of this length was cut wherever it had got to, often inside a word. */
const FULL_LINE = 65;
const MAX_LINES = 30;
/** Its account's number, or a till's number and the time of a card payment. */
const BEFORE_PARTY = /^(?:[A-Z]{2}\d\d[A-Z\d]{11,30}|[\d.]{7,14}|.{0,30}\d\d\.\d\d\/\d\d[.:]\d\d) (?=\p{L})/u;

/** As German and Polish banks write it: `?00` is the kind of payment, `?20` on its purpose, `?32` the other party. */
function numbered(text: string, mark: string): string {
  const parts = text.split(mark).slice(1);
  const of = (codes: RegExp): string => parts.flatMap((part) => (codes.test(part) ? part.slice(2) : [])).join("");
  // SEPA's references stand before the payer's own words.
  const purpose = oneLine(of(/^(?:2\d|6[0-3])/).replace(/^.*SVWZ\+/, ""));
  return describePayment(oneLine(of(/^3[23]/)), purpose || oneLine(of(/^00/)));
}

/** As Dutch banks write it: `/NAME/…/REMI/…`, or the name third in `/CNTP/account/bank/name/`. */
function slashed(text: string): string {
  const party = /\/(?:NAME|CNTP\/[^/]*\/[^/]*)\/([^/]*)/.exec(text)?.[1] ?? "";
  const purpose = /\/REMI\/(?:USTD\/\/|STRD\/\w*\/)?([^/]*)/.exec(text)?.[1] ?? "";
  return describePayment(oneLine(party), oneLine(purpose));
}

export function describeNarrative(all: string[]): string {
  const lines = all.slice(0, MAX_LINES).map((line) => line.slice(0, 1_000));
  const unbroken = lines.join("");
  const mark = /^\w{0,4}\s*([?<>^~])\d\d/.exec(unbroken)?.[1];
  const structured = mark ? numbered(unbroken, mark) : slashed(unbroken);
  const text = oneLine(lines.map((line) => (line.length === FULL_LINE ? line : `${line} `)).join(""));
  return structured || text.replace(BEFORE_PARTY, "");
}
