import { withoutTime } from "../../core/dates.ts";
import { findAmounts, formatCents, MAX_CENTS, parseAmount, provenDecimal } from "../../core/money.ts";

/** A parsed object with its keys in one spelling: `grandTotal`, `Grand Total` and `grand_total` are `grandtotal`. */
type Fields = Map<string, unknown>;

const names = (list: string): string[] => list.split(" ");

/** Each list is in order of trust: the first key that has a value wins. */
const KEYS = {
  vendor: names(
    "vendorname merchantname vendor merchant companyname company storename store payeename payee sellername seller " +
      "suppliername supplier businessname business restaurant shop issuer billfrom from",
  ),
  number: names(
    "receiptnumber receiptno receiptid invoicenumber invoiceno invoiceid ordernumber orderid transactionid number",
  ),
  date: names(
    "transactiondate expensedate purchasedate receiptdate invoicedate date issuedate dateissued issuedat issued " +
      "orderdate purchasedat datetime transactiondatetime paymentdate datepaid paidat timestamp",
  ),
  kind: names("documenttype doctype transactiontype receipttype type kind"),
  status: names("paymentstatus status state"),
  currency: names("currency currencycode"),
  items: names("items lineitems lines products"),
  text: names("text rawtext ocrtext receipttext fulltext content body"),
  subtotal: names("subtotal subtotalamount netamount totalnet"),
  discount: names("discount discountamount totaldiscount discounttotal discounts"),
  shipping: names("shipping shippingamount shippingcost delivery deliveryfee"),
  service: names("servicecharge servicefee fee fees"),
  tax: names("tax taxamount totaltax taxtotal salestax vat vatamount gst taxes"),
  tip: names("tip tipamount gratuity"),
  rounding: names("rounding roundingadjustment"),
  total: names(
    "grandtotal total totalamount amounttotal invoicetotal totalprice totalpaid amount amountpaid totaldue amountdue",
  ),
  description: names("description name item title product label"),
  quantity: names("quantity qty count"),
  unitPrice: names("unitprice unitcost priceeach rate price"),
  lineTotal: names("linetotal total totalprice totalamount lineamount amount subtotal"),
};

/** Parts that describe someone or something else: a buyer's name or an item's amount is not the receipt's. */
const FOREIGN = new Set([
  ...names("customer buyer client billto billedto shipto to recipient user cashier confidence confidences"),
  ...names("meta metadata pagination paging page usage loyalty points"),
  ...[KEYS.items, KEYS.tax, KEYS.discount, KEYS.tip, KEYS.shipping, KEYS.service, KEYS.subtotal].flat(),
]);

function fieldsOf(value: unknown): Fields | null {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return null;
  return new Map(Object.entries(value).map(([key, held]) => [key.toLowerCase().replace(/[^a-z0-9]/g, ""), held]));
}

/** The receipt's own object and those nested in it, the outermost first. */
function scopesOf(root: Fields): Fields[] {
  const scopes = [root];
  for (const scope of scopes) {
    for (const [key, value] of scope) {
      const inner = FOREIGN.has(key) ? null : fieldsOf(Array.isArray(value) && value.length === 1 ? value[0] : value);
      if (inner) scopes.push(inner);
    }
  }
  return scopes;
}

/** The first value that `read` makes something of. */
function pick<T>(scopes: Fields[], keys: string[], read: (scope: Fields, key: string) => T | null): T | null {
  for (const key of keys) {
    for (const scope of scopes) {
      const found = read(scope, key);
      if (found !== null) return found;
    }
  }
  return null;
}

/** A value as one line. A line break in a name would otherwise start a line that could pass for the total. */
function textAt(scope: Fields, key: string): string | null {
  const value = scope.get(key);
  const inner = fieldsOf(value);
  if (inner) return pick([inner], ["name", "value", "text", "code"], textAt);
  if (typeof value !== "string" && typeof value !== "number") return null;
  return (
    String(value)
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim() || null
  );
}

const MAX_JSON_DEPTH = 32;

/** Raw text that JSON merely carries is still `text`: no parser has vouched for its figures. */
type JsonReceipt = { source: "json" | "text"; lines: string[] } | { reason: string };

type Money = { cents: number; sign: string };

