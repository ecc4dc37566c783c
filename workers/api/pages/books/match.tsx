import { z } from "zod";
import type { Account } from "../../../../src/shared/books/contracts/accounts.ts";
import type { Candidates, Expense } from "../../../../src/shared/books/contracts/expenses.ts";
import { getExpense } from "../../../../src/shared/books/operations/expenses.ts";
import { matchExpenses, payExpense } from "../../../../src/shared/books/operations/payments.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { page } from "../frame.tsx";
import type { Html } from "../parts/blocks.tsx";
import { Card, Empty, Heading, LinkButton } from "../parts/blocks.tsx";
import { CandidateSearch, inList, Line, rowPage, whenAndWhere } from "../parts/books.tsx";
import { AmountInput, Call, fieldOf, replied, Submit } from "../parts/forms.tsx";
import { day, inWords, money, sentenceOf } from "../parts/words.ts";
import { accountsOf, useVisit } from "../visit.ts";

type MatchProps = { expense: Expense; other: string; label: string; list?: string };

function Match({ expense, other, label, list }: MatchProps): Html {
  const { href } = useVisit();
  const next = `${href("/expenses", { month: expense.date.slice(0, 7), ...inList(list) })}&expense=${replied(matchExpenses, "id")}`;
  return (
    <Call to={target(matchExpenses, { id: expense.id })} next={next} done="They are one expense." undoable>
      <Submit name={fieldOf(matchExpenses, "expense_id")} value={other}>
        {label}
      </Submit>
    </Call>
  );
}

type RowProps = { expense: Expense; rest: number; row: Candidates["rows"][number]; accounts: Account[]; list?: string };

function PayingRow({ expense, rest, row, accounts, list }: RowProps): Html {
  const { href } = useVisit();
  const { id, description, open_cents, currency, expense_id } = row;
  const isForeign = currency !== expense.currency;
  const total = expense.payments.reduce((sum, { amount_cents }) => sum + amount_cents, open_cents);
  const actions = [
    !isForeign && (
      <Call
        to={target(payExpense, { id: expense.id })}
        next={href("/expenses", inList(list, { expense: expense.id }))}
        done="The payment is recorded."
        undoable
      >
        <AmountInput
          label="Amount to pay"
          name={fieldOf(payExpense, "amount_cents")}
          cents={Math.min(open_cents, rest)}
          size={9}
          required
        />
        <Submit name={fieldOf(payExpense, "row_id")} value={id}>
          Pay
        </Submit>
      </Call>
    ),
    expense_id && (isForeign || open_cents !== rest) && (
      <Match
        list={list}
        expense={expense}
        other={expense_id}
        label={`Paid in full: it cost ${money(total, currency)}`}
      />
    ),
  ];
  return (
    <Line name={description} to={href(rowPage(id))} cents={open_cents} currency={currency} actions={actions}>
      {whenAndWhere(row, accounts)}
      {open_cents < -row.amount_cents && ` · what is left of ${money(-row.amount_cents)}`}
    </Line>
  );
}

const input = {
  id: z.string(),
  q: z.string().trim().max(200).default(""),
  /** Offers this row alone. */
  row: z.string().optional(),
  list: z.string().optional(),
};

page(
  { path: "/expenses/{id}/match", summary: "Finding an expense's payment, or its second record", input },
  async (visit, { id, q, row, list }) => {
    const { books, read, href } = visit;
    const shown = await read(getExpense, { id });
    const expense = shown.parent_id ? await read(getExpense, { id: shown.parent_id }) : shown;
    const [{ open_cents, rows, twins }, accounts] = await Promise.all([
      books.candidates(expense.id, row ?? q),
      accountsOf(visit),
    ]);
    const title = open_cents > 0 ? "Find its payment" : "Find its match";
    const body = (
      <>
        <Heading title={title} about={sentenceOf(expense)}>
          <LinkButton to={href("/expenses", inList(list, { expense: expense.id }))}>Back to the expense</LinkButton>
        </Heading>
        {open_cents > 0 && (
          <Card title={`Bank rows that may pay ${money(open_cents, expense.currency)}`}>
            <p class="faint small">
              Pay leaves the rest owed. Paid in full takes the bank's figure as the cost, as with a tip, a fee, a
              discount or another currency.
            </p>
            {rows.length === 0 && <Empty>No bank row with money left was found. Has its statement been sent?</Empty>}
            <ul class="plain lines-of-money">
              {rows.map((each) => (
                <PayingRow list={list} expense={expense} rest={open_cents} row={each} accounts={accounts} />
              ))}
            </ul>
            <CandidateSearch at={`/expenses/${expense.id}/match`} words={q} list={list} />
          </Card>
        )}
        {(twins.length > 0 || open_cents <= 0) && (
          <Card title="Other expenses of this amount">
            {twins.length === 0 && <Empty>There is none within a month of it.</Empty>}
            <ul class="plain lines-of-money">
              {twins.map((twin) => (
                <Line
                  name={twin.description}
                  to={href("/expenses", inList(list, { expense: twin.id }))}
                  cents={twin.amount_cents}
                  currency={twin.currency}
                  actions={
                    <Match list={list} expense={expense} other={twin.id} label="It is the same: count it once" />
                  }
                >
                  {[day(twin.date), ...new Set(twin.documents.map(({ kind }) => inWords(kind)))].join(" · ")}
                </Line>
              ))}
            </ul>
          </Card>
        )}
      </>
    );
    return { title, section: "Expenses", body };
  },
);
