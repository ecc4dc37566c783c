// A person's word on a deposit. It is kept on every sighting of the row, and so lasts through another reading.

import type { BankRow, IncomeMark } from "../../../src/shared/books/contracts/expenses.ts";
import { type IncomeEdit, type IncomePaper, PAPER_NAMES } from "../../../src/shared/books/contracts/income.ts";
import type { Learned } from "../../../src/shared/books/contracts/lessons.ts";
import { formatCents } from "../../../src/shared/core/money.ts";
import { slicePage } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { announce, type Change } from "../change.ts";
import { guardDate } from "../editing/locks.ts";
import { findRow, getRow, toBankRow } from "../editing/rows.ts";
import { type Evidence, unitOf } from "../evidence.ts";
import { learned } from "../lessons/listing.ts";
import { inForce, teach } from "../lessons/store.ts";
import { agreeWith, isSecondInARow, type Outcome, onCase, SETTLED } from "../lessons/teaching.ts";
import { revise } from "../matching/attachments.ts";
import { edit, type Serving } from "../methods.ts";
import { select, selectColumn } from "../query.ts";
import { income } from "../tables.ts";
import { dayOfUnit, type Line, linesOfUnits, PAPER, type Paper, saidOf } from "./lines.ts";
import { listIncome } from "./listing.ts";
import { findFund, findIncomeCategory, keyedMark } from "./names.ts";
import { depositsFor, getPaper, placePapers, rowsChosenFor } from "./papers.ts";

const MAX_CANDIDATES = 20;

function teachIncome(change: Change, line: Line, { category, giver }: IncomeMark): Outcome[] {
  const { sql } = change;
  const { payer, payer_name, row_id, date } = line;
  if (!payer || !payer_name) return [];
  const by = payer.startsWith("giver|") ? "giver" : "wording";
  // Rows that name nobody, such as a branch's deposits, are from many givers.
  const renamed = by === "giver" && giver && giver !== payer_name ? giver : undefined;
  const known = inForce(sql, "income", payer);
  if (!category && !renamed) return [];
  if (known?.category === category && known) agreeWith(change, known.id);
  else if (category && known?.category && known.case_id !== row_id) {
    const others = "from income where payer = ? and category = ? and category_by != 'guess' and id != ?";
    const ordinary = selectColumn(sql, income.date, others, payer, known.category, line.id);
    const exception = { case_id: line.id, value: category, date };
    if (ordinary.length >= SETTLED && !isSecondInARow(change, known.id, exception, ordinary))
      return [{ id: known.id, exception: true }];
  }
  const says = { category: category ?? known?.category, giver: renamed ?? known?.giver };
  return [{ id: teach(change, { kind: "income", by, payer: payer_name, ...says }, onCase(row_id)) }];
}

function describe({ sql }: Change, { category, giver, fund }: IncomeMark): string {
  const said = {
    category: category && findIncomeCategory(sql, category).name,
    giver,
    fund: fund && findFund(sql, fund).name,
  };
  return Object.entries(said)
    .flatMap(([field, value]) => (value === undefined ? [] : value ? `${field} to ${value}` : `no ${field}`))
    .join(", ");
}

function editIncome(
  change: Change,
  id: string,
  { part, remember = true, earlier, ...wanted }: IncomeEdit,
): BankRow & Learned {
  const { sql } = change;
  const row = findRow(sql, id);
  const unit = unitOf(sql, row.unit_id);
  const lines = linesOfUnits(sql, [row.unit_id]);
  const mark = keyedMark(sql, wanted);
  if (Object.keys(mark).length === 0) throw new Refusal(422, "Give a category, a giver or a fund.");
  // To give unsorted money a category or a giver is to say that it is income.
  if (lines.length === 0 && (row.flow !== "unsorted" || row.amount_cents >= 0))
    throw new Refusal(409, "This row is not income. Say that it is income first.");
  if (part !== undefined && part > Math.max(1, lines.length))
    throw new Refusal(422, `This deposit has no part ${part}: it has ${Math.max(1, lines.length)}.`);
  guardDate(sql, lines[0]?.date ?? dayOfUnit(unit));

  const before = saidOf(unit);
  const isWhole = before.every(({ amount_cents }) => amount_cents === undefined);
  const isMeant = (at: number): boolean => at + 1 === (part ?? at + 1);
  // Her word on one of a paper's gifts makes the whole split hers, so that it outlasts the paper.
  const said =
    isWhole && (part === undefined || lines.length < 2)
      ? [{ ...before[0], ...mark }]
      : lines.map(({ amount_cents, giver, fund }, at) => ({
          ...(isWhole ? { ...before[0], giver, fund } : before[at]),
          ...(isMeant(at) && mark),
          amount_cents,
        }));
  const flow = lines.length === 0 || row.flow === "deposit" ? { flow: "deposit" as const } : {};
  revise(change, { save: unit.map((each) => ({ ...each, decided: { ...each.decided, ...flow, income: said } })) });

  const meant = linesOfUnits(sql, [row.unit_id]).filter(({ position }) => isMeant(position));
  const [line] = meant;
  const reply = learned(change, remember && line && meant.length === 1 ? teachIncome(change, line, mark) : [], earlier);
  const what = `the income "${row.description}" of ${row.date}, ${formatCents(-row.amount_cents)}`;
  announce(change, row.id, `Changed ${what}: ${describe(change, mark)}.`, { part, ...mark });
  return { ...getRow(sql, row.id), ...reply };
}

