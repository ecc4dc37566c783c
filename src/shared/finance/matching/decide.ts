// Which parties of equal amounts are one purchase. It is decided afresh from the claims and people's decisions alone,
// never from what was matched before, so the order in which documents arrive cannot matter.
import type { Flow } from "../contracts/statement.ts";
import { type Assignment, assign, type Rule } from "./assign.ts";
import { isPurchase, isRow, keptApart, type Party, paidInCash } from "./claims.ts";
import { bouncedAmong, flowFinder } from "./flows.ts";
import { payeeComparer } from "./payees.ts";
import {
  type Context,
  closedParts,
  entryToOtherAmount,
  entryToRow,
  invoiceToReceipt,
  keepingClosedAmounts,
  mayBill,
  partReceipts,
  purchaseToEntry,
  purchaseToLookalike,
  purchaseToRow,
  receiptsOnAccount,
  refundToOtherAmount,
} from "./rules.ts";

/** Any of `subjects` may belong with any of `candidates`. */
export type Doubt = {
  kind: "ambiguous_match" | "possible_match" | "check_differs" | "possible_payment" | "possible_repayment";
  subjects: Party[];
  candidates: Party[];
};

interface Decision {
  /** The row or purchase whose item a party joins. A party that joins none is absent. */
  joins: Map<Party, Party>;
  flows: Map<Party, Flow>;
  /** The payments that the bank sent back unpaid. */
  bounced: Set<Party>;
  doubts: Doubt[];
}

const idsOf = (party: Party): string[] => [party.id, ...party.claims.map(({ id }) => id)];

