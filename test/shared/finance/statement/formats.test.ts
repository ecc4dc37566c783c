import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { reduceDescriptor } from "../../../../src/shared/finance/descriptor/reduce.ts";
import { readExport as read, summary } from "../../../support/exports.ts";

const swift = (account, opening, entries, closing) =>
  `:20:REF\n:25:${account}\n:28C:1/1\n:60F:C251230EUR${opening}\n${entries}\n:62F:C260105EUR${closing}\n-\n`;
const ELM = ":61:2601020102D10,NTRFNONREF//B1\n:86:Elm Yard";

const balance = (code, amount) =>
  `<Bal><Tp><CdOrPrtry><Cd>${code}</Cd></CdOrPrtry></Tp><Amt Ccy="CHF">${amount}</Amt><CdtDbtInd>CRDT</CdtDbtInd></Bal>`;
const entry = (amount, way, more = "", status = "<Sts>BOOK</Sts>") =>
  `\n<Ntry><Amt Ccy="CHF">${amount}</Amt><CdtDbtInd>${way}</CdtDbtInd>${status}<BookgDt><Dt>2026-01-05</Dt></BookgDt>${more}</Ntry>`;
const payment = (amount, creditor) =>
  `<TxDtls><Amt Ccy="CHF">${amount}</Amt><RltdPties><Dbtr><Nm>Us</Nm></Dbtr><Cdtr><Nm>${creditor}</Nm></Cdtr></RltdPties></TxDtls>`;
const details = (...payments) => `<NtryDtls>${payments.join("")}</NtryDtls>`;
const statement = (body, account = "CH0000001234") =>
  `<Stmt><Acct><Id><IBAN>${account}</IBAN></Id></Acct>${body}</Stmt>`;
const camt = (...statements) => `<Document><BkToCstmrStmt>${statements.join("")}</BkToCstmrStmt></Document>`;

describe("MT940", () => {
  test("a statement gives its account, its balances and both dates of an entry over New Year", async () => {
    const reading = await read(swift("NL00BANK0000004410", "100,", ":61:2512310102DR10,5NCHK1042//B1", "89,50"));
    expect(reading).toMatchObject({
      outcome: "read",
      statement: { account: "4410", currency: "EUR", opening_cents: 10000, closing_cents: 8950 },
    });
    expect(reading.statement.rows).toMatchObject([
      { date: "2025-12-31", posted_date: "2026-01-02", amount_cents: -1050, check_number: "1042", bank_id: "B1" },
    ]);
  });

  test("a reversal goes the other way, and an expected entry is left out", async () => {
    const entries = ":61:260102RD7,NTRF\n:86:Elm\n:61:260102RC2,NTRF\n:86:Oak\n:61:260103ED9,NTRF\n:86:Ash";
    const reading = await read(swift("1", "0,", entries, "5,"));
    expect(summary(reading)).toEqual(["read", "2026-01-02 700 Elm", "2026-01-02 -200 Oak"]);
    expect(reading.statement.left_out).toEqual([{ line: 8, why: "pending" }]);
  });

  test.each([
    [
      "numbered subfields",
      "105?00LASTSCHRIFT?20EREF+77?21SVWZ+Papier?32Holm Schreibwa\nren?33 GmbH",
      "Holm Schreibwaren GmbH",
    ],
    ["slashed subfields", "/EREF/77/BENM//NAME/Holm Pap\nier/REMI/Factuur 8", "Holm Papier"],
    ["an account number first", "NL00BANK0000001111 Holm Papier", "Holm Papier"],
  ])("the payee is found in a narrative with %s", async (_, narrative, payee) => {
    const { statement } = await read(swift("1", "10,", `:61:260102D10,NTRF\n:86:${narrative}`, "0,"));
    expect(reduceDescriptor(statement.rows[0].description)).toBe(payee);
  });

  test("each of two accounts is checked against its own balances", async () => {
    const good = await read(swift("1111", "10,", ELM, "0,") + swift("2222", "50,", ELM, "40,"));
    expect([good.outcome, good.statement.rows.map((row) => row.account)]).toEqual(["read", ["1111", "2222"]]);
    const file = swift("1111", "10,", ELM, "0,") + swift("2222", "50,", ELM, "39,");
    expect(await read(file)).toMatchObject({
      question: "accept",
      reason: expect.stringMatching(/line 9\b.* by 1\.00/),
    });
    expect((await read(file, { answer: { accept: true } })).outcome).toBe("read");
  });

  test("a statement that is missing between two others is asked about", async () => {
    const reading = await read(swift("1", "50,", ELM, "40,") + swift("1", "30,", ELM, "20,"));
    expect(reading).toMatchObject({
      outcome: "read",
      statement: { balance_gap: expect.stringMatching(/10\.00 away/) },
    });
  });

  test("balances that fail throughout are a note that names both faults, and a single slip holds the file", async () => {
    const often = await read(swift("1", "50,", ELM, "45,") + swift("1", "30,", ELM, "20,"));
    expect([often.outcome, often.statement.balance_gap]).toEqual(["read", expect.stringMatching(/away.* 1 statement/)]);
    expect((await read(swift("1", "50,", ELM, "45,") + swift("1", "45,", ELM, "35,"))).question).toBe("accept");
  });

  test.each([
    ["no closing balance", swift("1", "10,", ELM, "0,").replace(/:62F.*/s, ""), "accept"],
    ["a garbled amount", swift("1", "10,", ":61:260102D1O,00NTRF", "0,"), "skip_lines"],
    ["a total that its entries miss", `:20:R\n:25:1\n:34F:EUR0,\n${ELM}\n:90D:2EUR25,\n`, "accept"],
  ])("a file with %s is held", async (_, file, question) => {
    expect((await read(file)).question).toBe(question);
  });
});

