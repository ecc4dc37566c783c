import type { PaymentTerms } from "../contracts/marks.ts";
import type { ReceiptInput } from "../contracts/receipt.ts";
import { fixedReading } from "./fixed-reading.ts";
import type { Line } from "./lines.ts";
import { isBrought, OWED } from "./total/account.ts";
import type { Entry } from "./total/entries.ts";
import { MAX_TERMS } from "./total/sums.ts";
import { findCard, findTendered } from "./total/tenders.ts";
import type { TotalFinding } from "./total/total.ts";

const INSTALMENT =
  /^(?!.*(?:fee|charge|order|purchase|remaining|paid)).*(?:min(?:imum)?(?:amount|amt|payment)?due|minimum(?:pay|amount)|install?ment|paymentplan|paymentsof|(?:monthly|quarterly)(?:pay|amount|premium)|deposit(?:due|required))/;
const LATE =
  /after(?!disc|tax|round|adj|cred|dep|coup|sav|gift|ins|payment)|paidlate|(?:with|including)(?:late|penalt)/;
/** A late fee is a share of the bill, or a flat sum on a small one. */
const MAX_LATE_SHARE = 0.25;
const MAX_FLAT_LATE_FEE = 5_000;

const isOwed = ({ role, key }: Entry): boolean => role === "total" && OWED.test(key) && !INSTALMENT.test(key);

/** The amount due on a bill that carries an earlier balance. Its payments were for the earlier bill. */
function dueOnAccount({ reckoned, cents }: TotalFinding, entries: Entry[], total: number): number | undefined {
  // The proof of an account ends with its closing balance.
  if (reckoned) return cents === total ? reckoned.entries.at(-1)?.cents : undefined;
  const brought = entries.find(isBrought)?.cents ?? 0;
  const paid = entries.reduce((all, entry) => all + (entry.role === "tender" ? Math.abs(entry.cents) : 0), 0);
  return entries.find((entry) => isOwed(entry) && entry.cents === total + brought - paid)?.cents;
}

/** The lines that may tell how the total was paid. */
function paymentLines({ bill, entry, reckoned }: TotalFinding, entries: Entry[], total: number): Entry[] {
  if (reckoned) return entries;
  // While the whole is still asked for, a payment above that line, or a bare "payment received", was for something else.
  const asked = bill.foot.findLast((line) => isOwed(line) && line.cents === total)?.row ?? -1;
  const cleared = bill.foot.some((line) => isOwed(line) && line.cents < total);
  return bill.foot.filter(({ row, key, negative }) => {
    if (negative && row < entry.row) return false;
    return cleared || asked < 0 || (row >= asked && !/^payments?(?:received|thank|and|$)/.test(key));
  });
}

/** The payments that make up the total, or those that leave a balance which the document states. */
function settlement(lines: Line[], payments: Entry[], total: number): PaymentTerms {
  const whole = findTendered(lines, payments, total);
  if (whole) return whole;
  const balances = payments.filter((entry) => isOwed(entry) && entry.cents > 0 && entry.cents < total);
  for (const { cents } of balances.slice(-MAX_TERMS).reverse()) {
    const part = findTendered(lines, payments, total - cents);
    if (part) return { ...part, due_cents: cents };
  }
  return {};
}

/** The other amounts that a bill would accept for the `due` that it asks. */
function alternatives({ bill }: TotalFinding, due: number): PaymentTerms {
  // An item may be called an instalment too.
  const terms = [...bill.items.filter(({ role }) => role !== "other"), ...bill.foot];
  const instalment = terms.find(({ key, cents }) => cents > 0 && cents < due && INSTALMENT.test(key));
  const most = due + Math.max(due * MAX_LATE_SHARE, MAX_FLAT_LATE_FEE);
  const late = terms.find(({ key, cents }) => cents > due && cents <= most && LATE.test(key));
  return { ...(instalment && { instalment_cents: instalment.cents }), ...(late && { late_cents: late.cents }) };
}

/** What a document says of its payment, as far as that agrees with its own sums and with the total that is posted. */
export function readPayment(input: ReceiptInput, total_cents: number): PaymentTerms | undefined {
  const { lines, total: finding } = fixedReading(input);
  if (!finding || total_cents === 0) return undefined;
  const total = Math.abs(total_cents);
  const entries = [...finding.bill.items, ...finding.bill.foot];
  const [opening] = finding.reckoned?.entries ?? [];
  const onAccount =
    entries.some((entry) => isBrought(entry) && (entry.cents !== 0 || finding.reckoned)) ||
    (opening !== undefined && /bal|outstanding|unpaid|overdue|forward/.test(opening.key));

  const terms = onAccount ? {} : settlement(lines, paymentLines(finding, entries, total), total);
  const isPaid = Object.keys(terms).length > 0 && terms.due_cents === undefined;
  const due = (onAccount ? dueOnAccount(finding, entries, total) : terms.due_cents) ?? total;
  const card = isPaid && !terms.charges ? undefined : findCard(lines, terms.charges !== undefined);
  const payment = {
    ...terms,
    ...(card && { card }),
    ...(due > 0 && due !== total && { due_cents: due }),
    ...(!isPaid && total_cents > 0 && alternatives(finding, due)),
  };
  return Object.keys(payment).length > 0 ? payment : undefined;
}

const TOWARDS = /deposit|install?ment|payment|paid|received|balance|onaccount|retainer/;

const SAYS_TOWARDS =
  /\b(?:deposit|install?ment|retainer|on account|towards?|partial|balance|received|(?:part|down|progress) payment|payment (?:receipt|\d+ of))\b/i;

/**
 * Whether a document shows only that money was paid, and nothing that it bought. A card slip or a pump's receipt lists no
 * goods either, so it must also say so, or be for a round sum and nothing else.
 */
export function isOnAccount(input: ReceiptInput): boolean {
  const { total } = fixedReading(input);
  if (!total) return false;
  const entries = [...total.bill.items, ...total.bill.foot].filter(({ cents }) => cents !== 0);
  const hasGoods = entries.some(({ role, key }) =>
    role === "other" ? !TOWARDS.test(key) : role === "tax" || role === "tip",
  );
  const isBareSum = total.cents % 100 === 0 && entries.every(({ role }) => role !== "charge");
  return !hasGoods && (isBareSum || SAYS_TOWARDS.test(input.text));
}
