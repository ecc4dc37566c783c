import { z } from "zod";
import type { Account } from "../../../../src/shared/books/contracts/accounts.ts";
import {
  type BankRow,
  BankRowQuery,
  type Candidates,
  type Expense,
  type PartKind,
} from "../../../../src/shared/books/contracts/expenses.ts";
import { getExpense } from "../../../../src/shared/books/operations/expenses.ts";
import { getRow, listRows, settleExpenses, splitRow } from "../../../../src/shared/books/operations/payments.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { page } from "../frame.tsx";
import { incomeCard } from "../income/deposit.tsx";
import { Card, Empty, Heading, type Html, LinkButton, Name, Pager, Table, Tabs } from "../parts/blocks.tsx";
import {
  accountName,
  CandidateSearch,
  FlowButtons,
  Line,
  partName,
  partsInWords,
  RunningSum,
  rowPage,
  whenAndWhere,
} from "../parts/books.tsx";
import { AmountInput, Call, Field, fieldOf, SubmitRow } from "../parts/forms.tsx";
import { day, money, monthName } from "../parts/words.ts";
import { accountsOf, useVisit } from "../visit.ts";

const AT = "/rows";
const TABS = { "": "All", unsorted: "Unsorted", deposit: "Deposits", transfer: "Transfers" };

function Row({ row, accounts }: { row: BankRow; accounts: Account[] }): Html {
  const { href } = useVisit();
  return (
    <tr>
      <td>
        <Name to={href(rowPage(row.id))}>{row.description || "No description"}</Name>
        <p class="faint small">
          {whenAndWhere(row, accounts)} · {partsInWords(row)}
        </p>
      </td>
      <td class="figure">{money(row.amount_cents, row.currency)}</td>
    </tr>
  );
}

page(
  { path: AT, summary: "The bank's rows, each with what it is", input: BankRowQuery.omit({ limit: true }).shape },
  async (visit, query) => {
    const { read, href } = visit;
    const { flow = "", month, account } = query;
    const [{ items, next_cursor }, accounts] = await Promise.all([
      read(listRows, { ...query, limit: 100 }),
      accountsOf(visit),
    ]);
    const tabs = Object.entries(TABS).map(([each, name]) => ({
      name,
      to: href(AT, { flow: each, month, account }),
      current: each === flow,
    }));
    const title = "Bank rows";
    const scope = [month ? monthName(month) : "All months", account && accountName(accounts, account)].filter(Boolean);
    const body = (
      <>
        <Heading
          title={title}
          about={`${scope.join(" · ")} · Open a row to sort it, split it, or pay receipts with it.`}
        >
          <LinkButton to={href("/expenses", { month })}>Back to the expenses</LinkButton>
        </Heading>
        <Tabs label="Kinds of row" tabs={tabs} />
        <Card>
          <Table label={title} columns={["Row", ["Amount", "figure"]]} empty="There is none.">
            {items.map((row) => (
              <Row row={row} accounts={accounts} />
            ))}
          </Table>
          <Pager at={AT} query={query} next={next_cursor} />
        </Card>
      </>
    );
    return { title, section: "Expenses", body };
  },
);

/** Every part is typed as a size. The sign is the bank's, so money out is negative. */
type PartField = [label: string, kind: PartKind, sign: 1 | -1];
const FIELDS_OUT: PartField[] = [
  ["Spent", "expense", -1],
  ["To our own account, or cash", "transfer", -1],
  ["Income taken back", "income", -1],
  ["Not known yet", "unsorted", -1],
];
const FIELDS_IN: PartField[] = [
  ["Income, before any fee", "income", 1],
  ["Less a fee", "expense", -1],
  ["A refund", "expense", 1],
  ["From our own account", "transfer", 1],
  ["Not known yet", "unsorted", 1],
];

function Parts({ row, expenses }: { row: BankRow; expenses: Expense[] }): Html {
  const { href } = useVisit();
  return (
    <ul class="plain lines-of-money">
      {row.parts.map((part) => {
        const expense = expenses.find(({ id }) => id === part.expense_id);
        return (
          <Line
            name={expense?.description ?? partName(part)}
            to={expense && href("/expenses", { expense: expense.id })}
            cents={part.amount_cents}
            currency={row.currency}
          >
            {expense ? `${partName(part)}, ${day(expense.date)}` : part.kind !== "income" && "In no total"}
          </Line>
        );
      })}
    </ul>
  );
}

