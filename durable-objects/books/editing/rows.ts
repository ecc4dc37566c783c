// The bank's rows as such: those that are no expenses, and a person's word on what a row is.

import {
  type BankRow,
  type BankRowQuery,
  PART_OF_FLOW,
  type RowSplit,
} from "../../../src/shared/books/contracts/expenses.ts";
import type { Learned, Remembering } from "../../../src/shared/books/contracts/lessons.ts";
import { fileUrl } from "../../../src/shared/books/contracts/postings.ts";
import { formatCents } from "../../../src/shared/core/money.ts";
import { type Page, toPage } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { isReadBy } from "../../../src/shared/finance/contracts/kinds.ts";
import type { Flow } from "../../../src/shared/finance/contracts/statement.ts";
import { isRow } from "../../../src/shared/finance/matching/claims.ts";
import { announce, audit, type Change } from "../change.ts";
import { type Evidence, evidenceShownOn, getEvidence, unitOf } from "../evidence.ts";
import { currentRow } from "../expenses.ts";
import { dayOfUnit, papersOfUnits } from "../income/lines.ts";
import { incomeOfUnit } from "../income/listing.ts";
import { keyedMark } from "../income/names.ts";
import { rowScopeOf } from "../lessons/filing.ts";
import { learned } from "../lessons/listing.ts";
import { teachFlow } from "../lessons/teaching.ts";
import { revise } from "../matching/attachments.ts";
import { byWording } from "../matching/derive.ts";
import { partsBy } from "../matching/parts.ts";
import { edit, type Serving } from "../methods.ts";
import { given, pick, select } from "../query.ts";
import { evidence } from "../tables.ts";
import { guardDate } from "./locks.ts";

export function toBankRow(sql: SqlStorage, unit_id: string): BankRow {
  const unit = unitOf(sql, unit_id);
  const parts = partsBy(sql, "unit_id", [unit_id]);
  const sightings = byWording(unit);
  const { id, amount_cents, currency, description, flow, expense_id } = sightings[0] as Evidence;
  const income = flow === "deposit" || parts.length > 0 ? incomeOfUnit(sql, unit_id) : [];
  const papers = income.length > 0 ? papersOfUnits(sql, [unit_id]).filter(({ status }) => status === "supports") : [];
  return {
    id,
    date: dayOfUnit(unit),
    amount_cents: 0 - amount_cents,
    currency,
    description: description ?? "",
    account: unit.find(({ account }) => account)?.account ?? null,
    flow: flow ?? "purchase",
    expense_id,
    parts: (parts.length > 0 ? parts : [{ kind: PART_OF_FLOW[flow ?? "purchase"], amount_cents, expense_id }]).map(
      (part) => ({
        kind: part.kind,
        amount_cents: 0 - part.amount_cents,
        expense_id: part.expense_id,
      }),
    ),
    income,
    documents: [
      ...sightings.map(({ document_id, kind, line }) => ({
        document_id: document_id ?? "",
        kind: isReadBy(kind, "statement") ? kind : ("scanned_statement" as const),
        url: fileUrl(document_id ?? ""),
        line,
      })),
      ...papers.map(({ document_id }) => ({
        document_id,
        kind: "other" as const,
        url: fileUrl(document_id),
        line: null,
      })),
    ],
  };
}

/** The day on which the books count a row of `evidence`. */
export const ENTERED = "coalesce(marks ->> 'entered_on', date)";

/** The condition for the one row of `evidence` that stands for its movement. */
export const FIRST_SIGHTING = `not exists (select 1 from evidence as same where same.unit_id = evidence.unit_id
  and same.seq != evidence.seq and (same.date, same.seq) < (evidence.date, evidence.seq))`;

/** Each movement once, however many statements show it. A row that is split is found by the flow of any of its parts. */
export function listRows(sql: SqlStorage, { flow, month, account, cursor, limit }: BankRowQuery): Page<BankRow> {
  const filters = given({
    "seq > ?": Number(cursor ?? 0),
    [`seq in (select seq from evidence indexed by evidence_without_expense where expense_id is null and flow = ?
      union select seq from parts cross join evidence using (unit_id) where parts.kind = '${PART_OF_FLOW[flow ?? "purchase"]}')`]:
      flow && PART_OF_FLOW[flow] !== "expense" ? flow : undefined,
    "flow = ?": flow && PART_OF_FLOW[flow] === "expense" ? flow : undefined,
    [`substr(${ENTERED}, 1, 7) = ?`]: month,
    "exists (select 1 from evidence as same where same.unit_id = evidence.unit_id and same.account = ?)": account,
  });
  const rows = select(
    sql,
    pick(evidence, "seq", "unit_id"),
    `from evidence where +flow is not null and ${filters.map(([condition]) => condition).join(" and ")}
     and ${FIRST_SIGHTING} order by seq limit ?`,
    ...filters.map(([, value]) => value),
    limit + 1,
  );
  return toPage(rows, limit, ({ unit_id }) => toBankRow(sql, unit_id));
}

/** `id` is a row's, or that of the expense which has the row. */
export function findRow(sql: SqlStorage, id: string): Evidence {
  const found = getEvidence(sql, id);
  if (!found && id.includes(":")) throw new Refusal(404, `There is no row ${id} in these books.`);
  const expense_id = found ? "" : currentRow(sql, id).id;
  const rows = (found ? [found] : (evidenceShownOn(sql, [expense_id]).get(expense_id) ?? [])).filter(isRow);
  const [row] = rows;
  if (!row) throw new Refusal(409, `${id} has no bank row.`);
  if (rows.some(({ unit_id }) => unit_id !== row.unit_id))
    throw new Refusal(409, `${id} is paid by several rows. Name the row.`);
  return getEvidence(sql, row.id) ?? row;
}

