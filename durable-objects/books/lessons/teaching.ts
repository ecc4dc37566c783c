// Turns a person's decision about one expense or row into a lesson for those like it.

import { eq } from "drizzle-orm";
import type { Vendor } from "../../../src/shared/finance/contracts/directory.ts";
import type { Lesson, Teaching } from "../../../src/shared/finance/contracts/lessons.ts";
import type { Flow } from "../../../src/shared/finance/contracts/statement.ts";
import { matchDescriptor } from "../../../src/shared/finance/descriptor/match.ts";
import { descriptorNames } from "../../../src/shared/finance/descriptor/names.ts";
import { kindOfCharge, lessonFor } from "../../../src/shared/finance/lessons/scope.ts";
import { isPurchase, isRow } from "../../../src/shared/finance/matching/claims.ts";
import { indexVendors, normalizeVendor } from "../../../src/shared/finance/vendors.ts";
import type { Change } from "../change.ts";
import { teachVendor } from "../directory/vendors.ts";
import { STANDING } from "../editing/line-items.ts";
import { type Evidence, evidenceBy, evidenceOf } from "../evidence.ts";
import { type ExpenseRow, expenseRows } from "../expenses.ts";
import { byWording, ranked } from "../matching/derive.ts";
import { columnsOf, dbOf, insert, select } from "../query.ts";
import { expenses, lessonExceptions } from "../tables.ts";
import { rowsWorded, withdrawLessons } from "./earlier.ts";
import { chargeOf, payeeOf, type RowScope, rowScopeOf } from "./filing.ts";
import { categoryLessonsOf, inForce, OPERATOR, rewriteLessons, type Source, seqOf, subjectOf, teach } from "./store.ts";

/** A lesson that so many others go by is settled. */
const SETTLED = 2;
/** Two exceptions with so many ordinary ones between them are not in a row. */
const BETWEEN = 3;
const MAX_PEERS = 200;

/** The lesson that a decision bore on. With `exception` it went against that lesson, which stands. */
export type Outcome = { id: string; exception?: true };

export const onCase = (case_id: string): Source => ({ teacher: "operator", case_id });

type Exception = Omit<typeof lessonExceptions.$inferSelect, "lesson_id">;

function agreeWith({ sql }: Change, lesson_id: string): void {
  dbOf(sql).delete(lessonExceptions).where(eq(lessonExceptions.lesson_id, lesson_id)).run();
}

/** Notes an exception, and says whether it is the second in a row. `ordinary` are the dates of what went by the lesson. */
function isSecondInARow({ sql }: Change, lesson_id: string, exception: Exception, ordinary: string[]): boolean {
  const last = dbOf(sql).select().from(lessonExceptions).where(eq(lessonExceptions.lesson_id, lesson_id)).get();
  insert(sql, lessonExceptions, { lesson_id, ...exception }, { replace: true });
  if (last?.value !== exception.value || last.case_id === exception.case_id) return false;
  const [from = "", to = ""] = [last.date, exception.date].sort();
  return ordinary.filter((date) => date > from && date < to).length < BETWEEN;
}

type Payment = ExpenseRow & { linked: Evidence[]; wording: string | null };

function paymentsOf(sql: SqlStorage, rows: ExpenseRow[]): Payment[] {
  const evidence = evidenceBy(
    sql,
    "expense_id",
    rows.map(({ id }) => id),
  );
  const linkedTo = Map.groupBy(evidence, ({ expense_id }) => expense_id);
  return rows.map((expense) => {
    const linked = ranked(linkedTo.get(expense.id) ?? []);
    const [row] = byWording(linked.filter(isRow));
    return { ...expense, linked, wording: (row && chargeOf(row).wording()) || null };
  });
}

const holdingFor = (lessons: Lesson<"category">[], { wording, amount_cents }: Payment): Lesson<"category"> | null =>
  lessonFor(lessons, { wording: () => wording, amount_cents });

const itemsShow = ({ linked }: Payment): string | null =>
  linked.find(({ filing }) => filing?.guess.reason?.code === "items")?.filing?.guess.category ?? null;

type Scope = Pick<Lesson<"category">, "wording" | "amount_cents">;

/** What tells this payment from those that belong under the lesson, if anything does. */
function distinction(payment: Payment, known: Scope, peers: Payment[], agreeing: Payment[]): Scope | null {
  const { wording, date } = payment;
  const told = agreeing.filter(({ category_by }) => category_by === "person");
  const isOtherwise = (other: Payment): boolean => other.wording !== null && other.wording !== wording;
  if (wording && !known.wording && agreeing.some(isOtherwise) && !told.some((other) => other.wording === wording))
    return { wording };
  const amount_cents = Math.abs(payment.amount_cents);
  const isSame = (other: Payment): boolean => Math.abs(other.amount_cents) === amount_cents;
  const recurs = peers.some((other) => isSame(other) && other.date.slice(0, 7) !== date.slice(0, 7));
  return recurs && !agreeing.every(isSame) && !told.some(isSame) ? { ...known, amount_cents } : null;
}

/**
 * The lesson rests on one later payment, and she puts this one back where it was first guessed to be. So that payment
 * was the exception, and the lesson should never have reached the others.
 */
