import type { DateOrder } from "../../core/time.ts";
import type { Check } from "../../core/verdict.ts";
import type { OrderFinding } from "../contracts/receipt.ts";
import { countryOrder, isDotted } from "../country.ts";
import { describeTwoWay, isTwoWay, pastOrder, type WrittenDate } from "../date-order.ts";
import type { Line } from "./lines.ts";
import { isCode, type PrintedDate, printedDates, type RankedDate, rankDates } from "./purchase-date.ts";
import type { Vocabulary } from "./total/labels.ts";

export type OrderOptions = {
  /** The order that the books know, for a document that shows none; null when they know none either. */
  date_order: DateOrder | null;
  today?: string;
};

const written = ({ line, start, end, readings }: PrintedDate): WrittenDate => ({
  text: line.text.slice(start, end),
  readings,
});

/** By a day past the 12th, by one date that is also spelled out, or by a printed pattern such as dd/mm/yyyy. */
function provenOrders(lines: Line[], dates: PrintedDate[]): Set<DateOrder> {
  const proven = new Set<DateOrder>();
  const spelled = new Set(dates.filter(({ form }) => form === "named" || form === "iso").map((d) => d.readings.MDY));
  for (const { proves, readings, form } of dates) {
    if (form !== "numeric") continue;
    if (proves) proven.add(proves);
    else if (spelled.has(readings.MDY) !== spelled.has(readings.DMY))
      proven.add(spelled.has(readings.MDY) ? "MDY" : "DMY");
  }
  for (const { text } of lines) {
    if (/dd[-/.]mm[-/.]yy|tt\.mm\.jj|jj\/mm\/aa/i.test(text)) proven.add("DMY");
    if (/mm[-/.]dd[-/.]yy/i.test(text)) proven.add("MDY");
  }
  return proven;
}

/** The order that a receipt shows by itself, if it does. One with no date in numbers shows none, wherever it is from. */
export function documentOrder(lines: Line[]): DateOrder | null {
  const printed = printedDates(lines);
  const dates = printed.filter((date) => !isCode(date));
  const [proven = null, rival] = provenOrders(lines, dates);
  if (proven && !rival) return proven;
  const open = (dates.length > 0 ? dates : printed).map(written).filter(isTwoWay);
  if (open.length === 0) return null;
  const dotted = open.every(({ text }) => isDotted(text));
  return countryOrder(lines.map((line) => line.printed).join("\n"), dotted);
}

const shownOrders = new WeakMap<Line[], DateOrder | null>();

/** The dates that may be the purchase's, likeliest first, each read in the order that the evidence settles. */
export function purchaseDates(
  lines: Line[],
  labels: Vocabulary,
  { date_order, today }: OrderOptions,
): { dates: RankedDate[]; finding: OrderFinding } {
  if (!shownOrders.has(lines)) shownOrders.set(lines, documentOrder(lines));
  const shown = shownOrders.get(lines) ?? null;
  const dates = rankDates(lines, labels, shown ?? date_order ?? "MDY");
  const example = dates.slice(0, 1).map(written).find(isTwoWay) ?? null;
  const finding = { shown, assumed: example && !shown ? date_order : null, open: false, example };
  // A bill can be dated ahead, so against a known order a future date is held, not turned round.
  if (!example || shown || date_order) return { dates, finding };
  const past = today ? pastOrder([example], today) : null;
  return past ? { dates: rankDates(lines, labels, past), finding } : { dates, finding: { ...finding, open: true } };
}

/** The doubt that stands in for the check of a date whose order nothing settles, whichever way it was read. */
export function checkOrder({ open, example }: OrderFinding, dates: RankedDate[]): Check | null {
  if (!open || !example) return null;
  const detail = `${describeTwoWay(example)} Give its date, or set the date order in the settings.`;
  return { name: "date_order", result: "doubt", detail, evidence: dates.slice(0, 1).map(({ line }) => line.printed) };
}
