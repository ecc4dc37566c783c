import * as fc from "fast-check";
import { expect, test } from "vitest";
import { receipt, row, statement } from "../../support/paperwork.ts";
import { bill } from "../../support/payments.ts";
import { amountsOf, byColumn, figuresOf, reportingBooks, sum, tableOf } from "../../support/reports.ts";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer();

const KINDS = [
  "purchase",
  "card",
  "refund",
  "instalments",
  "unpaid",
  "cash",
  "gift",
  "fee",
  "bounce",
  "transfer",
  "unsorted",
  "split",
  "euros",
] as const;
const CATEGORIES = ["rent", "travel", "printing", "advertising"];
const NAMES =
  "Alder Birch Cedar Dogwood Elm Fir Ginkgo Hazel Ironwood Juniper Kauri Larch Maple Nutmeg Olive Poplar Quince Rowan Spruce Teak".split(
    " ",
  );
const OPENING = { checking: 900_000, savings: 50_000, visa: -7_000 };
const MONTH_ENDS = ["2025-01-31", "2025-02-28", "2025-03-31", "2025-04-30"];

const details = fc.record({
  day: fc.integer({ min: 0, max: 80 }),
  cents: fc.integer({ min: 300, max: 900 }),
  pick: fc.nat(1_000),
});
/** Every kind of event once, and some more. */
const seasons = fc.record({
  events: fc.array(details, { minLength: KINDS.length, maxLength: NAMES.length }),
  program: fc.nat(6_000),
  management: fc.nat(4_000),
});

const dateOf = (day: number) => new Date(Date.UTC(2025, 0, 1 + day)).toISOString().slice(0, 10);

/** The paperwork of the events, and what they come to in dollars, worked out with none of the books' code. */
function play(events: Json[]) {
  const rows: Record<string, Json[]> = { checking: [], savings: [], visa: [] };
  const [papers, inCash, splits]: Json[][] = [[], [], []];
  const truth = { income: 0, spent: 0, owed: 0, unbanked: 0, unsorted: 0 };
  for (const [at, event] of events.entries()) {
    const kind = KINDS[at < KINDS.length ? at : event.pick % KINDS.length];
    const [name, cents, date] = [
      `${NAMES[at]}ton`,
      event.cents + 1_000 * 1.5 ** at - ((1_000 * 1.5 ** at) % 1),
      dateOf(event.day),
    ];
    const [text, later, third] = [name.toUpperCase(), dateOf(event.day + 20), Math.floor(cents / 3)];
    const bank = (...more: Parameters<typeof row>) => rows.checking.push(row(...more));
    if (["purchase", "card", "refund", "instalments", "unpaid", "cash"].includes(kind)) truth.spent += cents;
    if (["purchase", "refund"].includes(kind)) bank(date, -cents, text, { posted_date: dateOf(event.day + 2) });
    if (["purchase", "card", "cash"].includes(kind)) papers.push(receipt(`r${at}`, date, cents, name));
    if (["instalments", "unpaid"].includes(kind)) papers.push(bill(`b${at}`, date, cents, name));
    if (["gift", "bounce"].includes(kind)) bank(date, cents, "MOBILE DEPOSIT");
    if (kind === "card") rows.visa.push(row(date, -cents, text));
    else if (kind === "refund") {
      bank(later, third, `${text} REFUND`);
      truth.spent -= third;
    } else if (kind === "instalments") {
      bank(dateOf(event.day + 3), -third, text);
      bank(later, -third, text);
      truth.owed += cents - 2 * third;
    } else if (kind === "unpaid") truth.owed += cents;
    else if (kind === "cash") {
      inCash.push(`r${at}`);
      truth.unbanked += cents;
    } else if (kind === "gift") truth.income += cents;
    else if (kind === "bounce") bank(dateOf(event.day + 4), -cents, "RETURNED DEPOSITED ITEM");
    else if (kind === "transfer") {
      bank(date, -cents, "ONLINE TRANSFER TO SAVINGS");
      rows.savings.push(row(date, cents, "ONLINE TRANSFER FROM CHECKING"));
    } else if (kind === "unsorted") {
      bank(date, -cents, "MISC DEBIT");
      truth.unsorted -= cents;
    } else if (kind === "fee") {
      bank(date, cents - 59, "MOBILE DEPOSIT");
      splits.push([cents - 59, { income: cents, expense: -59 }]);
      truth.income += cents;
      truth.spent += 59;
    } else if (kind === "split") {
      bank(date, -cents, text);
      splits.push([-cents, { expense: third - cents + 7, transfer: -third, unsorted: -7 }]);
      truth.spent += cents - third - 7;
      truth.unsorted -= 7;
    } else if (kind === "euros") papers.push(receipt(`e${at}`, date, cents, name, { currency: "EUR" }));
  }
  const statements = Object.entries(OPENING).map(([account, opening_cents]) =>
    statement(account, rows[account], {
      ...{
        account,
        account_type: account === "visa" ? "card" : "bank",
        period: { from: "2025-01-01", to: "2025-04-30" },
      },
      ...{ opening_cents, closing_cents: opening_cents + sum(rows[account]) },
    }),
  );
  const again = statement("download", rows.checking, { account: "checking" });
  return { papers: [...papers, ...statements, again], inCash, splits, truth };
}

