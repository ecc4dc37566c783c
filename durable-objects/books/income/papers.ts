// Deposit slips, count sheets and gift notices. They explain a deposit and add no money, so they are no evidence.

import { PAPER_NAMES } from "../../../src/shared/books/contracts/income.ts";
import { formatCents } from "../../../src/shared/core/money.ts";
import type { IncomePaperReading } from "../../../src/shared/finance/contracts/income.ts";
import { type Deposit, findDeposit, MAX_DAYS_TO_DEPOSIT } from "../../../src/shared/finance/income/deposits.ts";
import { isSameGiver } from "../../../src/shared/finance/income/givers.ts";
import { vendorKeyOf } from "../../../src/shared/finance/vendors.ts";
import { type Change, record } from "../change.ts";
import { type Evidence, evidenceBy, selectEvidence } from "../evidence.ts";
import { byWording } from "../matching/derive.ts";
import { noteDocument, withdrawDocumentNote } from "../matching/review-notes.ts";
import { exists, insert, jsonBatches, select } from "../query.ts";
import { funds, incomePapers } from "../tables.ts";
import { PAPER, type Paper, papersOfUnits, refileIncome, shownBy } from "./lines.ts";
import { readFunds } from "./names.ts";

export const getPaper = (sql: SqlStorage, document_id: string): Paper | undefined =>
  select(sql, PAPER, "from income_papers where document_id = ?", document_id)[0];

export function savePaper(change: Change, before: Paper | undefined, after: Paper): void {
  if (record(change, "income_papers", after.document_id, before ?? null, after))
    insert(change.sql, incomePapers, after, { replace: true });
}

/** The rows to which a person attached the paper. */
export const rowsChosenFor = (sql: SqlStorage, document_id: string): Evidence[] =>
  selectEvidence(
    sql,
    `indexed by evidence_with_papers where decided ->> 'papers' is not null
     and exists (select 1 from json_each(decided, '$.papers') where value = ?)`,
    document_id,
  );

/** The deposits of a paper's amount, around its date. */
export function depositsFor(sql: SqlStorage, { total_cents, net_cents, currency, dates }: Paper): Deposit[] {
  const rows = selectEvidence(
    sql,
    `indexed by evidence_by_amount where side = 'credit' and amount_cents in (?1, ?2) and currency = ?3 and flow = 'deposit'
     and date between coalesce(date(?4, '-${MAX_DAYS_TO_DEPOSIT} days'), '') and coalesce(date(?5, '+${MAX_DAYS_TO_DEPOSIT} days'), '9')`,
    ...[-total_cents, -(net_cents ?? total_cents), currency, dates[0] ?? null, dates.at(-1) ?? null],
  );
  return Array.from(
    Map.groupBy(rows, ({ unit_id }) => unit_id),
    ([unit_id, unit]) => {
      const [row] = byWording(unit) as [Evidence];
      const { giver, category } = shownBy(row);
      const byHand = !giver && !row.marks.stated_flow && category !== "interest_income";
      return { unit_id, date: unit.map(({ date }) => date).sort()[0] ?? row.date, giver, byHand };
    },
  );
}

function placed(sql: SqlStorage, paper: Paper): Paper {
  const chosen = rowsChosenFor(sql, paper.document_id).find((row) => row.flow === "deposit" || row.decided.split);
  if (chosen) return { ...paper, unit_id: chosen.unit_id, status: "supports" };
  if (paper.detached) return { ...paper, unit_id: null, status: "waiting" };
  const all = depositsFor(sql, paper);
  const attached = evidenceBy(
    sql,
    "unit_id",
    all.map(({ unit_id }) => unit_id),
  ).filter(({ decided }) => decided.papers?.some((id) => getPaper(sql, id)?.kind === paper.kind));
  const { match, candidates } = findDeposit(
    paper,
    all.filter(({ unit_id }) => !attached.some((row) => row.unit_id === unit_id)),
  );
  if (match) return { ...paper, unit_id: match.unit_id, status: "supports" };
  return { ...paper, unit_id: null, status: candidates.length > 0 ? "doubtful" : "waiting" };
}

/** Two papers of a kind that say different things are about two deposits, of which the books have only one. */
function areRivals(one: Paper, other: Paper): boolean {
  if (one.kind !== other.kind) return false;
  const [ours, theirs] = [one, other].map(({ gifts }) => gifts.map(({ giver }) => giver ?? "")) as [string[], string[]];
  const isAlike = (name: string, at: number): boolean => name === theirs[at] || isSameGiver(name, theirs[at] ?? "");
  return one.dates.join() !== other.dates.join() || ours.length !== theirs.length || !ours.every(isAlike);
}

