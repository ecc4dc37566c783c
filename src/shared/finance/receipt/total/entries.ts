import { type Line, withoutCurrency } from "../lines.ts";
import {
  BROUGHT_FORWARD,
  labelKey,
  MAX_ROUNDING,
  type Meaning,
  meaningOf,
  type Role,
  type Vocabulary,
} from "./labels.ts";

const ITEM_HEADING = /descr|qty|quantity|price|item|product|^rate|^unit/;

/** A line's columns, which a PDF, a web page and OCR all set apart by two spaces or more. */
export const cellsOf = ({ printed }: Line): string[] => printed.replaceAll("\u00a0", " ").split(/\s{2,}|\t/);

/** An address or a note may stand in a column beside the sums, and is no part of their labels. */
function ownMeaning(label: string, line: Line, totals: Vocabulary): Meaning {
  const whole = meaningOf(label, totals);
  const cells = cellsOf(line).filter((cell) => /\p{L}{3}/u.test(withoutCurrency(cell)));
  if (cells.length < 2 || whole.role === "note" || whole.role === "discount") return whole;
  const [beside = "", last = ""] = cells.slice(-2);
  const own = meaningOf(withoutCurrency(last), totals);
  const isApart = /\S\s+\S|:$/.test(beside) && !["total", "tax"].includes(meaningOf(beside, totals).role);
  const isLast = labelKey(label).endsWith(labelKey(withoutCurrency(last)));
  return isApart && isLast && (own.plain || (own.role !== "other" && last.endsWith(":"))) ? own : whole;
}

/** The labels of a row of amounts that has none of its own, from the headings above it. A table of several rows has none. */
function headingsOf(lines: Line[], row: number, totals: Vocabulary): Meaning[] | undefined {
  const [above, line, below] = [lines[row - 1], lines[row], lines[row + 1]];
  if (!above || !line || line.amounts.length === 0 || above.amounts.length > 0) return undefined;
  const cells = cellsOf(above).map((cell) => meaningOf(withoutCurrency(cell), totals));
  if (cells.length < 2 || cells.some(({ key }) => ITEM_HEADING.test(key))) return undefined;
  const isRow = ({ amounts }: Line): boolean =>
    amounts.length === line.amounts.length && amounts.every(({ label }) => meaningOf(label, totals).role === "other");
  const headings = cells.filter(
    ({ role, key }) => (role !== "other" || key.endsWith("charges")) && !/date|method|(?:id|no|number)$/.test(key),
  );
  const goesOn = below && line.amounts.length > 1 && isRow(below);
  if (headings.length !== line.amounts.length || !isRow(line) || goesOn) return undefined;
  const [first] = headings;
  if (first?.key === "charges" && headings.length === 1) return [{ ...first, role: "total" }];
  return headings.some(({ role, plain }) => role === "total" && plain) ? headings : undefined;
}

/** One amount and what it means. */
export type Entry = Meaning & { cents: number; line: Line; row: number };
/** A label that may lack its amount, or an amount that may lack its label. */
type Slot = Meaning & { cents: number | null; line: Line; row: number };

const TAX_TABLE = /(?:gst|tax|vat|sst)(?:summ|analysis|breakdown|code)/;
const TIP_GUIDE = /suggest|(?:tip|gratuity)(?:guide|calc|chart|option|example)|quickguide|foryourconvenience/;
const TIP_RATE =
  /^(?:\W|tip|gratuity|add|an?){0,12}(?:1\d|2\d|30)(?:\.00?)? ?%(?!.{0,12}(?:tax|vat|gst|serv|disc|off))/i;
/** Words that make a line with no amount a heading, not a label. */
const HEADING = /taxinvoice|(?:gst|tax|vat)(?:id|no$|reg|summ|code)|price|descr|qty|details|method|mode|thank/;
const EARLY_PAYMENT = /skonto|escompte|if paid (?:by|within|before)|(?:early|prompt) payment/i;
const PROSE = /\p{Ll}{2} \p{Ll}+ \p{Ll}{2}/u;
/** Money put by earlier, which an order takes off its own total. */
const STORED_VALUE = /gift|voucher|points|reward|credit/;
/** How many lines under its heading a table may run. */
const TABLE_ROWS = 6;
/** A longer line with no amount is a sentence, not a label. */
const BARE_LABEL_LETTERS = 28;

