// The state of the books, computed with no model, and kept under an id that a reply can cite.

import { eq, sql as fragment, type SQL } from "drizzle-orm";
import type { Amount, Flagged, Snapshot } from "../../../src/shared/books/contracts/warehouse.ts";
import { breaksOf } from "../../../src/shared/books/reconcile.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import type { Clock } from "../../../src/shared/core/time.ts";
import type { Lapse } from "../../../src/shared/work/contracts/retention.ts";
import { checkAccounts } from "../accounts/reconciling.ts";
import { STANDING } from "../editing/line-items.ts";
import { asNumber, asText, dbOf, only, orNull, pick, select, selectColumn } from "../query.ts";
import { expenses as expensesTable, snapshots } from "../tables.ts";
import { WITHOUT_PAYMENT, WITHOUT_RECEIPT } from "./lacks.ts";
import { ALL_TIME } from "./months.ts";
import { unsortedIn } from "./other-rows.ts";
import { SOURCES } from "./warehouse.ts";

const GROUPS_KEPT = 24;
const EXAMPLES_KEPT = 10;
const DROPPED_AT_ONCE = 500;

/** The line items of one expense count as one. */
const SUMS = {
  currency: asText("currency"),
  count: asNumber("count(*) - count(parent_id) + count(distinct parent_id)"),
  amount_cents: asNumber("sum(amount_cents)"),
};
const EXAMPLE = {
  ...pick(expensesTable, "id", "date", "amount_cents", "currency"),
  description: asText("substr(coalesce(description, ''), 1, 100)"),
};
const BALANCE = {
  account: asText("account"),
  on: asText("max(date)"),
  currency: asText("currency"),
  closing_cents: asNumber("closing_cents"),
};

const expenses = (condition: string): string =>
  `select id, date, amount_cents, currency, description, null as parent_id from expenses where ${STANDING} and ${condition}`;

const totalsOf = (sql: SqlStorage, source: string): Amount[] => select(sql, SUMS, `from (${source}) group by currency`);

function flagged(sql: SqlStorage, source: string): Flagged {
  const totals = totalsOf(sql, source);
  const count = totals.reduce((sum, total) => sum + total.count, 0);
  const newest = `from (${source}) as expenses order by date desc limit ${EXAMPLES_KEPT}`;
  return { count, totals, newest: count > 0 ? select(sql, EXAMPLE, newest) : [] };
}

function addUp<Item extends Amount>(items: Item[], keyOf: (item: Item) => string): [string, Amount][] {
  return [...Map.groupBy(items, (item) => `${keyOf(item)} ${item.currency}`).values()].map((same) => {
    const sum = (field: "count" | "amount_cents"): number => same.reduce((all, item) => all + item[field], 0);
    const first = same[0] as Item;
    return [keyOf(first), { currency: first.currency, count: sum("count"), amount_cents: sum("amount_cents") }];
  });
}

function measure(sql: SqlStorage, held_documents: number): Omit<Snapshot, "snapshot_id" | "entity" | "taken_at"> {
  const months = select(
    sql,
    { month: asText("substr(date, 1, 7)"), ...SUMS },
    `from (${expenses("true")}) group by 1, 2 order by 1 desc, 2`,
  );
  const breaks = checkAccounts(sql, ALL_TIME).flatMap(breaksOf);
  return {
    spent: addUp(months, () => "").map(([, total]) => total),
    spent_by_year: addUp(months, ({ month }) => month.slice(0, 4))
      .slice(0, GROUPS_KEPT)
      .map(([year, total]) => ({ year, ...total })),
    spent_by_month: months.slice(0, GROUPS_KEPT),
    spent_by_category: select(
      sql,
      { category: orNull(asText("category")), ...SUMS },
      `from (${SOURCES.expenses}) group by 1, 2 order by 4 desc limit ${GROUPS_KEPT}`,
    ),
    unsorted: unsortedIn(sql, ALL_TIME),
    deposits: totalsOf(sql, `select *, null as parent_id from (${SOURCES.deposits})`),
    balances: select(
      sql,
      BALANCE,
      `from (${SOURCES.statements})
         where closing_cents is not null group by account, currency order by 2 desc limit ${GROUPS_KEPT}`,
    ),
    exceptions: {
      uncategorised: flagged(sql, SOURCES.uncategorised),
      unreconciled: flagged(sql, expenses(WITHOUT_PAYMENT)),
      missing_receipt: flagged(sql, expenses(WITHOUT_RECEIPT)),
      statement_breaks: { count: breaks.length, newest: breaks.slice(-EXAMPLES_KEPT).reverse() },
      open_review_notes: only(selectColumn(sql, asNumber("count(*)"), `from (${SOURCES.review_notes})`)),
      held_documents,
    },
  };
}

function find(sql: SqlStorage, condition: SQL): Snapshot | null {
  const stored = dbOf(sql).select().from(snapshots).where(condition).get()?.snapshot;
  // One that was taken before rows could be unsorted lacks the field.
  return stored ? { ...stored, unsorted: stored.unsorted ?? [] } : null;
}

/** Every transaction on the books calls this, so no kind of change can leave an old snapshot standing as current. */
export function outdateSnapshot(sql: SqlStorage): void {
  sql.exec("update _snapshots set current = 0 where current = 1");
}

/** The last one taken, unless anything has changed since. */
export function standingSnapshot(sql: SqlStorage, held_documents: number): Snapshot | null {
  // A literal, as in the partial index that finds it.
  const current = find(sql, fragment`${snapshots.current} = 1`);
  return current?.exceptions.held_documents === held_documents ? current : null;
}

export function currentSnapshot(sql: SqlStorage, clock: Clock, entity: string, held_documents: number): Snapshot {
  const current = standingSnapshot(sql, held_documents);
  if (current) return current;
  const stamp = { snapshot_id: clock.newId("snap"), entity, taken_at: clock.now().toISOString() };
  const snapshot = { ...stamp, ...measure(sql, held_documents) };
  outdateSnapshot(sql);
  dbOf(sql).insert(snapshots).values({ id: snapshot.snapshot_id, current: true, snapshot }).run();
  return snapshot;
}

export function storedSnapshot(sql: SqlStorage, id: string): Snapshot {
  const snapshot = find(sql, eq(snapshots.id, id));
  if (!snapshot)
    throw new Refusal(
      404,
      `There is no snapshot ${id} of these books. One that is older than the retention is pruned.`,
    );
  return snapshot;
}

/** True when no more are due. */
export function dropSnapshots(sql: SqlStorage, { from, before }: Lapse): boolean {
  const due = `select id from _snapshots where not current and snapshot ->> 'taken_at' between ? and ? limit ?`;
  const dropped = sql.exec(`delete from _snapshots where id in (${due}) returning id`, from, before, DROPPED_AT_ONCE);
  return dropped.toArray().length < DROPPED_AT_ONCE;
}
