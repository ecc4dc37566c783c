import QuickLRU from "quick-lru";
import type { ContextRule } from "../../core/context-rule.ts";
import type { DateOrder } from "../../core/time.ts";
import type { Directory } from "../contracts/directory.ts";
import { type Lesson, lessonsOfKind } from "../contracts/lessons.ts";
import type { Issuer, ReadingBasis } from "../contracts/readings.ts";
import type { OrderFinding, ReceiptFields, ReceiptInput } from "../contracts/receipt.ts";
import { booksOrder, type OrderSources } from "../date-order.ts";
import { guessPayment } from "../guess/guess.ts";
import { indexVendors, vendorIndexOf, vendorKeyOf } from "../vendors.ts";
import { findCurrency } from "./currency.ts";
import { taughtDates, taughtTotal } from "./layout/layouts.ts";
import { toLines } from "./lines.ts";
import { purchaseDates } from "./purchase-date.ts";
import { readFigures, ruledOrder } from "./rules.ts";
import { fixedReading } from "./total/fixed-reading.ts";
import { vocabularyOf, withFixedRules } from "./total/labels.ts";
import { FIRST_VENDOR_RULES, readVendor } from "./vendor/vendor-name.ts";

// The order of day and month for a receipt, as the rules, a model, the judge and the books all take it.

type Rules = readonly ContextRule[];

const NO_VENDORS = indexVendors([]);

export const orderSources = (directory: Directory, rules: Rules): OrderSources => ({
  known: directory.date_orders,
  setting: directory.settings.date_order,
  rule: ruledOrder(rules),
});

/** From the paper alone, so that no reader can choose the order by the vendor or the currency that it names. */
function readIssuer(input: ReceiptInput, { settings, organisation }: Directory): Issuer {
  const { printed } = readVendor(input.text, NO_VENDORS, FIRST_VENDOR_RULES, organisation);
  const { lines, total } = fixedReading(input);
  const { currency } = findCurrency(lines, total?.entry.line, settings.currency, input.source === "ocr");
  return { source: printed && `vendor:${vendorKeyOf(printed)}`, currency };
}

/** The reader, the judge and the books each ask about a batch's receipts, and finding out is a whole reading. */
const recentIssuers = new QuickLRU<string, Issuer>({ maxSize: 200 });
const LONGEST_KEPT = 5_000;

function issuerOf(input: ReceiptInput, directory: Directory): Issuer {
  if (input.text.length > LONGEST_KEPT) return readIssuer(input, directory);
  const key = JSON.stringify([directory.organisation, directory.settings.currency, input.source, input.text]);
  const issuer = recentIssuers.get(key) ?? readIssuer(input, directory);
  recentIssuers.set(key, issuer);
  return issuer;
}

/** The order that the books give this receipt, should it show none itself. */
export function receiptOrder(input: ReceiptInput, directory: Directory, rules: Rules): DateOrder | null {
  const sources = orderSources(directory, rules);
  const general = sources.setting ?? sources.rule;
  const { issuers = {}, currencies = {} } = sources.known ?? {};
  // Finding the issuer takes a second reading, which is saved where no issuer could have another order.
  const others = [...Object.values(issuers), ...(sources.setting ? [] : Object.values(currencies))];
  return others.every((order) => order === general) ? general : booksOrder(issuerOf(input, directory), sources);
}

/** The layout lessons of the vendor that the paper names. No reader can choose them by the vendor that it gives. */
export function layoutsFor(input: ReceiptInput, directory: Directory, rules: Rules): Lesson<"layout">[] {
  const layouts = lessonsOfKind(directory.lessons, "layout");
  if (layouts.length === 0) return [];
  const { vendor_key } = readVendor(input.text, vendorIndexOf(directory), rules, directory.organisation);
  return layouts.filter((layout) => layout.vendor_key === vendor_key);
}

/** The ids of the lessons that find this receipt's total and date. */
export function layoutsUsed(input: ReceiptInput, directory: Directory, rules: Rules): string[] {
  const layouts = layoutsFor(input, directory, rules);
  const used = [taughtTotal(input, layouts)?.layout, taughtDates(input, layouts)?.layout];
  return layouts.filter((layout) => used.includes(layout)).map(({ id }) => id);
}

export function receiptFinding(input: ReceiptInput, directory: Directory, rules: Rules, today: string): OrderFinding {
  const date_order = receiptOrder(input, directory, rules);
  const taught = taughtDates(input, layoutsFor(input, directory, rules))?.dates;
  return purchaseDates(toLines(input), vocabularyOf(withFixedRules(rules)).date, { date_order, today, taught }).finding;
}

/** What the books keep of a finding, if there is anything to keep. */
export function receiptBasis(
  document_id: string,
  input: ReceiptInput,
  directory: Directory,
  { shown, assumed, open }: OrderFinding,
): ReadingBasis | undefined {
  if (!shown && !assumed && !open) return undefined;
  const dating = { shown, answered: false, assumed: open ? ("open" as const) : assumed };
  return { document_id, ...issuerOf(input, directory), ...dating, layout: null, remembered: {}, taught: null };
}

/** The `rules` runtime's whole reading of a receipt. */
export function readReceipt(
  input: ReceiptInput,
  directory: Directory,
  rules: readonly ContextRule[],
  today?: string,
): ReceiptFields {
  const { vendor, vendor_key } = readVendor(input.text, vendorIndexOf(directory), rules, directory.organisation);
  const known = directory.vendors.find((candidate) => candidate.vendor_key === vendor_key) ?? null;
  const { date, total_cents, currency } = readFigures(input, {
    ...directory.settings,
    date_order: receiptOrder(input, directory, rules),
    today,
    rules,
    layouts: layoutsFor(input, directory, rules),
  });
  const own = directory.categories.find(({ key }) => key === known?.category)?.key;
  const category =
    own ?? guessPayment({ source: "receipt", name: vendor, text: input.text }, directory, rules).category;
  return { vendor, vendor_key, date, total_cents, currency, category };
}