describe("CAMT", () => {
  test("a batch is a row for each payment, unless they miss its amount", async () => {
    const batch = (total) => camt(statement(entry(total, "DBIT", details(payment("4", "Elm"), payment("6.5", "Oak")))));
    expect(summary(await read(batch("10.50")))).toEqual(["read", "2026-01-05 -400 Elm", "2026-01-05 -650 Oak"]);
    expect(summary(await read(batch("12.00")))).toEqual(["read", "2026-01-05 -1200 "]);
  });

  test("a returned payment is money in from its creditor, and a pending entry is left out", async () => {
    const returned = entry("4", "CRDT", `<RvslInd>true</RvslInd>${details(payment("4", "Elm &amp; Co"))}`);
    const pending = entry("9", "DBIT", "", "<Sts><Cd>PDNG</Cd></Sts>");
    const reading = await read(camt(statement(balance("OPBD", 1) + balance("CLBD", 5) + returned + pending)));
    expect(summary(reading)).toEqual(["read", "2026-01-05 400 Elm & Co"]);
    expect(reading.statement).toMatchObject({
      account: "1234",
      currency: "CHF",
      left_out: [{ line: 2, why: "pending" }],
    });
  });

  test.each([
    ["a report", (xml) => xml.replaceAll("BkToCstmrStmt", "BkToCstmrAcctRpt").replaceAll("Stmt>", "Rpt>")],
    [
      "a notification",
      (xml) => xml.replaceAll("BkToCstmrStmt", "BkToCstmrDbtCdtNtfctn").replaceAll("Stmt>", "Ntfctn>"),
    ],
    ["a file with prefixed names", (xml) => xml.replace(/<(\/?)/g, "<$1ns2:")],
  ])("%s reads as a statement does", async (_, respell) => {
    const file = camt(statement(entry("4", "DBIT", details(payment("4", "Elm")))));
    expect(summary(await read(respell(file)))).toEqual(["read", "2026-01-05 -400 Elm"]);
  });

  test.each([
    [
      "a closing balance that it misses",
      camt(statement(balance("PRCD", 9) + balance("CLBD", 4) + entry("4", "DBIT"))),
      "accept",
    ],
    ["no end", camt(statement(entry("4", "DBIT"))).replace(/<\/Stmt>.*/, ""), "accept"],
    ["an entry with no direction", camt(statement(entry("4", ""))), "skip_lines"],
  ])("a file with %s is held", async (_, file, question) => {
    expect((await read(file)).question).toBe(question);
  });
});

describe("QIF", () => {
  test("lists that are not payments give no rows, and an opening balance is none", async () => {
    const file = `!Type:Cat\nNFood\nDMeals\nT\n^\n!Account\nNMain 4410\nTBank\n^\n!Type:Bank\nD1/ 1' 6\nT500.00\nPOpening Balance\n^
D1/14' 6\nU-1,200.00\nT-1,200.00\nN1042\nPElm Yard\nSRent\n$-1,000.00\nSHeat\n$-200.00\n^\n!Type:Invst\nD1/15' 6\nNBuy\nT90.00\n^\n`;
    const reading = await read(file);
    expect(summary(reading)).toEqual(["read", "2006-01-14 -120000 Elm Yard"]);
    expect(reading.statement).toMatchObject({
      account: "4410",
      opening_cents: 50000,
      rows: [{ check_number: "1042" }],
    });
    expect(reading.statement.left_out.map(({ why }) => why)).toEqual(["a balance", "an investment"]);
  });

  test("dates that could be either way are asked about only when nothing settles them", async () => {
    const file = "!Type:Bank\nD02/03/2026\nT-4,50\nPElm\n^\n";
    expect((await read(file, { date_order: null })).question).toBe("date_order");
    expect(summary(await read(file, { date_order: "DMY" }))).toEqual(["read", "2026-03-02 -450 Elm"]);
    expect(summary(await read(`${file}D25/03/2026\nT-1\nPOak\n^`))[1]).toBe("2026-03-02 -450 Elm");
  });

  test("a card's thanks for a negative payment turn its signs round", async () => {
    const file = "!Type:CCard\nD1/14/26\nT5.00\nPElm\n^\nD1/15/26\nT-9.00\nPPayment - thank you\n^";
    expect(summary(await read(file))).toEqual(["read", "2026-01-14 -500 Elm", "2026-01-15 900 Payment - thank you"]);
  });

  test.each([
    ["parts that miss their total", "!Type:Bank\nD1/14/26\nT-5.00\nSFood\n$-4.00\n^", "accept"],
    ["no end", "!Type:Bank\nD1/14/26\nT-5.00\n^\nD1/15/26\nT-1", "accept"],
    ["no amount", "!Type:Bank\nD1/14/26\nPElm\n^", "skip_lines"],
    ["only positive amounts on a card", "!Type:CCard\nD1/14/26\nT5.00\nPElm\n^", "money_out"],
  ])("a file with %s is held", async (_, file, question) => {
    expect((await read(file)).question).toBe(question);
  });
});

