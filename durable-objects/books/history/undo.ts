import { desc, eq, or } from "drizzle-orm";
import { messageOf, Refusal } from "../../../src/shared/core/refusal.ts";
import { regroup } from "../accounts/regroup.ts";
import { announce, type Change, INTAKE, record } from "../change.ts";
import { follow, unmerging } from "../directory/catch-up.ts";
import { readTree } from "../directory/categories.ts";
import { useOfCategory } from "../directory/category-edits.ts";
import { guardCategory, guardDate, lastClosedWith } from "../editing/locks.ts";
import { evidenceBy } from "../evidence.ts";
import { expenseRows } from "../expenses.ts";
import { guardIncomeCategory, isIncomeCategoryUsed } from "../income/categories.ts";
import { guardFund, isFundUsed } from "../income/funds.ts";
import { readFunds, readIncomeCategories } from "../income/names.ts";
import { followRows } from "../income/papers.ts";
import { taughtBy, withdrawLessons } from "../lessons/earlier.ts";
import { refresh } from "../matching/attachments.ts";
import { dbOf, exists, pick, select } from "../query.ts";
import { outdateUnsorted } from "../review/unsorted.ts";
import { categories, changes, history } from "../tables.ts";
import { type ChangeRow, getChange } from "./history.ts";
import { overwritten, revert, type Write, withPresentColumns, writesOf } from "./journal.ts";

const READ_AGAIN = "Its document is out of the books. Have the voided document read again to bring it back.";

/** These changed more than the books, or need a reason on record, so each has a way back of its own. */
const OTHER_WAYS: Record<string, string> = {
  "document.corrected": "A correction also made a case for the agent. Correct the document again instead.",
  "document.voided": READ_AGAIN,
  "document.withdrawn": READ_AGAIN,
  "books.upgraded": "It brought the books up to this release, and changed no figure.",
  "month.closed": "Reopen the month instead, with a reason.",
  "month.reopened": "Close the month again instead.",
};

const cannot = (cause: string): Refusal => new Refusal(409, `This change cannot be undone. ${cause}`);

type Image = Record<string, string | null | undefined>;
const imagesOf = (writes: Write[], table?: string): Image[] =>
  writes
    .filter(({ subject_table }) => subject_table === (table ?? subject_table))
    .flatMap(({ before, after }) => [before, after].flatMap((json) => (json ? JSON.parse(json) : [])));
const valuesOf = (images: Image[], column: string): Set<string> => new Set(images.flatMap((row) => row[column] ?? []));

function findUndoable(sql: SqlStorage, id: string): ChangeRow {
  const target = getChange(sql, id);
  if (!target) throw new Refusal(404, `There is no change ${id} in these books.`);
  if (target.undone_by) throw new Refusal(409, `This change was already undone, by ${target.undone_by}.`);
  const otherWay = OTHER_WAYS[target.action];
  if (otherWay) throw cannot(otherWay);
  if (target.actor === INTAKE) throw cannot("It posted a document. Void the document instead.");
  return target;
}

function builtOn(sql: SqlStorage, target: ChangeRow): Refusal {
  const [later] = select(
    sql,
    pick(changes, "id", "summary"),
    `from history as own
     cross join history as other on other.subject_id = own.subject_id and other.subject_table = own.subject_table
     cross join changes on changes.id = other.change_id
     where own.change_id = ? and changes.seq > ? and undone_by is null order by undoes is null desc, changes.seq desc limit 1`,
    target.id,
    target.seq,
  );
  return cannot(
    later ? `The later change ${later.id} touched the same things: ${later.summary}` : "A later change builds on it.",
  );
}

/** A later change can lean on a vendor or a category, or remove one, and touch none of the same rows. */
function checkDirectory(change: Change, writes: Write[]): void {
  const { sql, directory } = change;
  const [images, nodes] = [imagesOf(writes), imagesOf(writes, "categories")];
  const tree = new Set(readTree(sql).map(({ key }) => key));
  const rules = imagesOf(writes, "lessons").filter(({ kind }) => kind === "category");
  const named = [valuesOf(images, "category"), valuesOf(nodes, "key"), valuesOf(rules, "value")];
  for (const key of named.flatMap((keys) => [...keys])) {
    const use = tree.has(key) ? null : useOfCategory(change, key);
    if (use) throw cannot(`There would be no category ${key}, and ${use}.`);
  }
  for (const key of valuesOf(nodes, "key")) {
    const mentions = or(eq(categories.key, key), eq(categories.parent, key));
    const isCutOff = !tree.has(key) && dbOf(sql).select().from(categories).where(mentions).get();
    if (isCutOff)
      throw cannot(`The category ${key} would be under itself or a group that is gone, or leave others so.`);
    const own = nodes.filter((node) => node.key === key);
    if (valuesOf(own, "functional_class").size > 1) guardCategory(sql, key);
  }
  for (const { category, since } of imagesOf(writes, "allocations")) {
    const closed = category && lastClosedWith(sql, category);
    if (closed && closed >= (since ?? "")) guardDate(sql, closed);
  }
  const restored = imagesOf(writes, "evidence");
  for (const key of valuesOf(images, "vendor_key")) {
    const vendor = directory.vendor(key);
    if (vendor && (vendor.vendor_key === key || !restored.some(({ vendor_key }) => vendor_key === key))) continue;
    // A lesson on a category needs no vendor: its payee may be one that the books made.
    const users = ["evidence where", "lessons where kind in ('alias', 'merged_key') and"];
    const uses = users.some((some) => exists(sql, `from ${some} vendor_key = ?`, key));
    if (uses) throw cannot(`There would be no vendor ${key}, which is still in use.`);
  }
}

