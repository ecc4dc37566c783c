import type { Names } from "../../../src/shared/books/accounts/grouping.ts";
import type { StatementPosting } from "../../../src/shared/books/contracts/postings.ts";
import {
  accountName,
  type Flow,
  MAX_DESCRIPTION,
  type Statement,
  type StatementRow,
} from "../../../src/shared/finance/contracts/statement.ts";
import { reduceDescriptor } from "../../../src/shared/finance/descriptor/reduce.ts";
import { partReturns } from "../../../src/shared/finance/matching/flows.ts";
import type { Suspect } from "../../../src/shared/finance/matching/same-rows.ts";
import { grossRows } from "../../../src/shared/finance/statement/gross-rows.ts";
import { askAboutAccounts } from "../accounts/doubts.ts";
import { linkStatement } from "../accounts/linking.ts";
import { allStatements } from "../accounts/placing.ts";
import { placeAnew } from "../accounts/regroup.ts";
import type { StoredRow } from "../accounts/sheets.ts";
import { type Change, record } from "../change.ts";
import { reread } from "../editing/lasting.ts";
import { evidenceBy, newEvidence } from "../evidence.ts";
import { oweRuledRuns, underRules } from "../learning/rules.ts";
import { filed, sorted } from "../lessons/filing.ts";
import { revise } from "../matching/attachments.ts";
import { noteDocument } from "../matching/review-notes.ts";
import { dbOf, exists, pick, select } from "../query.ts";
import { evidence, statements } from "../tables.ts";
import { settleCorrections } from "./bank-corrections.ts";
import { checkRows, hasRows, isPostedAs, rowId, withdraw } from "./documents.ts";
import { firstOpenDays, noteLateRows } from "./late-rows.ts";
import { noteRepeats } from "./pending.ts";
import { findRepeats, type NewRow } from "./repeats.ts";
import { checkNumberOf, marksOf, wordedFlow } from "./statement-rows.ts";

/** Rows settled at a time, which bounds the memory. Placing is order-free, so the steps do not show in the result. */
const STEP = 5_000;

/** `printed` is the account that the row itself names. */
type ReadRow = NewRow & { printed: string | null; account: string | null };

/** Enters one account's part of a document, and links it to the other statements. */
function addPart(
  change: Change,
  { document_id, kind, layout, statement }: StatementPosting,
  rows: NewRow[],
  { names, isWhole }: { names: Names; isWhole: boolean },
): number {
  const { sql, directory } = change;
  const dates = rows.map(({ date }) => date).sort();
  const others = allStatements(sql);
  const part = dbOf(sql)
    .insert(statements)
    .values({
      document_id,
      kind,
      ...names,
      layout,
      on_paper: statement.on_paper,
      account_type: statement.account_type,
      currency: statement.currency ?? rows[0]?.currency ?? directory.get().settings.currency,
      first_date: dates[0],
      last_date: dates.at(-1),
      period_from: statement.period?.from,
      period_to: statement.period?.to,
      opening_cents: isWhole ? statement.opening_cents : null,
      closing_cents: isWhole ? statement.closing_cents : null,
      received_on: change.at.slice(0, 10),
    })
    .returning()
    .get();
  linkStatement(sql, part, rows, others);
  return part.seq;
}

/** Gives each row its account and the unit that it repeats, and returns the rows that only may be repeats. */
function placeRows(change: Change, posting: StatementPosting, rows: ReadRow[]): Suspect<NewRow, StoredRow>[] {
  const parts = rows.length > 0 ? Map.groupBy(rows, ({ printed }) => printed) : new Map([[null, []]]);
  const isWhole = parts.size === 1;
  const added = new Map(
    parts.entries().map(([own, rows]) => {
      // In a file of several accounts, the uploader's word is for the rows that name none.
      const given = isWhole || own === null ? posting.account?.trim() || null : null;
      const names = { given, printed: own ?? accountName(posting.statement.account) };
      return [addPart(change, posting, rows, { names, isWhole }), rows];
    }),
  );
  placeAnew(change);
  const all = allStatements(change.sql);
  return all.flatMap((part) => {
    const own = added.get(part.seq);
    if (!own) return [];
    for (const row of own) row.account = part.account;
    record(change, "statements", part.document_id, null, { ...part, rows: own.length });
    const ofAccount = all.filter(({ account }) => account === part.account);
    return findRepeats(change, part, own, ofAccount);
  });
}

