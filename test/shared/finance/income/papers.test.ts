import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatCents } from "../../../../src/shared/core/money.ts";
import { readIncome } from "../../../../src/shared/finance/income/givers.ts";
import { readIncomePaper } from "../../../../src/shared/finance/income/papers.ts";
import * as unspent from "../../../support/unspent.ts";

/** A bar stands for a line break. */
const read = (paper: string) =>
  readIncomePaper(
    { source: "text", lines: paper.split("|").map((text) => ({ text, page: 1 })) },
    { date_order: "MDY", organisation: unspent.ORGANISATION },
  );
const giftsOf = (paper: string) =>
  read(paper)?.reading.gifts.map(({ amount_cents, giver, fund }) => [amount_cents, giver, fund].join(" ").trim());

test.each([
  ["ZELLE FROM GRANT HOLLOWAY ON 03/02 REF # PP0R7X", "Grant Holloway", "donations"],
  ["Zelle payment from Mary Church 20417733", "Mary Church", "donations"],
  ['Zelle payment from ORLA TENNEY for "hall rent"; Conf# k2x9', "Orla Tenney", "rental_income"],
  ["ACH CREDIT VESKLUND FOUNDATION GRANT PPD ID: 9912", "Vesklund Foundation", "foundation_grants"],
  ["CITY OF DAYTON DES:GRANT PMT ID:4471 INDN:MAPLE RIDGE CO ID:1 CCD", "City Of Dayton", "government_grants"],
  [
    "ORIG CO NAME:FIDELITY CHARITABLE ORIG ID:11 DESC DATE: CO ENTRY DESCR:GRANT",
    "Fidelity Charitable",
    "foundation_grants",
  ],
  ["ACH DEPOSIT QUILLON MILLS", "Quillon Mills", null],
  ["INTEREST PAYMENT", null, "interest_income"],
  ["Monthly Dividend Earned", null, "interest_income"],
  ["MOBILE DEPOSIT REF 88123", null, null],
  ["DEPOSIT MADE IN A BRANCH/STORE", null, null],
  ["ATM CASH DEPOSIT 03/02 12 MAIN ST DAYTON OH", null, null],
  ["REMOTE ONLINE DEPOSIT # 1", null, null],
  ["Counter Credit", null, null],
  ["RETURNED DEPOSITED ITEM", null, null],
])("the bank's %s is from %s", (description, giver, category) => {
  expect(readIncome({ description, inWallet: false })).toEqual({ giver, category });
});

test.each([
  ["Rosa Okafor", "Rosa Okafor", "donations"],
  ["Gift from R Okafor", "R Okafor", "donations"],
  ["Refund: Rosa Okafor", "Rosa Okafor", "donations"],
  ["REFUND FOR CHARGE (Gift from Rosa Okafor)", "Rosa Okafor", "donations"],
  ["Stripe charge", null, "donations"],
  ["Spring appeal", null, "donations"],
  ["Gala ticket x2", null, "event_income"],
  ["Square Payment", null, "sales"],
])("a wallet's %s is from %s", (description, giver, category) => {
  expect(readIncome({ description, inWallet: true })).toEqual({ giver, category });
});

const SPLIT = ["30000 Orla Tenney Building", "15000 Pim Vesk General", "5000"];

