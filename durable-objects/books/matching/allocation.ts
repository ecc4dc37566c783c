// Settles what exact matching leaves open: by a person's word, then by payee, then as repayments. Each step reads from
// the books only the open items that it could reach, so one change never has to decide the whole of them again.
import {
  decidedPayments,
  isPurchase,
  isRow,
  type Party,
  wholesOf,
} from "../../../src/shared/finance/matching/claims.ts";
import type { Doubt } from "../../../src/shared/finance/matching/decide.ts";
import { settleByPayee } from "../../../src/shared/finance/settlement/by-payee.ts";
import {
  type Allocation,
  type Bill,
  inOrder,
  type Payment,
  type Question,
  startSettlement,
  toBill,
} from "../../../src/shared/finance/settlement/items.ts";
import { settleRepayments } from "../../../src/shared/finance/settlement/repayments.ts";
import type { DirectoryCache } from "../directory/directory.ts";
import type { Evidence } from "../evidence.ts";
import { ranked } from "./derive.ts";
import { groupAsLinked, type Item, partiesOf } from "./grouping.ts";
import { byPayee, forRepayment, hasOpenBills, mayMeetRepayment, type Reach } from "./open-items.ts";
import { allocationsIn, type Part, remainderOf } from "./parts.ts";
import type { Standing } from "./standing.ts";
import type { Workspace } from "./workspace.ts";

export interface Settled {
  /** Those given, and those that were read from the books. */
  items: Item[];
  /** The evidence that each step read, references too. */
  read: { byPayee: Evidence[]; forRepayment: Evidence[] };
  allocations: Allocation[];
  /** The items that the step before repayments allocated. */
  taken: Set<string>;
  doubts: Doubt[];
  /** If the repayments were left as they stood: the open items, new or freed, from which they are still to be decided. */
  postponed?: Item[];
}

const isBill = ({ evidence }: Item): boolean => evidence.some(isPurchase) && !evidence.some(isRow);
const isPayment = ({ evidence }: Item): boolean =>
  !evidence.some(isPurchase) && evidence.some(({ flow }) => flow === "purchase");

/** Whether the books may still allocate it by themselves. A bill with a ledger entry waits for that check alone. */
export function isOpen(item: Item, standing: Standing): boolean {
  if (item.evidence.some((each) => standing.isKept(each) || each.amount_cents <= 0)) return false;
  if (!isBill(item)) return isPayment(item) && !item.bounced;
  return !wholesOf(item.evidence).some(
    ({ kind, decided, expense_id }) => kind === "moms_ledger" || decided.cash || standing.isVoided(expense_id),
  );
}

const toDoubts = (kind: Doubt["kind"], questions: Question[]): Doubt[] =>
  questions.map(({ bills, payments }) => ({
    kind,
    subjects: bills.map(({ party }) => party),
    candidates: payments.map(({ party }) => party),
  }));

const unsureParts = (bills: Bill[]): Doubt[] =>
  bills.flatMap(({ party, unsure }) =>
    unsure.length > 0 ? { kind: "possible_payment", subjects: [party], candidates: unsure } : [],
  );

/** Each is allocated as far as the row and the purchase still have room. */
function asDecided(
  bills: Bill[],
  payments: Payment[],
  decidedOf: (bill: Bill) => Evidence["decided"]["payments"],
  stored: Part[],
): Allocation[] {
  const books = startSettlement();
  const byId = new Map(
    payments.flatMap((payment) => [payment.id, ...payment.party.claims.map(({ id }) => id)].map((id) => [id, payment])),
  );
  const wasFinal = new Set(stored.flatMap(({ final, bill_id, unit_id }) => (final ? `${bill_id} ${unit_id}` : [])));
  for (const bill of inOrder(bills)) {
    const { frozen } = bill;
    for (const { row, amount_cents, final, cash_back = 0 } of decidedOf(bill) ?? []) {
      const payment = byId.get(row);
      const cents = Math.min(amount_cents, (payment?.open ?? 0) - cash_back, final ? Infinity : bill.open);
      if (!payment || cents <= 0) continue;
      // The tip or fee that a month was closed with is part of its figure.
      bill.frozen = frozen && !wasFinal.has(`${bill.id} ${payment.id}`);
      books.allocate(bill, payment, cents, { final, cash_back });
    }
    bill.frozen = frozen;
  }
  return books.allocations;
}

