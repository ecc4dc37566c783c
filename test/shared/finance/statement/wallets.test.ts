import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatCents } from "../../../../src/shared/core/money.ts";
import type { Statement } from "../../../../src/shared/finance/contracts/statement.ts";
import { foreignIn } from "../../../../src/shared/finance/statement/currency.ts";
import { readExport } from "../../../support/exports.ts";

async function read(file: string): Promise<Statement> {
  const reading = await readExport(file.replace(/^ +/gm, ""), { date_order: "MDY", today: "2026-12-31" });
  if (reading.outcome !== "read") throw new Error(reading.reason);
  return reading.statement;
}

const brief = ({ rows }: Statement): string[] =>
  rows.map(({ flow, amount_cents, fee_cents, foreign }) =>
    [flow, amount_cents, fee_cents && `fee ${fee_cents}`, foreign && `${foreign.amount_cents} ${foreign.currency}`]
      .filter(Boolean)
      .join(" "),
  );

const ACTIVITY =
  "Date,Time,TimeZone,Name,Type,Status,Currency,Gross,Fee,Net,Transaction ID,Reference Txn ID,Balance,Balance Impact";
const VENMO = `Account Statement - (@alder-creek) ,,,,,,,,,,,,,,
  Account Activity,,,,,,,,,,,,,,
  ,ID,Datetime,Type,Status,Note,From,To,Amount (total),Amount (tip),Amount (fee),Funding Source,Destination,Beginning Balance,Ending Balance`;

test("PayPal's activity keeps what moved the balance, pending or not, and says what each row is", async () => {
  const statement = await read(`${ACTIVITY}
    04/13/2026,09:00:00,PDT,Ida Marsh,Donation Payment,Completed,USD,100.00,-2.48,97.52,A,,97.52,Credit
    04/14/2026,09:00:00,PDT,Pike Books,General Authorization,Pending,USD,-120.00,0.00,-120.00,B,,97.52,Memo
    04/14/2026,09:00:00,PDT,PayPal,Account Hold for Open Authorization,Pending,USD,-97.52,0.00,-97.52,C,B,0.00,Debit
    04/15/2026,09:00:00,PDT,PayPal,Reversal of General Account Hold,Completed,USD,97.52,0.00,97.52,D,C,97.52,Credit
    04/15/2026,09:00:00,PDT,Pike Books,PreApproved Payment Bill User Payment,Completed,USD,-120.00,0.00,-120.00,E,B,-22.48,Debit
    04/15/2026,09:00:00,PDT,,Bank Deposit to PP Account ,Pending,USD,22.48,0.00,22.48,F,E,0.00,Credit
    04/16/2026,09:00:00,PDT,Pike Books,Payment Refund,Completed,USD,80.00,0.00,80.00,G,E,80.00,Credit
    04/17/2026,09:00:00,PDT,Ida Marsh,Payment Refund,Completed,USD,-20.00,0.40,-19.60,H,A,60.40,Debit
    04/18/2026,09:00:00,PDT,Ida Marsh,Chargeback,Completed,USD,-30.00,0.00,-30.00,I,A,30.40,Debit
    04/18/2026,09:00:00,PDT,PayPal,Chargeback Fee,Completed,USD,-20.00,0.00,-20.00,J,A,10.40,Debit
    04/19/2026,09:00:00,PDT,,User Initiated Withdrawal,Completed,USD,-10.00,-0.25,-10.25,K,,0.15,Debit`);
  expect(statement).toMatchObject({ account: "PayPal", account_type: "wallet", opening_cents: 0, closing_cents: 15 });
  expect(statement.left_out).toEqual([{ line: 2, why: "an authorisation" }]);
  expect(brief(statement)).toEqual([
    ...["deposit 9752 fee 248", "transfer -9752", "transfer 9752", "purchase -12000", "transfer 2248", "refund 8000"],
    ...["deposit -1960 fee -40", "deposit -3000", "purchase -2000", "transfer -1025 fee 25"],
  ]);
});

