import { expect, test } from "vitest";
import { useServer } from "../support/server.ts";
import { csvText, receiptText, uploadedBooks } from "../support/uploads.ts";
import { useMazda } from "./mazda.ts";

const server = useServer();
const mazda = useMazda({ inProcess: true });

test("a treasurer resolves a note, parts and settles, and the report and the export agree with the books", async () => {
  const books = uploadedBooks(server);
  const env = { MAZDA_URL: server.url, MAZDA_TOKEN: server.token };
  const run = async (line: string) => (await mazda.run([...line.split(" "), "--entity", books.entity], env)).stdout;
  const buy = async (vendor: string, total: string) =>
    (await books.ingest(receiptText(vendor, "03/14/2025", total), "receipt")).expense_ids[0];
  const bought = [await buy("Larkspur Hardware", "42.17"), await buy("Inkwell", "5.00"), await buy("Oakmere", "7.00")];
  await books.ingest(csvText("03/15/2025,ZQX TRADING,-42.17", "03/28/2025,ZELLE TO A HELPER,-12.00"), "statement");

  await run(/mazda (resolve \S+ --choose)/.exec(await run("review"))?.[1] ?? "");
  expect(await books.amounts()).toEqual([500, 700, 4217]);
  await run(/mazda (resolve \S+ --dismiss)/.exec(await run("review"))?.[1] ?? "");
  expect(await books.amounts()).toEqual([500, 700, 1200, 4217]);
  expect(await run(`unmatch ${bought[0]}`)).toContain("mazda undo chg_");
  expect(await run(`mark-paid ${bought[0]}`)).toContain("42.17 USD");
  expect(await books.amounts()).toEqual([500, 700, 1200, 4217, 4217]);
  const [card, zelle] = await books.list("/v1/rows");
  await run(`match ${bought[0]} ${card.expense_id}`);
  await run(`settle ${zelle.id} ${bought[1]} ${bought[2]}`);
  expect(await books.amounts()).toEqual([500, 700, 4217]);

  expect(await run("report")).toMatch(/^Total +54\.17 USD/);
  expect(await run("report")).toMatch(/By category\n +[A-Z][a-z]+ [^_]+By functional class\n +[A-Z][^_]+$/);
  expect((await run("export")).match(/,\d+\.\d\d,/g)).toEqual([",42.17,", ",5.00,", ",7.00,"]);
}, 120_000);

test("a treasurer pays, splits and sorts rows, and unsorted money is beside every total and in none", async () => {
  const books = uploadedBooks(server);
  const { token } = await server.ok("POST", "/v1/tokens", { name: "tess", role: "treasurer" });
  const env = { MAZDA_URL: server.url, MAZDA_TOKEN: token };
  const run = async (line: string) => (await mazda.run([...line.split(" "), "--entity", books.entity], env)).stdout;
  const [bill] = (await books.ingest(receiptText("Larkspur Hardware", "03/14/2025", "840.00"), "receipt")).expense_ids;
  await books.ingest(
    csvText(
      "03/20/2025,CHECK 50,-300.00",
      "03/21/2025,ORCHARD FEED,-50.00",
      "03/22/2025,ATM WITHDRAWAL,-60.00",
      "03/23/2025,DEPOSIT,97.00",
      "03/24/2025,ZQX TRADING,15.00",
    ),
    "statement",
  );
  const [check, feed, , deposit, odd] = (await run("rows --month 2025-03")).match(/doc_\S+/g) ?? [];

  expect(await run(`pay ${bill} ${check} --amount 250`)).toContain("Still owed: 590.00 USD");
  expect(await run(`split-row ${feed} --expense 30 --transfer 15 --unsorted 5`)).toContain(
    "expense -30.00, unsorted -5.00, transfer -15.00",
  );
  await run(`split-row ${deposit} --income 100 --expense -3`);
  expect(await run(`mark-row ${odd} unsorted`)).toContain("in no total");
  expect(await books.amounts()).toEqual([300, 3000, 5000, 84_000]);

  const unsorted = [{ currency: "USD", count: 3, out_cents: 6500, in_cents: 1500 }];
  expect(await books.get("/v1/reports/expenses")).toMatchObject({ totals: [{ amount_cents: 92_300 }], unsorted });
  expect((await books.get("/v1/reports/expenses?from=2025-04-01")).unsorted).toEqual([]);
  expect(await books.get("/v1/snapshot")).toMatchObject({ unsorted, deposits: [{ count: 1, amount_cents: 10_000 }] });
  expect((await books.get("/v1/warehouse/transfers")).totals).toMatchObject([{ count: 1, amount_cents: -1500 }]);
  for (const command of ["report", "expenses", "snapshot", "export beancount"]) {
    expect(await run(command)).toContain("Unsorted, and in no total: 65.00 USD out and 15.00 USD in, in 3 bank rows.");
  }

  await run(/mazda (sort \S+ transfer)/.exec(await run("review"))?.[1] ?? "");
  expect(await books.list("/v1/review-notes")).toEqual([]);
  await run(`unmatch ${bill} --row ${check}`);
  expect(await books.amounts()).toEqual([300, 3000, 30_000, 84_000]);
});

test("a treasurer makes a fund, splits a deposit, places a slip and reads the fund's balance", async () => {
  const books = uploadedBooks(server);
  const env = { MAZDA_URL: server.url, MAZDA_TOKEN: server.token };
  const run = async (line: string) => (await mazda.run([...line.split(" "), "--entity", books.entity], env)).stdout;
  await books.ingest(csvText("03/17/2025,DEPOSIT,500.00", "03/21/2025,ORCHARD FEED,-50.00"), "statement");
  const slip = await books.ingest("Deposit Slip\nCash 500.00\nTotal 500.00", "other");
  const [[deposit], [feed]] = [await books.list("/v1/deposits"), await books.list("/v1/expenses")];
  await run("add-fund Roof --restricted --opening 1,000");
  await run(`split-deposit ${deposit.id} --part 300:donations:Tenney:Roof --part 200`);
  await run(`edit-income ${deposit.id} --part 2 --category sales`);
  await run(`edit-expense ${feed.id} --fund roof`);
  expect(await run("review")).toContain(`mazda support ${slip.id} ROW`);
  expect(await run(`support ${slip.id} ${deposit.id}`)).toContain("mazda undo chg_");
  expect(await run("income")).toMatch(/Tenney +donations +roof[\s\S]*sales[\s\S]*Total: 500\.00 USD/);
  expect(await run("funds")).toMatch(/restricted fund +1,?000\.00 +300\.00 +50\.00 +1,?250\.00/);
});
