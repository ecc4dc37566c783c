import { expect, test } from "vitest";
import { editableBooks, refusal } from "../../support/editing.ts";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer();

/** Books with short ways to post rows of 2025, each as `[day, cents, text]`, and to read their income. */
async function open() {
  const books = await editableBooks(server);
  let count = 0;
  const row = async (date: string) =>
    (await books.items("/v1/rows")).find((each: Json) => each.date === `2025-${date}`);
  const of2025 = (rows: Json[]) => rows.map(([date, ...rest]) => [`2025-${date}`, ...rest]);
  return {
    ...books,
    row,
    rows: (...rows: Json[]) => books.statement(`s${++count}`, of2025(rows)),
    set: async (date: string, body: Json) => books.call("PATCH", `/v1/income/${(await row(date)).id}`, body),
    split: async (date: string, parts: Json[]) =>
      books.call("POST", `/v1/rows/${(await row(date)).id}/split`, {
        parts: parts.map((part) => ({ kind: "income", ...part })),
      }),
    lines: async (date: string) =>
      (await row(date)).income.map((line: Json) => [line.amount_cents, line.category, line.giver, line.fund]),
    categories: async () => (await books.items("/v1/income")).map(({ category }: Json) => category).reverse(),
    paper: (id: string, date: string | null, gifts: Json[], more: Json = {}) =>
      books.rpc("postIncomePaper", id, {
        kind: "count_sheet",
        dates: date ? [`2025-${date}`] : [],
        currency: null,
        total_cents: gifts.reduce((sum, [cents]) => sum + cents, 0),
        net_cents: null,
        gifts: gifts.map(([amount_cents, giver, fund = null]) => ({
          amount_cents,
          giver,
          fund,
          category: "donations",
        })),
        ...more,
      }),
    statuses: async () => (await books.items("/v1/income-papers")).map(({ status }: Json) => status),
  };
}

const zelle = (date: string, cents = 5000) => [date, cents, `ZELLE PAYMENT FROM ORLA TENNEY ${cents}X${date}`];
const COUNT = [
  [30000, "Orla Tenney", "Roof Fund"],
  [15000, "Pim Vesk", "General"],
  [5000, null],
];
const COUNTED = [
  [30000, "donations", "Orla Tenney", "roof_fund"],
  [15000, "donations", "Pim Vesk", null],
  [5000, "donations", null, null],
];
const BARE = [[50000, null, null, null]];

test("a deposit gets a giver and a guess where its row shows them, and no expense takes its categories", async () => {
  const books = await open();
  await books.rows(zelle("03-02"), ["03-03", 50000, "DEPOSIT"], ["03-31", 41, "INTEREST PAYMENT"]);
  expect(await books.items("/v1/income")).toMatchObject([
    { amount_cents: 41, category: "interest_income", category_by: "guess", giver: null },
    { amount_cents: 50000, category: null, giver: null },
    { amount_cents: 5000, category: "donations", giver: "Orla Tenney", account: "4411" },
  ]);
  expect(await books.items("/v1/income?category=none")).toHaveLength(1);
  expect(await books.items("/v1/income?giver=TENNEY, ORLA&month=2025-03")).toHaveLength(1);
  expect((await books.items("/v1/categories")).map(({ key }: Json) => key)).not.toContain("donations");
  expect(await books.set("03-03", { category: "rent" })).toMatchObject(refusal(422, "no category of income"));
});