function readRows({ directory }: Change, statement: Statement): ReadRow[] {
  const currency = statement.currency ?? directory.get().settings.currency;
  const isMixed = new Set(statement.rows.map((row) => row.account)).size > 1;
  const merchants = new Map<string, Pick<NewRow, "vendor" | "vendor_key">>();
  return statement.rows.map((row) => {
    const description = row.description.slice(0, MAX_DESCRIPTION);
    const merchant = merchants.get(description) ?? {
      vendor: reduceDescriptor(description),
      vendor_key: directory.matchDescriptor(description)?.vendor_key ?? null,
    };
    if (merchants.size < STEP) merchants.set(description, merchant);
    return {
      date: row.date,
      posted_date: row.posted_date,
      amount_cents: 0 - row.amount_cents,
      currency: row.currency ?? currency,
      description,
      vendor: merchant.vendor,
      vendor_key: merchant.vendor_key,
      bank_id: row.bank_id,
      check_number: checkNumberOf(row),
      printed: isMixed || !statement.account ? accountName(row.account) : null,
      account: null,
      unit_id: null,
      corrects: row.corrects?.bank_id ?? null,
    };
  });
}

const asKept = ({ rows, currency }: Statement): Parameters<typeof hasRows>[2] =>
  rows.map((row) => ({
    date: row.date,
    amount_cents: 0 - row.amount_cents,
    description: row.description.slice(0, MAX_DESCRIPTION),
    currency: row.currency ?? currency,
  }));

/**
 * Gives posted rows what their wording now makes them, as once the organisation has a name. Every expense keeps its id.
 * False, with nothing done, if that would change a row of a closed month.
 */
function reword(change: Change, document_id: string, flows: Flow[]): boolean {
  const { sql } = change;
  const query = "from evidence where document_id = ? and kind != 'reference' order by id";
  const posted = select(sql, pick(evidence, "id", "worded_flow"), query, document_id);
  const now = new Map(
    posted.flatMap(({ id, worded_flow }, at) => (worded_flow === flows[at] ? [] : [[id, flows[at]]])),
  );
  const rows = evidenceBy(sql, "id", now.keys());
  const save = rows.map((row) => ({ ...row, worded_flow: now.get(row.id) ?? null }));
  const moved = save.filter(({ flow, worded_flow, decided }) => !decided.flow && flow !== worded_flow);
  const closed = "from closed_months where month in (select substr(value, 1, 7) from json_each(?))";
  if (exists(sql, closed, JSON.stringify(moved.map(({ date }) => date)))) return false;
  if (save.length > 0) revise(change, { save });
  return true;
}

export function postStatement(change: Change, posting: StatementPosting): void {
  const { sql, directory } = change;
  const { document_id, kind } = posting;
  const statement = { ...posting.statement, rows: grossRows(posting.statement) };
  const returns = partReturns(statement.rows);
  const flowOf = (row: StatementRow): Flow => wordedFlow(row, posting, returns);
  const isSame = (): boolean => hasRows(sql, document_id, asKept(statement));
  const isReworded = (): boolean => isSame() && reword(change, document_id, statement.rows.map(flowOf));
  if (isPostedAs(sql, document_id, kind) && (!posting.anew || isReworded())) return;
  checkRows(posting.statement.rows);
  withdraw(change, document_id);

  const rows = readRows(change, statement);
  const earlier = reread(change, document_id, rows);
  const suspects = placeRows(change, posting, rows);

  const openDayFor = firstOpenDays(sql, statement);
  for (let start = 0; start < rows.length; start += STEP) {
    const save = rows.slice(start, start + STEP).map((row, offset) => {
      const read = statement.rows[start + offset] as StatementRow;
      const id = rowId(document_id, start + offset);
      const worded_flow = flowOf(read);
      const entered_on = row.unit_id === null && openDayFor(row.date);
      const evidence = newEvidence({
        ...row,
        id,
        unit_id: row.unit_id ?? id,
        kind,
        document_id,
        line: read.line,
        worded_flow,
        marks: { ...marksOf(read, statement), ...(entered_on && { entered_on }) },
      });
      return filed(directory, sorted(directory, evidence));
    });
    revise(change, { save: save.map(earlier.restore).map((row) => underRules(change, row)), bulk: true });
  }

  earlier.finish();
  settleCorrections(change);
  askAboutAccounts(change);
  noteLateRows(change, document_id);
  oweRuledRuns(change, document_id);
  if (statement.balance_gap) noteDocument(change, "balance_gap", document_id, statement.balance_gap);

  const suspected = new Set(suspects.map(({ ours }) => ours));
  const units = new Map<NewRow, string>(
    rows.flatMap((row, at) => (suspected.has(row) ? [[row, row.unit_id ?? rowId(document_id, at)]] : [])),
  );
  noteRepeats(
    change,
    suspects.map(({ ours, theirs, pending }) => {
      const unit_id = units.get(ours) ?? "";
      return pending === "ours" ? [unit_id, theirs.unit_id] : [theirs.unit_id, unit_id];
    }),
  );
}