async function keep({ events, program, management }: Json) {
  const { papers, inCash, splits, truth } = play(events);
  const books = await reportingBooks(server, ...papers);
  for (const id of inCash) await books.act(`/v1/expenses/${await books.expenseOf(id)}/paid`);
  const rows = await books.list("/v1/rows?limit=1000");
  for (const [cents, parts] of splits) {
    const { id } = rows.find(({ amount_cents }: Json) => amount_cents === cents);
    await books.act(`/v1/rows/${id}/split`, {
      parts: Object.entries(parts).map(([kind, amount_cents]) => ({ kind, amount_cents })),
    });
  }
  await books.act("/v1/funds", { name: "Roof", restricted: true, opening_cents: 12_345 });
  for (const [at, { id, amount_cents }] of (await books.expenses()).entries()) {
    const { pick } = events[at % events.length];
    const first = Math.floor((amount_cents * (1 + (pick % 6))) / 7);
    if (pick % 5 > 0)
      await books.ok("PATCH", `/v1/expenses/${id}`, {
        category: CATEGORIES[pick % 4],
        remember: false,
        ...(pick % 3 === 0 && { fund: "roof" }),
      });
    const line_items = [first, amount_cents - first].map((cents, place) => ({
      amount_cents: cents,
      category: CATEGORIES[place],
    }));
    if (pick % 2 === 0 && amount_cents > 100) await books.ok("PUT", `/v1/expenses/${id}/line-items`, { line_items });
  }
  const [gift] = await books.list("/v1/deposits");
  await books.ok("PATCH", `/v1/income/${gift.id}`, { giver: "Harbor Trust", fund: "roof", remember: false });
  const shares = {
    program: program / 100,
    management_and_general: management / 100,
    fundraising: (10_000 - program - management) / 100,
  };
  await books.ok("PATCH", "/v1/allocations/rent", { shares });
  await books.ok("PATCH", "/v1/budgets/2025", { lines: [{ category: "rent", amount_cents: 100_001 }] });
  return { books, truth };
}

const inDollars = (items: Json[]) => items.filter(({ currency }) => currency === "USD");