test("in a monthly statement, listed by currency, a foreign purchase and a foreign gift count at home", async () => {
  const statement =
    await read(`Date,Time,Time Zone,Description,Currency,Gross,Fee,Net,Balance,Transaction ID,Name,Reference Txn ID
    4/14/2026,10:00:00,America/Chicago,Express Checkout Payment,EUR,-40.00,0.00,-40.00,-40.00,A,Verlag Ost,
    4/14/2026,10:00:00,America/Chicago,General Currency Conversion,EUR,40.00,0.00,40.00,0.00,B,,A
    4/20/2026,11:00:00,America/Chicago,Donation Payment,EUR,100.00,-4.00,96.00,96.00,C,Jo Brandt,
    4/20/2026,11:00:00,America/Chicago,General Currency Conversion,EUR,-96.00,0.00,-96.00,0.00,D,,C
    4/14/2026,10:00:00,America/Chicago,General Credit Card Deposit,USD,45.00,0.00,45.00,45.00,E,,A
    4/14/2026,10:00:00,America/Chicago,General Currency Conversion,USD,-45.00,0.00,-45.00,0.00,F,,A
    4/20/2026,11:00:00,America/Chicago,General Currency Conversion,USD,105.60,0.00,105.60,105.60,G,,C`);
  expect(brief(statement)).toEqual([
    ...["transfer -4000", "transfer 4000", "transfer 9600", "transfer -9600", "transfer 4500"],
    ...["purchase -4500 4000 EUR", "deposit 10560 fee 440 10000 EUR"],
  ]);
  expect(statement.rows[5]?.description).toBe("Verlag Ost");
});

test("a Venmo payment from a bank account comes with its funding, so the balances add up", async () => {
  const statement = await read(`${VENMO}
    ,,,,,,,,,,,,,$10.00,
    ,1,2026-05-13T10:00:00,Payment,Complete,refund of transfer fee,Ida Marsh,Alder Creek,+ $200.00,,,,Venmo balance,,
    ,2,2026-05-14T10:00:00,Charge,Complete,mowing,Ned Ruiz,Alder Creek,- $300.00,,,Harbor FCU Checking *7731,,,
    ,3,2026-05-15T10:00:00,Instant Transfer,Complete,,,,- $100.00,,- $1.75,,Visa *4410,,
    ,,,,,,,,,,,,,,$110.00`);
  expect(statement).toMatchObject({ account: "Venmo @alder-creek", opening_cents: 1_000, closing_cents: 11_000 });
  expect(brief(statement)).toEqual(["deposit 20000", "transfer 30000", "purchase -30000", "transfer -10000 fee 175"]);
  expect(statement.rows[2]?.description).toBe("Ned Ruiz");
});

test("Venmo's balances show whether a fee is within the amount, and hold a file that misses them", async () => {
  const file = (closing: string): string => `${VENMO}
    ,,,,,,,,,,,,,$0.00,
    ,1,2026-05-13T10:00:00,Payment,Complete,gift,Ida Marsh,Alder Creek,+ $100.00,,- $2.00,,Venmo balance,,
    ,,,,,,,,,,,,,,$${closing}`;
  expect(brief(await read(file("98.00")))).toEqual(["deposit 9800 fee 200"]);
  expect(brief(await read(file("100.00")))).toEqual(["deposit 10000 fee 200"]);
  await expect(read(file("70.00"))).rejects.toThrow(/closing balance/);
});

