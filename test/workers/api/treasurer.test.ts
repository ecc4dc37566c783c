import { describe, expect, test } from "vitest";
import { COUNTRIES, settingsIn } from "../../../src/shared/finance/countries.ts";
import { runInProcess } from "../../cli/in-process.ts";
import { editableBooks, refusal } from "../../support/editing.ts";
import { receipt } from "../../support/receipts.ts";
import { csv } from "../../support/reviews.ts";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer();
const mazda = (...args: string[]) =>
  runInProcess(process.cwd(), args, { MAZDA_URL: server.url, MAZDA_TOKEN: server.token });
const amounts = (items: Json[]): number[] => items.map(({ amount_cents }) => amount_cents).sort((a, b) => a - b);

async function someBooks() {
  const books = await editableBooks(server);
  return {
    ...books,
    ingest: (text: string, kind: string) => server.ingest(text, `kind=${kind}&entity=${books.entity}`),
  };
}

const LINES = [
  { amount_cents: 1000, category: "meals", description: "Sandwich platter" },
  { amount_cents: 250, category: "printing" },
];

describe("setting up", () => {
  test.each([
    ["us", "USD", "MDY"],
    ["GB", "GBP", "DMY"],
    ["PH", "PHP", "MDY"],
    ["CA", "CAD", null],
  ])("the country %s gives %s and the order %s", async (country, currency, date_order) => {
    const books = await someBooks();
    await books.ok("PUT", "/v1/organisation", { name: "Elm Aid", country });
    expect(await books.ok("GET", "/v1/settings")).toEqual({ currency, date_order });
  });

  test("every country has a name and a real currency", () => {
    const names = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
    const real = Intl.supportedValuesOf("currency");
    expect(COUNTRIES.filter((code) => !names.of(code) || !real.includes(settingsIn(code)?.currency ?? ""))).toEqual([]);
  });

  test("the command names the books, and an unknown country changes nothing", async () => {
    const names = async () => (await server.get("/v1/entities?limit=1000")).items.map(({ name }: Json) => name);
    expect(await mazda("setup", "Oak Aid", "--country", "ZZ")).toMatchObject({ code: 1 });
    expect(await names()).not.toContain("Oak Aid");
    expect((await mazda("setup", "Oak Aid", "--country", "de")).stdout).toMatch(/Currency +EUR/);
    expect(await names()).toContain("Oak Aid");
  });

  test("--help starts with the first steps, and has the operator's commands last", async () => {
    const headings = (await mazda("--help")).stdout.match(/^\S.*:$/gm) ?? [];
    const own = headings.filter((heading) => !/^(Options|Commands|Exit)/.test(heading));
    const apart = own.findIndex((heading) => heading.startsWith("For the operator"));
    expect(own.slice(0, 2)).toEqual(["Start here:", "Review:"]);
    expect(own.slice(apart).filter((heading) => !heading.startsWith("For the operator"))).toEqual([]);
  });
});