function ask(change: Change, { document_id, kind, status, total_cents, currency, dates }: Paper): void {
  if (status !== "doubtful") {
    withdrawDocumentNote(change, "which_deposit", document_id);
    return;
  }
  const what = `${PAPER_NAMES[kind]} for ${formatCents(total_cents)} ${currency}${dates.length === 1 ? ` of ${dates[0]}` : ""}`;
  noteDocument(
    change,
    "which_deposit",
    document_id,
    `Nothing but its amount shows which deposit the ${what} is about.`,
  );
}

/** Decides again where these papers belong, and brings the income of their deposits and of `unit_ids` up to date. */
export function placePapers(change: Change, papers: Paper[], unit_ids: string[] = []): void {
  const { sql } = change;
  const moved = new Map(papers.map((paper) => [paper.document_id, placed(sql, paper)]));
  const units = new Set([...unit_ids, ...[...papers, ...moved.values()].flatMap(({ unit_id }) => unit_id ?? [])]);
  const beside = papers.length > 0 ? papersOfUnits(sql, units).filter((paper) => !moved.has(paper.document_id)) : [];
  const all = [...moved.values(), ...beside.map((paper) => placed(sql, paper))];
  const ofUnit = Map.groupBy(all, ({ unit_id }) => unit_id);
  for (const paper of all) {
    const { document_id, unit_id } = paper;
    const isContested =
      unit_id !== null &&
      ofUnit.get(unit_id)?.some((other) => areRivals(paper, other)) &&
      rowsChosenFor(sql, document_id).length === 0;
    const after: Paper = isContested ? { ...paper, status: "doubtful" } : paper;
    savePaper(change, getPaper(sql, document_id), after);
    ask(change, after);
    if (unit_id) units.add(unit_id);
  }
  refileIncome(change, units);
}

/** Call once these rows are written or removed. */
export function followRows(
  change: Change,
  rows: Pick<Evidence, "unit_id" | "amount_cents" | "date" | "decided">[],
): void {
  if (rows.length === 0) return;
  const { sql } = change;
  const unit_ids = rows.map(({ unit_id }) => unit_id);
  const near = `from json_each(?) as row cross join income_papers
    on (total_cents = row.value ->> 0 or net_cents = row.value ->> 0)
    where dates = '[]' or exists (select 1 from json_each(dates) as day
      where abs(julianday(day.value) - julianday(row.value ->> 1)) <= ${MAX_DAYS_TO_DEPOSIT})
    group by document_id`;
  const papers = exists(sql, "from income_papers")
    ? [
        ...papersOfUnits(sql, unit_ids),
        ...rows.flatMap(({ decided }) => decided.papers?.flatMap((id) => getPaper(sql, id) ?? []) ?? []),
        ...[...jsonBatches(rows.map(({ amount_cents, date }) => [-amount_cents, date]))].flatMap((batch) =>
          select(sql, PAPER, near, batch),
        ),
      ]
    : [];
  placePapers(change, [...new Map(papers.map((paper) => [paper.document_id, paper])).values()], unit_ids);
}

const bare = (name: string): string => vendorKeyOf(name).replace(/^the_|_(?:fund|program)$/g, "");

/** Money for the organisation as a whole is in no fund, unless the books have one of that name. */
const UNDESIGNATED =
  /^(?:general(?:_(?:operating|support|offering|giving))?|operating|unrestricted|undesignated|where_?(?:ver)?_\w+|greatest_need|tithes?(?:_and_offerings?)?|offerings?|regular|loose\w*|plate|donations?|none|n_a)$/;

/** The key of the fund that a paper names. A new one is restricted, since its giver said what the gift is for. */
function fundNamed(change: Change, name: string): string | null {
  const known = readFunds(change.sql).find((fund) => [fund.key, fund.name].some((each) => bare(each) === bare(name)));
  if (known || UNDESIGNATED.test(bare(name))) return known?.key ?? null;
  const fund = { key: vendorKeyOf(name), name, kind: "fund" as const, restricted: true, opening_cents: 0 };
  record(change, "funds", fund.key, null, fund);
  insert(change.sql, funds, fund);
  return fund.key;
}

export function postIncomePaper(
  change: Change,
  document_id: string,
  reading: IncomePaperReading,
  detached: boolean,
): void {
  const paper: Paper = {
    ...reading,
    document_id,
    dates: reading.dates.toSorted(),
    currency: reading.currency ?? change.directory.get().settings.currency,
    gifts: reading.gifts.map((gift) => ({ ...gift, fund: gift.fund && fundNamed(change, gift.fund) })),
    detached,
    unit_id: null,
    status: "waiting",
  };
  placePapers(change, [paper]);
}

export function withdrawPaper(change: Change, document_id: string): void {
  const { sql } = change;
  const paper = getPaper(sql, document_id);
  if (!paper) return;
  record(change, "income_papers", document_id, paper, null);
  sql.exec("delete from income_papers where document_id = ?", document_id);
  withdrawDocumentNote(change, "which_deposit", document_id);
  if (paper.unit_id) followRows(change, evidenceBy(sql, "unit_id", [paper.unit_id]));
}
