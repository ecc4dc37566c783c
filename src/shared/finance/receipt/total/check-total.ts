import { formatCents } from "../../../core/money.ts";
import type { Check } from "../../../core/verdict.ts";
import type { Line } from "../lines.ts";
import { isBrought } from "./account.ts";
import type { Entry } from "./entries.ts";
import { findRival, findSecondSale, saysRefund, type TotalFinding } from "./total.ts";
import { garbledSubtotalWitness, pumpWitness, type Testimony } from "./witnesses.ts";

export const proves = (testimony: Testimony | undefined): boolean => testimony?.stance === "proves";
export const agrees = (testimony: Testimony | undefined): boolean =>
  proves(testimony) || testimony?.stance === "repeats";

export function totalCheck(result: Check["result"], detail: string, entries: Entry[]): Check {
  const lines = entries.toSorted((left, right) => left.row - right.row).map(({ line }) => line.printed);
  return { name: "total", result, detail, evidence: [...new Set(lines)] };
}

/** The first witness against the total that the others do not outweigh. */
export function objection({ witnesses, bill, skewed }: TotalFinding, ocr: boolean): Testimony | undefined {
  const { subtotal, items, payment, taxTable, column } = witnesses;
  const garbled = ocr || skewed;
  const proofs = [subtotal, items, payment, taxTable, column].filter(proves).length;
  const paid = agrees(payment) || payment?.stance === "allows";
  const outweighed = (garbled && proofs > 0) || proofs > 1 || (proves(taxTable) && paid);
  if (subtotal?.stance === "denies" && !outweighed) return subtotal;
  if (subtotal?.stance === "strains" && proofs === 0) return subtotal;
  if (subtotal?.stance === "allows" && proofs === 0 && !paid) return subtotal;
  if (payment?.stance === "denies" && !(garbled && proofs > 0)) return payment;
  if (taxTable?.stance === "denies" && proofs === 0) return taxTable;
  // Plain names and prices leave no count or weight to explain a difference, however well the foot adds up.
  const unmistakable = bill.items.every(
    ({ role, line }) => role === "other" && !/\d/.test(line.amounts.at(-1)?.label ?? ""),
  );
  if (items?.stance === "denies" && bill.cleanItems && unmistakable && !garbled && bill.items.length > 1) return items;
  const itemsDisagree = items?.stance === "denies" || (items?.stance === "strains" && !subtotal && proofs === 0);
  if (itemsDisagree && (bill.cleanItems ? !outweighed : proofs === 0 && !garbled && subtotal === undefined))
    return items;
  return undefined;
}

export const BUDGET_PAYMENT =
  /(?:budget|level(?:ized)?|equal(?:ized)?)(?:bill(?:ing)?|plan|monthly)*(?:amount|amt|payment|instal)/;

/** On a utility's budget plan the same sum is paid every month, whatever was used. */
function budgetDoubt({ bill, entry, cents }: TotalFinding): Check | undefined {
  const plan = [...bill.items, ...bill.foot].filter(({ key }) => BUDGET_PAYMENT.test(key));
  const [payment] = plan;
  if (!payment || plan.some((line) => Math.abs(line.cents) === entry.cents)) return undefined;
  // "12 equal payments of" the total is a plan to pay this bill, and no average of others.
  if (Number(/\b(\d\d?) equal/i.exec(payment.line.text)?.[1]) * payment.cents === cents) return undefined;
  const detail = `The bill shows ${formatCents(cents)}, but its budget plan asks for ${formatCents(Math.abs(payment.cents))}. Give the amount that you pay.`;
  return totalCheck("doubt", detail, [entry, payment]);
}