describe("nothing is claimed that did not happen", () => {
  test("adding a vendor or books under a name in use is refused, and changes neither", async () => {
    const books = await someBooks();
    const add = (category: string) => books.call("POST", "/v1/vendors", { name: "Quill Co", category, only_new: true });
    await add("meals");
    expect(await add("printing")).toMatchObject(refusal(409, "already a vendor"));
    expect(await books.items("/v1/vendors")).toMatchObject([{ category: "meals" }]);
    await server.ok("POST", "/v1/entities?only_new=true", { key: "shop", name: "The shop" });
    const again = await server.call("POST", "/v1/entities?only_new=true", { key: "Shop", name: "Another" });
    expect(again).toMatchObject(refusal(409, "The shop"));
  });

  test("an itemised expense takes no category of its own", async () => {
    const books = await someBooks();
    const { id } = await books.enter();
    await books.ok("PUT", `/v1/expenses/${id}/line-items`, { line_items: LINES });
    expect(await books.call("PATCH", `/v1/expenses/${id}`, { category: "rent" })).toMatchObject(
      refusal(409, "itemised"),
    );
    expect((await books.ok("POST", "/v1/expenses/categorise", { expense_ids: [id], category: "rent" })).changed).toBe(
      0,
    );
  });

  test.each([[["Quillon Vesk", "Zorvath Trading"]], [["Zorvath Trading"]], [[]]])(
    "undoing a merge gives back what came since, with %j declared",
    async (declared) => {
      const books = await someBooks();
      for (const name of declared) await books.ok("POST", "/v1/vendors", { name });
      await books.ingest(csv("03/14/2025,QUILLON VESK,-10.00", "03/15/2025,ZORVATH TRADING,-11.00"), "statement");
      const merge = await books.ok("POST", "/v1/vendors/quillon_vesk/merge", { into: "Zorvath Trading" });
      await books.ingest(receipt({ vendor: "Quillon Vesk", date: "05/20/2025" }), "receipt");
      await books.ingest(csv("06/14/2025,QUILLON VESK,-30.00", "06/15/2025,ZORVATH TRADING,-31.00"), "statement");
      const under = async (key: string) => amounts(await books.items(`/v1/expenses?vendor_key=${key}`));
      expect(await under("quillon_vesk")).toEqual([]);
      expect(await books.undo(merge)).toMatchObject({ status: 200 });
      expect(await under("quillon_vesk")).toEqual([1000, 2200, 3000]);
      expect(await under("zorvath_trading")).toEqual([1100, 3100]);
    },
  );

  test("a receipt for a closed month is no missed duplicate, and held ones can all be read again", async () => {
    const books = await someBooks();
    await books.enter();
    await books.close();
    const late = await books.ingest(receipt({ date: "03/20/2025" }), "receipt");
    expect(late).toMatchObject({ status: "held", failure_type: "other" });
    expect(await books.ok("POST", "/v1/documents/retry")).toEqual({ queued: 1 });
    await server.idle();
    await books.ok("POST", `/v1/documents/${late.id}/void`, { reason: "Not ours" });
    expect((await books.ok("GET", "/v1/review")).questions).toEqual([]);
  });
});

test("guesses follow a category into the one that took its place, until that is undone", async () => {
  const books = await someBooks();
  let cents = 1000;
  async function guesses(): Promise<(string | null)[]> {
    cents += 500;
    const read = await books.ingest(`${receipt({ vendor: `Vesk ${cents}`, cents })}\nGratuity included`, "receipt");
    await books.ingest(csv(`03/14/2025,KESTREL PIZZERIA,-${cents}.00`), "statement");
    const all = await books.items("/v1/expenses");
    const row = all.find((each: Json) => each.amount_cents === cents * 100);
    return [all.find((each: Json) => each.id === read.expense_ids[0]).category, row.category];
  }
  await books.ok("DELETE", "/v1/categories/meals?into=travel");
  const second = await books.ok("DELETE", "/v1/categories/travel?into=rent");
  expect(await books.undo(second)).toMatchObject({ status: 200 });
  expect(await guesses()).toEqual(["travel", "travel"]);
  await books.ok("DELETE", "/v1/categories/travel?into=rent");
  expect(await guesses()).toEqual(["rent", "rent"]);
  await books.ok("POST", "/v1/categories", { name: "Meals", functional_class: "program" });
  expect(await guesses()).toEqual(["meals", "meals"]);
});

test("each count of a month lists just what it counts, on its page and by its command", async () => {
  const books = await someBooks();
  await books.ingest(csv("03/14/2025,ZORVATH QUILL,-40.00", "03/15/2025,KESTREL PLUMBING,-90.00"), "statement");
  await books.ingest(receipt({ date: "03/20/2025" }), "receipt");
  await books.ingest(receipt({ vendor: "Quillon Vesk", date: "04/20/2025", cents: 3000 }), "receipt");
  const month = await books.ok("GET", "/v1/months/2025-03");
  const counted = { receipt: month.without_receipt, payment: month.without_payment, category: month.uncategorised };
  const page = await (await server.send(`/months/2025-03?entity=${books.entity}`)).text();
  for (const [lacks, { ids }] of Object.entries(counted)) {
    expect(ids).not.toEqual([]);
    const listed = await books.items(`/v1/expenses?month=2025-03&lacks=${lacks}`);
    expect(listed.map(({ id }: Json) => id).sort()).toEqual(ids.toSorted());
    const link = new RegExp(`href="([^"]*show=${lacks})"`).exec(page)?.[1] ?? "";
    const opened = await (await server.send(link.replaceAll("&amp;", "&"))).text();
    expect(opened.match(/(?<=expense=)exp_\w+/g)?.sort()).toEqual(ids.toSorted());
  }
  const { stdout } = await mazda("months", "2025-03", "--entity", books.entity);
  expect(stdout).toMatch(/No category\n +2025-03-14 +40\.00 USD +Zorvath Quill/i);
});