function restoresGuess({ linked, date }: Payment, category: string, known: Lesson, agreeing: Payment[]): boolean {
  const [only, second] = agreeing.filter(({ category_by }) => category_by === "person");
  if (!only || second || only.date <= date || !only.linked.some(({ id }) => id === known.case_id)) return false;
  return linked.some(({ filing }) => filing?.guess.category === category);
}

/** A first lesson on a payroll service's fee must not take its wages along, nor one on a warehouse club its fuel. */
function firstScope({ wording }: Payment, category: string, peers: Payment[]): Scope {
  if (!wording) return {};
  const kind = kindOfCharge(wording);
  const isApart = (other: Payment): boolean =>
    other.wording !== null &&
    kindOfCharge(other.wording) !== kind &&
    other.category !== category &&
    (other.category !== null || kind === "fee");
  return peers.some(isApart) ? { wording } : {};
}

/** `source` is a correction's, whose case has a split. */
function teachOne(change: Change, payment: Payment, category: string, source?: Source): Outcome | null {
  const { sql } = change;
  const { vendor_key, vendor, linked, date } = payment;
  const [lead] = linked;
  if (!vendor_key || !vendor || !lead) return null;
  const from = source ?? onCase(lead.id);
  const say = (scope: Scope & { unless_items?: boolean | undefined }, category: string): Outcome => ({
    id: teach(change, { kind: "category", vendor_key, payee: vendor, category, ...scope }, from),
  });
  const lessons = categoryLessonsOf(sql, vendor_key);
  const known = holdingFor(lessons, payment);
  const items = itemsShow(payment);
  const latest = `from expenses where vendor_key = ? and id != ? and ${STANDING} order by seq desc limit ${MAX_PEERS}`;
  const peersUnder = (lesson: Lesson | null): Payment[] =>
    paymentsOf(sql, select(sql, columnsOf(expenses), latest, vendor_key, payment.id)).filter(
      (other) => holdingFor(lessons, other) === lesson,
    );
  if (!known) {
    const scope = firstScope(payment, category, payment.wording ? peersUnder(null) : []);
    return say({ ...scope, unless_items: items === category || undefined }, category);
  }

  const scope = { wording: known.wording, amount_cents: known.amount_cents };
  if (known.category === category) {
    agreeWith(change, known.id);
    return say({ ...scope, unless_items: items && items !== category ? undefined : known.unless_items }, category);
  }
  // The items were right where the name was not, so this shop sells many things.
  if (items === category) return say({ ...scope, unless_items: true }, known.category);

  const peers = peersUnder(known);
  const agreeing = peers.filter((other) => other.category === known.category && other.category_by !== "guess");
  const isTakenBack =
    linked.some(({ id }) => id === known.case_id) && !agreeing.some(({ category_by }) => category_by === "person");
  if (isTakenBack) return say(scope, category);
  const narrower = distinction(payment, scope, peers, agreeing);
  if (narrower) return say(narrower, category);
  if (restoresGuess(payment, category, known, agreeing)) {
    const outcome = say(scope, category);
    rewriteLessons(change, { seq: seqOf(known.id) }, () => null);
    withdrawLessons(change, [known]);
    return outcome;
  }
  const isSettled = agreeing.length >= SETTLED || (known.case_id === null && !source);
  const exception = { case_id: lead.id, value: category, date };
  const ordinary = agreeing.map((other) => other.date);
  return isSettled && !isSecondInARow(change, known.id, exception, ordinary)
    ? { id: known.id, exception: true }
    : say({ ...scope, unless_items: known.unless_items }, category);
}

/** The bank may know a shop by a name that its receipt's lesson would not find, and next month's row has no receipt. */
function teachBanksName(
  change: Change,
  { linked, vendor, vendor_key }: Payment,
  category: string,
  source?: Source,
): Outcome[] {
  const row = linked.find((each) => isRow(each) && payeeOf(each) !== vendor_key);
  const { key, name } = row?.filing ?? {};
  if (!row?.description || !key || !name || !vendor || !vendor_key || !linked.some(isPurchase)) return [];
  const index = indexVendors([{ vendor_key, name: vendor, aliases: [], category: null }]);
  if (descriptorNames(row.description, vendor) !== "yes" || matchDescriptor(index, row.description)) return [];
  if (inForce(change.sql, "category", key)) return [];
  return [
    { id: teach(change, { kind: "category", vendor_key: key, payee: name, category }, source ?? onCase(row.id)) },
  ];
}

/** Call once a person has put these expenses in the category. */
export function teachCategory(change: Change, ids: string[], category: string, source?: Source): Outcome[] {
  const payments = paymentsOf(change.sql, expenseRows(change.sql, ids)).sort((a, b) => a.date.localeCompare(b.date));
  return [...Map.groupBy(payments, ({ vendor_key, wording }) => `${vendor_key} ${wording}`).values()].flatMap((alike) =>
    // Two in a row say all that more would.
    alike.slice(-2).flatMap((payment) => {
      const outcome = teachOne(change, payment, category, source);
      if (!outcome || outcome.exception) return outcome ?? [];
      return [outcome, ...teachBanksName(change, payment, category, source)];
    }),
  );
}