/** `bystanders` take no partner, but a credit may still be the refund of one. */
export function decide(parties: Party[], bystanders: Party[] = []): Decision {
  const context: Context = { compare: payeeComparer(), entryOf: new Map() };
  const flowOf = flowFinder([...parties, ...bystanders], context.compare);
  const flows = new Map(parties.filter(({ claims }) => claims.some(isRow)).map((row) => [row, flowOf(row)]));
  const rows = [...flows].flatMap(([row, flow]) => (flow === "purchase" || flow === "refund" ? [row] : []));
  const bills = parties.filter(({ claims }) => claims.some(isPurchase));
  const entries = parties.filter(({ side }) => side === "ledger");
  const bounced = bouncedAmong(rows);
  const decision: Decision = { joins: new Map(), flows, bounced, doubts: [] };
  if (bills.length === 0 && entries.length === 0) return decision;

  const { joins, doubts } = decision;
  const purchaseOf = new Map<Party, Party>();
  const undecided = new Set<Party>();
  // What a person has allocated or split is no longer a whole amount to be matched.
  const allocated = new Set(
    bills.flatMap(({ claims }) => claims.flatMap(({ decided }) => decided.payments ?? [])).map(({ row }) => row),
  );
  const isShared = (party: Party): boolean =>
    idsOf(party).some((id) => allocated.has(id)) ||
    party.claims.some(({ decided }) => decided.payments ?? decided.split);
  const rowOf = new Map(rows.flatMap((row) => idsOf(row).map((id) => [id, row])));
  const matchedWith = ({ claims }: Party): Party | undefined =>
    claims.flatMap(({ decided }) => rowOf.get(decided.paid_by ?? "") ?? [])[0];
  // A row in another currency cannot pay a part of an invoice.
  const mayBePart = (bill: Party): boolean => (matchedWith(bill) ?? bill).currency === bill.currency;
  const quoting = new Map(partReceipts(bills, context).filter(([receipt]) => mayBePart(receipt)));
  const closed = closedParts(bills);
  const known = new Map([...quoting, ...closed]);
  for (const [receipt, invoice] of known) {
    joins.set(receipt, invoice);
    const row = matchedWith(receipt);
    if (row) allocated.add(row.id);
  }
  const purchases = bills.filter(
    (bill) => !joins.has(bill) && !isShared(bill) && !bill.claims.some(({ decided }) => decided.cash),
  );
  const unplaced = (party: Party): boolean => !joins.has(party) && !undecided.has(party);
  const unclaimed = (): Party[] => rows.filter((row) => !purchaseOf.has(row) && !isShared(row) && !bounced.has(row));
  const unpaid = (): Party[] => purchases.filter((purchase) => unplaced(purchase) && !paidInCash(purchase));

  function join(party: Party, row: Party): void {
    joins.set(party, row);
    (party.side === "ledger" ? context.entryOf : purchaseOf).set(row, party);
  }

  /** A tie among ledger entries is left for a person. It changes no total. */
  function takeEntries({ pairs, ties }: Assignment): void {
    for (const [entry, row] of pairs) join(entry, row);
    for (const { left, right } of ties) {
      doubts.push({ kind: "ambiguous_match", subjects: left, candidates: right });
      for (const entry of left) undecided.add(entry);
    }
  }

  /** However a tie ends, the money is spent once. So it is paired off in order meanwhile. Gives whether there was one. */
  function take({ pairs, ties }: Assignment, kind: Doubt["kind"] = "ambiguous_match"): boolean {
    for (const [party, row] of pairs) join(party, row);
    const before = joins.size;
    for (const { left, right } of ties) {
      doubts.push({ kind, subjects: left, candidates: right });
      const free = new Set(right);
      for (const party of left) {
        const row = free.values().find((other) => !keptApart(party, other));
        if (row && free.delete(row)) join(party, row);
      }
    }
    return joins.size > before;
  }

  for (const party of [...purchases, ...entries]) {
    const row = matchedWith(party);
    if (row) join(party, row);
  }

  const unrecorded = (): Party[] => rows.filter((row) => row.side !== "credit" && !context.entryOf.has(row));
  takeEntries(assign(entries.filter(unplaced), unrecorded(), entryToRow(unrecorded(), context)));
  for (const [entry, row] of assign(entries.filter(unplaced), unrecorded(), entryToOtherAmount(unrecorded())).pairs) {
    join(entry, row);
    doubts.push({ kind: "check_differs", subjects: [entry], candidates: [row] });
  }

  const byAmount = purchaseToRow(rows, context);
  // Those that a tie leaves over may have a partner further off.
  while (take(assign(unpaid(), unclaimed(), byAmount, { mayQueue: true })));

  // An invoice paid weeks later has no date in common with its receipt. The row that pays for both joins them.
  const invoices = purchases.filter((party) => party.side === "invoice" && unplaced(party));
  take(
    assign(invoices, [...purchaseOf.keys()], {
      ...byAmount,
      trait: (row) => (purchaseOf.has(row) ? row.id : ""),
      cost(invoice, row) {
        const receipt = purchaseOf.get(row);
        return receipt && mayBill(invoice, receipt) ? byAmount.cost(invoice, row) : null;
      },
    }),
  );

  // Before the statement has come, or when they were paid in cash, the two must not count twice either.
  const [billed, receipts] = ["invoice", "purchase"].map((side) =>
    bills.filter((bill) => bill.side === side && unplaced(bill)),
  ) as [Party[], Party[]];
  take(assign(billed, receipts, invoiceToReceipt(receipts, context), { mayQueue: true }));

  // A check that has not cleared yet: its entry attaches to the purchase alone.
  const waiting = entries.filter(unplaced);
  const written = assign(unpaid(), waiting, purchaseToEntry(waiting, context), { mayQueue: true });
  for (const [purchase, entry] of written.pairs) {
    joins.set(entry, purchase);
    undecided.add(purchase);
  }
  for (const { left, right } of written.ties)
    doubts.push({ kind: "ambiguous_match", subjects: right, candidates: left });

  function guess({ pairs, ties }: Assignment): void {
    const guesses = pairs.map(([purchase, row]) => ({ left: [purchase], right: [row] }));
    take({ pairs: [], ties: [...guesses, ...ties] }, "possible_match");
  }
  const open = unclaimed();
  guess(assign(unpaid(), open, purchaseToLookalike(open, context)));
  const isMoneyBack = ({ amount_cents }: Party): boolean => amount_cents < 0;
  function refundsBy(narrow: (rule: Rule) => Rule): Assignment {
    const credits = unclaimed().filter(isMoneyBack);
    return assign(unpaid().filter(isMoneyBack), credits, narrow(refundToOtherAmount(credits, context)));
  }
  guess(refundsBy(keepingClosedAmounts));
  // Those of a closed month are only asked about, so that the next statement is not held for a guess.
  for (const [refund, credit] of refundsBy((rule) => rule).pairs)
    doubts.push({ kind: "possible_match", subjects: [refund], candidates: [credit] });
  // Nothing else would go on asking once the invoice has a row for all of it.
  for (const [receipt, invoice] of closed) {
    if (!quoting.has(receipt) && joins.get(invoice)?.claims.some(isRow))
      doubts.push({ kind: "possible_payment", subjects: [invoice], candidates: [receipt] });
  }

  // Such a receipt lets go of its row, which then pays the invoice.
  const invoiced = new Set(bills.filter(({ side }) => side === "invoice").map((each) => joins.get(each) ?? each));
  const onAccount = bills.filter(
    (bill) =>
      bill.claims.every(({ marks }) => marks.on_account) &&
      !undecided.has(bill) &&
      mayBePart(bill) &&
      !invoiced.has(joins.get(bill) ?? bill),
  );
  const parts = new Map(receiptsOnAccount(onAccount, billed.filter(unplaced), known, context));
  for (const [receipt, invoice] of parts) joins.set(receipt, invoice);
  return { ...decision, doubts: doubts.filter(({ subjects }) => !subjects.every((party) => parts.has(party))) };
}
