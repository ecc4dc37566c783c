// The one service that links evidence to expenses. Nothing else writes an expense, so nothing else sets a reference.

import { isDeepStrictEqual } from "node:util";
import { isPurchase, isRow } from "../../../src/shared/finance/matching/claims.ts";
import type { Doubt } from "../../../src/shared/finance/matching/decide.ts";
import { type Change, record } from "../change.ts";
import { formerExpenseFinder, guardEvidence, keepingClosedFigures } from "../editing/guard.ts";
import { moveLines } from "../editing/moving-lines.ts";
import { type Evidence, evidenceBy, writeEvidence } from "../evidence.ts";
import { differs, type ExpenseRow, type ExpenseWrite, saveExpenses } from "../expenses.ts";
import { followRows } from "../income/papers.ts";
import { outdateUnsorted } from "../review/unsorted.ts";
import { isOpen, type Settled, settle } from "./allocation.ts";
import { deriveExpense } from "./derive.ts";
import { type Draft, toDrafts } from "./drafts.ts";
import { groupAfresh, groupAsLinked, type Item } from "./grouping.ts";
import { identify } from "./identity.ts";
import { exactNeighbours } from "./neighbourhood.ts";
import { conflictNotes, doubtNote } from "./note-wording.ts";
import { allocationsIn, type Part, partsOfRow, writeParts } from "./parts.ts";
import { noteUnconfirmed, replaceNotes, withdrawNewRulesNotes, withdrawRepeatNotes } from "./review-notes.ts";
import { lettingGo, openStanding, type Standing } from "./standing.ts";
import { openWorkspace, type Workspace } from "./workspace.ts";

/** A statement that changes more expenses than this leaves only its own row in the history. */
const MAX_RECORDED = 200;

export interface Revision {
  /** New evidence, and evidence that now says something else. Its expense is decided here, not by the caller. */
  save?: Evidence[];
  remove?: Evidence[];
  /** Unchanged evidence that is decided again, as a neighbour would be. */
  revisit?: Evidence[];
  /** An expense to void, or to bring back. */
  voiding?: { expense_id: string; voided: boolean };
  /** False leaves every match as it is. */
  match?: boolean;
  /** The caller writes one history row for a whole statement, so new rows need none each. */
  bulk?: boolean;
}

/** What a revision wrote, with the expenses and the evidence as it found them. */
export interface Revised {
  expenses: Map<string, ExpenseRow>;
  before: Map<string, Evidence>;
  writes: ExpenseWrite[];
  placed: Evidence[];
  parts: Part[];
}

const byId = <Row extends { id: string }>(rows: Row[]): Map<string, Row> => new Map(rows.map((row) => [row.id, row]));

/** A caller may have read its evidence before an earlier revision moved it. */
function asLinkedNow(evidence: Evidence, stored: Evidence | undefined): Evidence {
  if (!stored || stored.expense_id === evidence.expense_id) return evidence;
  const { expense_id, home_id, position, match_id, settled } = stored;
  return { ...evidence, expense_id, home_id, position, match_id, settled };
}

const expensesOf = (evidence: Evidence[]): Set<string> =>
  new Set(evidence.flatMap(({ expense_id }) => expense_id ?? []));

function decideAfresh(
  { directory }: Change,
  workspace: Workspace,
  standing: Standing,
  inner: Evidence[],
  former: Evidence[],
  options: { mayPostpone: boolean },
): Settled {
  const exact = groupAfresh(directory, inner, standing);
  const settled = settle(workspace, directory, standing, exact.items, former, options);
  return { ...settled, doubts: [...exact.doubts, ...settled.doubts] };
}

function leaveAsLinked(workspace: Workspace, inner: Evidence[]): Settled {
  const items = groupAsLinked(inner);
  const taken = new Set(
    items.filter(({ evidence }) => evidence.some(({ settled }) => settled === "payee")).map(({ id }) => id),
  );
  return {
    items,
    read: { byPayee: [], forRepayment: [] },
    allocations: allocationsIn(workspace.parts),
    taken,
    doubts: [],
  };
}

