import { z } from "zod";
import type {
  ImportLine,
  ImportOptions,
  ImportOutcome,
  ImportRow,
} from "../../../src/shared/books/contracts/exchange.ts";
import { ReferenceField } from "../../../src/shared/books/contracts/expenses.ts";
import { differences, type TableRow } from "../../../src/shared/books/exchange/corrections.ts";
import { isRefusal, Refusal } from "../../../src/shared/core/refusal.ts";
import { normalizeVendor, vendorKeyOf } from "../../../src/shared/finance/vendors.ts";
import { announce, type Change } from "../change.ts";
import { addVendors, byOwnName, madePayees, type Naming, teachVendor, vendorNamed } from "../directory/vendors.ts";
import { addEntry, setVoided, type Vouched, vouch } from "../editing/edits.ts";
import { itemise } from "../editing/expense-edits.ts";
import { lockedAmong } from "../editing/locks.ts";
import { currentRow, expenseRows, getExpense } from "../expenses.ts";
import { learned } from "../lessons/listing.ts";
import { OPERATOR } from "../lessons/store.ts";
import { teachFromTable } from "../lessons/teaching.ts";
import { decidePostponed, postponing } from "../matching/postponing.ts";
import { asJson, exists, selectColumn } from "../query.ts";
import { evidence, history } from "../tables.ts";
import { type Identity, identify, isOwnExport } from "./import-identity.ts";

/** Thrown at the end of a dry run, so that its transaction is rolled back. */
class Rehearsal extends Error {
  readonly outcome: ImportOutcome;

  constructor(outcome: ImportOutcome) {
    super("A dry run ended.");
    this.outcome = outcome;
  }
}

export function rehearsed(error: unknown): ImportOutcome {
  if (error instanceof Rehearsal) return error.outcome;
  throw error;
}

function namingOf(row: ImportRow): Pick<Naming, "name" | "vendor_key"> | null {
  const { vendor, vendor_key } = row;
  const name = vendor && normalizeVendor(vendor) ? vendor : null;
  // In our own export, a name without a key is a printed name that nobody has confirmed.
  if (!vendor_key) return name && !isOwnExport(row) ? { name, vendor_key: null } : null;
  const key = /^[a-z0-9_]+$/.test(vendor_key) ? vendor_key : vendorKeyOf(vendor_key);
  return { name: name ?? vendor_key.replaceAll("_", " "), vendor_key: key };
}

function vendorOf(change: Change, row: ImportRow): string | null {
  const naming = namingOf(row);
  if (!naming?.vendor_key) return naming && vendorNamed(change, naming.name);
  const known = change.directory.vendor(naming.vendor_key) ?? byOwnName(change)(naming.name);
  return known?.vendor_key ?? teachVendor(change, { ...naming, alias: null }, OPERATOR);
}

