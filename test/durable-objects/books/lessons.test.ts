import { expect, test } from "vitest";
import { purchase } from "../../support/books.ts";
import { editableBooks, refusal } from "../../support/editing.ts";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer();

/** Books with short ways to post a month's rows, each as `[day, cents, text]`, and to say what one of them is. */
async function open() {
  const books = await editableBooks(server);
  let count = 0;
  const expense = async (date: string) => (await books.expenses()).find((each: Json) => each.date === `2025-${date}`);
  const row = async (date: string) =>
    (await books.items("/v1/rows")).find((each: Json) => each.date === `2025-${date}`);
  return {
    ...books,
    expense,
    rows: (...rows: Json[]) =>
      books.statement(
        `s${++count}`,
        rows.map(([date, ...rest]) => [`2025-${date}`, ...rest]),
      ),
    set: async (date: string, body: Json) => books.ok("PATCH", `/v1/expenses/${(await expense(date)).id}`, body),
    mark: async (date: string, flow: string, more: Json = {}) =>
      books.ok("POST", `/v1/rows/${(await row(date)).id}/reclassify`, { flow, ...more }),
    categories: (...dates: string[]) => Promise.all(dates.map(async (date) => (await expense(date)).category)),
    flows: (...dates: string[]) => Promise.all(dates.map(async (date) => (await row(date)).flow)),
    lessons: (query = "") => books.items(`/v1/lessons${query}`),
  };
}

const quill = (date: string, cents = 1000 + Number(date.replace("-", ""))) => [
  date,
  -cents,
  `POS DEBIT ${date.replace("-", "")} QUILLON VESK #12 SALEM OR`,
];

test("a row gets a payee and a guess with its reason, and a bare check gets neither", async () => {
  const books = await open();
  await books.rows(["01-05", -4200, "SQ *VESKLUND PLUMBING SALEM OR"], ["01-06", -9000, "CHECK 1042"]);
  expect(await books.expense("01-05")).toMatchObject({
    vendor: "Vesklund Plumbing",
    vendor_key: "vesklund_plumbing",
    status: "NONE",
    category: "repairs_and_maintenance",
    category_source: { by: "guess", reason: { evidence: expect.stringMatching(/plumbing/i) } },
  });
  expect(await books.expense("01-06")).toMatchObject({ status: "NEEDS_VENDOR_KEY", category_source: null });
  expect(await books.vendors()).toMatchObject([{ vendor_key: "vesklund_plumbing" }]);
  expect(await books.rpc("directory")).toMatchObject({ vendors: [], lessons: [] });
  expect(await books.items("/v1/expenses?category_by=guess")).toHaveLength(1);

  const { lessons } = await books.set("01-06", { category: "rent", vendor: "Orla Tenney" });
  expect(lessons.map(({ says }: Json) => says)).toEqual(["Payments to Orla Tenney go in Rent."]);
  await books.rows(["02-06", -9000, "CHECK 1043"]);
  expect(await books.expense("02-06")).toMatchObject({ vendor: null, category: null });
});

test.each(["before", "after"])("a check goes by the payee and the memo of a ledger that comes %s it", async (when) => {
  const books = await open();
  const entry = { date: "2025-01-03", payee: "Orla Tenney", amount_cents: 9000, memo: "January rent", line: 0 };
  const ledger = () => books.rpc("postLedger", { document_id: "l", entries: [{ ...entry, check_number: "1042" }] });
  if (when === "before") await ledger();
  await books.rows(["01-06", -9000, "CHECK 1042"]);
  if (when === "after") await ledger();
  expect(await books.expenses()).toMatchObject([
    { vendor_key: "orla_tenney", status: "NONE", category: "rent", category_source: { by: "guess" } },
  ]);
});