function toPaper(sql: SqlStorage, paper: Paper): IncomePaper {
  const { document_id, kind, dates, currency, total_cents, gifts, status, unit_id } = paper;
  const supported = status === "supports" && unit_id ? toBankRow(sql, unit_id) : null;
  const candidates = supported ? [] : depositsFor(sql, paper).slice(0, MAX_CANDIDATES);
  return {
    ...{ document_id, kind, currency, total_cents, gifts, status },
    date: dates.length === 1 ? (dates[0] ?? null) : null,
    row_id: supported?.id ?? null,
    candidates: candidates.map((deposit) => toBankRow(sql, deposit.unit_id)),
  };
}

function attachPaper(change: Change, document_id: string, row_id: string | null): IncomePaper {
  const { sql } = change;
  const find = (): Paper => {
    const paper = getPaper(sql, document_id);
    if (paper) return paper;
    throw new Refusal(
      404,
      `The document ${document_id} is no deposit slip, count sheet or gift notice in these books.`,
    );
  };
  const { kind, unit_id, status } = find();
  const row = row_id === null ? null : findRow(sql, row_id);
  if (row && linesOfUnits(sql, [row.unit_id]).length === 0)
    throw new Refusal(409, "This row is not income. Say that it is income first.");
  if (status === "supports" && unit_id && unit_id !== row?.unit_id) guardDate(sql, dayOfUnit(unitOf(sql, unit_id)));

  const rows = [...rowsChosenFor(sql, document_id), ...(row ? unitOf(sql, row.unit_id) : [])];
  const save = [...new Map(rows.map((each) => [each.id, each])).values()].map(
    ({ decided: { papers: was = [], ...decided }, ...each }): Evidence => {
      const papers = [
        ...was.filter((id) => id !== document_id),
        ...(each.unit_id === row?.unit_id ? [document_id] : []),
      ];
      return { ...each, decided: { ...decided, ...(papers.length > 0 && { papers }) } };
    },
  );
  if (save.length > 0) revise(change, { save, match: false });
  placePapers(change, [{ ...find(), detached: row === null }]);
  const where = row ? `with the deposit "${row.description}" of ${row.date}` : "with no deposit";
  announce(change, document_id, `Put a ${PAPER_NAMES[kind]} ${where}.`, { row_id });
  return toPaper(sql, find());
}

export const incomeOperations = {
  listIncome: ({ sql }, query) => listIncome(sql, query),
  editIncome: edit("income.changed", (change, { id, ...wanted }) => editIncome(change, id, wanted)),
  listIncomePapers({ sql }, { status = null, document_id = null, row_id, ...page }) {
    const wanted = "from income_papers where status = coalesce(?, status) and document_id = coalesce(?, document_id)";
    const ofRow = row_id ? "and status = 'supports' and unit_id = ?" : "";
    const unit = row_id ? [findRow(sql, row_id).unit_id] : [];
    const papers = select(
      sql,
      PAPER,
      `${wanted} ${ofRow} order by dates desc, document_id`,
      status,
      document_id,
      ...unit,
    );
    const { items, next_cursor } = slicePage(papers, page);
    return { items: items.map((paper) => toPaper(sql, paper)), next_cursor };
  },
  attachIncomePaper: edit("paper.attached", (change, { id, row_id }) => attachPaper(change, id, row_id)),
} satisfies Serving;