export const getRow = (sql: SqlStorage, id: string): BankRow => toBankRow(sql, findRow(sql, id).unit_id);

/** Money out that is a deposit takes income back, as when a gift bounces. */
export function checkFlow(flow: Flow, isOut: boolean): void {
  if (flow !== (isOut ? "refund" : "purchase")) return;
  const choices = isOut ? "out, so it is a purchase" : "in, so it is a refund, a deposit";
  throw new Refusal(422, `This row is money ${choices} or a transfer.`);
}

function decideRow(
  change: Change,
  row: Evidence,
  decision: Pick<Evidence["decided"], "flow" | "split" | "income">,
): BankRow {
  const { sql } = change;
  if (row.expense_id && currentRow(sql, row.expense_id).voided) {
    throw new Refusal(409, `The expense ${row.expense_id} is voided. Bring it back first.`);
  }
  const save = unitOf(sql, row.unit_id).map(({ decided: { split: _, income, ...decided }, ...each }) => ({
    ...each,
    // Her parts go with the split. What she said of the whole deposit stays.
    decided: { ...decided, ...(income && income[0]?.amount_cents === undefined && { income }), ...decision },
  }));
  revise(change, { save });
  return toBankRow(sql, row.unit_id);
}

export function reclassifyRow(
  change: Change,
  id: string,
  flow: Flow,
  { remember = true, earlier }: Remembering = {},
): BankRow & Learned {
  const row = findRow(change.sql, id);
  checkFlow(flow, row.amount_cents >= 0);
  const after = decideRow(change, row, { flow });
  audit(change, row.id, { before: row.flow, after: flow });
  return { ...after, ...learned(change, remember ? teachFlow(change, row, flow) : [], earlier) };
}

/** The same for many rows, in one revision. */
export function reclassifyRows(change: Change, rows: Evidence[], flow: Flow, remember = true): Learned {
  for (const { amount_cents } of rows) checkFlow(flow, amount_cents >= 0);
  const units = rows.flatMap(({ unit_id }) => unitOf(change.sql, unit_id));
  revise(change, { save: units.map((each) => ({ ...each, decided: { ...each.decided, flow } })) });
  audit(change, rows[0]?.id ?? "", { rows: rows.length, after: flow });
  const alike = Map.groupBy(remember ? rows : [], (row) => JSON.stringify(rowScopeOf(row)));
  return learned(
    change,
    [...alike.values()].flatMap((same) => same.slice(-2).flatMap((row) => teachFlow(change, row, flow))),
  );
}

/** The parts are signed like the row, and may differ in sign: a payout can be gifts less a fee. */
export function splitRow(change: Change, id: string, wanted: RowSplit["parts"]): BankRow {
  const row = findRow(change.sql, id);
  const sum = (parts: RowSplit["parts"]): number => parts.reduce((total, { amount_cents }) => total + amount_cents, 0);
  if (sum(wanted) !== -row.amount_cents) {
    throw new Refusal(
      422,
      `The parts come to ${formatCents(sum(wanted))}, and the row is ${formatCents(-row.amount_cents)}.`,
    );
  }
  const shares = (["expense", "unsorted", "income", "transfer"] as const).flatMap((kind) => {
    const cents = sum(wanted.filter((part) => part.kind === kind));
    const flow: Flow = kind === "income" ? "deposit" : kind !== "expense" ? kind : cents < 0 ? "purchase" : "refund";
    return cents === 0 ? [] : [{ flow, amount_cents: -cents }];
  });
  const isMarked = ({ category, giver, fund }: (typeof wanted)[number]): boolean =>
    [category, giver, fund].some((said) => said !== undefined);
  if (wanted.some((part) => part.kind !== "income" && isMarked(part)))
    throw new Refusal(
      422,
      "Only a part that is income takes a category, a giver or a fund here. Set an expense's on the expense.",
    );
  const income = wanted
    .filter(({ kind, amount_cents }) => kind === "income" && amount_cents !== 0)
    .map((part) => ({ ...keyedMark(change.sql, part), amount_cents: part.amount_cents }));
  const isItemised = income.length > 1 || wanted.some(isMarked);
  if (isItemised || toBankRow(change.sql, row.unit_id).income.length > 0)
    guardDate(change.sql, dayOfUnit(unitOf(change.sql, row.unit_id)));
  // The first is what the others leave of the row, and what a later payment draws on.
  const [first, ...split] = shares;
  const after = decideRow(change, row, {
    flow: first?.flow ?? "transfer",
    ...(split.length > 0 && { split }),
    ...(isItemised && { income }),
  });
  announce(change, row.id, `Split the row "${row.description}" of ${row.date}.`, { parts: wanted });
  return after;
}

export const rowOperations = {
  listRows: ({ sql }, query) => listRows(sql, query),
  listDeposits: ({ sql }, query) => listRows(sql, { ...query, flow: "deposit" }),
  listTransfers: ({ sql }, query) => listRows(sql, { ...query, flow: "transfer" }),
  getRow: ({ sql }, { id }) => getRow(sql, id),
  splitRow: edit("row.split", (change, { id, parts }) => splitRow(change, id, parts)),
  reclassifyRow: edit("row.reclassified", (change, { id, flow, ...how }) => reclassifyRow(change, id, flow, how)),
} satisfies Serving;