test("a category holds for later rows and for earlier open ones, and is undone with its change", async () => {
  const books = await open();
  await books.rows(quill("01-05"), quill("02-05"), quill("02-06"), quill("02-07"));
  await books.close("2025-01");
  expect((await books.set("02-07", { category: "travel", remember: false })).lessons).toEqual([]);
  const taught = await books.set("02-05", { category: "printing" });
  expect(taught.lessons).toMatchObject([{ outcome: "taught", changed: 1, would_change: 0 }]);
  await books.rows(quill("03-05"));
  const dates = ["01-05", "02-05", "02-06", "02-07", "03-05"];
  expect(await books.categories(...dates)).toEqual([null, "printing", "printing", "travel", "printing"]);
  expect((await books.expense("03-05")).category_source).toMatchObject({
    by: "lesson",
    lesson_id: taught.lessons[0].id,
  });
  expect(await books.lessons()).toMatchObject([
    { says: "Payments to Quillon Vesk go in Printing and copying.", taught_by: "operator", uses: 2 },
  ]);

  expect((await books.undo(taught)).status).toBe(200);
  expect(await books.lessons()).toEqual([]);
  expect(await books.categories(...dates)).toEqual([null, null, null, "travel", null]);
});

test("one exception leaves a settled lesson, a second in a row overturns it, and the earlier ones are offered", async () => {
  const books = await open();
  await books.rows(quill("01-05"), quill("01-06"), quill("01-07"), quill("01-08"));
  await books.set("01-05", { category: "printing" });
  expect((await books.set("01-08", { category: "travel" })).lessons).toMatchObject([{ outcome: "exception" }]);
  await books.rows(quill("02-05"));
  expect(await books.categories("02-05")).toEqual(["printing"]);

  const [lesson] = (await books.set("02-05", { category: "travel" })).lessons;
  expect(lesson).toMatchObject({ outcome: "taught", changed: 0, would_change: 2 });
  await books.rows(quill("03-05"));
  expect(await books.categories("01-06", "03-05")).toEqual(["printing", "travel"]);
  expect(await books.ok("POST", `/v1/lessons/${lesson.id}/apply`)).toMatchObject({ changed: 2 });
  expect(await books.categories("01-05", "01-06", "01-07")).toEqual(["printing", "travel", "travel"]);
});

test("to change the very expense that taught a lesson takes the lesson back", async () => {
  const books = await open();
  await books.rows(quill("01-05"), quill("01-06"), quill("01-07"));
  await books.set("01-05", { category: "printing" });
  await books.set("01-05", { category: "travel", earlier: true });
  expect(await books.categories("01-06", "01-07")).toEqual(["travel", "travel"]);
});

test("a first correction that was an exception is taken back by restoring one earlier guess", async () => {
  const books = await open();
  const dates = ["01-05", "01-19", "02-07", "03-04"];
  const plumber = (date: string, at: number) => [date, -4200 - at, "SQ *VESKLUND PLUMBING SALEM OR"];
  const usual = "repairs_and_maintenance";
  await books.rows(...dates.map(plumber));
  await books.set("03-04", { category: "equipment" });
  const restored = await books.set("01-05", { category: usual });
  expect(await books.categories(...dates)).toEqual([usual, usual, usual, "equipment"]);
  expect(await books.lessons()).toMatchObject([{ category: usual }]);

  expect((await books.undo(restored)).status).toBe(200);
  expect(await books.categories(...dates)).toEqual(dates.map(() => "equipment"));
  // One that came after the lesson is only an exception to it.
  await books.rows(plumber("04-02", 9));
  expect((await books.set("04-02", { category: usual })).lessons).toMatchObject([{ outcome: "exception" }]);
});

test("one payee has several lessons, by the bank's wording or by a recurring amount", async () => {
  const books = await open();
  const month = (m: string) =>
    books.rows(
      [`${m}-10`, -400_000 - Number(m), `VESKPAY DES:NET ${m}1025 ID:6semjk${m} CO ID:9138864001 CCD`],
      [`${m}-11`, -4_600 - Number(m), `VESKPAY DES:FEE ${m}1125 ID:6semjq${m} CO ID:9138864001 CCD`],
      quill(`${m}-12`),
      quill(`${m}-13`),
      quill(`${m}-14`, 1499),
    );
  await month("01");
  await month("02");
  await books.set("01-10", { category: "payroll" });
  await books.set("01-11", { category: "professional_fees" });
  await books.set("01-12", { category: "printing" });
  await books.set("02-14", { category: "dues_and_licenses" });
  await month("03");
  expect(await books.categories("03-10", "03-11", "03-12", "03-14")).toEqual([
    ...["payroll", "professional_fees", "printing", "dues_and_licenses"],
  ]);
});