/** The repayments as they are stored. Null if a purchase or a payment of one is not among the `open` any more. */
function standingRepayments(parts: Part[], stored: Evidence[], open: Item[]): Allocation[] | null {
  const unsettled = new Set(stored.flatMap(({ settled, unit_id }) => (settled === null ? unit_id : [])));
  const repayments = allocationsIn(parts).filter(({ payment }) => unsettled.has(payment));
  const ids = new Set(open.map(({ id }) => id));
  return repayments.every(({ bill, payment }) => ids.has(bill) && ids.has(payment)) ? repayments : null;
}

/** `former` is the evidence of `given` as it was stored, with any that is being removed. */
export function settle(
  workspace: Workspace,
  directory: DirectoryCache,
  standing: Standing,
  given: Item[],
  former: Evidence[],
  { mayPostpone }: { mayPostpone: boolean },
): Settled {
  const settled: Settled = {
    items: given,
    read: { byPayee: [], forRepayment: [] },
    allocations: [],
    taken: new Set(),
    doubts: [],
  };
  if (!given.some(isBill) && !hasOpenBills(workspace.sql)) return settled;

  const sides = new Map<Item, { bill?: Bill; payment?: Payment }>();
  function sidesOf(item: Item): { bill?: Bill; payment?: Payment } {
    const known = sides.get(item);
    if (known) return known;
    const parties = (is: (evidence: Evidence) => boolean): Party[] =>
      partiesOf(directory, ranked(item.evidence.filter(is)).map(standing.steadied));
    const [party] = isPayment(item) ? parties(isRow) : [];
    const entry = party && parties(({ kind }) => kind === "moms_ledger")[0];
    const made = {
      bill: isBill(item) ? toBill(item.id, parties(isPurchase), item.evidence.some(standing.isFrozen)) : undefined,
      payment: party && {
        id: item.id,
        party,
        entry,
        open: remainderOf(item.evidence.filter(isRow), []),
        frozen: item.evidence.some((each) => isRow(each) && standing.isClosed(each.date) && standing.isFrozen(each)),
      },
    };
    sides.set(item, made);
    return made;
  }
  const split = (items: Item[]): [Bill[], Payment[]] => [
    items.flatMap((item) => sidesOf(item).bill ?? []),
    items.flatMap((item) => sidesOf(item).payment ?? []),
  ];
  const open = (items: Item[]): Item[] => items.filter((item) => isOpen(item, standing));

  /** The items that `from` reaches, and that those reach. */
  function reached(from: Item[], reach: Reach, read: Evidence[]): Item[] {
    const found: Item[][] = [];
    for (let last = from; last.length > 0; ) {
      const evidence = workspace.take(reach(workspace.sql, ...split(last)));
      standing.note(evidence);
      for (const each of evidence) read.push(each);
      const items = groupAsLinked(evidence);
      found.push(items);
      last = open(items);
    }
    return found.flat();
  }

  // A payment that no bill took may still have cast doubt on those that one did take.
  const stillOpen = new Set(open(given).map(({ id }) => id));
  const gone = groupAsLinked(former.filter(({ settled }) => settled === null)).filter(
    (item) => isPayment(item) && !stillOpen.has(item.id),
  );
  const first = [...given, ...reached([...open(given), ...gone], byPayee, settled.read.byPayee)];
  const byId = new Map(first.map((item) => [item.id, item]));
  const decided = asDecided(
    ...split(first),
    ({ id }) => decidedPayments(byId.get(id)?.evidence.map(standing.steadied) ?? []),
    workspace.parts,
  );
  const ofPayee = settleByPayee(...split(open(first)));
  const taken = new Set([...decided, ...ofPayee.allocations].flatMap(({ bill, payment }) => [bill, payment]));

  const rest = first.filter(({ id }) => !taken.has(id));
  const kept =
    mayPostpone && mayMeetRepayment(workspace.sql, ...split(open(rest)))
      ? standingRepayments(workspace.parts, [...former, ...settled.read.byPayee], open(rest))
      : null;
  const more = kept ? [] : reached(open(rest), forRepayment, settled.read.forRepayment);
  const repaid = kept ? { allocations: kept, questions: [] } : settleRepayments(...split(open([...rest, ...more])));
  return {
    items: [...first, ...more],
    read: settled.read,
    allocations: [...decided, ...ofPayee.allocations, ...repaid.allocations],
    taken,
    ...(kept && { postponed: open(rest) }),
    doubts: [
      ...unsureParts(split(first)[0]),
      ...toDoubts("possible_payment", ofPayee.questions),
      ...toDoubts("possible_repayment", repaid.questions),
    ],
  };
}