/** A spreadsheet may trim a cell, and the export marks what one would run. */
const asCell = (value: unknown): string => String(value ?? "").replace(/['\s]/g, "");

/** What a person changed in a row of our own export. A value that the expense once had only shows that the export is old. */
function editsOfExport(change: Change, id: string, row: ImportRow): Vouched {
  const { sql } = change;
  const [now] = expenseRows(sql, [id]);
  if (!now || now.merged_into || now.voided) return {};
  const fields = (["date", "amount_cents", "description", "vendor"] as const).filter(
    (field) => row[field] !== null && asCell(row[field]) !== asCell(now[field]),
  );
  if (fields.length === 0) return {};
  const earlier = "from history where subject_id = ? and subject_table = 'expenses' and before is not null";
  const past = selectColumn(sql, asJson(history.before, z.looseObject({})), earlier, id);
  const edited = fields.filter((field) => past.every((was) => asCell(was[field]) !== asCell(row[field])));
  const { vendor, ...values } = Object.fromEntries(edited.map((field) => [field, row[field]]));
  const vendor_key = vendor && normalizeVendor(String(vendor)) ? vendorNamed(change, String(vendor)) : now.vendor_key;
  return { ...values, ...(vendor_key !== now.vendor_key && { vendor_key }) };
}

function orNothing(where: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    throw isRefusal(error) ? new Refusal(error.status, `Nothing was imported. ${where}: ${error.message}`) : error;
  }
}

export function importRows(change: Change, rows: ImportRow[], options: ImportOptions): ImportOutcome {
  const { dry_run } = options;
  const { sql } = change;
  const before = change.directory.get();
  const had = new Set([...before.vendors, ...madePayees(sql)].map(({ vendor_key }) => vendor_key));
  const leaves = new Map([
    ...before.categories.map(({ key, name }) => [vendorKeyOf(name), key] as const),
    ...before.categories.map(({ key }) => [vendorKeyOf(key), key] as const),
  ]);
  const unknown = new Map<string, number[]>();
  const report = (label: string, line: number): null => {
    unknown
      .set(label, unknown.get(label) ?? [])
      .get(label)
      ?.push(line);
    return null;
  };
  const categoryOf = ({ category, line }: ImportLine): string | null =>
    category && (leaves.get(vendorKeyOf(category)) ?? report(category, line));
  const vendors = new Map<string, string | null>();
  const identities = identify(change, rows, options);
  // Only documents that are already in the books can be the same purchase as a row.
  const match = exists(sql, "from evidence where kind not in ('entry', 'reference')");
  const references: ImportOutcome["references"] = [];
  const corrected: ImportOutcome["corrected"] = [];
  const categorised: string[] = [];
  let added = 0;

  function vendorKeyFor(row: ImportRow): string | null {
    const named = JSON.stringify([row.vendor, row.vendor_key]);
    if (!vendors.has(named)) vendors.set(named, vendorOf(change, row));
    return vendors.get(named) ?? null;
  }

  /** Only what the table has changed, so that a person's edits of the other fields stay. */
  function correctionOf(row: ImportRow, before: TableRow): Vouched {
    const fields = differences({ ...row, vendor: row.vendor ?? row.vendor_key }, before);
    const vendor_key = fields.includes("vendor") ? vendorKeyFor(row) : null;
    return {
      ...(fields.includes("date") && { date: row.date }),
      ...(fields.includes("amount") && { amount_cents: row.amount_cents }),
      ...(fields.includes("description") && { description: row.description ?? row.vendor ?? "" }),
      ...(vendor_key && { vendor_key }),
    };
  }

  /** Enters or corrects the row, and gives its expense. */
  function place(row: ImportRow, category: string | null): { expense_id: string; isCorrected: boolean } {
    const { line, date, amount_cents, currency, description } = row;
    let { entry_id: id, corrects, remember } = identities.get(line) as Identity;
    const [entered] = selectColumn(sql, evidence.expense_id, "from evidence where id = ?", `entry:${id}`);
    let expense_id = entered ?? expenseRows(sql, [id])[0]?.id;
    let isCorrected = false;
    if (expense_id && corrects && corrects.currency !== currency) {
      // An expense's currency never changes, so another takes its place.
      setVoided(change, expense_id, true);
      [id, expense_id, isCorrected] = [change.newId("exp"), undefined, true];
    }
    if (expense_id) {
      const values = corrects ? correctionOf(row, corrects) : isOwnExport(row) ? editsOfExport(change, id, row) : {};
      isCorrected = Object.keys(values).length > 0;
      if (isCorrected) vouch(change, [expense_id], values);
    } else {
      const entry = { id, date, amount_cents, currency, description, vendor_key: vendorKeyFor(row), category };
      expense_id = addEntry(change, entry, { match });
      if (!isCorrected) added += 1;
    }
    remember(id);
    if (isCorrected) corrected.push({ line, expense_id });
    return { expense_id, isCorrected };
  }

  function importRow(row: ImportRow): void {
    const { line } = row;
    const category = categoryOf(row);
    const addedBefore = added;
    const { expense_id, isCorrected } = place(row, category);
    const expense = getExpense(sql, expense_id);
    if (expense.voided) return;
    const isOpen =
      !expense.category ||
      (expense.category_source?.by === "guess" && (category !== expense.category || !isOwnExport(row)));
    const isTold =
      category &&
      isOpen &&
      expense.role === "STANDALONE" &&
      (!expense.category || lockedAmong(sql, [expense.id]).size === 0);
    if (isTold) vouch(change, [expense.id], { category });
    if (isTold || (category && added > addedBefore)) categorised.push(expense.id);

    const items = row.lines.flatMap((item) => {
      const key = item.category ? categoryOf(item) : (category ?? report("(none, on a line item)", item.line));
      return key ? { amount_cents: item.amount_cents, category: key, description: item.description ?? undefined } : [];
    });
    if (items.length > 0 && items.length === row.lines.length && (expense.role === "STANDALONE" || isCorrected)) {
      itemise(change, expense.id, items);
    }
    for (const field of ReferenceField.options) {
      const reference = row.references[field];
      if (reference && !expense[field]) references.push({ line, expense_id: expense.id, field, reference });
    }
  }

  const isNew = ({ line }: ImportRow): boolean =>
    expenseRows(sql, [identities.get(line)?.entry_id ?? ""]).length === 0 &&
    !exists(sql, "from evidence where id = ?", `entry:${identities.get(line)?.entry_id}`);
  const namings = new Map(
    rows.filter(isNew).map((row) => [JSON.stringify([row.vendor, row.vendor_key]), namingOf(row) ?? []]),
  );
  addVendors(change, [...namings.values()].flat());
  const postponed = new Set<string>();
  postponing(change, postponed, () => {
    for (const row of rows) orNothing(`Line ${row.line}`, () => importRow(row));
  });
  learned(change, teachFromTable(change, categorised));
  orNothing("A check may repay some of its rows", () => decidePostponed(change, postponed));
  // A row that was repaid may now be on its check's expense, which has references of its own.
  const outcome = {
    added,
    corrected: corrected.map(({ line, expense_id }) => ({ line, expense_id: currentRow(sql, expense_id).id })),
    already_there: rows.length - added - corrected.length,
    vendors_added: change.directory.get().vendors.flatMap(({ vendor_key }) => (had.has(vendor_key) ? [] : vendor_key)),
    unknown_categories: Array.from(unknown, ([category, lines]) => ({ category, lines })),
    references: references.flatMap((wanted) => {
      const expense = currentRow(sql, wanted.expense_id);
      return expense[wanted.field] ? [] : { ...wanted, expense_id: expense.id };
    }),
    dry_run,
  };
  if (dry_run) throw new Rehearsal(outcome);
  announce(
    change,
    "import",
    `Imported a table; rows added: ${added}${corrected.length > 0 ? `, corrected: ${corrected.length}` : ""}.`,
    { added, corrected: corrected.length },
  );
  return outcome;
}
