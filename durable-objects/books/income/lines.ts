// The income of each row, in lines that sum to it. Like an expense, it is worked out and never edited: from a person's
// word, else a paper that supports the deposit, else a lesson, else the row's own text.

import { isDeepStrictEqual } from "node:util";
import type { IncomeMark } from "../../../src/shared/books/contracts/expenses.ts";
import { addUp } from "../../../src/shared/core/money.ts";
import type { Gift } from "../../../src/shared/finance/contracts/income.ts";
import { type Lesson, lessonsOfKind } from "../../../src/shared/finance/contracts/lessons.ts";
import { giftsOf } from "../../../src/shared/finance/income/deposits.ts";
import { giverKey, readIncome } from "../../../src/shared/finance/income/givers.ts";
import { flowWording } from "../../../src/shared/finance/lessons/scope.ts";
import { type Change, INTAKE, record } from "../change.ts";
import { closedMonthKeys } from "../editing/locks.ts";
import { type Evidence, evidenceBy, getEvidence } from "../evidence.ts";
import { lessonsWith, subjectOf } from "../lessons/store.ts";
import { byWording } from "../matching/derive.ts";
import { type Part, partsBy } from "../matching/parts.ts";
import { columnsOf, jsonBatches, select, upsert } from "../query.ts";
import { income, incomePapers } from "../tables.ts";
import { readFunds, readIncomeCategories } from "./names.ts";
import { reversalsAfter, reversedBy } from "./reversals.ts";

export type Line = typeof income.$inferSelect;
export type Paper = typeof incomePapers.$inferSelect;
export type Books = Pick<Change, "sql" | "directory">;

/** Units at a time, which bounds the memory. */
const STEP = 5_000;

const LINE = columnsOf(income);
export const PAPER = columnsOf(incomePapers);

export const linesOfUnits = (sql: SqlStorage, unit_ids: Iterable<string>): Line[] =>
  [...jsonBatches(unit_ids)].flatMap((batch) =>
    select(sql, LINE, "from json_each(?) cross join income on unit_id = value order by unit_id, position", batch),
  );

export const papersOfUnits = (sql: SqlStorage, unit_ids: Iterable<string>): Paper[] =>
  [...jsonBatches(unit_ids)].flatMap((batch) =>
    select(sql, PAPER, "from json_each(?) cross join income_papers on unit_id = value order by document_id", batch),
  );

/** The day on which the books count a row that these statements show. */
export const dayOfUnit = (unit: Evidence[]): string =>
  unit.find(({ marks }) => marks.entered_on)?.marks.entered_on ?? unit.map(({ date }) => date).sort()[0] ?? "";

export const shownBy = ({ description, marks }: Evidence): ReturnType<typeof readIncome> =>
  readIncome({ description: description ?? "", type: marks.type, inWallet: marks.stated_flow === true });

export const saidOf = (unit: Evidence[]): NonNullable<Evidence["decided"]["income"]> =>
  unit.find(({ decided }) => decided.income)?.decided.income ?? [];

interface Known {
  sql: SqlStorage;
  categories: Set<string | null | undefined>;
  funds: Set<string | null | undefined>;
  /** Those in force, by their subjects. */
  lessons: Map<string | null, Lesson<"income">>;
  /** With those that are overruled. */
  kept: Set<string | null>;
  closed: Set<string>;
  /** Whether a line gives up the category that a lesson gave it. */
  release(line: Line): boolean;
}

type Share = { read: Gift; said: IncomeMark };

/** What the row shows, and for money that goes back, what its gift had. */
function ownOf(sql: SqlStorage, row: Evidence, cents: number): Omit<Gift, "amount_cents"> {
  const { giver, category } = shownBy(row);
  if (cents > 0) return { giver, category, fund: null };
  const { date, currency, account } = row;
  const payer = giver && `giver|${giverKey(giver)}`;
  const gift = reversedBy(sql, { date, cents: -cents, currency, account, payer }, (id) => {
    const other = getEvidence(sql, id);
    return Boolean(other && (other.marks.stated_flow || !shownBy(other).giver));
  });
  return { giver: giver ?? gift.giver, category: gift.category ?? category, fund: gift.fund };
}

function sharesOf(sql: SqlStorage, row: Evidence, unit: Evidence[], papers: Paper[], cents: number): Share[] {
  const own = ownOf(sql, row, cents);
  const said = saidOf(unit);
  const gifts = giftsOf(
    papers.filter(({ status }) => status === "supports"),
    cents,
  );
  const read = gifts.map((gift) => ({
    ...gift,
    giver: gift.giver ?? own.giver,
    category: gift.category ?? own.category,
  }));
  const [whole] = said.filter(({ amount_cents }) => amount_cents === undefined);
  if (whole || said.length === 0)
    return (read.length > 0 ? read : [{ ...own, amount_cents: cents }]).map((read) => ({ read, said: whole ?? {} }));
  const rest = cents - addUp(said.map(({ amount_cents = 0 }) => amount_cents));
  return [...said, ...(rest === 0 ? [] : [{ amount_cents: rest }])].map(({ amount_cents = 0, ...said }, at) => ({
    read:
      read[at]?.amount_cents === amount_cents
        ? read[at]
        : { ...(read.length === 1 && read[0] ? read[0] : own), amount_cents },
    said,
  }));
}

type Filed = Pick<Line, "category" | "category_by" | "lesson_id">;

