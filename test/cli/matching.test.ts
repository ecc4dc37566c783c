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
  const bank = await books.ingest(
    csvText("03/15/2025,ZQX TRADING,-42.17", "03/28/2025,ZELLE TO A HELPER,-12.00"),
    "statement",
  );

  await run(/mazda (resolve \S+ --choose)/.exec(await run("review"))?.[1] ?? "");
  expect(await books.amounts()).toEqual([500, 700, 1200, 4217]);
  expect(await run(`unmatch ${bought[0]}`)).toContain("mazda undo chg_");
  expect(await run(`mark-paid ${bought[0]}`)).toContain("42.17 USD");
  expect(await books.amounts()).toEqual([500, 700, 1200, 4217, 4217]);
  await run(`match ${bought[0]} ${bank.expense_ids[0]}`);
  await run(`settle ${bank.expense_ids[1]} ${bought[1]} ${bought[2]}`);
  expect(await books.amounts()).toEqual([1200, 4217]);

  expect(await run("report")).toMatch(/^Total +54\.17 USD/);
  expect((await run("export")).match(/,\d+\.\d\d,/g)).toEqual([",42.17,", ",12.00,"]);
}, 120_000);