/** `[COPY]` or `{Store 12}` may head a plain receipt, so a bracket alone is not enough. */
export const looksLikeJson = (text: string): boolean =>
  /^(?:\{\s*(?:["'}]|$)|\[\s*(?:[[{"\]]|$)|\[[-\d\s.]*,[-\d\s.,]*\]$)/.test(text.trim());

/** The lines that have something on them, without control codes, whatever ended them. */
export function splitLines(text: string): string[] {
  return text
    .split(/[\n\r\f\u2028\u2029]/)
    .map((line) => line.replace(/[^\P{Cc}\t]|[\u200b\ufeff]/gu, "").trim())
    .filter((line) => line !== "");
}

function tooDeep(root: unknown): boolean {
  let level = [root];
  for (let depth = 0; depth <= MAX_JSON_DEPTH && level.length > 0; depth++) {
    level = level.flatMap((value) => (typeof value === "object" && value !== null ? Object.values(value) : []));
  }
  return level.length > 0;
}

const moneyOf = (cents: number | null, sign = ""): Money | null =>
  cents !== null && Math.abs(cents) <= MAX_CENTS ? { cents, sign } : null;

function toMoney(value: unknown): Money | null {
  if (typeof value === "number") return moneyOf(parseAmount(value, ".", { round: true }));
  if (typeof value === "string") {
    const sign = findAmounts(value)[0]?.sign;
    // A program writes 12.500 for twelve and a half; on paper it could be thousands. With no sign, neither is assumed.
    const notation = sign ? "printed" : provenDecimal(value) === "." ? "." : "typed";
    return moneyOf(parseAmount(value, notation, { round: notation === "." }), sign ?? "");
  }
  if (Array.isArray(value)) {
    const parts = value.map(toMoney).filter((part) => part !== null);
    return parts.length > 0 ? moneyOf(parts.reduce((sum, part) => sum + part.cents, 0)) : null;
  }
  const inner = fieldsOf(value);
  return inner && pick([inner], ["amount", "value", "total", ""], moneyAt);
}

function moneyAt(scope: Fields, key: string): Money | null {
  const cents = String(scope.get(`${key}cents`) ?? scope.get(`${key}incents`));
  return /^-?\d+$/.test(cents) ? moneyOf(Number(cents)) : toMoney(scope.get(key));
}

const show = ({ cents, sign }: Money): string => `${sign}${/[A-Z]$/.test(sign) ? " " : ""}${formatCents(cents)}`;

function itemLine(item: unknown): string[] {
  if (typeof item === "string") return splitLines(item);
  const fields = fieldsOf(item);
  if (!fields) return [];
  const name = pick([fields], KEYS.description, textAt) ?? "Item";
  const quantity = Number(pick([fields], KEYS.quantity, textAt) ?? 1);
  const unit = pick([fields], KEYS.unitPrice, moneyAt);
  // A unit price may have fractions of a cent, as fuel does, so the product is rounded rather than the price.
  const exact =
    pick([fields], KEYS.unitPrice, (scope, key) => Number(scope.get(key)) || null) ?? (unit && unit.cents / 100);
  const amount = pick([fields], KEYS.lineTotal, moneyAt) ?? (exact === null ? null : toMoney(exact * quantity));
  if (!amount) return [name];
  const each = unit && quantity !== 1 && unit.cents * quantity === amount.cents ? `  ${quantity} x ${show(unit)}` : "";
  return [`${name}${each}  ${show(amount)}`];
}

/** The day as it was written: moving a timestamp to another zone could move the expense to another month. */
function dateAt(scope: Fields, key: string): string | null {
  const text = textAt(scope, key);
  return text && withoutTime(text);
}

/** A type or a status, where it changes what the total means. */
function standingAt(scope: Fields, key: string): string | null {
  const text = textAt(scope, key) ?? "";
  return /^[a-z _-]{1,24}$/i.test(text) &&
    /refund|return|note|memo|quot|estimate|forma|void|cancel|declin|fail/i.test(text)
    ? text
    : null;
}