function categoryOf({ read, said }: Share, payer: string | null, was: Line | undefined, known: Known): Filed {
  if (said.category === null) return { category: null, category_by: null, lesson_id: null };
  if (known.categories.has(said.category))
    return { category: said.category ?? null, category_by: "person", lesson_id: null };
  const lesson = known.lessons.get(payer);
  const taught = known.categories.has(lesson?.category) ? lesson : undefined;
  if (was?.category_by === "lesson" && was.payer === payer && was.category !== taught?.category) {
    // What a forgotten lesson filed stays until another lesson comes.
    const isSettled = known.categories.has(was.category) && (known.kept.has(was.lesson_id) || !taught);
    if (isSettled && !known.release(was))
      return { category: was.category, category_by: "lesson", lesson_id: was.lesson_id };
  }
  if (taught) return { category: taught.category ?? null, category_by: "lesson", lesson_id: taught.id };
  // A guess whose category was merged away stays where that went.
  const moved =
    read.category && was?.category_by === "guess" && known.categories.has(was.category) ? was.category : null;
  const category = known.categories.has(read.category) ? read.category : moved;
  return { category, category_by: category ? "guess" : null, lesson_id: null };
}

function derive(unit: Evidence[], parts: Part[], papers: Paper[], was: Line[], known: Known): Line[] {
  const [row] = byWording(unit);
  const shares =
    parts.length > 0 ? parts.filter(({ kind }) => kind === "income") : row?.flow === "deposit" ? [row] : [];
  const cents = -addUp(shares.map(({ amount_cents }) => amount_cents));
  if (!row || cents === 0) return [];
  const isClosed = (date = ""): boolean => known.closed.has(date.slice(0, 7));
  const { id: row_id, unit_id, currency } = row;
  if (isClosed(was[0]?.date) && addUp(was.map(({ amount_cents }) => amount_cents)) === cents)
    return was.map((line) => ({ ...line, row_id }));
  const day = dayOfUnit(unit);
  const date = isClosed(day) ? (was[0]?.date ?? day) : day;
  const all = sharesOf(known.sql, row, unit, papers, cents);
  const wording = all.length === 1 ? flowWording(row.description ?? "", "in") : null;
  return all.map((share, position) => {
    const { read, said } = share;
    const named = (all.length === 1 ? read.giver : undefined) ?? (said.giver === undefined ? read.giver : said.giver);
    const payer = named ? `giver|${giverKey(named)}` : wording && `wording|${wording}`;
    const giver = said.giver === undefined ? (known.lessons.get(payer)?.giver ?? read.giver) : said.giver;
    const fund = said.fund === undefined ? read.fund : said.fund;
    return {
      ...{ id: `${unit_id}/${position + 1}`, unit_id, position, row_id, date, currency },
      amount_cents: read.amount_cents,
      ...categoryOf(share, payer, was[position], known),
      ...{ giver, giver_key: giver && giverKey(giver), fund: known.funds.has(fund) ? fund : null },
      ...{ payer, payer_name: named ?? wording },
    };
  });
}

export type Refiling = { unit_id: string; before: Line[]; after: Line[] };

/** The units whose lines would now be other than they are. */
export function* refilingsOf(
  { sql, directory }: Books,
  unit_ids: Iterable<string>,
  release: Known["release"] = () => false,
): Generator<Refiling[]> {
  const ids = [...new Set(unit_ids)];
  if (ids.length === 0) return;
  const known: Known = {
    sql,
    categories: new Set(readIncomeCategories(sql).map(({ key }) => key)),
    funds: new Set(readFunds(sql).map(({ key }) => key)),
    lessons: new Map(lessonsOfKind(directory.get().lessons, "income").map((lesson) => [subjectOf(lesson), lesson])),
    kept: new Set(lessonsWith(sql, { kind: "income" }).map(({ id }) => id)),
    closed: new Set(closedMonthKeys(sql)),
    release,
  };
  const byUnit = <Row extends { unit_id: string | null }>(rows: Row[]): ((unit_id: string) => Row[]) => {
    const groups = Map.groupBy(rows, ({ unit_id }) => unit_id);
    return (unit_id) => groups.get(unit_id) ?? [];
  };
  for (let start = 0; start < ids.length; start += STEP) {
    const some = ids.slice(start, start + STEP);
    const [units, parts] = [byUnit(evidenceBy(sql, "unit_id", some)), byUnit(partsBy(sql, "unit_id", some))];
    const [papers, lines] = [byUnit(papersOfUnits(sql, some)), byUnit(linesOfUnits(sql, some))];
    yield some.flatMap((unit_id) => {
      const before = lines(unit_id);
      const after = derive(units(unit_id), parts(unit_id), papers(unit_id), before, known);
      return isDeepStrictEqual(before, after) ? [] : { unit_id, before, after };
    });
  }
}

export function writeLines(sql: SqlStorage, refilings: Refiling[]): void {
  const gone = refilings.flatMap(({ before, after }) => before.slice(after.length).map(({ id }) => id));
  for (const batch of jsonBatches(gone))
    sql.exec("delete from income where id in (select value from json_each(?))", batch);
  upsert(
    sql,
    income,
    refilings.flatMap(({ after }) => after),
  );
}

export const countRecategorised = (refilings: Refiling[]): number =>
  refilings.filter(({ before, after }) => after.some((line, at) => line.category !== before[at]?.category)).length;

/** Works these rows' income out again. Gives the number whose category changed. */
export function refileIncome(change: Change, unit_ids: Iterable<string>, release?: Known["release"]): number {
  let changed = 0;
  for (const refilings of refilingsOf(change, unit_ids, release)) {
    if (change.actor !== INTAKE)
      for (const { unit_id, before, after } of refilings) record(change, "income", unit_id, before, after);
    writeLines(change.sql, refilings);
    const lines = refilings.flatMap(({ before, after }) => [...before, ...after]);
    changed += countRecategorised(refilings) + refileIncome(change, reversalsAfter(change.sql, lines), release);
  }
  return changed;
}