/** Whether the document confirms the amount that it gives as its total. */
function confirm(lines: Line[], finding: TotalFinding, ocr: boolean): Check {
  const { entry, bill, witnesses, at } = finding;
  const total = formatCents(finding.cents);
  const budgeted = budgetDoubt(finding);
  if (budgeted) return budgeted;
  const { reckoned } = finding;
  if (reckoned) return totalCheck("pass", `The total of ${total} is confirmed: ${reckoned.says}.`, reckoned.entries);
  const brought = [...bill.items, ...bill.foot].find((line) => isBrought(line) && line.cents !== 0);
  const itemised = proves(witnesses.subtotal) || proves(witnesses.items);
  if (brought && !itemised && (brought.row < entry.row || /due|bal/.test(entry.key))) {
    const detail = `The total of ${total} may include an earlier balance of ${formatCents(brought.cents)}, and the sums do not show this bill's own charges.`;
    return totalCheck("doubt", detail, [entry, brought]);
  }
  if (entry.cents === 0 && /due|bal/.test(entry.key) && [...bill.items, ...bill.foot].some(({ cents }) => cents !== 0))
    return totalCheck("doubt", "The balance is 0.00, but no line gives the total that was paid.", [entry]);
  const against = objection(finding, ocr);
  if (against)
    return totalCheck("fail", `The total is printed as ${total}, but ${against.says}.`, [entry, ...against.entries]);

  const second = findSecondSale(bill, entry.cents, at);
  if (second) {
    const detail = `Besides the total of ${total}, the document shows ${formatCents(second.cents)} from what looks like a second receipt.`;
    return totalCheck("doubt", detail, [entry, second]);
  }

  const heard = Object.values(witnesses).filter((testimony) => testimony !== undefined);
  const proven = heard.some(proves);
  const rival = findRival(bill, entry.cents, at, proven || agrees(witnesses.payment));
  if (rival && !(proves(witnesses.column) && Math.abs(rival.row - entry.row) <= 2 && rival.cents < entry.cents)) {
    const what = rival.role === "tip" ? "a tip" : "another total";
    const detail = `Besides ${total}, the document shows ${what} of ${formatCents(rival.cents)} that its sums do not account for.`;
    return totalCheck("doubt", detail, [entry, rival]);
  }
  const refunded = bill.foot.find(
    ({ role, key, row }) => role === "total" && key.includes("refund") && row > entry.row,
  );
  if (refunded && /^(?:grand|order)total/.test(entry.key))
    return totalCheck("doubt", "The order was refunded after it was paid, so it may have cost nothing.", [
      entry,
      refunded,
    ]);
  const purchase = bill.foot.some(({ role, negative }) => role === "subtotal" && !negative);
  const bought = bill.items.length > 0 && bill.items.every(({ cents }) => cents >= 0);
  if (finding.cents < 0 && (purchase || bought) && !saysRefund(lines, finding)) {
    return totalCheck("doubt", `The total is printed as ${total}, but nothing else marks a refund.`, [entry]);
  }

  // A line is no witness to itself.
  const support = heard.filter((one) => agrees(one) && one.entries.some(({ row }) => row !== entry.row));
  const labelled = entry.role === "total" || entry.role === "tender";
  const settled = proves(witnesses.subtotal) || proves(witnesses.column) || agrees(witnesses.payment);
  if (support.length > 0 && (labelled || settled)) {
    const detail = `The total of ${total} is confirmed: ${support.map(({ says }) => says).join("; ")}.`;
    return totalCheck("pass", detail, [entry, ...support.flatMap(({ entries }) => entries)]);
  }
  const pumped = labelled && pumpWitness(lines, entry.cents);
  if (pumped) return totalCheck("pass", `The total of ${total} is confirmed: ${pumped.says}.`, [entry]);
  if (!labelled)
    return totalCheck("doubt", `No line is labelled as the total; the likeliest amount is ${total}.`, [entry]);

  const others = [...bill.items, ...bill.foot].filter(({ row, cents }) => row !== entry.row && cents !== 0);
  const copy = others.find(({ cents }) => Math.abs(cents) === entry.cents);
  const competitor = others.find(
    ({ cents, role, row }) =>
      Math.abs(cents) !== entry.cents &&
      (role === "other"
        ? row < entry.row || cents > entry.cents
        : role === "tender" && witnesses.payment?.stance !== "allows"),
  );
  if (competitor) {
    const detail = `Nothing confirms the total of ${total}: the other amounts, such as ${formatCents(competitor.cents)}, do not add up to it.`;
    return totalCheck("doubt", detail, [entry, competitor]);
  }
  if (copy)
    return totalCheck("pass", `The total of ${total} is printed twice, and nothing contradicts it.`, [entry, copy]);
  return ocr
    ? totalCheck("doubt", `The total of ${total} was read once from an image, and no other line confirms its digits.`, [
        entry,
      ])
    : totalCheck("pass", `The document gives one total, ${total}, and no other amount contradicts it.`, [entry]);
}

export function checkTotal(
  lines: Line[],
  finding: TotalFinding | undefined,
  claimed: number | null,
  ocr: boolean,
): Check {
  if (!finding) {
    return claimed === null
      ? totalCheck("doubt", "No total was found on the document.", [])
      : {
          ...totalCheck("fail", `The total was read as ${formatCents(claimed)}, but the document shows no amount.`, []),
          code: "misread",
        };
  }
  const { witnesses, bill, entry, at } = finding;
  const garbled = ocr && agrees(witnesses.payment) ? garbledSubtotalWitness(bill, entry.cents, at) : undefined;
  const own = confirm(lines, { ...finding, witnesses: { ...witnesses, subtotal: witnesses.subtotal ?? garbled } }, ocr);
  if (claimed === finding.cents) return own;
  const printed = lines.some(({ amounts }) => amounts.some(({ cents }) => Math.abs(cents) === Math.abs(claimed ?? 0)));
  const read = claimed === null ? "No total was read" : `The total was read as ${formatCents(claimed)}`;
  const result = own.result === "pass" || (claimed !== null && !printed) ? "fail" : "doubt";
  return {
    ...own,
    result,
    code: "misread",
    detail: `${read}, but the document points to ${formatCents(finding.cents)}. ${own.detail}`,
  };
}
