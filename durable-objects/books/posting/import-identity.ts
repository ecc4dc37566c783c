// Which expense each row of an imported table is: one from an earlier import, perhaps corrected, or a new one.

import { createHash } from "node:crypto";
import type { ImportOptions, ImportRow } from "../../../src/shared/books/contracts/exchange.ts";
import { likenesses, resemblances, type TableRow } from "../../../src/shared/books/exchange/corrections.ts";
import { formatCents } from "../../../src/shared/core/money.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import type { Change } from "../change.ts";
import { columnsOf, exists, insert, jsonBatches, type RowOf, select, selectColumn } from "../query.ts";
import { expenses, importedRows } from "../tables.ts";

const OWN_ID = /^exp_[0-9a-f]{16,32}$/;
const DOUBTS_SHOWN = 20;

export const isOwnExport = ({ id }: ImportRow): boolean => OWN_ID.test(id ?? "");

const IMPORTED = columnsOf(importedRows);
const LINKED = { ...IMPORTED, expense_id: expenses.id, voided: expenses.voided };

type Earlier = RowOf<typeof LINKED>;
type Keyed = TableRow & { row_key: string };

export interface Identity {
  /** The id of its entry, which the books may or may not have yet. */
  entry_id: string;
  /** What it said before, if it is a correction. */
  corrects: TableRow | null;
  /** Call once the entry is in the books. */
  remember(entry_id: string): void;
}

/** An undone import leaves no evidence, and so no earlier row. */
const EARLIER = `from imported_rows
  cross join evidence on evidence.id = 'entry:' || entry_id cross join expenses on expenses.id = expense_id`;

/** If every row must be alike, one row of each table is enough to rule most out: the first of ours, and of theirs. */
const SAMPLES = `from (select *, null from imported_rows where date = ? or amount_cents = ?
  union all select *, min(line) from imported_rows group by table_id) as imported_rows`;

/** A key from what the row says and how many like it came before: the same on every import, and twins stay two. */
function withKeys(rows: ImportRow[]): Keyed[] {
  const seen = new Map<string, number>();
  return rows.map(({ line, id, date, amount_cents, currency, description, ...row }) => {
    const vendor = row.vendor ?? row.vendor_key;
    const content = JSON.stringify([date, amount_cents, currency, vendor, description]);
    const earlier = seen.get(content) ?? 0;
    seen.set(content, earlier + 1);
    const row_key = `exp_${createHash("sha256").update(`${earlier} ${content}`).digest("hex").slice(0, 24)}`;
    return { row_key, line, id, date, amount_cents, currency, vendor, description };
  });
}

/** The tables that share a row with this one, and those that it may correct in every row, or whose every row it may. */
function tablesLike(sql: SqlStorage, rows: Keyed[]): Earlier[] {
  const sharing = [...jsonBatches(rows.map(({ row_key }) => row_key))].flatMap((keys) =>
    selectColumn(sql, importedRows.table_id, "from json_each(?) cross join imported_rows on row_key = value", keys),
  );
  const table_ids = new Set(sharing);
  const [first] = rows;
  const samples = first ? select(sql, IMPORTED, SAMPLES, first.date, first.amount_cents) : [];
  const alike = new Set(samples.length > 0 ? rows.flatMap(likenesses) : []);
  for (const sample of samples) if (likenesses(sample).some((each) => alike.has(each))) table_ids.add(sample.table_id);
  return [...table_ids].flatMap((id) => select(sql, LINKED, `${EARLIER} where table_id = ? order by line`, id));
}

const described = ({ date, amount_cents, currency, vendor, description }: TableRow): string =>
  [date, `${formatCents(amount_cents)} ${currency}`, vendor, description].filter(Boolean).join(", ");

function ask(doubts: [Keyed, Earlier[]][]): Refusal {
  const shown = doubts.slice(0, DOUBTS_SHOWN).map(([row, earlier]) => {
    const others = earlier.map((each) => `${each.expense_id} (${described(each)})`).join(" or ");
    return `Line ${row.line} (${described(row)}) may be a correction of ${others}.`;
  });
  const more = doubts.length > DOUBTS_SHOWN ? ` And ${doubts.length - DOUBTS_SHOWN} more.` : "";
  return new Refusal(
    409,
    `Nothing was imported. ${shown.join(" ")}${more} Import it again and say which: --corrects LINE:EXPENSE for a ` +
      "correction, --new LINE for another purchase, or --new all for the rest (in the API, corrects= and new=).",
  );
}

