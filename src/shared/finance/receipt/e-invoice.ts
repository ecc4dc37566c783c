import { isoDate } from "../../core/dates.ts";
import { formatCents, parseAmount } from "../../core/money.ts";
import { clip, oneLine } from "../../core/wording.ts";
import { readTags } from "../tags.ts";

/** An invoice as its XML states it. Amounts are in cents, with the XML's own signs. */
export type EInvoice = {
  kind: "invoice" | "credit_note" | "pro_forma" | "corrected";
  seller?: string;
  buyer?: string;
  number?: string;
  date?: string;
  currency?: string;
  items: string[];
  net?: number;
  tax?: number;
  rounding: number;
  /** With tax and rounding, before any prepayment is taken off. */
  total: number;
  /** What is left to pay. */
  due?: number;
};

const CII_SUMS = "\\w+/Applicable\\w+/SpecifiedTradeSettlement(?:Header)?MonetarySummation";
const CII_HEAD = "(?:Header)?ExchangedDocument";

/** Where each field is, as the path under the root: in CII (Factur-X, ZUGFeRD 1 and 2), then in UBL. */
const PATHS = {
  type: [`${CII_HEAD}/TypeCode`, "(?:Invoice|CreditNote)TypeCode"],
  number: [`${CII_HEAD}/ID`, "ID"],
  date: [`${CII_HEAD}/IssueDateTime(?:/\\w+)?`, "IssueDate"],
  currency: [".*/InvoiceCurrencyCode", "DocumentCurrencyCode"],
  seller: [
    ".*/SellerTradeParty/Name",
    "AccountingSupplierParty/Party/(?:PartyName/|PartyLegalEntity/Registration)Name",
  ],
  buyer: [".*/BuyerTradeParty/Name", "AccountingCustomerParty/Party/(?:PartyName/|PartyLegalEntity/Registration)Name"],
  item: [".*/SpecifiedTradeProduct/Name", "(?:Invoice|CreditNote)Line/Item/Name"],
  net: [`${CII_SUMS}/TaxBasisTotalAmount`, "LegalMonetaryTotal/TaxExclusiveAmount"],
  tax: [`${CII_SUMS}/TaxTotalAmount`, "TaxTotal/TaxAmount"],
  rounding: [`${CII_SUMS}/RoundingAmount`, "LegalMonetaryTotal/PayableRoundingAmount"],
  gross: [`${CII_SUMS}/GrandTotalAmount`, "LegalMonetaryTotal/TaxInclusiveAmount"],
  due: [`${CII_SUMS}/DuePayableAmount`, "LegalMonetaryTotal/PayableAmount"],
};
type Field = keyof typeof PATHS;
const FIELDS = Object.entries(PATHS).map(([field, paths]) => ({
  field: field as Field,
  pattern: new RegExp(`^(?:${paths.join("|")})$`),
}));

const ROOT = /^(?:CrossIndustry(?:Invoice|Document)|Invoice|CreditNote)$/;
/** No field lies deeper, and no name of the standards is longer. */
const [MAX_DEPTH, MAX_NAME] = [6, 60];
const MAX_VALUES = 40;
const MAX_VALUE_LENGTH = 160;
/** Document type codes of UNTDID 1001. */
const CREDIT_NOTES = ["81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "502", "503", "532"];
const OTHER_KINDS = new Map<string, EInvoice["kind"]>([
  ["325", "pro_forma"],
  ["384", "corrected"],
]);

function readFields(xml: string): { root?: string; values: Map<Field, string[]> } {
  const values = new Map<Field, string[]>();
  const path: string[] = [];
  let root: string | undefined;
  let text = "";
  readTags([xml], {
    open(name): void {
      const local = name.slice(name.indexOf(":") + 1).slice(0, MAX_NAME);
      // A Peppol network delivers the invoice inside an envelope.
      if (root) path.push(local);
      else if (ROOT.test(local)) root = local;
      text = "";
    },
    text(part): void {
      text += part;
    },
    close(): void {
      const value = path.length <= MAX_DEPTH ? oneLine(text) : "";
      const place = value && path.join("/");
      const field = FIELDS.find(({ pattern }) => pattern.test(place))?.field;
      const known = (field && values.get(field)) ?? [];
      if (field && known.length < MAX_VALUES) values.set(field, [...known, clip(value, MAX_VALUE_LENGTH)]);
      path.pop();
      text = "";
    },
  });
  return { root, values };
}

/** An XML decimal has a point and no thousands mark, so 12.500 is twelve and a half. */
function centsOf(decimal: string): number[] {
  const digits = /^([-+]?\d+(?:\.\d+)?)\.?$/.exec(decimal)?.[1] ?? "";
  return [parseAmount(digits, ".", { round: true })].filter((cents) => cents !== null);
}

/** The invoice in CII or UBL XML; null for any other XML, and for an invoice that states no total. */
export function readEInvoice(xml: string): EInvoice | null {
  const { root, values } = readFields(xml);
  const first = (field: Field): string | undefined => values.get(field)?.[0];
  const amounts = (field: Field): number[] => (values.get(field) ?? []).flatMap(centsOf);
  const [[net], [gross], [due], [rounding = 0]] = [
    amounts("net"),
    amounts("gross"),
    amounts("due"),
    amounts("rounding"),
  ];
  if (gross === undefined) return null;
  const type = first("type") ?? "";
  const isCredit = root === "CreditNote" || CREDIT_NOTES.includes(type);
  const taxes = amounts("tax");
  return {
    kind: isCredit ? "credit_note" : (OTHER_KINDS.get(type) ?? "invoice"),
    seller: first("seller"),
    buyer: first("buyer"),
    number: first("number"),
    date: isoDate(first("date")) ?? undefined,
    currency: first("currency")?.toUpperCase(),
    items: [...new Set(values.get("item"))],
    net,
    // The tax is given a second time where the seller accounts for it in another currency.
    tax: taxes.find((tax) => gross - tax === net) ?? taxes[0],
    rounding,
    total: gross + rounding,
    due,
  };
}

const TITLES = {
  invoice: "Invoice",
  credit_note: "Credit note",
  pro_forma: "Pro forma invoice",
  corrected: "Corrected invoice",
};

/** The invoice as the lines of a printed one, so that the same reader and judge take it. */
export function eInvoiceLines(invoice: EInvoice): string[] {
  const { kind, total } = invoice;
  const labelled = (label: string, value: string | undefined): string[] => (value ? [`${label}: ${value}`] : []);
  const amount = (label: string, cents: number | undefined): string[] =>
    labelled(label, cents === undefined ? cents : formatCents(cents));
  return [
    // A correction is typed as an invoice, and gives money back by its minus.
    TITLES[kind !== "pro_forma" && total < 0 ? "credit_note" : kind],
    ...labelled("Seller", invoice.seller),
    ...labelled("Bill to", invoice.buyer),
    ...labelled("Invoice No", invoice.number),
    ...labelled("Invoice date", invoice.date),
    ...labelled("Currency", invoice.currency),
    // The names choose the category. A price or a date within one is not the invoice's.
    ...invoice.items.flatMap((name) => labelled("Item", oneLine(name.replace(/\S*\d\S*/g, "")))),
    ...amount("Subtotal", invoice.net),
    ...amount("Tax", invoice.tax),
    ...amount("Rounding", invoice.rounding || undefined),
    ...amount("Total due", total),
  ];
}