test("a shop's lesson gives way to the items once they have proved the better sign", async () => {
  const books = await open();
  const order = (day: number, category: string) => ({
    ...purchase(`r${day}`, {
      vendor: "Veskmart",
      date: `2025-01-${day}`,
      total_cents: day * 100,
      marks: { numbers: [`receipt:${day}`], times: [] },
    }),
    guess: { payee: "Veskmart", category, reason: { code: "items", evidence: "things" } },
  });
  await books.post(order(10, "meals"));
  await books.set("01-10", { category: "office_supplies" });
  await books.post(order(11, "books_and_materials"));
  expect(await books.categories("01-11")).toEqual(["office_supplies"]);
  await books.set("01-11", { category: "books_and_materials" });
  await books.post(order(12, "medical_supplies"));
  await books.rows(["01-12", -1200, "VESKMART SALEM OR"], ["01-25", -777, "VESKMART SALEM OR"]);
  expect(await books.categories("01-12", "01-25")).toEqual(["medical_supplies", "office_supplies"]);
});

test("confirming a guess, a bulk edit, a typed expense and a correction each teach", async () => {
  const books = await open();
  await books.rows(["01-05", -4200, "VESKLUND PLUMBING"], quill("01-06"));
  await books.set("01-05", { category: "repairs_and_maintenance" });
  const expense_ids = [(await books.expense("01-06")).id];
  await books.ok("POST", "/v1/expenses/categorise", { category: "printing", expense_ids });
  await books.enter({ vendor: "Orla Tenney", category: "rent" });
  await books.correct(purchase("r1", { vendor: "Harrow Lind" }), { category: "travel" });
  await books.rows(
    ["04-05", -1, "VESKLUND PLUMBING"],
    quill("04-06"),
    ["04-07", -3, "Zelle payment to Orla Tenney 2231"],
    ["04-08", -4, "HARROW LIND 0091"],
    ["04-09", -5, "Zelle payment to Imre Dask 2232"],
  );
  const later = (await books.expenses())
    .slice(-5)
    .map(({ category, category_source }: Json) => [category, category_source?.by]);
  expect(later).toEqual([
    ...["repairs_and_maintenance", "printing", "rent", "travel"].map((category) => [category, "lesson"]),
    [null, undefined],
  ]);
});

test("a vendor that is declared, renamed or merged takes a made payee's expenses and lessons", async () => {
  const books = await open();
  await books.rows(quill("01-05"), quill("01-06"), ["01-07", -700, "HARROW LIND 0091"], ["01-08", -800, "DASKWORKS"]);
  await books.set("01-05", { category: "printing" });
  await books.ok("POST", "/v1/vendors", { name: "The Copy Shed", aliases: ["Quillon Vesk"] });
  await books.set("01-07", { vendor: "The Copy Shed" });
  await books.ok("POST", "/v1/vendors/daskworks/merge", { into: "the_copy_shed" });
  await books.rows(quill("02-05"), ["02-07", -701, "HARROW LIND 0092"], ["02-08", -801, "DASKWORKS"]);
  for (const each of await books.expenses())
    expect(each).toMatchObject({ vendor: "The Copy Shed", vendor_key: "the_copy_shed", category: "printing" });
  expect(await books.vendors()).toMatchObject([{ name: "The Copy Shed", category: "printing" }]);
});