/** Refuses, with its questions, while any row may be either a correction or another purchase. */
function corrections(
  rows: Keyed[],
  same: Map<Keyed, Earlier>,
  earlier: Earlier[],
  answers: ImportOptions,
): Map<Keyed, Earlier> {
  const found = new Map<Keyed, Earlier>();
  const taken = new Set(same.values());
  for (const { line, expense_id } of answers.corrects) {
    const row = rows.find((each) => each.line === line);
    if (row && same.get(row)?.expense_id === expense_id) continue;
    const chosen = earlier.find((each) => each.expense_id === expense_id && !taken.has(each));
    if (!row || !chosen || same.has(row) || found.has(row)) {
      throw new Refusal(422, `Nothing was imported. Line ${line} is no row that could correct ${expense_id}.`);
    }
    found.set(row, chosen);
    taken.add(chosen);
  }
  const doubts: [Keyed, Earlier[]][] = [];
  // A person who has voided the wrong row wants the right one added.
  for (const [row, alike] of resemblances(rows, same, earlier, (each) => !each.voided && !taken.has(each))) {
    if (found.has(row) || answers.new.includes(row.line)) continue;
    if (alike[0]?.sure) found.set(row, alike[0].earlier);
    else if (!answers.new.includes("all")) doubts.push([row, alike.map((each) => each.earlier)]);
  }
  if (doubts.length > 0) throw ask(doubts);
  return found;
}

function ownIdentities(rows: ImportRow[]): [number, Identity][] {
  const seen = new Set<string>();
  return rows.map(({ id, line }) => {
    const entry_id = String(id);
    if (seen.has(entry_id)) {
      throw new Refusal(
        422,
        `Nothing was imported. Line ${line}: Another row has the id ${id}. Clear the id of a copied row.`,
      );
    }
    seen.add(entry_id);
    return [line, { entry_id, corrects: null, remember: () => undefined }];
  });
}

/** By line. */
export function identify(change: Change, all: ImportRow[], answers: ImportOptions): Map<number, Identity> {
  const { sql } = change;
  const rows = withKeys(all.filter((row) => !isOwnExport(row)));
  const earlier = tablesLike(sql, rows);
  const byKey = new Map(earlier.map((each) => [each.row_key, each]));
  const same = new Map<Keyed, Earlier>();
  for (const row of rows) {
    const known = byKey.get(row.row_key);
    if (known) same.set(row, known);
  }
  const corrected = same.size < rows.length ? corrections(rows, same, earlier, answers) : new Map<Keyed, Earlier>();
  // A table that grows stays one table, with its new rows at the end.
  const table_id = [...same.values(), ...corrected.values()][0]?.table_id ?? change.id;
  const lastLine = earlier.findLast((each) => each.table_id === table_id)?.line ?? 0;

  function identityOf(row: Keyed): Identity {
    const unchanged = same.get(row);
    if (unchanged) return { entry_id: unchanged.entry_id, corrects: null, remember: () => undefined };
    const corrects = corrected.get(row) ?? null;
    // The entry that this key once named has been corrected since, and is another row's now.
    const isTaken = exists(sql, `${EARLIER} where entry_id = ?`, row.row_key);
    return {
      entry_id: corrects?.entry_id ?? (isTaken ? change.newId("exp") : row.row_key),
      corrects,
      remember(entry_id) {
        if (corrects) sql.exec("delete from imported_rows where entry_id = ?", corrects.entry_id);
        const place = { table_id: corrects?.table_id ?? table_id, line: corrects?.line ?? lastLine + row.line };
        insert(sql, importedRows, { ...row, ...place, entry_id }, { replace: true });
      },
    };
  }
  return new Map([
    ...ownIdentities(all.filter(isOwnExport)),
    ...rows.map((row) => [row.line, identityOf(row)] as const),
  ]);
}
