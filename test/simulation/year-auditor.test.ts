import { expect, test } from "vitest";
import { audit, auditAccounts, auditBalances } from "../../simulation/year/auditor/equations.ts";
import { miscounts } from "../../simulation/year/auditor/explain.ts";
import type { View } from "../../simulation/year/auditor/view.ts";
import { sum } from "../../simulation/year/model.ts";
import { printPapers } from "../../simulation/year/papers/print.ts";
import { live } from "../../simulation/year/truth/live.ts";
import type { Account } from "../../src/shared/books/contracts/accounts.ts";
import { type BankRow, type Expense, PART_OF_FLOW } from "../../src/shared/books/contracts/expenses.ts";

const world = live(1, 3);
const papers = await printPapers(world, "both");
const statements = papers.filter(({ period }) => period?.account === "card");
const bought = world.events.filter(({ kind, rows }) => kind === "purchase" && rows[0]?.account === "card");

/** Books that hold the card's rows rightly, until `spoil` has been at them. The report follows the expenses. */
function books(spoil: (view: View, row: BankRow, expense: Expense) => void = () => {}): View {
  const rows = world.rows
    .filter(({ account }) => account === "card")
    .map((row) => ({
      id: row.id,
      date: row.date,
      account: "9082",
      description: row.text,
      amount_cents: row.cents,
      parts: [{ kind: PART_OF_FLOW[row.flow], amount_cents: row.cents }],
      documents: statements
        .filter(({ period }) => period?.rows.includes(row))
        .map(({ name }) => ({ document_id: name })),
    })) as BankRow[];
  const expenses = rows
    .filter(({ parts }) => parts[0]?.kind === "expense")
    .map(({ id, amount_cents, date, description, documents }) => ({
      id,
      date,
      description,
      documents,
      currency: "USD",
      amount_cents: -amount_cents,
      owed_cents: 0,
      payments: [{ row_id: id, amount_cents: -amount_cents }],
    })) as Expense[];
  const view: View = {
    sent: new Map(statements.map((paper) => [paper.name, paper])),
    stopped: [],
    rows,
    expenses,
    totals: [],
  };
  const first = ({ id }: { id: string }) => id === bought[0]?.rows[0]?.id;
  spoil(view, rows.find(first) as BankRow, expenses.find(first) as Expense);
  return {
    ...view,
    totals: [{ currency: "USD", count: 0, amount_cents: sum(view.expenses, (each) => each.amount_cents) }],
  };
}

const failed = (view: View) => [...new Set(audit(view).map(({ check }) => check))];
const remove = <Item>(items: Item[], item: Item) => items.splice(items.indexOf(item), 1);

test("right books raise nothing", () => {
  expect([...audit(books()), ...auditAccounts(books()), ...miscounts(books(), bought)]).toEqual([]);
});

test.each<[string, string, Parameters<typeof books>[0]]>([
  ["a doubled expense", "explained", (view, _, expense) => view.expenses.push({ ...expense, id: "again" })],
  ["a lost expense", "explained", (view, _, expense) => remove(view.expenses, expense)],
  [
    "a row doubled with its expense",
    "balance",
    (view, row, expense) => {
      view.rows.push({ ...row, id: "again" });
      view.expenses.push({
        ...expense,
        payments: expense.payments.map((payment) => ({ ...payment, row_id: "again" })),
      });
    },
  ],
  [
    "a row lost with its expense",
    "balance",
    (view, row, expense) => {
      remove(view.rows, row);
      remove(view.expenses, expense);
    },
  ],
])("%s is caught, and traced to its event", (_, check, spoil) => {
  const view = books(spoil);
  expect(failed(view)).toEqual([check]);
  const head = expect.stringContaining(`${bought[0]?.date} ${bought[0]?.payee}`);
  expect(miscounts(view, bought).map(({ cents, lines }) => [Math.abs(cents), lines[0]])).toEqual([
    [bought[0]?.spent, head],
  ]);
});

test("a paid expense that is still owed is caught, as is a report that misses the expenses", () => {
  expect(failed(books((_, __, expense) => Object.assign(expense, { owed_cents: 1 })))).toEqual(["paid"]);
  expect(failed({ ...books(), totals: [] })).toEqual(["report"]);
});

test("one account under two names is caught", () => {
  expect(auditAccounts(books((_, row) => Object.assign(row, { account: "other" })))).toHaveLength(1);
});

test("an account's balance is caught when it is a cent from its last statement's", () => {
  const closing = world.openings.card + sum(books().rows, ({ amount_cents }) => amount_cents);
  const card = { name: "Card", statements: statements.map(({ name }) => ({ document_id: name })) } as Account;
  const found = (balance_cents: number) => auditBalances(books(), [{ ...card, balance_cents }]).length;
  expect([found(closing), found(closing + 1)]).toEqual([0, 1]);
});

test("a seed always gives the same papers", async () => {
  expect(await printPapers(live(1, 3), "both")).toEqual(papers);
});

test.each([1, 2])("seed %i's year has 50 to 70 rows a month, and moves between its accounts cancel out", (seed) => {
  const { rows, events } = live(seed, 12);
  expect(rows.length / 12).toBeGreaterThanOrEqual(50);
  expect(rows.length / 12).toBeLessThanOrEqual(70);
  const moves = events.filter(({ kind }) => /^(move|payout|card payment)/.test(kind));
  expect(new Set(moves.map((event) => sum(event.rows, ({ cents }) => cents)))).toEqual(new Set([0]));
});