/** Notes on each piece of evidence its item, and how far that was settled, for later revisions to search by. */
function marked(item: Item, { taken }: Settled, standing: Standing): Item {
  const settled = taken.has(item.id) ? "payee" : isOpen(item, standing) ? null : "exact";
  const evidence = item.evidence.map(
    (each): Evidence =>
      each.match_id === item.id && each.settled === settled ? each : { ...each, match_id: item.id, settled },
  );
  return { id: item.id, evidence };
}

function expenseWrites(
  change: Change,
  standing: Standing,
  drafts: Map<string, Draft>,
  was: Map<string, Evidence>,
  emptied: Set<string>,
): ExpenseWrite[] {
  const writes: ExpenseWrite[] = [];
  const successors = new Map<string | null | undefined, string>();
  const formerExpenses = formerExpenseFinder(was, standing);
  for (const [id, { own, shares }] of drafts) {
    const before = standing.expenses.get(id) ?? null;
    const earlier = own.flatMap(formerExpenses);
    const derived = keepingClosedFigures(deriveExpense(own, change.directory, shares), earlier, standing);
    const role = before?.role ?? "STANDALONE";
    writes.push({ before, after: { id, merged_into: null, voided: standing.isVoided(id) ? 1 : 0, role, ...derived } });
    for (const evidence of own)
      if (evidence.kind !== "moms_ledger") successors.set(was.get(evidence.id)?.expense_id, id);
  }
  for (const id of emptied) {
    const before = standing.expenses.get(id);
    if (before) writes.push({ before, after: { ...before, merged_into: successors.get(id) ?? id } });
  }
  return writes.filter(differs);
}

function partsOf(placed: Evidence[], { allocations }: Settled): Part[] {
  const ofPayment = Map.groupBy(allocations, ({ payment }) => payment);
  const expenseOf = new Map(
    allocations.length > 0 ? placed.map(({ unit_id, expense_id }) => [unit_id, expense_id]) : [],
  );
  const parted = new Set([
    ...ofPayment.keys(),
    ...placed.flatMap(({ unit_id, decided }) => (decided.split ? unit_id : [])),
  ]);
  const units = Map.groupBy(
    placed.filter((evidence) => parted.has(evidence.unit_id) && isRow(evidence)),
    ({ unit_id }) => unit_id,
  );
  return [...units].flatMap(([id, unit]) =>
    partsOfRow(unit, ofPayment.get(id) ?? [], (bill) => expenseOf.get(bill) ?? null),
  );
}

/** The expenses whose match was not decided again, because their month is closed. A doubt about it stands. */
const heldSteady = (placed: Evidence[], standing: Standing): Set<string> =>
  expensesOf(
    placed.filter((each) => {
      if (!isPurchase(each) || !standing.isFrozen(each) || each.decided.paid_by || each.decided.payments) return false;
      const { paid_by, payments } = standing.steadied(each).decided;
      return (paid_by ?? payments) !== undefined;
    }),
  );

/** Each step of deciding answers for its own notes, on the expenses that it looked at. */
function notesInScope(
  exact: Evidence[],
  { read, postponed }: Settled,
  steady: Set<string>,
): Partial<Record<Doubt["kind"], Set<string>>> {
  const decidedOn = (...evidence: Evidence[][]): Set<string> => expensesOf(evidence.flat()).difference(steady);
  const first = decidedOn(exact);
  return {
    ambiguous_match: first,
    possible_match: first,
    check_differs: expensesOf(exact),
    possible_payment: decidedOn(exact, read.byPayee),
    ...(!postponed && { possible_repayment: decidedOn(exact, read.byPayee, read.forRepayment) }),
  };
}