test.each([
  [
    "columns with a summary by tender",
    "Offering Count Sheet|Date: 03/02/2025|Name          Check #   Fund        Amount|Orla Tenney   1042      Building    300.00|Pim Vesk      88        General     150.00|Loose cash                           50.00|Total checks 450.00|Total cash 50.00|Total deposit 500.00",
    SPLIT,
  ],
  [
    "a spreadsheet with no title",
    "Date,Donor,Check No,Fund,Amount|3/2/2025,Orla Tenney,1042,Building,300|3/2/2025,Pim Vesk,88,General,150|3/2/2025,Anonymous,,,50",
    SPLIT,
  ],
  [
    "lines with no headings",
    "Sunday Offering Count|March 2, 2025|Currency 45.00|Coin 5.00|Checks 450.00|Ck #1042 Orla Tenney - Building 300.00|Ck #88 Pim Vesk (General) $150.00|Total $500.00|Counted by Lee",
    [SPLIT[2], SPLIT[0], SPLIT[1]],
  ],
  [
    "a column for each fund",
    "Count Sheet|03/02/2025|Giver          General   Missions    Total|Orla Tenney     100.00     200.00   300.00|Pim Vesk                   200.00   200.00|Total           100.00     400.00   500.00",
    ["10000 Orla Tenney General", "20000 Orla Tenney Missions", "20000 Pim Vesk Missions"],
  ],
  [
    "lines that commas part",
    "Offering Count|March 2, 2025|Tenney, Orla, check 1042, Building, $300.00|Pim Vesk, General, $150.00|Cash: $50.00|Total: $500.00",
    ["30000 Tenney, Orla Building", SPLIT[1], SPLIT[2]],
  ],
  [
    "a sheet whose title goes on",
    "Offering Count Sheet, Early Service|03/02/2025|Orla Tenney  Building  300.00|Pim Vesk  General  150.00|Loose cash  50.00|Total  500.00",
    SPLIT,
  ],
  [
    "the treasurer's own record",
    "Deposit Record|03/02/2025|Orla Tenney  Building  300.00|Pim Vesk  General  150.00|Cash  50.00|Total deposit  500.00",
    SPLIT,
  ],
  [
    "a notice with a purpose",
    "Gift Notice|03/02/2025|Donor: Orla Tenney|Amount: $500.00|Purpose: Youth Camp",
    ["50000 Orla Tenney Youth Camp"],
  ],
  [
    "funds alone",
    "Offering Count|03/02/2025|Bills 100.00|Checks 400.00|Total 500.00|General Fund 350.00|Roof Fund 150.00",
    ["35000  General Fund", "15000  Roof Fund"],
  ],
  [
    "a slip's checks",
    "Deposit Slip|Date 03/02/2025|Cash 50.00|1042 Tenney 300.00|88 Vesk 150.00|Total 500.00",
    ["5000", "30000 Tenney", "15000 Vesk"],
  ],
  [
    "gifts that miss the total",
    "Offering Count|03/02/2025|Orla Tenney 300.00|Pim Vesk 150.00|Coins 5.00|Total 500.00",
    ["50000"],
  ],
  [
    "a platform's notice",
    "New Donation|March 2, 2025|You received a donation of $500.00|Donor: Orla Tenney|Designation: Roof|Fee $15.00|Net $485.00",
    ["50000 Orla Tenney Roof"],
  ],
  ["a bank's notice", "Harbor Bank|03/02/2025|Orla Tenney sent you $500.00", ["50000 Orla Tenney"]],
  [
    "a funder's letter",
    "Vesklund Foundation|March 2, 2025|Dear friends,|We are pleased to enclose a grant of $500.00 for the Roof Fund.|Sincerely",
    ["50000 Vesklund Foundation Roof Fund"],
  ],
])("the gifts are read from %s", (_, paper, gifts) => {
  expect(read(paper)?.reading).toMatchObject({ total_cents: 50000, dates: ["2025-03-02"] });
  expect(giftsOf(paper)).toEqual(gifts);
});

test("a slip's total is not the account's balance, and cash taken leaves a net", () => {
  const slip =
    "Harbor Bank|Deposit Ticket|03/02/2025|Checks 500.00|Subtotal 500.00|Less cash 20.00|Total deposit 480.00|Available balance 9,000.00";
  expect(read(slip)?.reading).toMatchObject({ kind: "deposit_slip", total_cents: 50000, net_cents: 48000 });
});

test("no purchase, withdrawal or processor's export is taken for such a paper", () => {
  const exported = "Date,Donor Name,Fund,Amount,Processing Fee|3/2/2025,Orla Tenney,Roof,50.00,1.75";
  const purchases = Object.values(unspent.SPENT);
  expect([exported, ...purchases].filter((paper) => read(paper)?.sure)).toEqual([]);
  expect(read(unspent.FILED["a cash withdrawal"])).toBeNull();
});

test.each([
  "Northgate Supply|INVOICE 4471|03/16/2025|Name    Envelopes    Amount|Offering boxes   200    84.00|Total 84.00",
  "Greenlight|03/18/2025|Name        Donors     Amount|Standard plan    2500    45.00|Amount due $45.00",
  "Volunteer Expense Form|03/17/2025|Name    Envelope   Amount|Orla Tenney   A   20.00|Total $20.00",
  "Northgate Supply|03/16/2025|Name    Envelope   Qty    Amount|Boxed set   No. 3   2    84.00|Total 84.00",
])("a bill whose headings speak of donors or envelopes is no count sheet: %s", (paper) => {
  expect(read(paper)?.sure).not.toBe(true);
});

