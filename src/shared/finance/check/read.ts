import { distance } from "fastest-levenshtein";
import type { DocumentText } from "../contracts/text.ts";
import { handwrittenAmounts, mendDigits } from "../ledger/handwriting.ts";
import { NUMBERED } from "../ledger/lines.ts";
import { checkDigits } from "../matching/claims.ts";
import { isOrganisation } from "../receipt/vendor/parties.ts";
import { type Day, findDays, isDay } from "../statement/printed/days.ts";
import { likeVendor } from "../vendors.ts";
import { squash } from "../words.ts";
import { amountInWords, type Face, type FaceLine, findFaces, ORDER } from "./faces.ts";

export interface Check {
  id: string;
  line: number;
  /** `received`: made out to the organisation by someone else. */
  kind: "written" | "received" | "void";
  check_number: string | null;
  day: Day | null;
  payee: string | null;
  memo: string | null;
  /** The words first where they differ from the figures, since the bank pays by them. */
  amounts: number[];
  /** The words bear out the figures, and the MICR line the number. */
  agreed: boolean;
}

const SIGNED = /[$£€][\s*[|]{0,20}(\d[\d., -]{0,14})/;
const UNSIGNED = /^[^\d]{0,2}\*{0,20}(\d[\d,.]{0,10}[.,]\d\d)\**$/;
/** Not the "void after 90 days" that good checks have printed on them. */
const VOID = /^\W*(?:v ?[o0] ?[i1l] ?d(?:ed)?\W*)+$/i;
const CAPTION = /^(?:date|amount|dollars|check|memo|for|no)\b\W*$|\bvoid\b|signature|security/i;
const LABELS = ["paytotheorderof", "paytothe", "orderof"];
const MOST_NAMED = 10;
const MEMO = /^(?:memo|for\b|re:)[\s_.:]*(.*)/i;

const mended = (text: string): string => text.replace(/[^\s*[]+/g, mendDigits);
const textsOf = (lines: FaceLine[]): string[] => lines.flatMap(({ cells }) => cells.map(({ text }) => text));

function figuresOf({ above, legal, below }: Face): number[] {
  const near = [...above.slice(-4).reverse(), legal, ...below.slice(0, 3)];
  const signed = near.flatMap(({ text }) => SIGNED.exec(mended(text))?.[1] ?? []);
  const unsigned = textsOf(near).flatMap((text) => UNSIGNED.exec(mended(text))?.[1] ?? []);
  return [...signed, ...unsigned].map((figure) => handwrittenAmounts(figure.trim())).find(({ length }) => length) ?? [];
}

function amountsOf(face: Face): { amounts: number[]; agreed: boolean } {
  const figures = figuresOf(face);
  const { text, cells } = face.legal;
  const words = [text, ...cells.map((cell) => cell.text)].flatMap((each) => amountInWords(each)?.cents ?? [])[0];
  if (words === undefined) return { amounts: figures, agreed: false };
  return figures.includes(words) ? { amounts: [words], agreed: true } : { amounts: [words, ...figures], agreed: false };
}

/** The number in the corner, else the MICR line's. Its routing and account numbers are longer, and are never kept. */
function numberOf({ above, micr }: Face): { check_number: string | null; agreed: boolean } {
  const printed = above
    .flatMap(({ cells }) => cells)
    .flatMap(({ text, right }) => {
      const number = checkDigits(/^\d{3,8}$/.exec(text)?.[0] ?? NUMBERED.exec(text)?.[1] ?? null);
      return number ? [{ number, right }] : [];
    })
    .sort((a, b) => b.right - a.right)
    .map(({ number }) => number);
  const groups = micr?.match(/\d+/g) ?? [];
  // OCR may run the last group into the account's number.
  const both = printed.find(
    (number) => groups.some((each) => checkDigits(each) === number) || groups.at(-1)?.endsWith(number),
  );
  const serial = [groups.at(-1), groups[0]].find((group) => /^0{0,6}[1-9]\d{2,4}$/.test(group ?? ""));
  return { check_number: both ?? printed[0] ?? checkDigits(serial ?? null), agreed: both !== undefined };
}

/**
 * A cell at the check's margin, less the label that begins it. Small print comes with slips, as in "FAY TO THE", or
 * when `blurred` as a few of its letters in their order, as in "Pyt or".
 */
function withoutLabel(cell: string, blurred: boolean): string {
  const words = cell.split(" ");
  const isLabel = (count: number): boolean => {
    const start = squash(words.slice(0, count).join(""));
    const isNear = (label: string): boolean =>
      Math.abs(start.length - label.length) <= 1 && distance(start, label) <= 3;
    return LABELS.some(isNear) || (blurred && /^p?a?y?t?o?t?h?e?o?r?d?e?r?o?f?$/.test(start));
  };
  if (/^\S{1,3}$/.test(cell)) return "";
  return ORDER.test(cell) ? cell : words.slice([5, 4, 3, 2, 1].find(isLabel) ?? 0).join(" ");
}

function nameIn(cell: string): string | null {
  const name = cell
    .replace(ORDER, "")
    .replace(ORDER, (label) => (/order/i.test(label) ? "" : label))
    .replace(/[$£€].*/, "")
    .replace(/^[\s_*:.|-]+/, "")
    .replace(/(?<![\s_*|])[\s_*|]+$/, "");
  const isName = /\p{L}{2}/u.test(name) && !CAPTION.test(name) && !/^date\b/i.test(name) && !amountInWords(name);
  return isName && !findDays(name).some(({ year }) => year !== null) ? name : null;
}

/** On the label's lines, which a business check has below its amount; with no label, just above the words. */
function payeeOf({ above, legal, below }: Face): { payee: string | null; head: FaceLine[] } {
  const near = [...above.slice(-4), ...below.slice(0, 5)];
  const labelled = near.filter(({ cells }) => ORDER.test(cells[0]?.text ?? ""));
  const first = near.indexOf(labelled[0] as FaceLine);
  const lines =
    first < 0 ? above.slice(-2).reverse() : [...near.slice(first, first + 3), ...near.slice(first - 1, first)];
  const sameSide = ({ line }: FaceLine): boolean =>
    first < 0 || line < legal.line === (lines[0]?.line ?? 0) < legal.line;
  const margin = legal.cells[0]?.left ?? 0;
  const middle = (margin + Math.max(...near.flatMap(({ cells }) => cells.map(({ right }) => right)))) / 2;
  for (const line of lines.filter(sameSide)) {
    const [payee] = line.cells
      .filter(({ left }) => left <= middle)
      .flatMap(({ text, left }) => nameIn(left <= margin + 0.005 ? withoutLabel(text, first < 0) : text) ?? [])
      .sort((a, b) => b.length - a.length);
    if (payee) return { payee, head: above.filter((each) => each.line < line.line) };
  }
  return { payee: null, head: above };
}

function dayOf({ above, legal }: Face): Day | null {
  // The caption of the check above has a date too, so the nearest is taken.
  const days = [...above, legal].flatMap(({ text }) => findDays(mended(text).replace(/(?<=\d) ?\/ ?(?=\d)/g, "/")));
  return days.findLast((day) => isDay(day) && day.year !== null) ?? null;
}

function memoOf({ below }: Face): string | null {
  for (const { cells } of below) {
    const [label, next] = cells;
    const written = MEMO.exec(label?.text ?? "")?.[1];
    if (written === undefined) continue;
    // Further off, it is the signature.
    return written || (next && next.left - (label?.right ?? 0) < 0.2 ? next.text : null);
  }
  return null;
}

function readFace(face: Face, organisation: string | undefined): Check {
  const [amount, number, { payee, head }] = [amountsOf(face), numberOf(face), payeeOf(face)];
  const isOurs = (name: string | null): boolean =>
    Boolean(name && organisation && (isOrganisation(name, organisation) || likeVendor(name, organisation)));
  const voided = [payee ?? "", ...textsOf([...face.above, face.legal, ...face.below])].some((text) =>
    VOID.test(text.slice(0, 40).replace(ORDER, "")),
  );
  return {
    id: `${face.legal.line + 1}${face.column > 0 ? `.${face.column + 1}` : ""}`,
    line: face.legal.line,
    kind: voided ? "void" : isOurs(payee) && !textsOf(head).some(isOurs) ? "received" : "written",
    check_number: number.check_number,
    day: dayOf(face),
    payee,
    memo: memoOf(face),
    amounts: amount.amounts,
    agreed: amount.agreed && number.agreed && payee !== null,
  };
}

/** The checks that a document shows; none for any other kind of paper. `organisation` is the entity's own name. */
export const readChecks = (text: DocumentText, organisation?: string): Check[] =>
  findFaces(text).map((face) => readFace(face, organisation));

/** Says why some of a document's checks are not in the books; null when all are. */
export function describeSetAside(checks: Check[]): string | null {
  const reasons = checks.flatMap(({ kind, check_number }) => {
    const name = check_number ? `Check ${check_number}` : "A check";
    if (kind === "void") return `${name} is void.`;
    return kind === "received"
      ? `${name} is made out to the organisation, so it is money received and no expense.`
      : [];
  });
  return reasons.slice(0, MOST_NAMED).join(" ") || null;
}