test("a bounced check comes off its giver, category and fund, whichever is known first, unless another gift fits", async () => {
  const books = await open();
  await books.rows(["03-03", 50000, "DEPOSIT"], zelle("03-04", 30000), ["03-07", -30000, "RETURNED DEPOSITED ITEM"]);
  expect(await books.lines("03-07")).toEqual([[-30000, null, null, null]]);
  await books.paper("p", "03-02", COUNT);
  const bounced = [[-30000, "donations", "Orla Tenney", "roof_fund"]];
  expect(await books.lines("03-07")).toEqual(bounced);
  expect(await books.items("/v1/funds")).toMatchObject([{ balance_cents: 0 }]);
  const moved = (await books.set("03-03", { part: 1, fund: null })).body;
  expect(await books.lines("03-07")).toEqual([[-30000, "donations", "Orla Tenney", null]]);
  await books.undo(moved);
  expect(await books.lines("03-07")).toEqual(bounced);
  await books.rows(["03-05", 90000, "MOBILE DEPOSIT"]);
  expect(await books.lines("03-07")).toEqual([[-30000, "donations", null, null]]);
});

test("a category is a lesson for the giver, which one exception does not overturn, and which can be undone", async () => {
  const books = await open();
  await books.rows(zelle("01-02"), zelle("02-02"), ["02-03", 900, "DEPOSIT"]);
  const taught = (await books.set("01-02", { category: "Rent received" })).body;
  expect(taught.lessons).toMatchObject([{ says: "Income from Orla Tenney goes in Rent received.", changed: 1 }]);
  await books.rows(zelle("03-02"));
  expect(await books.categories()).toEqual(["rental_income", "rental_income", null, "rental_income"]);
  const exception = (await books.set("03-02", { category: "sales" })).body;
  expect(exception.lessons).toMatchObject([{ outcome: "exception" }]);
  expect((await books.set("02-03", { category: "sales" })).body.lessons).toEqual([]);
  expect((await books.undo(exception)).status).toBe(200);
  expect((await books.undo(taught)).status).toBe(200);
  expect(await books.categories()).toEqual(["donations", "donations", "sales", "donations"]);
});

test("an edited lesson offers itself to the earlier ones, and a giver's other name holds for all her gifts", async () => {
  const books = await open();
  await books.rows(zelle("01-02"), zelle("02-02"));
  const [{ id }] = (await books.set("01-02", { category: "sales", giver: "Orla and Pim Tenney" })).body.lessons;
  expect(await books.lines("02-02")).toEqual([[5000, "sales", "Orla and Pim Tenney", null]]);
  const edited = await books.ok("PATCH", `/v1/lessons/${id}`, { category: "program_fees" });
  expect(edited.lessons).toMatchObject([{ changed: 0, would_change: 1 }]);
  await books.ok("POST", `/v1/lessons/${id}/apply`);
  expect(await books.categories()).toEqual(["sales", "program_fees"]);
  await books.ok("DELETE", `/v1/lessons/${id}?earlier=true`);
  expect(await books.lines("02-02")).toEqual([[5000, "donations", "Orla Tenney", null]]);
});

test("a deposit is split to the cent, and the split lasts through another reading and is undone whole", async () => {
  const books = await open();
  await books.ok("POST", "/v1/funds", { name: "Roof" });
  await books.rows(["03-03", 50000, "DEPOSIT"]);
  const parts = [
    { amount_cents: 30001, category: "donations", giver: "Orla Tenney", fund: "Roof" },
    { amount_cents: 19999, category: "sales" },
  ];
  expect(await books.split("03-03", parts.slice(1))).toMatchObject(refusal(422, "199.99"));
  await books.undo((await books.split("03-03", parts)).body);
  expect(await books.lines("03-03")).toEqual(BARE);
  await books.split("03-03", parts);
  await books.set("03-03", { part: 2, giver: "Pim Vesk" });
  await books.rpc("withdrawDocument", "s1", "operator");
  expect(await books.items("/v1/income")).toEqual([]);
  await books.statement("s1", [["2025-03-03", 50000, "DEPOSIT"]]);
  expect(await books.lines("03-03")).toEqual([
    [30001, "donations", "Orla Tenney", "roof"],
    [19999, "sales", "Pim Vesk", null],
  ]);
});