/** Said of all a payee's payments, so it leaves no narrower lesson standing. */
export function teachOutright(change: Change, { vendor_key, name }: Vendor, category: string): Outcome[] {
  rewriteLessons(change, { kind: "category", vendor_key }, (lesson) =>
    subjectOf(lesson) === vendor_key ? lesson : null,
  );
  return [{ id: teach(change, { kind: "category", vendor_key, payee: name, category }, OPERATOR) }];
}

/** Call once a person has given an expense this vendor: the name on its leading document stands for that vendor. */
export function teachPayee(change: Change, expense_id: string, vendor_key: string): Outcome[] {
  const isNamed = (each: Evidence): boolean => each.kind !== "entry" && (!isRow(each) || rowScopeOf(each) !== null);
  const lead = ranked(evidenceOf(change.sql, expense_id)).find((each) => each.vendor && isNamed(each));
  const name = change.directory.vendor(vendor_key)?.name;
  if (!lead?.vendor || !name || normalizeVendor(lead.vendor) === normalizeVendor(name)) return [];
  teachVendor(change, { name, vendor_key, alias: lead.vendor }, onCase(lead.id));
  const alias = inForce(change.sql, "alias", normalizeVendor(lead.vendor));
  return alias?.vendor_key === vendor_key ? [{ id: alias.id }] : [];
}

/** Words by which a row at a known shop may be the payment of its own card. */
const PAYS_AN_ACCOUNT = /pay|\b(?:pmt|pymt|transfer|xfer|ach)\b/;

const isShopping = ({ filing }: Evidence, { wording, direction }: RowScope): boolean =>
  direction === "out" &&
  filing?.guess.reason?.code === "brand" &&
  filing.guess.category !== "bank_fees" &&
  !PAYS_AN_ACCOUNT.test(wording);

/** Call once a person has said what this row is. */
export function teachFlow(change: Change, row: Evidence, flow: Flow): Outcome[] {
  const scope = rowScopeOf(row);
  if (!scope || flow === "unsorted") return [];
  const lesson: Teaching = { kind: "flow", ...scope, flow };
  const known = inForce(change.sql, "flow", subjectOf(lesson));
  // One personal purchase must not hide all later ones, at a known shop or at a payee that she has given a category.
  const standing =
    known ??
    (scope.direction === "out" ? lessonFor(change.directory.categoryLessons(payeeOf(row)), chargeOf(row)) : null);
  const against = standing?.id ?? (isShopping(row, scope) ? subjectOf(lesson) : null);
  const usual = known?.flow ?? "purchase";
  if (known?.flow === flow) agreeWith(change, known.id);
  else if (against && usual !== flow && standing?.case_id !== row.id) {
    const ordinary = rowsWorded(change.sql, scope)
      .filter((other) => other.flow === usual && other.id === other.unit_id)
      .map(({ date }) => date);
    const exception = { case_id: row.unit_id, value: flow, date: row.date };
    if (ordinary.length >= SETTLED && !isSecondInARow(change, against, exception, ordinary))
      return standing ? [{ id: standing.id, exception: true }] : [];
  }
  return [{ id: teach(change, lesson, onCase(row.id)) }];
}

/** The value that most of these have; of equals, the latest. */
function commonest(rows: ExpenseRow[]): string | null {
  const byCategory = Map.groupBy(
    rows.toSorted((a, b) => b.date.localeCompare(a.date)),
    ({ category }) => category,
  );
  return [...byCategory].sort(([, a], [, b]) => b.length - a.length)[0]?.[0] ?? null;
}

/** A table teaches each payee's usual category, and that of any amount which recurs in another. It overrules no lesson. */
export function teachFromTable(change: Change, ids: string[]): Outcome[] {
  const rows = expenseRows(change.sql, new Set(ids)).filter(({ category_by }) => category_by === "person");
  return [...Map.groupBy(rows, ({ vendor_key }) => vendor_key)].flatMap(([vendor_key, own]) => {
    const [usual, first] = [commonest(own), own[0]];
    if (!vendor_key || !usual || !first || inForce(change.sql, "category", vendor_key)) return [];
    const say = (category: string, scope: object): Outcome => ({
      id: teach(change, { kind: "category", vendor_key, category, ...scope }, onCase(`entry:${first.id}`)),
    });
    const recurring = [...Map.groupBy(own, ({ amount_cents }) => Math.abs(amount_cents))].flatMap(
      ([amount_cents, same]) => {
        const category = same[0]?.category;
        const isOwnKind =
          category && category !== usual && same.length > 1 && same.every((each) => each.category === category);
        return isOwnKind ? [{ category, amount_cents, count: same.length }] : [];
      },
    );
    const others = own.filter(({ category }) => category !== usual).length;
    const isMixed = others > recurring.reduce((sum, { count }) => sum + count, 0);
    return [
      say(usual, isMixed ? { unless_items: true } : {}),
      ...recurring.map(({ category, amount_cents }) => say(category, { amount_cents })),
    ];
  });
}