test("a transfer lesson holds for its wording and direction, and swallows no spending", async () => {
  const books = await open();
  const move = (date: string, cents: number, account = "7731") => [
    date,
    cents,
    `VESK HOLDINGS XXXX${account} REF ${date.replace("-", "")}88`,
  ];
  await books.rows(
    move("01-05", -50_000),
    move("01-06", -60_000),
    ["01-07", -900, "CHECK 1042"],
    ["01-08", -800, "VENMO PAYMENT 10233"],
  );
  await books.rows(["01-09", -700, "Zelle payment to Orla Tenney JPM99a1"]);
  const [lesson] = (await books.mark("01-05", "transfer")).lessons;
  expect(lesson).toMatchObject({ changed: 0, would_change: 1 });
  for (const date of ["01-07", "01-08"]) expect((await books.mark(date, "transfer")).lessons).toEqual([]);
  await books.mark("01-09", "transfer");

  await books.rows(
    move("02-01", -70_000),
    move("02-02", 10_100),
    move("02-03", -30_000, "5522"),
    ["02-04", -901, "CHECK 1043"],
    ["02-05", -801, "VENMO PAYMENT 10234"],
    ["02-06", -701, "Zelle payment to Orla Tenney JPM99b7"],
    ["02-07", -702, "Zelle payment to Imre Dask JPM99b8"],
    ["02-08", -703, "Zelle payment to Orla Tenney JPM99c2"],
  );
  await books.post(purchase("r", { vendor: "Orla Tenney", date: "2025-02-08", total_cents: 703 }));
  expect(await books.flows("02-01", "02-06")).toEqual(["transfer", "transfer"]);
  expect(await books.flows("02-02")).not.toEqual(["transfer"]);
  expect(new Set(await books.flows("01-06", "02-03", "02-04", "02-05", "02-07", "02-08"))).toEqual(
    new Set(["purchase"]),
  );

  await books.ok("POST", `/v1/lessons/${lesson.id}/apply`);
  expect(await books.ok("GET", `/v1/lessons/${lesson.id}`)).toMatchObject({ uses: 2, would_change: 0 });
  expect((await books.mark("02-01", "purchase")).lessons).toMatchObject([{ outcome: "exception" }]);
  expect(await books.ok("DELETE", `/v1/lessons/${lesson.id}?earlier=true`)).toMatchObject({ changed: 1 });
  expect(await books.flows("01-05", "01-06")).toEqual(["transfer", "purchase"]);
});

test("a lesson is edited and forgotten from now on, and bad edits are refused", async () => {
  const books = await open();
  await books.rows(quill("01-05"), quill("01-06"));
  const path = `/v1/lessons/${(await books.set("01-05", { category: "printing" })).lessons[0].id}`;
  expect(await books.call("PATCH", path, { flow: "transfer" })).toMatchObject(refusal(422, "has no flow"));
  expect(await books.call("PATCH", path, { category: "yachts" })).toMatchObject(refusal(422, "no category"));
  expect((await books.ok("PATCH", path, { category: "travel" })).lessons).toMatchObject([{ would_change: 1 }]);
  await books.rows(quill("02-05"));
  const forgotten = await books.ok("DELETE", path);
  await books.rows(quill("03-05"));
  expect(await books.categories("01-06", "02-05", "03-05")).toEqual(["printing", "travel", null]);
  expect(await books.call("DELETE", path)).toMatchObject(refusal(404, "no lesson"));
  await books.undo(forgotten);
  expect(await books.lessons("?kind=category")).toMatchObject([{ category: "travel" }]);
});

test("a payee that needs no receipt is left off the month's list until that is forgotten", async () => {
  const books = await open();
  await books.rows(quill("01-05"), ["01-06", -700, "HARROW LIND"]);
  const missing = async () => (await books.ok("GET", "/v1/months/2025-01")).without_receipt.count;
  const { lessons } = await books.ok("PATCH", "/v1/vendors/quillon_vesk", { needs_receipt: false });
  expect([await missing(), await books.lessons()]).toMatchObject([1, [{ kind: "no_receipt", uses: 1 }]]);
  await books.ok("DELETE", `/v1/lessons/${lessons[0].id}`);
  expect(await missing()).toBe(2);
});

test("a category on a Venmo payment that names nobody is about no other", async () => {
  const books = await open();
  const venmo = (date: string, cents: number) => [date, cents, `VENMO PAYMENT 1023${-cents} HARBOR READERS`];
  await books.rows(venmo("01-05", -2100), venmo("01-06", -3300));
  expect((await books.set("01-05", { category: "rent" })).lessons).toEqual([]);
  expect(await books.categories("01-06")).toEqual([null]);
});

test("an imported table teaches each payee's usual category", async () => {
  const books = await open();
  const lines = ["01,10.00,Printing and copying", "02,11.00,printing", "03,12.00,travel"];
  const table = `vendor,date,amount,category\n${lines.map((line) => `Quillon Vesk,2024-12-${line}`).join("\n")}`;
  await books.rows(quill("01-05"));
  const reply = await server.send(`/v1/imports?entity=${books.entity}`, { method: "POST", body: table });
  expect(reply.status).toBe(200);
  await books.rows(quill("02-05"));
  expect(await books.categories("01-05", "02-05")).toEqual(["printing", "printing"]);
});