function Split({ row: { id, amount_cents, parts } }: { row: BankRow }): Html {
  const standing = (kind: PartKind, sign: number): number =>
    parts.reduce((sum, part) => sum + (part.kind === kind ? Math.max(0, sign * part.amount_cents) : 0), 0);
  return (
    <Call to={target(splitRow, { id })} done="The row is split." undoable class="stack">
      <div class="row ends">
        {(amount_cents < 0 ? FIELDS_OUT : FIELDS_IN).map(([label, kind, sign], at) => (
          <Field label={label}>
            <input type="hidden" name={fieldOf(splitRow, `parts.${at}.kind`)} value={kind} />
            <AmountInput
              name={fieldOf(splitRow, `parts.${at}.amount_cents`)}
              cents={standing(kind, sign) || null}
              data-as={sign < 0 ? "centsOut" : "cents"}
              data-empty="0"
            />
          </Field>
        ))}
      </div>
      <RunningSum total={amount_cents} />
      <SubmitRow>Save the split</SubmitRow>
    </Call>
  );
}

function Repay({ row, found }: { row: BankRow; found: Candidates }): Html {
  const { href } = useVisit();
  if (found.purchases.length === 0) return <Empty>No unpaid receipt or bill was found.</Empty>;
  return (
    <Call to={target(settleExpenses, { id: row.id })} done="They are paid." undoable class="stack">
      <p class="faint small">
        Tick all that this row paid, as when a volunteer is paid back. Each keeps its vendor and category. For a part
        payment, a tip or a fee, open the receipt instead.
      </p>
      <ul class="plain lines-of-money">
        {found.purchases.map(({ id, description, date, open_cents, owed_cents, amount_cents, currency }) => (
          <Line
            control={
              <input
                type="checkbox"
                name={fieldOf(settleExpenses, "expense_ids")}
                value={id}
                data-as="each"
                data-cents={open_cents}
                aria-label={`${description}, ${day(date)}, ${money(open_cents, currency)}`}
                disabled={currency !== row.currency}
              />
            }
            name={description}
            to={href(`/expenses/${id}/match`, { row: row.id })}
            cents={open_cents}
            currency={currency}
          >
            {day(date)}
            {open_cents < amount_cents && ` · the rest of ${money(amount_cents)}`}
            {owed_cents === 0 && " · paid in cash or with a gift card"}
          </Line>
        ))}
      </ul>
      <RunningSum total={found.open_cents} />
      <SubmitRow class="primary">Pay the ticked ones</SubmitRow>
    </Call>
  );
}

const input = {
  id: z.string(),
  q: z.string().trim().max(200).default(""),
  spare: z.coerce.number().int().min(0).max(200).default(0),
};

page(
  { path: "/rows/{id}", summary: "A bank row with its parts, to sort, split or pay with", input },
  async (visit, { id, q, spare }) => {
    const { books, read, href, may } = visit;
    const row = await read(getRow, { id });
    const [found, accounts, expenses] = await Promise.all([
      books.candidates(row.id, q),
      accountsOf(visit),
      Promise.all(row.parts.flatMap(({ expense_id }) => (expense_id ? read(getExpense, { id: expense_id }) : []))),
    ]);
    const [source] = row.documents;
    const isOut = row.amount_cents < 0;
    const editable = may(splitRow) && row.amount_cents !== 0;
    const title = row.description || "A bank row";
    const pays = editable && found.open_cents > 0;
    const cards = [
      <Card title="What it is">
        <Parts row={row} expenses={expenses} />
        {editable && <FlowButtons id={row.id} isOut={isOut} now={row.parts.length > 1 ? undefined : row.flow} unsure />}
      </Card>,
      editable && (
        <Card title="Split it">
          <Split row={row} />
        </Card>
      ),
    ];
    const body = (
      <>
        <Heading
          title={title}
          about={`${money(Math.abs(row.amount_cents), row.currency)} ${isOut ? "out" : "in"} · ${whenAndWhere(row, accounts)}`}
        >
          {source && (
            <LinkButton to={href(`/documents/${source.document_id}`, { expense: row.expense_id })}>
              View the statement
            </LinkButton>
          )}
          <LinkButton to={href("/rows", { month: row.date.slice(0, 7) })}>All rows of its month</LinkButton>
        </Heading>
        {await incomeCard(visit, row, spare)}
        <div class="columns">
          {pays ? <div class="stack">{cards}</div> : cards}
          {pays && (
            <Card title="Pay receipts or bills with it">
              <Repay row={row} found={found} />
              <CandidateSearch at={rowPage(row.id)} words={q} />
            </Card>
          )}
        </div>
      </>
    );
    return { title, section: row.income.length > 0 ? "Income" : "Expenses", body };
  },
);