test("a month's questions open without those of other months", async () => {
  const books = await someBooks();
  await books.ingest(receipt({ date: "03/20/2025", total: 9400 }), "receipt");
  await books.ingest(receipt({ vendor: "Quillon Vesk", date: "04/20/2025", total: 9900 }), "receipt");
  const page = await (await server.send(`/review?month=2025-03&sort=held&entity=${books.entity}`)).text();
  expect(page).toContain("1 of 1 · Held · 94.00 USD");
  expect(page).not.toContain("99.00");
});

test("search finds amounts and the lines of a split expense, and a document by its total", async () => {
  const books = await someBooks();
  const { id } = await books.enter();
  await books.ok("PUT", `/v1/expenses/${id}/line-items`, { line_items: LINES });
  await books.enter({ amount_cents: 125_000, vendor: "Hall Trust", date: "2025-06-01" });
  await books.ingest(receipt(), "receipt");
  const found = async (q: string) =>
    amounts(
      (await books.items(`/v1/expenses?order=newest&q=${encodeURIComponent(q)}`)).filter(
        (each: Json) => !each.parent_id,
      ),
    );
  for (const q of ["12.50", "2.50", "sandw", "larkspur platter"]) expect(await found(q)).toEqual([1250]);
  for (const q of ["1,250", "$1250.00", "hall"]) expect(await found(q)).toEqual([125_000]);
  for (const q of ["12.51", "wich", "%", '"']) expect(await found(q)).toEqual([]);
  expect(await books.items("/v1/documents?q=22.00")).toHaveLength(1);
  expect(await books.items("/v1/documents?q=22.01")).toEqual([]);
});

test("a vendor is removed only while nothing names it, and undo brings it back", async () => {
  const books = await someBooks();
  await books.enter();
  await books.ok("POST", "/v1/vendors", { name: "Quill Co", aliases: ["QCO"], category: "meals" });
  const before = await books.items("/v1/vendors");
  expect(await books.call("DELETE", "/v1/vendors/larkspur_hardware")).toMatchObject(refusal(409, "Merge it"));
  const removed = await books.ok("DELETE", "/v1/vendors/Quill%20Co");
  expect(await books.items("/v1/vendors")).toHaveLength(1);
  await books.undo(removed);
  expect(await books.items("/v1/vendors")).toEqual(before);
});

test("a slipped year, an expense of nothing and a made-up currency are refused wherever they are typed", async () => {
  const books = await someBooks();
  const { id } = await books.enter();
  const read = await books.ingest(receipt(), "receipt");
  const account = await books.ok("POST", "/v1/accounts", { name: "Tin", kind: "cash" });
  const entry = { date: "2025-03-14", amount_cents: 100, vendor: "Quill Co" };
  const slips: [string, string, Json, string][] = [
    ...["0025-11-08", "2205-11-08"].flatMap((date): [string, string, Json, string][] => [
      ["POST", "/v1/expenses", { ...entry, date }, "year"],
      ["PATCH", `/v1/expenses/${id}`, { date }, "year"],
      ["POST", `/v1/documents/${read.id}/correction`, { date }, "year"],
      ["POST", `/v1/accounts/${account.key}/balances`, { date, balance_cents: 100 }, "year"],
    ]),
    ["POST", "/v1/expenses", { ...entry, amount_cents: 0 }, "0.00"],
    ["PATCH", `/v1/expenses/${id}`, { amount_cents: 0 }, "0.00"],
    ["POST", "/v1/expenses", { ...entry, currency: "ZZZ" }, "currency"],
    ["POST", `/v1/documents/${read.id}/correction`, { currency: "ZZZ" }, "currency"],
    ["PUT", "/v1/settings", { currency: "ZZZ" }, "currency"],
  ];
  for (const [method, path, body, cause] of slips)
    expect(await books.call(method, path, body), `${method} ${path}`).toMatchObject(refusal(422, cause));
});