describe("OFX", () => {
  const list = (fields) => `<BANKTRANLIST><STMTTRN><DTPOSTED>20260128<TRNAMT>-5.00${fields}</STMTTRN></BANKTRANLIST>`;
  const rowOf = async (fields) => (await read(`<OFX><STMTRS>${list(fields)}</STMTRS></OFX>`)).statement.rows[0];

  test("the purchase's date is the row's, unless it is a placeholder", async () => {
    expect(await rowOf("<DTUSER>20260125")).toMatchObject({ date: "2026-01-25", posted_date: "2026-01-28" });
    expect(await rowOf("<DTUSER>19700101")).toMatchObject({ date: "2026-01-28", posted_date: null });
  });

  test.each([
    ["<NAME>DEBIT CARD PURCHASE<MEMO>ELM YARD", "ELM YARD"],
    ["<NAME>Withdrawal<MEMO>ELM YARD", "ELM YARD"],
    ["<NAME>ELM YARD<MEMO>Garden supplies", "ELM YARD"],
    ["<NAME>CHECK 1042<MEMO>Cleared item", null],
  ])("the payee of %s is %s", async (fields, payee) => {
    expect(reduceDescriptor((await rowOf(fields)).description)).toBe(payee);
  });

  test("a list of transactions with nothing around it is a whole file", async () => {
    expect(summary(await read(list("<NAME>Elm")))).toEqual(["read", "2026-01-28 -500 Elm"]);
  });

  test("a file of trades alone is refused", async () => {
    const file = "<OFX><INVSTMTRS><BUYSTOCK><INVTRAN><FITID>1</INVTRAN><TOTAL>-5</BUYSTOCK></INVSTMTRS></OFX>";
    expect(summary(await read(file))).toEqual([expect.stringMatching(/only investments/)]);
  });
});

test.each([
  "SENT ZELLE PMT ID 552795162 TO Ines Brandt",
  "Zelle payment to Ines Brandt JPM99a1b2c",
  "ZELLE TO INES BRANDT ON 03/02 REF #PP0R7 MOWING",
  "Zelle Transfer Conf# k2x9a; Ines, Brandt",
  "INTERAC E-TRANSFER SENT TO INES BRANDT",
])("the payee of %s is the person", (description) => {
  expect(reduceDescriptor(description).toLowerCase()).toBe("ines brandt");
});

test("any amounts read back exactly from each format", async () => {
  const size = (cents, mark) => (Math.abs(cents) / 100).toFixed(2).replace(".", mark);
  const amounts = fc.array(fc.integer({ min: -90_000_000, max: 90_000_000 }).filter(Boolean), {
    minLength: 1,
    maxLength: 8,
  });
  const property = fc.asyncProperty(amounts, fc.constantFrom("\n", "\r\n"), async (all, end) => {
    const closing = all.reduce((sum, cents) => sum + cents, 900_000_000);
    const files = [
      swift(
        "1",
        "9000000,",
        all.map((cents) => `:61:260105${cents < 0 ? "D" : "C"}${size(cents, ",")}NTRF`).join("\n"),
        size(closing, ","),
      ),
      camt(statement(all.map((cents) => entry(size(cents, "."), cents < 0 ? "DBIT" : "CRDT")).join(""))),
      `!Type:Bank\n${all.map((cents) => `D1/15/26\nT${cents < 0 ? "-" : ""}${size(cents, ".")}\n^\n`).join("")}`,
    ];
    for (const file of files) {
      const { outcome, statement } = await read(file.replaceAll("\n", end));
      expect([outcome, statement.rows.map((row) => row.amount_cents)]).toEqual(["read", all]);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});