/** The same for a fund and a category of income. */
function checkIncomeNames(sql: SqlStorage, writes: Write[]): void {
  const [images, funds, categories] = [
    imagesOf(writes),
    imagesOf(writes, "funds"),
    imagesOf(writes, "income_categories"),
  ];
  const isChanged = (all: Image[], key: string, column: string): boolean =>
    valuesOf(
      all.filter((each) => each.key === key),
      column,
    ).size > 1;
  for (const key of valuesOf(funds, "key").union(valuesOf(images, "fund"))) {
    if (!readFunds(sql).some((fund) => fund.key === key) && isFundUsed(sql, key))
      throw cannot(`There would be no fund ${key}, and money is marked with it.`);
    if (isChanged(funds, key, "restricted") || isChanged(funds, key, "opening_cents")) guardFund(sql, key);
  }
  for (const key of valuesOf(categories, "key").union(valuesOf(imagesOf(writes, "income"), "category"))) {
    if (!readIncomeCategories(sql).some((category) => category.key === key) && isIncomeCategoryUsed(sql, key))
      throw cannot(`There would be no category ${key}, which is still in use.`);
    if (isChanged(categories, key, "line")) guardIncomeCategory(sql, key);
  }
}

/** Old images say nothing of payments and their parts, so only a change that moved no evidence can be put back from them. */
function fromBeforeUpgrade(sql: SqlStorage, target: ChangeRow, writes: Write[]): Write[] {
  const linkOf = (json: string | null): string => {
    const { expense_id, unit_id, flow, account }: Image = JSON.parse(json ?? "{}");
    return [expense_id, unit_id, flow, account].join();
  };
  const moved = writes.some(
    ({ subject_table, before, after }) => subject_table === "evidence" && before && linkOf(before) !== linkOf(after),
  );
  if (moved || overwritten(sql, writes))
    throw cannot(
      `It was made before the books were upgraded, and they have moved on. Make the opposite change instead of this: ${target.summary}`,
    );
  return writes.map((write) => withPresentColumns(sql, write));
}

function recordReverse(change: Change, target: ChangeRow): void {
  const rows = dbOf(change.sql)
    .select()
    .from(history)
    .where(eq(history.change_id, target.id))
    .orderBy(desc(history.seq))
    .all();
  for (const { subject_table, subject_id, before, after } of rows)
    record(change, subject_table, subject_id, after, before);
}

/** To undo an undo puts the change that it undid in force again, and so on down. */
function markUndone(sql: SqlStorage, target: ChangeRow, by: string | null): void {
  dbOf(sql).update(changes).set({ undone_by: by }).where(eq(changes.id, target.id)).run();
  const earlier = getChange(sql, target.undoes);
  if (earlier) markUndone(sql, earlier, by ? null : target.id);
}

export function undo(change: Change, id: string): { undone: string; action: string; summary: string } {
  const { sql } = change;
  const target = findUndoable(sql, id);
  const noted = writesOf(sql, id);
  const isOld = [...imagesOf(noted, "evidence"), ...imagesOf(noted, "expenses")].some(
    (image) => !("match_id" in image || "owed_cents" in image),
  );
  const writes = isOld ? fromBeforeUpgrade(sql, target, noted) : noted;
  if (overwritten(sql, writes)) throw builtOn(sql, target);
  const expenses = imagesOf(writes, "expenses");
  for (const date of valuesOf([...expenses, ...imagesOf(writes, "income")], "date")) guardDate(sql, date);
  for (const id of valuesOf(imagesOf(writes, "line_items"), "parent_id")) {
    for (const { date } of expenseRows(sql, [id])) guardDate(sql, date);
  }
  // A deposit or a transfer has no expense to be guarded by.
  const rows = imagesOf(writes, "evidence").filter(({ flow, expense_id }) => flow && !expense_id);
  if (/^(row|group)\./.test(target.action)) for (const date of valuesOf(rows, "date")) guardDate(sql, date);
  // What an undo brought back had been forgotten, which leaves the earlier ones as they are.
  const taught = target.undoes ? [] : taughtBy(sql, id);
  const giveBack =
    target.action === "vendor.merged" && unmerging(change, valuesOf(imagesOf(writes, "lessons"), "vendor_key"));
  try {
    revert(sql, writes);
  } catch (error) {
    throw messageOf(error).includes("constraint failed") ? builtOn(sql, target) : error;
  }
  change.directory.forget();
  if (giveBack) giveBack();
  checkDirectory(change, writes);
  checkIncomeNames(sql, writes);
  recordReverse(change, target);
  outdateUnsorted(sql);
  // Documents that came since may have had no say only because of what is now undone.
  const touched = valuesOf(expenses, "id").union(valuesOf(imagesOf(writes, "evidence"), "expense_id"));
  refresh(change, touched);
  withdrawLessons(change, taught);
  followRows(change, evidenceBy(sql, "unit_id", valuesOf([...rows, ...imagesOf(writes, "income")], "unit_id")));
  if (imagesOf(writes, "account_choices").length > 0) regroup(change);
  for (const vendor_key of valuesOf(imagesOf(writes, "lessons"), "vendor_key"))
    if (change.directory.vendor(vendor_key)) follow(change, vendor_key);

  markUndone(sql, target, change.id);
  change.undoes = id;
  const summary = `Undid: ${target.summary}`;
  announce(change, id, summary, {});
  return { undone: id, action: target.action, summary };
}