function slotsOfLine(line: Line, row: number, totals: Vocabulary, headings?: Meaning[]): Slot[] {
  const slot = (meaning: Meaning, cents: number | null): Slot => ({ ...meaning, cents, line, row });
  if (headings) return headings.map((heading, column) => slot(heading, line.amounts[column]?.cents ?? null));
  const last = line.amounts.at(-1);
  if (!last) {
    if (line.tail.length > 2 * BARE_LABEL_LETTERS) return [];
    const meaning = meaningOf(withoutCurrency(line.tail), totals);
    const isLabel = meaning.role !== "other" && meaning.key.length <= BARE_LABEL_LETTERS;
    return isLabel && (meaning.taught || !HEADING.test(meaning.key)) ? [slot(meaning, null)] : [];
  }
  const slots: Slot[] = [];
  for (const { label, cents, sign } of line.amounts) {
    const meaning = ownMeaning(label, line, totals);
    const open = slots.at(-1);
    // "$4.00 (€3.68)" gives one amount in two currencies.
    if (open && sign && sign !== line.amounts[0]?.sign && /^[^\p{L}]*\(/u.test(label)) continue;
    if (!open || meaning.role !== "other") slots.push(slot(meaning, cents));
    else if (open.role === "total" && meaning.key.length > 3) slots.push(slot({ ...meaning, role: "note" }, cents));
    else if (!BROUGHT_FORWARD.test(open.key)) {
      // A total across several columns is the foot of a table.
      if (open.role === "total" && open.cents !== cents) open.role = "row";
      // A payment that brings a running balance to nothing is not a payment of nothing.
      if (open.role !== "tender" || cents !== 0) open.cents = cents;
    }
  }
  const [only] = slots;
  if (only?.key === "" && line.amounts.length === 1) {
    const after = meaningOf(withoutCurrency(line.tail), totals);
    const rambles = ["total", "note"].includes(after.role) && after.key.length > BARE_LABEL_LETTERS;
    if (after.role !== "other" && !rambles) return [slot(after, last.cents)];
  }
  // A fee or a limit that the small print mentions was not charged.
  const isAside = only && !["total", "tender"].includes(only.role) && PROSE.test(line.tail) && PROSE.test(last.label);
  if (isAside && /\b(?:will|may|if|per month|sera|wird|werden)\b/i.test(line.printed)) only.role = "note";
  return slots;
}

/** Some labels serve for a total and for a small part of it, and only the amount's size tells which. */
function bySize(slot: Slot, billed: number): Slot {
  const { role, key, taught } = slot;
  if (slot.cents === null || taught) return slot;
  const size = Math.abs(slot.cents);
  const as = (other: Role): Slot => ({ ...slot, role: other, plain: other === "total" });
  if (role === "rounding" && size > 50) return as(key.startsWith("rounding") && size > billed / 2 ? "total" : "other");
  if (role === "total" && key.includes("round") && size <= MAX_ROUNDING && billed > 50) return as("rounding");
  if (role === "tax" && /inc|with/.test(key) && size > billed * 0.4) return as("total");
  if (role === "total" && /gst|tax|vat/.test(key) && !/inc|with|suppl/.test(key) && size < billed * 0.3)
    return as("tax");
  return slot;
}

/** Under a subtotal, a tax may be only a rate that leads to the next line, or a rate, a base and their product. */
function asTax({ role, cents, line }: Slot, billed: number, next: Line | undefined): Partial<Slot> {
  const rate = Number(/(?<![\d.,])\d\d?(?:[.,]\d{1,3})?(?= ?%)/.exec(line.printed)?.[0].replace(",", "."));
  const taxOn = (base: number): number => Math.round((base * rate) / 100);
  const [base, ...taxes] = line.amounts;
  if (role === "other" && base && taxes.length === 1 && Math.abs(taxOn(base.cents) - (cents ?? 0)) <= 1)
    return { role: "tax" };
  const leads = role === "tax" && cents === null && next?.amounts.at(-1)?.cents === billed + taxOn(billed);
  return leads ? { cents: taxOn(billed) } : {};
}

function toSlots(lines: Line[], totals: Vocabulary): Slot[] {
  const slots: Slot[] = [];
  const tipRates = lines.filter(({ text }) => TIP_RATE.test(text)).length;
  let billed = 0;
  let subtotalled = false;
  let totalled = false;
  let storedValue = false;
  let taxTableEnds = -1;
  let tipGuideEnds = -1;
  for (const [row, line] of lines.entries()) {
    const key = billed > 0 ? labelKey(line.text.slice(0, 80)) : "";
    if (TAX_TABLE.test(key)) taxTableEnds = row + TABLE_ROWS;
    if (TIP_GUIDE.test(key)) tipGuideEnds = row + TABLE_ROWS;
    const guided = row <= tipGuideEnds && (line.text.includes("%") || line.amounts.length > 1);
    const suggestion = totalled && (guided || (tipRates > 1 && TIP_RATE.test(line.text)));
    const offer = totalled && EARLY_PAYMENT.test(line.printed);
    const headings = row > taxTableEnds ? headingsOf(lines, row, totals) : undefined;
    for (const found of slotsOfLine(line, row, totals, headings)) {
      const slot = bySize(found, billed);
      if (subtotalled && !totalled && row > taxTableEnds) Object.assign(slot, asTax(slot, billed, lines[row + 1]));
      const settles = slot.role === "tender" || slot.role === "change" || slot.taught;
      if (settles) taxTableEnds = -1;
      const inTable = row <= taxTableEnds && !/grand|due|payable|invoice/.test(slot.key);
      const columns = line.amounts.length > 1 && slot.role === "other";
      const cardBalance = storedValue && totalled && /bal(?:ance)?$/.test(slot.key) && !slot.taught;
      if (suggestion || offer || cardBalance) slot.role = "note";
      else if (!settles && (totalled ? columns || inTable : columns && inTable)) slot.role = "row";
      slots.push(slot);
      if (slot.cents === null) continue;
      const anchor = slot.role === "total" || slot.role === "subtotal";
      if (anchor && slot.plain) billed = Math.abs(slot.cents) || billed;
      else if (slot.role === "other" && !totalled) billed += Math.abs(slot.cents);
      subtotalled ||= slot.role === "subtotal";
      totalled ||= slot.role === "total" && slot.plain;
      storedValue ||= slot.role === "tender" && /ebt|gift|prepaid|card/.test(slot.key);
    }
  }
  return slots;
}

const isEntry = (slot: Slot): slot is Entry => slot.cents !== null;
const isStray = (slot: Slot): boolean => slot.key === "" && slot.role === "other";
const isLabel = (slot: Slot): boolean => !["other", "row", "note"].includes(slot.role);

/** A gift card or points, with a minus, among the lines that lead to an order's total, reduce it as a coupon does. */
function withRedemptions(entries: Entry[]): Entry[] {
  const grand = entries.findLastIndex(({ role, key }) => role === "total" && /^(?:grand|order)total/.test(key));
  const last = entries.findLastIndex(({ role }) => role === "total");
  let subtotalled = false;
  return entries.map((entry, index) => {
    const { role, key, cents } = entry;
    if (role === "subtotal" || role === "total") subtotalled = role === "subtotal";
    const redeems =
      (role === "tender" || role === "note") && cents < 0 && STORED_VALUE.test(key) && !/^total|bal/.test(key);
    return redeems && index < (subtotalled ? last : grand) ? { ...entry, role: "discount" } : entry;
  });
}

/** A page's sum, carried to the foot of it and brought to the top of the next, is no charge and no earlier balance. */
function withoutCarries(entries: Entry[]): Entry[] {
  const carries = new Set<Entry>();
  let last: Entry | undefined;
  for (const entry of entries.filter(({ key }) => /(?:carried|brought)(?:forward|over)/.test(key))) {
    if (last?.key.includes("carried") && last.cents === entry.cents) carries.add(last).add(entry);
    last = entry;
  }
  return entries.filter((entry) => !carries.has(entry));
}

/** Each label keeps the amount on its line, or takes one that stands alone on the next. */
function asPrinted(slots: Slot[]): Entry[] {
  return slots
    .map((slot, index) => {
      const above = slots[index - 1];
      const adopts = above?.cents === null && above.row === slot.row - 1 && isStray(slot);
      return adopts ? { ...above, cents: slot.cents, line: joined(above.line, slot.line) } : slot;
    })
    .filter(isEntry);
}

const joined = (label: Line, amount: Line): Line =>
  label === amount ? amount : { ...amount, printed: `${label.printed} / ${amount.printed}` };

/** A label with no amount takes the next amount, whose own label takes the one after, as on a skewed scan. */
function slipped(slots: Slot[]): Entry[] {
  const entries: Entry[] = [];
  let waiting: Slot[] = [];
  let lastRow = 0;
  for (const slot of slots) {
    if (Math.abs(slot.row - lastRow) > 1 || waiting.length > TABLE_ROWS) waiting = [];
    lastRow = slot.row;
    if (!isEntry(slot)) {
      if (isLabel(slot)) waiting.push(slot);
      continue;
    }
    const label = waiting.shift();
    entries.push(label ? { ...label, cents: slot.cents, line: joined(label.line, slot.line) } : slot);
    if (label && isLabel(slot)) waiting.push(slot);
  }
  return entries;
}

type Pairings = {
  printed: Entry[];
  /** The amounts a line below their labels, and a line above; none unless a label stands without its amount. */
  slipped: Entry[][];
  /** A subtotal, tax or total has lost its amount, or the sum has spilled under the line of the total. */
  skewed: boolean;
};

export function pairLabels(lines: Line[], totals: Vocabulary): Pairings {
  const slots = toSlots(lines, totals);
  const printed = withRedemptions(withoutCarries(asPrinted(slots)));
  const paired = new Set(printed.map(({ row }) => row));
  const bare = slots.filter(
    ({ cents, plain, role }) => cents === null && (plain || role === "tax" || role === "tender"),
  );
  const unpaired = bare.some(({ row, role }) => role !== "tender" && !paired.has(row) && paired.has(row - 1));
  const spilled = printed.some((entry, index) => {
    const [sub, above] = [printed[index - 2], printed[index - 1]];
    return isStray(entry) && above?.role === "total" && sub && sub.cents > 0 && sub.cents + above.cents === entry.cents;
  });
  const skewed = unpaired || spilled;
  return { printed, slipped: bare.length > 0 ? [slipped(slots), slipped(slots.toReversed()).reverse()] : [], skewed };
}
