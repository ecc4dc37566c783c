// Which parties make one expense. It is decided afresh from the claims and people's decisions alone, never from what
// was matched before, so the order in which documents arrive cannot matter.
import type { Flow } from "../../contracts/expenses.ts";
import { type Assignment, assign } from "./assign.ts";
import { isPurchase, isRow, type Party } from "./claims.ts";
import { flowFinder } from "./flows.ts";
import { payeeComparer } from "./payees.ts";
import {
  type Context,
  entryToRow,
  invoiceToReceipt,
  lookalikeFinder,
  mayBill,
  purchaseToEntry,
  purchaseToRow,
  receiptToTippedRow,
} from "./rules.ts";

/** Any of `subjects` may belong with any of `candidates`. */
export type Doubt = { kind: "ambiguous_match" | "possible_match"; subjects: Party[]; candidates: Party[] };

export interface Decision {
  /** The row or purchase whose expense a party joins. A party that joins none is absent. */
  joins: Map<Party, Party>;
  flows: Map<Party, Flow>;
  doubts: Doubt[];
}

/** `bystanders` take no partner, but a credit may still be the refund of one. */
export function decide(parties: Party[], bystanders: Party[] = []): Decision {
  const context: Context = { compare: payeeComparer(), entryOf: new Map() };
  const flowOf = flowFinder([...parties, ...bystanders], context.compare);
  const flows = new Map(parties.filter(({ claims }) => claims.some(isRow)).map((row) => [row, flowOf(row)]));
  const rows = [...flows].flatMap(([row, flow]) => (flow === "purchase" || flow === "refund" ? [row] : []));
  const bills = parties.filter(({ claims }) => claims.some(isPurchase));
  const purchases = bills.filter(({ claims }) => !claims.some(({ decided }) => decided.cash));
  const entries = parties.filter(({ side }) => side === "ledger");
  const decision: Decision = { joins: new Map(), flows, doubts: [] };
  if (bills.length === 0 && entries.length === 0) return decision;

  const { joins, doubts } = decision;
  const purchaseOf = new Map<Party, Party>();
  const inDoubt = new Set<Party>();
  const unplaced = (party: Party): boolean => !joins.has(party) && !inDoubt.has(party);
  const unclaimed = (row: Party): boolean => !purchaseOf.has(row) && !inDoubt.has(row);

  function join(party: Party, row: Party): void {
    joins.set(party, row);
    (party.side === "ledger" ? context.entryOf : purchaseOf).set(row, party);
  }

  function take({ pairs, ties }: Assignment, { blocks }: { blocks: boolean }): void {
    for (const [party, row] of pairs) join(party, row);
    for (const { left, right } of ties) {
      doubts.push({ kind: "ambiguous_match", subjects: left, candidates: right });
      for (const party of blocks ? [...left, ...right] : left) inDoubt.add(party);
    }
  }

  const rowOfClaim = new Map(rows.flatMap((row) => row.claims.map(({ id }) => [id, row])));
  for (const party of [...purchases, ...entries]) {
    const [row] = party.claims.flatMap(({ decided }) => rowOfClaim.get(decided.paid_by ?? "") ?? []);
    if (row) join(party, row);
  }

  const unrecorded = rows.filter((row) => row.side !== "credit" && !context.entryOf.has(row));
  take(assign(entries.filter(unplaced), unrecorded, entryToRow(unrecorded, context)), { blocks: false });

  const byAmount = purchaseToRow(rows, context);
  take(assign(purchases.filter(unplaced), rows.filter(unclaimed), byAmount, { mayQueue: true }), { blocks: true });

  const open = rows.filter(unclaimed);
  take(assign(purchases.filter(unplaced), open, receiptToTippedRow(open, context)), { blocks: true });

  // An invoice paid weeks later has no date in common with its receipt. The row that pays for both joins them.
  const invoices = purchases.filter((party) => party.side === "invoice" && unplaced(party));
  const billed = assign(invoices, [...purchaseOf.keys()], {
    ...byAmount,
    trait: (row) => (purchaseOf.has(row) ? row.id : ""),
    cost(invoice, row) {
      const receipt = purchaseOf.get(row);
      return receipt && mayBill(invoice, receipt) ? byAmount.cost(invoice, row) : null;
    },
  });
  take(billed, { blocks: false });

  // Before the statement has come, or when they were paid in cash, the two must not count twice either.
  const [unpaid, receipts] = ["invoice", "purchase"].map((side) =>
    bills.filter((bill) => bill.side === side && unplaced(bill)),
  ) as [Party[], Party[]];
  take(assign(unpaid, receipts, invoiceToReceipt(receipts, context), { mayQueue: true }), { blocks: false });

  // A check that has not cleared yet: its entry attaches to the purchase alone.
  const waiting = entries.filter(unplaced);
  const written = assign(purchases.filter(unplaced), waiting, purchaseToEntry(waiting, context), { mayQueue: true });
  for (const [purchase, entry] of written.pairs) joins.set(entry, purchase);
  for (const { left, right } of written.ties)
    doubts.push({ kind: "ambiguous_match", subjects: right, candidates: left });

  const lookalikes = lookalikeFinder(rows.filter(unclaimed), context);
  for (const purchase of purchases.filter(unplaced)) {
    const candidates = lookalikes(purchase);
    if (candidates.length > 0) doubts.push({ kind: "possible_match", subjects: [purchase], candidates });
  }
  return decision;
}