function receiptLines(scopes: Fields[], total: Money | null): string[] {
  const labelled = (label: string, value: string | null): string[] => (value === null ? [] : [`${label}${value}`]);
  const charge = (label: string, keys: string[], negative = false): string[] => {
    const money = pick(scopes, keys, moneyAt);
    if (!money || money.cents === 0) return [];
    return [`${label} ${show(negative ? { ...money, cents: -Math.abs(money.cents) } : money)}`];
  };
  const items = pick(scopes, KEYS.items, (scope, key) => {
    const value = scope.get(key);
    return Array.isArray(value) ? (value as unknown[]) : null;
  });
  return [
    ...labelled("", pick(scopes, KEYS.vendor, textAt) ?? pick(scopes.slice(0, 1), ["name"], textAt)),
    ...labelled(
      "Receipt No: ",
      pick(scopes, KEYS.number.slice(0, -1), textAt) ?? pick(scopes.slice(0, 1), ["number"], textAt),
    ),
    ...labelled("Date: ", pick(scopes, KEYS.date, dateAt)),
    ...labelled("Type: ", pick(scopes, KEYS.kind, standingAt)),
    ...labelled("Status: ", pick(scopes, KEYS.status, standingAt)),
    ...(items ?? []).flatMap(itemLine),
    ...charge("Subtotal", KEYS.subtotal),
    ...charge("Discount", KEYS.discount, true),
    ...charge("Shipping", KEYS.shipping),
    ...charge("Service charge", KEYS.service),
    ...charge("Tax", KEYS.tax),
    ...charge("Tip", KEYS.tip),
    ...charge("Rounding", KEYS.rounding),
    ...labelled("Total ", total && show(total)),
    ...labelled("Currency: ", pick(scopes, KEYS.currency, textAt)?.toUpperCase() ?? null),
  ];
}

/** An item may name its seller too, so among items it takes a date as well to make a receipt. */
function isReceipt(value: unknown, amongItems: boolean): boolean {
  const fields = fieldsOf(value);
  if (!fields) return false;
  const scopes = scopesOf(fields);
  if (amongItems && pick(scopes, KEYS.date, textAt) === null) return false;
  return pick(scopes, KEYS.vendor, textAt) !== null && pick(scopes, KEYS.total, moneyAt) !== null;
}

/** How many receipts stand side by side, in a list or under keys of their own. Reading one would drop the rest. */
function countReceipts(scopes: Fields[]): number {
  const counts = scopes.flatMap((scope) => [
    [...scope.values()].filter((value) => isReceipt(value, false)).length,
    ...[...scope].map(([key, list]) =>
      Array.isArray(list) ? list.filter((value) => isReceipt(value, KEYS.items.includes(key))).length : 0,
    ),
  ]);
  return counts.reduce((most, count) => Math.max(most, count), 0);
}

const several = (count: number): JsonReceipt => ({
  reason: `The JSON holds a list of ${count} entries. Send one receipt in each file.`,
});

/** A receipt written as JSON, as the lines of a printed one, so that the same reader and judge take it. */
export function linesFromJson(json: string): JsonReceipt {
  let root: unknown;
  try {
    root = JSON.parse(json.trim());
  } catch {
    return { reason: "The JSON is cut off or malformed. Export it again, with one receipt in the file." };
  }
  if (tooDeep(root)) return { reason: `The JSON is nested more than ${MAX_JSON_DEPTH} levels deep.` };
  if (Array.isArray(root) && root.length > 1) return several(root.length);
  const scopes = scopesOf(fieldsOf(Array.isArray(root) ? root[0] : root) ?? new Map());
  const count = countReceipts(scopes);
  if (count > 1) return several(count);

  // A garbled total must not give way to a lesser key, which may hold the cash that was handed over.
  const total = pick(scopes, KEYS.total, (scope, key) => moneyAt(scope, key) ?? textAt(scope, key));
  if (typeof total === "string") {
    return { reason: `The JSON's total, "${total.slice(0, 40)}", is not a clear amount. Write it like 1234.50.` };
  }
  const raw = pick(scopes, KEYS.text, (scope, key) => {
    const value = scope.get(key);
    return typeof value === "string" && /\d/.test(value) ? value : null;
  });
  if (!total && raw) return { source: "text", lines: splitLines(raw) };
  const lines = receiptLines(scopes, total);
  // A receipt that lacks its total is still a receipt, and a person can supply the total.
  if (total || (lines.length > 1 && pick(scopes, KEYS.vendor, textAt))) return { source: "json", lines };
  return { reason: 'The JSON holds no receipt. It needs keys such as "vendor", "date" and "total".' };
}