const payroll = (m: string) =>
  ["NET", "TAX", "FEE"].map((kind, at) => [
    `${m}-1${at}`,
    -400_000 / 10 ** at - Number(m),
    `GUSTO DES:${kind} ${m}1025 ID:6semjk${m} INDN:Harbor Readers CO ID:9138864001 CCD`,
  ]);

test("a first lesson on a payee's fee leaves its wages and taxes alone", async () => {
  const books = await open();
  await books.rows(...payroll("01"));
  expect((await books.set("01-12", { category: "professional_fees" })).lessons).toMatchObject([
    { says: expect.stringContaining('"gusto fee"'), changed: 0 },
  ]);
  await books.rows(...payroll("02"));
  expect(await books.categories("01-10", "02-10", "02-11", "02-12")).toEqual([
    ...["payroll", "payroll", "payroll", "professional_fees"],
  ]);
});

test("one row marked as a transfer does not hide a settled payee's later spending, and two in a row do", async () => {
  const books = await open();
  await books.rows(quill("01-05"), quill("01-06"), quill("01-07"));
  await books.set("01-05", { category: "printing" });
  expect((await books.mark("01-07", "transfer")).lessons).toMatchObject([{ outcome: "exception" }]);
  await books.rows(quill("02-05"));
  expect(await books.flows("01-07", "02-05")).toEqual(["transfer", "purchase"]);
  await books.mark("02-05", "transfer");
  await books.rows(quill("03-05"));
  expect(await books.flows("01-06", "03-05")).toEqual(["purchase", "transfer"]);
});

test("bare Venmo payments have no vendor, so each is asked about alone and can be named", async () => {
  const books = await open();
  const venmo = (date: string) => [date, -2000, "VENMO DES:PAYMENT ID:1023398812 INDN:HARBOR READERS CO ID:32646 WEB"];
  await books.rows(venmo("01-05"), venmo("01-20"));
  const { id } = await books.expense("01-05");
  await books.ok("POST", `/v1/review/${id}/answer`, { category: "travel", vendor: "Orla Tenney" });
  expect(await books.expenses()).toMatchObject([
    { vendor: "Orla Tenney", category: "travel" },
    { vendor: null, category: null },
  ]);
});

test("a lesson's scope can be narrowed and widened, but not onto another's", async () => {
  const books = await open();
  await books.rows(...payroll("01"));
  const [{ id }] = (await books.set("01-12", { category: "professional_fees" })).lessons;
  const change = (body: Json) => books.call("PATCH", `/v1/lessons/${id}`, body);
  await change({ wording: null });
  expect(await books.categories("01-10", "01-11")).toEqual(["professional_fees", "professional_fees"]);
  await change({ amount_cents: 40_001, earlier: true });
  expect(await books.categories("01-10", "01-11")).toEqual(["payroll", "professional_fees"]);
  await change({ amount_cents: null, wording: "GUSTO DES:FEE 991025", earlier: true });
  expect(await books.lessons()).toMatchObject([{ id, wording: "gusto fee" }]);
  expect(await books.categories("01-11", "01-12")).toEqual(["payroll", "professional_fees"]);
  await books.set("01-10", { category: "payroll" });
  expect(await change({ wording: null })).toMatchObject(refusal(409, "has that scope"));
  expect(await change({ wording: "POS 0105" })).toMatchObject(refusal(422, "names nobody"));
});

test("one row marked as a transfer does not hide a known shop's later purchases", async () => {
  const books = await open();
  const order = (date: string) => [date, -Number(date.replace("-", "")), `AMAZON.COM*AB${date.replace("-", "")}`];
  await books.rows(order("01-05"), order("01-06"), order("01-07"));
  expect((await books.mark("01-07", "transfer")).lessons).toEqual([]);
  await books.rows(order("02-05"));
  expect(await books.flows("01-07", "02-05")).toEqual(["transfer", "purchase"]);
});