test.each(["before", "after"])("a count sheet that comes %s its deposit splits it, and adds nothing", async (when) => {
  const books = await open();
  const steps = [() => books.paper("count", "03-02", COUNT), () => books.rows(["03-03", 50000, "DEPOSIT"])];
  for (const step of when === "before" ? steps : steps.reverse()) await step();
  await books.paper("slip", "03-03", [[50000, null]], { kind: "deposit_slip", gifts: [] });
  expect(await books.lines("03-03")).toEqual(COUNTED);
  expect((await books.row("03-03")).documents.map(({ document_id }: Json) => document_id)).toEqual([
    "s1",
    "count",
    "slip",
  ]);
  expect(await books.items("/v1/funds")).toMatchObject([{ name: "Roof Fund", restricted: true, balance_cents: 30000 }]);
  expect([await books.expenses(), await books.notes()]).toEqual([[], []]);
  await books.rpc("voidDocument", "count", "A mistake", "operator");
  expect(await books.lines("03-03")).toEqual(BARE);
});

test("a paper that two deposits fit supports neither until a person chooses, and her choice can be undone", async () => {
  const books = await open();
  await books.paper("count", "03-02", COUNT);
  await books.rows(["03-03", 50000, "DEPOSIT"]);
  await books.rows(["03-05", 50000, "DEPOSIT"]);
  expect([await books.lines("03-03"), await books.lines("03-05")]).toEqual([BARE, BARE]);
  expect(await books.notes()).toMatchObject([{ kind: "which_deposit", document_id: "count" }]);
  const [{ candidates }] = await books.items("/v1/income-papers");
  const chosen = await books.ok("POST", "/v1/income-papers/count/attach", { row_id: candidates[1].id });
  expect([await books.lines("03-03"), await books.lines("03-05"), await books.notes()]).toEqual([BARE, COUNTED, []]);
  expect((await books.undo(chosen)).status).toBe(200);
  expect([await books.lines("03-05"), await books.statuses()]).toEqual([BARE, ["doubtful"]]);
});

test("two counts of one sum do not share a deposit, an undated one is asked about, and a notice goes by its giver", async () => {
  const books = await open();
  await books.rows(["03-04", 50000, "DEPOSIT"], zelle("04-02"), ["04-03", 5000, "ZELLE FROM PIM VESK"]);
  await books.paper("a", "03-02", COUNT);
  await books.paper("b", "03-03", [[50000, "Pim Vesk"]]);
  await books.paper("c", null, COUNT);
  expect([await books.statuses(), await books.lines("03-04")]).toEqual([["doubtful", "doubtful", "doubtful"], BARE]);
  await books.ok("POST", "/v1/income-papers/b/attach", { row_id: null });
  expect(await books.lines("03-04")).toEqual(COUNTED);
  await books.paper("d", "04-02", [[5000, "Pim Vesk", "Roof"]], { kind: "gift_notice" });
  expect(await books.lines("04-03")).toEqual([[5000, "donations", "Pim Vesk", "roof_fund"]]);
});

test("a closed month keeps its income, takes in a late paper, and follows it once reopened", async () => {
  const books = await open();
  await books.rows(["03-03", 50000, "DEPOSIT"], zelle("03-09"), zelle("04-09"));
  const early = (await books.set("03-03", { category: "sales" })).body;
  await books.close();
  await books.paper("count", "03-02", COUNT);
  await books.set("04-09", { category: "program_fees" });
  expect([await books.statuses(), await books.categories()]).toEqual([
    ["supports"],
    ["sales", "donations", "program_fees"],
  ]);
  for (const refused of [
    await books.set("03-03", { giver: "Pim Vesk" }),
    await books.split("03-03", [{ amount_cents: 1 }, { amount_cents: 49999 }]),
    await books.undo(early),
    await books.call("DELETE", "/v1/income-categories/sales?into=donations"),
  ])
    expect(refused).toMatchObject(refusal(409, "closed"));
  await books.ok("POST", "/v1/months/2025-03/reopen", { reason: "The count came" });
  expect(await books.categories()).toEqual(["sales", "sales", "sales", "program_fees", "program_fees"]);
});