test("whatever a sheet lists, its gifts sum to its total, and name a giver only if its own lines do", () => {
  const sheet = fc.array(fc.integer({ min: 100, max: 900_000 }), { minLength: 2, maxLength: 10 });
  const property = fc.property(sheet, fc.constantFrom(0, 1, 99), (cents, error) => {
    const total = cents.reduce((sum, each) => sum + each, error);
    const lines = cents.map((each, at) => `Orla Ten${"abcdefghij"[at]}  #${each % 9999}  ${formatCents(each)}`);
    const gifts = read(["Offering Count", ...lines, `Total ${formatCents(total)}`].join("|"))?.reading.gifts;
    expect(gifts?.map(({ amount_cents }) => amount_cents)).toEqual(error ? [total] : cents);
  });
  fc.assert(property, { seed: 20 });
});

test("a list of gifts has their date, and not that of its export", () => {
  const list = "Date  Donor  Amount|03/15/2026  Eastport Quilters  125.00|03/15/2026  Millrace Club  20.00";
  expect(read(`Exported: 04/27/2026|${list}`)?.reading.dates).toEqual(["2026-03-15"]);
});

const LIST = "Date,Donor,Fund,Amount|3/2/2025,Orla Tenney,Building,300.00";

test.each([
  ["15O.00", `${LIST}|3/2/2025,Pim Vesk,General,15O.00`],
  ["fifty", `${LIST}|,Pim Vesk,General,fifty`],
  ["#REF!", `${LIST}|3/2/2025,Pim Vesk,General,#REF!|Total,,,450.00`],
  ["12.505", `${LIST}|3/2/2025,Pim Vesk,General,12.505`],
  ["1,250.00", `${LIST}|3/2/2025,Pim Vesk,General,1,250.00`],
  ["2?.00", "Donor,General,Missions|Orla Tenney,10.00,|Pim Vesk,5.00,2?.00"],
  ["1O5.00", "Offering Count|Orla Tenney 300.00|Pim Vesk 1O5.00|Lee Marsh 20.00"],
])("a gift of %s is a doubt that names its line", (written, paper) => {
  expect(read(paper)?.doubt).toEqual({
    question: "skip_lines",
    reason: expect.stringContaining(`Line 3 has "${written}"`),
  });
});

test("a dated gift with no amount is a doubt", () => {
  expect(read(`${LIST}|3/2/2025,Pim Vesk,General,`)?.doubt?.reason).toContain("Line 3 has nothing where");
});

test.each([
  ["a member who gave nothing", `${LIST}|,Pim Vesk,General,|3/2/2025,Lee Marsh,General,-`],
  ["a line that the total leaves out", `${LIST}|3/2/2025,Pim Vesk,General,in kind|Total,,,300.00`],
  ["the counters' names", "Count Sheet|Donor      Amount|Orla Tenney   300.00|Counted by:   Lee Marsh"],
])("%s is no doubt", (_, paper) => {
  expect(read(paper)).toMatchObject({ doubt: null, reading: { total_cents: 30000 } });
});

test.each([
  ["an exponent", `${LIST}|3/2/2025,Pim Vesk,General,1.2E+04`, 1230000],
  ["a decimal comma", "Donor;Amount|Orla Tenney;1.250|Pim Vesk;20,50", 127050],
  ["whole cash", "Donor,Cash,Check|Orla Tenney,20,|Pim Vesk,,150.00", 17000],
  ["a memo that speaks of a deposit", "Donor,Memo,Amount|Orla Tenney,Hall deposit,50.00|Pim Vesk,,150.00", 20000],
])("a list with %s has its whole total", (_, paper, total_cents) => {
  expect(read(paper)).toMatchObject({ doubt: null, reading: { total_cents } });
});

test.each([
  "Date,Donor,Amount|45717,Orla Tenney,45000|45718,Pim Vesk,150",
  "Count Sheet|Date,45718|Donor,Amount|Orla Tenney,45000|Pim Vesk,150",
  "Deposit Slip|Date: 45718|Checks 45000.00|Cash 150.00|Total 45150.00",
])("a spreadsheet's count of days is a date only where it is called one: %s", (paper) => {
  expect(read(paper)?.reading).toMatchObject({ dates: ["2025-03-02"], total_cents: 4515000 });
});