async function audit(season: Json) {
  const { books, truth } = await keep(season);
  const whole = { year: 2025 };
  const [accrual, paid, cash, payees, givers] = await Promise.all([
    books.report("activities", whole),
    books.report("activities", { ...whole, basis: "cash" }),
    ...["cash", "payees", "givers"].map((name) => books.report(name, whole)),
  ]);
  expect(inDollars(accrual.totals)).toEqual([
    { currency: "USD", income_cents: truth.income, expense_cents: truth.spent },
  ]);
  expect(inDollars(paid.totals)).toEqual([
    { currency: "USD", income_cents: truth.income, expense_cents: truth.spent - truth.owed },
  ]);
  expect(amountsOf(payees)["All payments"].total).toBe(truth.spent - truth.owed);
  expect(amountsOf(givers)["All income"].total).toBe(truth.income);
  for (const { unsorted } of [accrual, paid, cash, payees, givers])
    expect(sum(unsorted, "in_cents") - sum(unsorted, "out_cents")).toBe(truth.unsorted);

  const held = amountsOf(cash, "accounts");
  const accounts = await books.list("/v1/accounts");
  for (const { name, balance_cents } of accounts) expect(held[name].closing).toBe(balance_cents);
  const { opening, closing, other } = held["In all"];
  expect([opening, other]).toEqual([943_000, undefined]);
  const outside = sum(
    (await books.list("/v1/rows?limit=1000")).flatMap(({ parts }: Json) =>
      parts.filter(({ kind }: Json) => kind === "transfer"),
    ),
  );
  expect(closing - opening).toBe(truth.income - (truth.spent - truth.owed - truth.unbanked) + truth.unsorted + outside);
  expect(amountsOf(cash, "funds")["In all"]).toMatchObject({ opening, closing });
  expect(amountsOf(cash, "owed")["Owed in all"].owed).toBe(truth.owed);

  const reports = [accrual, paid, cash, payees, givers];
  for (const to of MONTH_ENDS) {
    const [month, soFar] = [{ from: `${to.slice(0, 8)}01`, to }, { to }];
    const expenses = await books.report("expenses", month);
    for (const basis of ["accrual", "cash"]) {
      const [activities, functional] = await Promise.all(
        ["activities", "functional-expenses"].map((name) => books.report(name, { ...month, basis })),
      );
      for (const { currency, expense_cents } of activities.totals) {
        const table = tableOf(functional, "functional", currency);
        const { total = 0, ...classes } = table ? byColumn(table, table.total) : {};
        expect([total, Object.values<number>(classes).reduce((a, b) => a + b, 0)]).toEqual([
          expense_cents,
          expense_cents,
        ]);
      }
      const year = basis === "cash" ? paid : accrual;
      expect(year.by_month.filter((each: Json) => to.startsWith(each.month))).toMatchObject(activities.totals);
      if (to === MONTH_ENDS[1]) reports.push(functional);
      if (basis === "cash") continue;
      expect(activities.unsorted).toMatchObject(expenses.unsorted);
      const lines = activities.tables.flatMap((table: Json) =>
        table.sections[1].rows.map((line: Json) => [table.currency, line.key, byColumn(table, line).actual]),
      );
      const same = expenses.by_category.map(({ currency, category, amount_cents }: Json) => [
        currency,
        category ?? "",
        amount_cents,
      ]);
      const spent = (all: Json[]) => all.filter(([, , cents]) => cents !== 0).sort();
      expect(spent(lines)).toEqual(spent(same));
    }
    const atEnd = await books.report("cash", month);
    if (to === MONTH_ENDS[1]) reports.push(atEnd);
    for (const each of (await books.ok("GET", `/v1/months/${to.slice(0, 7)}`)).accounts)
      expect(amountsOf(atEnd, "accounts")[each.name]).toMatchObject({
        opening: each.opening_cents,
        closing: each.closing_cents,
      });
    const spentBy = async (basis: string) =>
      sum(inDollars((await books.report("activities", { ...soFar, basis })).totals), "expense_cents");
    expect((await spentBy("accrual")) - (await spentBy("cash"))).toBe(
      amountsOf(atEnd, "owed")["Owed in all"]?.owed ?? 0,
    );
  }

  const unsorted = cash.unsorted.map(({ in_cents, out_cents, query }: Json) => ({
    amount_cents: in_cents - out_cents,
    query,
  }));
  for (const figure of [...reports.flatMap(figuresOf), ...unsorted]) {
    const asked = { ...figure.query, limit: 1_000 };
    const { items, amount_cents } = await books.rpc("listFigureRows", asked);
    expect([sum(items), amount_cents], figure.query.figure).toEqual([figure.amount_cents, figure.amount_cents]);
    expect(
      items.filter(
        ({ kind, document_ids }: Json) => !["budget", "balance"].includes(kind) && document_ids.length === 0,
      ),
    ).toEqual([]);
  }
}

test("the reports agree with what happened, with each other and with the balances, and each figure with its rows", async () => {
  await fc.assert(fc.asyncProperty(seasons, audit), { seed: 990, numRuns: 3, endOnFailure: true });
}, 240_000);
