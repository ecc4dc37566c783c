import type { Account } from "../../../../src/shared/books/contracts/accounts.ts";
import type { Income } from "../../../../src/shared/books/contracts/expenses.ts";
import { type Fund, type IncomePaper, NONE, PAPER_NAMES } from "../../../../src/shared/books/contracts/income.ts";
import {
  attachIncomePaper,
  listFunds,
  listIncome,
  listIncomeCategories,
  listIncomePapers,
} from "../../../../src/shared/books/operations/income.ts";
import { daysOf } from "../../../../src/shared/books/reconcile.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { DAY_MS, utcDay } from "../../../../src/shared/core/time.ts";
import type { IncomeCategory } from "../../../../src/shared/finance/contracts/income.ts";
import type { Html } from "../parts/blocks.tsx";
import { Line, rowPage, whenAndWhere } from "../parts/books.tsx";
import { Call, fieldOf, Select, Submit } from "../parts/forms.tsx";
import { categoryName, day, inWords, money } from "../parts/words.ts";
import { accountsOf, useVisit, type Visit } from "../visit.ts";

export type Names = { categories: IncomeCategory[]; funds: Fund[] };

export const fundsOf = async ({ read }: Visit): Promise<Fund[]> => (await read(listFunds, { limit: 1_000 })).items;

export async function namesOf(visit: Visit): Promise<Names> {
  const [{ items }, funds] = await Promise.all([visit.read(listIncomeCategories, { limit: 1_000 }), fundsOf(visit)]);
  return { categories: items, funds };
}

const MOST_COUNTED = 99;

export type Unfiled = { count: number; figure: string; to: string };

/** The income with no category since the last closed month, and the page that lists it. */
export async function unfiledIncome({ books, read, href }: Visit): Promise<Unfiled> {
  const closed = (await books.monthKeys()).findLast((each) => each.closed);
  const query = { category: NONE, from: closed && utcDay(Date.parse(daysOf(closed.month).to) + DAY_MS) };
  const { items, next_cursor } = await read(listIncome, { ...query, limit: MOST_COUNTED });
  return { count: items.length, figure: `${items.length}${next_cursor ? "+" : ""}`, to: href("/income", query) };
}

export const choicesOf = (named: { key: string; name: string }[], none: string): Record<string, string> =>
  Object.fromEntries([["", none], ...named.map(({ key, name }) => [key, name])]);

type FundProps = { funds: Fund[]; name: string; value?: string | null; none?: string } & Record<string, unknown>;

/** Books with no fund are not asked for one. */
export const FundSelect = ({ funds, none = "No fund", ...rest }: FundProps): Html | null =>
  funds.length > 0 ? <Select label="Fund or program" choices={choicesOf(funds, none)} {...rest} /> : null;

export const categoryInWords = ({ category, category_by }: Income, { categories }: Names): string =>
  categoryName(categories, category) + (category_by === "guess" ? " (guess)" : "");

export const paperInWords = ({ kind, date, total_cents, currency }: IncomePaper): string =>
  [inWords(PAPER_NAMES[kind]), date && day(date), money(total_cents, currency)].filter(Boolean).join(", ");

type ChoiceProps = { paper: IncomePaper; accounts: Account[]; next?: string };

/** The deposits that a paper may be about, each with the button that says so. */
export function DepositChoice({ paper: { document_id, candidates }, accounts, next }: ChoiceProps): Html {
  const { href } = useVisit();
  const to = target(attachIncomePaper, { id: document_id });
  return (
    <ul class="plain lines-of-money">
      {candidates.map((row) => (
        <Line
          name={row.description}
          to={href(rowPage(row.id))}
          cents={row.amount_cents}
          currency={row.currency}
          actions={
            <Call to={to} next={next} done="It supports that deposit." undoable>
              <Submit name={fieldOf(attachIncomePaper, "row_id")} value={row.id}>
                It is the deposit of {day(row.date)}
              </Submit>
            </Call>
          }
        >
          {whenAndWhere(row, accounts)}
        </Line>
      ))}
    </ul>
  );
}

export const Detach = ({ id, label, next }: { id: string; label: string; next?: string }): Html => (
  <Call to={target(attachIncomePaper, { id })} next={next} done="It supports no deposit." undoable>
    <Submit name={fieldOf(attachIncomePaper, "row_id")} value="null" data-as="json" class="quiet">
      {label}
    </Submit>
  </Call>
);

/** Where a document stands, if it is a paper about income. */
export async function paperStanding(visit: Visit, document_id: string, next?: string): Promise<Html | null> {
  const [paper] = (await visit.read(listIncomePapers, { document_id })).items;
  if (!paper) return null;
  if (paper.row_id)
    return (
      <div class="row">
        <a href={visit.href(rowPage(paper.row_id))}>The deposit that it supports</a>
        <Detach id={document_id} label="It is not about that deposit" />
      </div>
    );
  return (
    <>
      {paper.status === "waiting" && <p class="faint">It supports no deposit yet.</p>}
      <DepositChoice paper={paper} accounts={await accountsOf(visit)} next={next} />
      {paper.status === "doubtful" && <Detach id={document_id} label="It is none of these" next={next} />}
    </>
  );
}