/** Changes evidence, decides again where all that is near it belongs, and brings the expenses and notes up to date. */
export function revise(change: Change, revision: Revision): Revised {
  const { save = [], remove = [], revisit = [], voiding, match = true, bulk } = revision;
  const { sql } = change;
  const earlier = [
    ...evidenceBy(
      sql,
      "id",
      save.map(({ id }) => id),
    ),
    ...remove,
  ];
  const seeds = [...earlier, ...save];
  const workspace = openWorkspace(sql, seeds);
  const companions = [...workspace.companions(seeds), ...workspace.take(revisit)];
  const near = match ? [...companions, ...exactNeighbours(workspace, [...seeds, ...companions])] : companions;
  const stored = byId(earlier);
  const given = [...near, ...save.map((evidence) => asLinkedNow(evidence, stored.get(evidence.id)))];
  const inner = remove.length > 0 ? given : lettingGo(given, save, stored);
  const standing = openStanding(workspace, voiding);
  standing.note([...earlier, ...inner]);

  // A closed month would refuse the expense that a receipt has only until it joins its check.
  const mayPostpone =
    change.postponed !== undefined &&
    earlier.length === 0 &&
    !inner.some(({ date, decided }) => standing.isClosed(decided.date ?? date));
  const settled = match
    ? decideAfresh(change, workspace, standing, inner, [...earlier, ...near], { mayPostpone })
    : leaveAsLinked(workspace, inner);
  for (const { id } of settled.postponed?.flatMap(({ evidence }) => evidence) ?? []) change.postponed?.add(id);
  const further = [...settled.read.byPayee, ...settled.read.forRepayment];
  const before = byId([...earlier, ...near, ...further]);
  const { drafts, loose } = toDrafts(
    settled.items.map((item) => marked(item, settled, standing)),
    settled.allocations,
    [...inner, ...further].filter(({ kind }) => kind === "reference"),
  );
  const linked = identify(change, drafts, standing);
  const placed = [
    ...linked.values().map(({ own }) => own),
    loose.map((evidence) => ({ ...evidence, expense_id: null })),
  ].flat();
  const changed = placed.filter((evidence) => !isDeepStrictEqual(before.get(evidence.id), evidence));

  // A neighbour that was only looked at is not worked out again: its month may have been closed under an older name.
  const touched = new Set([
    ...[...earlier, ...changed].flatMap(({ id, expense_id }) => [expense_id, before.get(id)?.expense_id]),
    ...workspace.parts.map(({ expense_id }) => expense_id),
  ]);
  const affected = new Map(linked.entries().filter(([id, { shares }]) => shares || touched.has(id)));
  const left = expensesOf([...before.values(), ...inner]);
  const writes = expenseWrites(change, standing, affected, before, left.difference(linked));
  guardEvidence(sql, standing, { before, changed, removed: remove, placed });

  if (!bulk) {
    for (const evidence of changed) record(change, "evidence", evidence.id, before.get(evidence.id) ?? null, evidence);
    for (const evidence of remove) record(change, "evidence", evidence.id, evidence, null);
  }
  for (const write of writes) {
    const isRoutine = bulk && (!write.before || writes.length > MAX_RECORDED);
    if (!isRoutine) record(change, "expenses", write.after.id, write.before, write.after);
  }
  saveExpenses(change, writes);
  writeEvidence(sql, changed, remove);
  const parts = partsOf(placed, settled);
  writeParts(sql, workspace.parts, parts);
  moveLines(change, writes, before.values());

  const now = byId(settled.doubts.length > 0 ? placed : []);
  const notes = [
    ...linked.entries().flatMap(([id, { own }]) => (standing.isVoided(id) ? [] : conflictNotes(id, own))),
    ...settled.doubts.map((doubt) => doubtNote(doubt, now)),
  ];
  replaceNotes(change, notes, {
    conflicting_reference: left,
    ...(match && notesInScope([...earlier, ...inner], settled, heldSteady(placed, standing))),
  });
  withdrawRepeatNotes(change);
  if (earlier.some(({ decided }) => decided.kept === true)) withdrawNewRulesNotes(change);
  noteUnconfirmed(change, [...changed, ...earlier]);
  const moved = [...changed, ...remove];
  if (moved.some(({ id, flow }) => flow === "unsorted" || before.get(id)?.flow === "unsorted")) outdateUnsorted(sql);
  const mayBeIncome = ({ flow, decided }: Evidence): boolean => flow === "deposit" || decided.split !== undefined;
  followRows(change, [...moved, ...moved.flatMap(({ id }) => before.get(id) ?? [])].filter(mayBeIncome));
  return { expenses: standing.expenses, before, writes, placed, parts };
}

/** Works expenses out again, as after their vendor was renamed. */
export const refresh = (change: Change, expense_ids: Iterable<string>): void =>
  void revise(change, { save: evidenceBy(change.sql, "expense_id", expense_ids), match: false });
