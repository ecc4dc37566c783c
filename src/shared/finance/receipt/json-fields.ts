/** A parsed object with its keys in one spelling: `grandTotal`, `Grand Total` and `grand_total` are `grandtotal`. */
export type Fields = Map<string, unknown>;

const names = (list: string): string[] => list.split(" ");

/** Each list is in order of trust: the first key that has a value wins. */
export const KEYS = {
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

export function fieldsOf(value: unknown): Fields | null {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return null;
  return new Map(Object.entries(value).map(([key, held]) => [key.toLowerCase().replace(/[^a-z0-9]/g, ""), held]));
}

/** The receipt's own object and those nested in it, the outermost first. */
export function scopesOf(root: Fields): Fields[] {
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
export function pick<T>(scopes: Fields[], keys: string[], read: (scope: Fields, key: string) => T | null): T | null {
  for (const key of keys) {
    for (const scope of scopes) {
      const found = read(scope, key);
      if (found !== null) return found;
    }
  }
  return null;
}

/** A value as one line. A line break in a name would otherwise start a line that could pass for the total. */
export function textAt(scope: Fields, key: string): string | null {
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