test.each([
  [
    "a Venmo business profile",
    `Transaction ID,Date,Time (UTC),Type,Status,Note,From,To,Amount (total),Amount (tip),Amount (tax),Amount (net),Amount (fee),Funding Source,Destination
    1,05/13/2026,10:00:00,Payment,Complete,gift,Ida Marsh,Alder Creek,+ $50.00,0,0,$48.95,$1.05,,Venmo balance
    2,05/14/2026,10:00:00,Standard Transfer,Issued,,,,- $48.95,0,0,,0,,Harbor FCU *7731`,
    ["deposit 4895 fee 105", "transfer -4895"],
  ],
  [
    "Stripe's balance transactions",
    `id,Type,Source,Amount,Fee,Net,Currency,Created (UTC),Available On (UTC),Description
    txn_5,payout,po_1,-12.60,0.00,-12.60,usd,2026-05-17 00:10,2026-05-17 00:00,STRIPE PAYOUT
    txn_4,stripe_fee,,-4.00,0.00,-4.00,usd,2026-05-16 10:00,2026-05-16 00:00,Billing - Usage Fee
    txn_3,adjustment,dp_1,-50.00,15.00,-65.00,usd,2026-05-15 10:00,2026-05-15 00:00,Chargeback withdrawal for ch_2
    txn_2,refund,re_1,-15.20,0.00,-15.20,usd,2026-05-14 10:00,2026-05-14 00:00,REFUND FOR CHARGE
    txn_1,charge,ch_1,100.00,3.20,96.80,usd,2026-05-13 10:00,2026-05-15 00:00,Retreat fee`,
    ["transfer -1260", "purchase -400", "deposit -6500 fee 1500", "deposit -1520", "deposit 9680 fee 320"],
  ],
  [
    "Stripe's list of payments",
    `id,Created date (UTC),Amount,Amount Refunded,Currency,Captured,Converted Amount,Converted Amount Refunded,Converted Currency,Description,Fee,Refunded date (UTC),Status,Taxes On Fee,Card ID
    ch_1,2026-05-13 10:00:00,90.00,0.00,eur,true,100.00,0.00,usd,Gift,4.20,,Paid,0.00,pm_1
    ch_2,2026-05-14 10:00:00,50.00,50.00,usd,true,50.00,50.00,usd,Gift,1.75,2026-05-20 08:00:00,Refunded,0.00,pm_2
    ch_3,2026-05-15 10:00:00,25.00,0.00,usd,false,,,,Gift,0.00,,Failed,0.00,pm_3`,
    ["deposit 9580 fee 420", "deposit 4825 fee 175", "deposit -5000"],
  ],
  [
    "Square's transactions, without what was paid in cash",
    `Date,Time,Gross Sales,Discounts,Net Sales,Tax,Tip,Total Collected,Source,Card,Cash,Other Tender,Fees,Net Total,Transaction ID,Description,Event Type
    2026-05-13,10:00:00,$30.00,$0.00,$30.00,$0.00,$2.00,$32.00,Point of Sale,$32.00,$0.00,$0.00,-$0.93,$31.07,a,Book sale,Payment
    2026-05-13,10:05:00,$8.00,$0.00,$8.00,$0.00,$0.00,$8.00,Point of Sale,$0.00,$8.00,$0.00,$0.00,$8.00,b,Book sale,Payment
    2026-05-14,10:00:00,-$10.00,$0.00,-$10.00,$0.00,$0.00,-$10.00,Point of Sale,-$10.00,$0.00,$0.00,$0.26,-$9.74,c,Book sale,Refund`,
    ["deposit 3107 fee 93", "deposit -974 fee -26"],
  ],
  [
    "a donation platform's gifts",
    `Date,Donor Name,Fund,Type,Amount,Processing Fee,Platform Fee,Status
    05/13/2026,Ida Marsh,General,Bank transfer,200.00,1.90,3.00,Succeeded
    05/14/2026,Ned Ruiz,Roof,Card,40.00,1.46,0.60,Failed`,
    ["deposit 19510 fee 490"],
  ],
  [
    "Wise's history",
    `ID,Status,Direction,Created on,Finished on,Source fee amount,Source fee currency,Target fee amount,Source name,Source amount (after fees),Source currency,Target name,Target amount (after fees),Target currency
    TRANSFER-1,COMPLETED,IN,2026-05-13 10:00:00,2026-05-13 10:00:00,1.20,USD,,Alder Creek,900.00,USD,Alder Creek,900.00,USD
    TRANSFER-2,COMPLETED,OUT,2026-05-14 10:00:00,2026-05-15 10:00:00,6.10,USD,,Alder Creek,300.00,USD,Hope School,38700.00,KES
    TRANSFER-3,CANCELLED,OUT,2026-05-15 10:00:00,,6.10,USD,,Alder Creek,300.00,USD,Hope School,38700.00,KES
    BALANCE_TRANSACTION-4,COMPLETED,NEUTRAL,2026-05-16 10:00:00,2026-05-16 10:00:00,0.50,USD,,Alder Creek,100.00,USD,Alder Creek,90.00,EUR`,
    ["transfer 90000 fee 120", "purchase -30610 fee 610 3870000 KES", "transfer -10050 fee 50", "transfer 9000"],
  ],
  [
    "Wise's statement",
    `TransferWise ID,Date,Amount,Currency,Description,Running Balance,Exchange From,Exchange To,Payer Name,Payee Name,Merchant,Total fees,Exchange To Amount
    CARD-3,16-05-2026,-22.60,USD,Card transaction of 20.00 EUR issued by Cafe Ost,171.30,USD,EUR,,,Cafe Ost,0.10,20.00
    TRANSFER-2,14-05-2026,-306.10,USD,Sent money to Hope School,193.90,,,,Hope School,,6.10,
    TRANSFER-1,13-05-2026,500.00,USD,Topped up account,500.00,,,,,,0.00,`,
    ["purchase -2260 fee 10 2000 EUR", "purchase -30610 fee 610", "transfer 50000"],
  ],
])("gross, fee and kind are read from %s", async (_, file, rows) => {
  const statement = await read(file);
  expect(statement.account_type).toBe("wallet");
  expect(brief(statement)).toEqual(rows);
});