test("a fund sums its opening balance, its income and its expenses, whatever it is renamed", async () => {
  const books = await open();
  const added = await books.ok("POST", "/v1/funds", { name: "Roof", restricted: true, opening_cents: 100000 });
  expect(await books.call("POST", "/v1/funds", { name: "roof" })).toMatchObject(refusal(409, "taken"));
  const { id } = await books.enter({ fund: "Roof" });
  await books.rows(zelle("03-02"), ["03-15", -1250, "LARKSPUR HARDWARE"]);
  await books.set("03-02", { fund: "roof" });
  await books.ok("PATCH", "/v1/funds/roof", { name: "New roof" });
  expect(await books.items("/v1/funds")).toMatchObject([{ key: "roof", name: "New roof", balance_cents: 103750 }]);
  expect(await books.items("/v1/expenses?fund=roof")).toMatchObject([{ id, fund: "roof" }]);
  expect((await books.undo(added)).status).toBe(409);
  expect(await books.call("DELETE", "/v1/funds/roof")).toMatchObject(refusal(409, "marked"));
  expect(await books.ok("PATCH", `/v1/expenses/${id}`, { fund: null })).toMatchObject({ fund: null });
  const line_items = [
    { amount_cents: 1000, category: "rent", fund: "roof" },
    { amount_cents: 250, category: "rent" },
  ];
  await books.ok("PUT", `/v1/expenses/${id}/line-items`, { line_items });
  expect(await books.items("/v1/funds")).toMatchObject([{ expense_cents: 1000 }]);
  await books.close();
  expect(await books.call("PATCH", "/v1/funds/roof", { restricted: false })).toMatchObject(refusal(409, "closed"));
});

test("a category of income is merged with its guesses, lessons and a person's word, for good", async () => {
  const books = await open();
  await books.rows(zelle("03-02"), ["03-03", 900, "DEPOSIT"]);
  await books.set("03-03", { category: "donations" });
  await books.ok("POST", "/v1/income-categories", { name: "Tithes", line: "1f" });
  expect(await books.call("DELETE", "/v1/income-categories/donations")).toMatchObject(refusal(409, "Name a category"));
  const merged = await books.ok("DELETE", "/v1/income-categories/donations?into=Tithes");
  expect(await books.categories()).toEqual(["tithes", "tithes"]);
  await books.undo(merged);
  expect(await books.categories()).toEqual(["donations", "donations"]);
  await books.ok("DELETE", "/v1/income-categories/donations?into=Tithes");
  await books.set("03-02", { giver: "Orla" });
  expect(await books.categories()).toEqual(["tithes", "tithes"]);
});

test("uploaded papers are filed, post no expense, and still split their deposit when they are read again", async () => {
  const books = await open();
  const upload = (text: string) => server.ingest(text, `entity=${books.entity}`);
  const sheet = await upload(
    "Date,Donor,Fund,Amount\n2025-03-02,Orla Tenney,Roof Fund,300.00\n2025-03-02,Pim Vesk,General,150.00\n2025-03-02,Loose cash,,50.00\n",
  );
  const notice = await upload("Harbor Bank\nApril 2, 2025\nPim Vesk sent you $50.00\nMemo: dues");
  expect([sheet, notice]).toMatchObject([
    { kind: "other", status: "posted" },
    { kind: "other", status: "posted" },
  ]);
  expect([await books.expenses(), await books.items("/v1/income")]).toEqual([[], []]);
  await books.rows(["03-03", 50000, "DEPOSIT"], ["04-02", 5000, "ZELLE FROM PIM VESK"]);
  expect(await books.lines("04-02")).toEqual([[5000, "membership_dues", "Pim Vesk", null]]);
  await server.ok("POST", `/v1/documents/${sheet.id}/reclassify`, { kind: "tax_document" });
  await server.idle();
  expect(await books.lines("03-03")).toEqual(COUNTED);
});
