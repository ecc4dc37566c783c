import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { metered, takeCounts } from "../../../bench/speed/meter.ts";
import { SCHEMA } from "../../../durable-objects/books/schema.ts";
import { openBooks, orders } from "../../support/paperwork.ts";
import { bank, outcome, paper } from "../../support/payments.ts";
import { useServer } from "../../support/server.ts";

const server = useServer({ rewire: metered });
const day = (at) => new Date(Date.UTC(2025, 0, 1 + at)).toISOString().slice(0, 10);

test("a receipt reads no more of the books for its shop's unpaid receipts of other weeks", async () => {
  async function rowsRead(others) {
    const earlier = Array.from({ length: others }, (_, at) => paper(`r${at}`, day(at % 20), 9000 + at, "Kestrel Cafe"));
    const books = await openBooks(server, bank([day(41), 2400, "TST* OWNER NAME"]));
    await books.post(...earlier);
    await takeCounts(server);
    await books.post(paper("new", day(40), 2000, "Kestrel Cafe"));
    const counts = await takeCounts(server);
    expect((await books.notes()).map(({ kind }) => kind)).toEqual(["possible_payment"]);
    return counts["Object rows read"];
  }
  const [few, many] = [await rowsRead(5), await rowsRead(100)];
  expect(few).toBeGreaterThan(0);
  expect(many).toBeLessThan(few + 20);
});

test.each([
  ["O'Malley's Cafe", "O'MALLEY'S CAFE"],
  ["O'Malley's Cafe", "O’MALLEY’S CAFE"],
  ["O'Malley's Cafe", "O`MALLEY`S CAFE"],
  ["Sostrene Cafe", "SØSTRENE CAFE"],
])("%s is found deep in a row's text as %s, whichever came first", async (seller, name) => {
  const papers = [paper("r", day(0), 5000, seller), bank([day(1), 5937, `SQ *GOSQ.COM ${name} DAYTON OH`])];
  for (const order of orders(papers))
    expect(await outcome(await openBooks(server, ...order))).toEqual([[[5937, 0]], []]);
});

test("a batch of receipts reads the open checks and receipts once, and a check still repays them", async () => {
  async function rowsRead(count) {
    const checks = Array.from({ length: 40 }, (_, at) => [day(5 * at), 700_001 + 2 * at, `CHECK ${100 + at}`]);
    const books = await openBooks(server, bank(...checks, [day(9), 5567, "ZELLE TO LENA VOSS REIMBURSEMENT"]));
    await books.post(...checks.map(([date], at) => paper(`old${at}`, date, 6000 + 2 * at, "Oakmere Water")));
    const repaid = [paper("a", day(1), 2000, "Elm Supply"), paper("b", day(2), 3567, "Pell Parking")];
    const others = Array.from({ length: count }, (_, at) => paper(`r${at}`, day(20 + at), 8000 + 2 * at, "Moss Books"));
    await takeCounts(server);
    await books.post(...repaid, ...others);
    const counts = await takeCounts(server);
    const paid = (await books.expenses()).filter(({ amount_cents }) => amount_cents < 6000);
    expect(paid.map(({ amount_cents, owed_cents }) => [amount_cents, owed_cents]).sort()).toEqual([
      [2000, 0],
      [3567, 0],
    ]);
    return counts["Object rows read"];
  }
  const [two, twenty] = [await rowsRead(0), await rowsRead(18)];
  expect(twenty).toBeLessThan(5 * two);
});

test("the index of words holds the open rows and nothing else, after any writes", () => {
  const db = new DatabaseSync(":memory:");
  db.exec(`pragma recursive_triggers = on; ${SCHEMA.join(";")}`);
  const columns =
    "id, side, settled, description, kind, unit_id, position, date, amount_cents, currency, marks, vouched, decided";
  const values = "?1, ?2, ?3, ?4, 'statement', '', 0, '', 0, '', '{}', '{}', '{}'";
  const writes = [
    `insert or replace into evidence (${columns}) values (${values})`,
    "update evidence set side = ?2, settled = ?3, description = ?4 where id = ?1",
    "delete from evidence where id = ?1 and coalesce(?4, 1) is not null",
  ].map((text) => db.prepare(text));
  const ids = (query) =>
    db
      .prepare(query)
      .all()
      .map(({ seq }) => seq);
  const write = fc.tuple(
    fc.nat(2),
    fc.constantFrom("a", "b", "c"),
    fc.constantFrom("debit", "check", "credit", "purchase"),
    fc.constantFrom(null, "payee", "exact"),
    fc.constantFrom(null, "LOWE'S 12", "LOWES", "KESTREL"),
  );
  fc.assert(
    fc.property(write, ([which, ...row]) => {
      writes[which].run(...row);
      expect(ids("select rowid as seq from _open_row_words('lowes') order by 1")).toEqual(
        ids(`select seq from evidence where side in ('debit', 'check') and settled is not 'exact'
          and description like 'LOWE%' order by 1`),
      );
    }),
    { seed: 21, numRuns: 500 },
  );
});