test("Venmo's rows add up to its balances however each payment was funded", async () => {
  const payment = fc.record({ cents: fc.integer({ min: -90_000, max: 90_000 }).filter(Boolean), banked: fc.boolean() });
  const money = (cents: number): string => `"${cents < 0 ? "-" : "+"} $${formatCents(Math.abs(cents))}"`;
  const holds = async (payments: { cents: number; banked: boolean }[]): Promise<void> => {
    const moved = payments.reduce((sum, { cents, banked }) => sum + (banked && cents < 0 ? 0 : cents), 0);
    const lines = payments.map(
      ({ cents, banked }, id) =>
        `,${id},2026-05-13T10:00:00,Payment,Complete,,Ida,Ned,${money(cents)},,,${banked ? "Visa *4410" : "Venmo balance"},,,`,
    );
    const { rows } = await read([VENMO, ",,,,,,,,,,,,,$0.00,", ...lines, `,,,,,,,,,,,,,,${money(moved)}`].join("\n"));
    expect(rows.reduce((sum, row) => sum + row.amount_cents, 0)).toBe(moved);
  };
  await fc.assert(fc.asyncProperty(fc.array(payment, { minLength: 1, maxLength: 6 }), holds), { seed: 1, numRuns: 25 });
});

test.each([
  ["HOTEL OST BERLIN 1,250.00 EUR", "125000 EUR"],
  ["PIKE LTD LONDON GBP 12.50 @ 1.2710", "1250 GBP"],
  ["CAFE OST 07/15 EURO 18,40 X 1.1240 (EXCHG RATE)", "1840 EUR"],
  ["MAPLE INN 80.00 CANADIAN DOLLAR", "8000 CAD"],
  ["HOTEL OST 100,00 European Union Euro", "10000 EUR"],
  ["HOTEL OST 100.00 @ 00000001.1240000 EUR", "10000 EUR"],
  ["Hotel Ost 100.00 Eur", "10000 EUR"],
  ["KYOTO BOOKS 3500 JPY", "350000 JPY"],
  ["PIKE BOOKS 12.50 USD", undefined],
  ["TOP 10.00 STORE", undefined],
  ["EURO CAR PARTS 1182", undefined],
])("the foreign amount in %s is %s", (text, expected) => {
  const foreign = foreignIn(text, "USD");
  expect(foreign && `${foreign.amount_cents} ${foreign.currency}`).toBe(expected);
});

test("a card's columns give the foreign amount, and a title says that an account is savings", async () => {
  const card = await read(`Date,Description,Card No.,Amount,Foreign Amount,Foreign Currency
    05/13/2026,HOTEL OST,9082,-112.40,100.00,EUR\n05/14/2026,PIKE BOOKS,9082,-8.10,,`);
  expect(card.rows.map(({ foreign }) => foreign)).toEqual([{ amount_cents: 10_000, currency: "EUR" }, undefined]);
  const titled = (title: string): Promise<Statement> =>
    read(`${title},,,\nDate,Description,Amount,Balance\n05/13/2026,INTEREST,1.10,901.10\n05/14/2026,FEE,-5.00,896.10`);
  expect((await titled("Business Savings x4471")).account_type).toBe("savings");
  expect((await titled("Eastport Savings Bank")).account_type).toBe("bank");
});

test("a download that pays checks is no savings account, whatever its bank is called", async () => {
  const { account_type } = await read(`Eastport Savings - account ending 4471\n\nDate,Description,Amount,Balance
    05/13/2026,DEPOSIT,100.00,1000.00\n05/14/2026,CHECK 1042,-45.00,955.00`);
  expect(account_type).toBe("bank");
});

test("OFX gives its corrections, its original currency and its kind of account", async () => {
  const row = (tags: string): string => `<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20260513<TRNAMT>-55.00${tags}</STMTTRN>`;
  const statement =
    await read(`OFXHEADER:100\n\n<OFX><STMTRS><CURDEF>USD<BANKACCTFROM><ACCTID>4471<ACCTTYPE>SAVINGS</BANKACCTFROM>
    ${row("<FITID>3<CORRECTFITID>1<CORRECTACTION>REPLACE<NAME>PIKE")}
    ${row("<FITID>4<CORRECTFITID>2<CORRECTACTION>DELETE<NAME>PIKE")}
    ${row("<FITID>5<NAME>OST<ORIGCURRENCY><CURRATE>1.1<CURSYM>EUR</ORIGCURRENCY>")}</STMTRS></OFX>`);
  expect(statement).toMatchObject({
    account_type: "savings",
    rows: [
      { corrects: { bank_id: "1", replaces: true } },
      { corrects: { bank_id: "2", replaces: false } },
      { currency: "USD", foreign: { amount_cents: 5_000, currency: "EUR" } },
    ],
  });
});
