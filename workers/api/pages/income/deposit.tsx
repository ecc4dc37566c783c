// What a row's page shows of its income.

import type { BankRow, Income } from "../../../../src/shared/books/contracts/expenses.ts";
import type { IncomePaper } from "../../../../src/shared/books/contracts/income.ts";
import { attachIncomePaper, editIncome, listIncomePapers } from "../../../../src/shared/books/operations/income.ts";
import { splitRow } from "../../../../src/shared/books/operations/payments.ts";
import { addUp } from "../../../../src/shared/core/money.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { Card, type Html } from "../parts/blocks.tsx";
import { Line, RunningSum, rowPage } from "../parts/books.tsx";
import { AmountInput, Call, fieldOf, Input, JustThisOnce, Select, Submit, SubmitRow } from "../parts/forms.tsx";
import { categoryName, monthName } from "../parts/words.ts";
import { useVisit, type Visit } from "../visit.ts";
import { categoryInWords, choicesOf, Detach, FundSelect, type Names, namesOf, paperInWords } from "./parts.tsx";

const SPARE_LINES = 2;
const MORE_LINES = 10;
/** A split takes 100 parts, of which three may be no income. */
const MAX_LINES = 97;

type Props = { row: BankRow; names: Names };

/** The category is always sent, since saving a guess confirms it. */
const Marking = ({ line, names }: { line: Income; names: Names }): Html => (
  <Call to={target(editIncome, { id: line.row_id })} done="The income is saved." undoable class="stack">
    <div class="row ends">
      <Select
        label="Category"
        name={fieldOf(editIncome, "category")}
        choices={choicesOf(names.categories, "No category")}
        value={line.category}
        data-was={line.category === null ? "" : undefined}
        data-empty="null"
      />
      <Input
        label="Giver"
        name={fieldOf(editIncome, "giver")}
        value={line.giver ?? ""}
        data-was={line.giver ?? ""}
        data-empty="null"
      />
      <FundSelect
        funds={names.funds}
        name={fieldOf(editIncome, "fund")}
        value={line.fund}
        data-was={line.fund ?? ""}
        data-empty="null"
      />
    </div>
    <div class="row">
      <Submit class="primary">Save</Submit>
      <JustThisOnce name={fieldOf(editIncome, "remember")} />
    </div>
  </Call>
);

function Gifts({ row: { id, parts, income }, names, spare }: Props & { spare: number }): Html {
  const { href } = useVisit();
  const lines = [
    ...income,
    ...Array<undefined>(Math.max(0, Math.min(spare || SPARE_LINES, MAX_LINES - income.length))).fill(undefined),
  ];
  return (
    <details open={spare > 0}>
      <summary>{income.length > 1 ? "Change the parts" : "Split it by giver, category or fund"}</summary>
      <Call to={target(splitRow, { id })} next={href(rowPage(id))} done="The deposit is split." undoable class="stack">
        {lines.map((line, at) => (
          <div class="row ends">
            <input type="hidden" name={fieldOf(splitRow, `parts.${at}.kind`)} value="income" />
            <Input
              label={`Giver ${at + 1}`}
              name={fieldOf(splitRow, `parts.${at}.giver`)}
              value={line?.giver ?? ""}
              data-empty="null"
            />
            <Select
              label="Category"
              name={fieldOf(splitRow, `parts.${at}.category`)}
              choices={choicesOf(names.categories, "The usual one")}
              value={line?.category}
            />
            <FundSelect
              funds={names.funds}
              name={fieldOf(splitRow, `parts.${at}.fund`)}
              value={line?.fund}
              data-empty="null"
            />
            <AmountInput
              label="Amount"
              name={fieldOf(splitRow, `parts.${at}.amount_cents`)}
              cents={line?.amount_cents}
              data-empty="0"
              size={10}
            />
          </div>
        ))}
        {parts
          .filter(({ kind }) => kind !== "income")
          .map(({ kind, amount_cents }, at) => [
            <input type="hidden" name={fieldOf(splitRow, `parts.${lines.length + at}.kind`)} value={kind} />,
            <input
              type="hidden"
              name={fieldOf(splitRow, `parts.${lines.length + at}.amount_cents`)}
              value={amount_cents}
              data-as="number"
            />,
          ])}
        <a href={href(rowPage(id), { spare: spare + MORE_LINES })}>Start again with more lines</a>
        <RunningSum total={addUp(income.map(({ amount_cents }) => amount_cents))} />
        <SubmitRow>Save the parts</SubmitRow>
      </Call>
    </details>
  );
}

function Papers({ row, own, loose }: { row: BankRow; own: IncomePaper[]; loose: IncomePaper[] }): Html {
  const { href, may } = useVisit();
  const link = (paper: IncomePaper): Html => (
    <a href={href(`/documents/${paper.document_id}`)}>{paperInWords(paper)}</a>
  );
  return (
    <>
      {own.map((paper) => (
        <div class="row">
          {link(paper)} <Detach id={paper.document_id} label="It is not about this deposit" />
        </div>
      ))}
      {loose.length > 0 && may(attachIncomePaper) && (
        <details>
          <summary>Add a paper that has no deposit yet</summary>
          {loose.map((paper) => (
            <Call
              to={target(attachIncomePaper, { id: paper.document_id })}
              done="It supports this deposit."
              undoable
              class="row"
            >
              {link(paper)}
              <Submit name={fieldOf(attachIncomePaper, "row_id")} value={row.id}>
                It is about this deposit
              </Submit>
            </Call>
          ))}
        </details>
      )}
    </>
  );
}

export async function incomeCard(visit: Visit, row: BankRow, spare: number): Promise<Html | null> {
  const { books, read, href, may } = visit;
  const [first, second] = row.income;
  if (!first) return null;
  const [names, months, ...papers] = await Promise.all([
    namesOf(visit),
    books.monthKeys(),
    read(listIncomePapers, { row_id: row.id }),
    read(listIncomePapers, { status: "doubtful", limit: 20 }),
    read(listIncomePapers, { status: "waiting", limit: 20 }),
  ]);
  const [own = [], ...loose] = papers.map(({ items }) => items);
  const month = first.date.slice(0, 7);
  const isClosed = months.some((each) => each.month === month && each.closed);
  const editable = may(editIncome) && !isClosed;
  return (
    <Card title="Its income">
      {isClosed && (
        <p class="note">
          Its month is closed, so its figures cannot change.{" "}
          <a href={href(`/months/${month}`)}>Reopen {monthName(month)}</a>
        </p>
      )}
      {editable && !second ? (
        [
          first.category_by === "guess" && <p class="note">The category is a guess. Saving confirms it.</p>,
          first.lesson_id && (
            <p class="note">
              A lesson gave it its category. <a href={href("/lessons", { kind: "income" })}>See the lessons</a>
            </p>
          ),
          <Marking line={first} names={names} />,
        ]
      ) : (
        <ul class="plain lines-of-money">
          {row.income.map((line) => (
            <Line name={line.giver ?? "No giver named"} cents={line.amount_cents} currency={line.currency}>
              {categoryInWords(line, names)}
              {line.fund && ` · ${categoryName(names.funds, line.fund)}`}
            </Line>
          ))}
        </ul>
      )}
      {editable && <Gifts row={row} names={names} spare={spare} />}
      <Papers row={row} own={own} loose={loose.flat()} />
    </Card>
  );
}
