import * as fc from "fast-check";
import { expect, test } from "vitest";
import { CATEGORY_TREE } from "../../../src/shared/finance/categories.ts";
import { guessPayment, wordReason } from "../../../src/shared/finance/guess/guess.ts";
import { ITEM_RULES } from "../../../src/shared/finance/guess/items.ts";
import { signsOf, TRADES } from "../../../src/shared/finance/guess/trades.ts";
import { FIRST_CATEGORY_RULES } from "../../../src/shared/finance/receipt/category.ts";
import { readStatement } from "../../../src/shared/finance/statement/read.ts";

const categories = CATEGORY_TREE.filter((node) => node.functional_class !== null);
const NEW_BOOKS = { vendors: [], categories };
const bank = (name, more = {}, books = NEW_BOOKS, rules = FIRST_CATEGORY_RULES) =>
  guessPayment({ source: "bank", name, ...more }, books, rules);
const paper = (source, name, text) => guessPayment({ source, name, text }, NEW_BOOKS, FIRST_CATEGORY_RULES);
const having = (category, ...names) => ({
  categories,
  vendors: names.map((name) => ({ vendor_key: name, name, aliases: [], category })),
});

test("every trade and item names a default category, and no sign belongs to two trades", () => {
  const named = [
    ...Object.values(TRADES).flatMap(({ category }) => category ?? []),
    ...ITEM_RULES.map(({ value }) => value),
  ];
  expect(categories.map(({ key }) => key)).toEqual(expect.arrayContaining(named));
  const words = [...signsOf("words"), ...signsOf("hints")].map(([word]) => word);
  expect(words.filter((word, at) => words.indexOf(word) !== at)).toEqual([]);
});

test.each([
  [
    "Okafor Plumbing",
    "repairs_and_maintenance",
    [
      "CHECKCARD 0322 SQ *OKAFOR PLUMBING DAYTON OH",
      "OKAFOR PLUMBING LLC DES:SALE ID:4471 INDN:HOPE HOUSE",
      "OKAFOR PLBG 937-555-0101 OH",
      "OKAFOR PLUMBING DAYTON",
      "ACH DEBIT OKAFOR PLUMBING INC PAYMENT",
    ],
  ],
  [
    "Tri-County Electric Co-Op",
    "utilities",
    ["TRI-COUNTY ELECTRIC CO-OP BILLPAY PPD ID: 123456", "TRI-COUNTY ELEC CO-OP 05/02"],
  ],
  ["Granite Mutual Insurance", "insurance", ["GRANITE MUTUAL INS PREM 000123", "Granite Mutual Insurance Co"]],
  ["Walmart", "program_supplies", ["WAL-MART #1234 DAYTON OH", "WM SUPERCENTER #55", "WALMART.COM 8009666546 AR"]],
  [
    "Amazon",
    "program_supplies",
    ["AMZN Mktp US*2K4RT1 Amzn.com/bill WA", "Amazon.com*H26CB3R50", "AMAZON MKTPL*AB12C"],
  ],
  ["Uber", "travel", ["UBER *TRIP HELP.UBER.COM CA", "UBER TRIP 8005928996"]],
  ["Uber Eats", "meals", ["UBER *EATS 800-592-8996 CA"]],
  ["USPS", "postage_and_shipping", ["USPS PO 3821000402 DAYTON OH", "USPS.COM CLICKNSHIP"]],
  ["IRS", "payroll", ["IRS USATAXPYMT 270412345", "IRS DES:USATAXPYMT ID:2204"]],
  ["Gusto", "payroll", ["GUSTO DES:NET 123456", "GUSTO TAX 882211"]],
  [
    "Riverton Municipal",
    "utilities",
    ["ORIG CO NAME:RIVERTON MUNI CO ENTRY DESCR:UTILITY SEC:PPD", "Online Payment 123 To Riverton Municipal 03/01"],
  ],
  ["Blue Heron Coffee", "meals", ["SQ *BLUE HERON COFFE Dayton OH", "BLUE HERON COFFEE #2"]],
  ["Stripe", "donation_processing", ["Stripe fee", "STRIPE FEES"]],
  ["QuickBooks Payroll", "payroll", ["INTUIT 12345678 DES:PAYROLL ID:1"]],
  ["Venmo", "donation_processing", ["Venmo fee"]],
  ["Wire Transfer Fee", "bank_fees", ["WIRE TRANSFER FEE 0412"]],
  ["Shell", "vehicle", ["SHELL OIL 57444 DAYTON OH", "SHELL SERVICE STATION"]],
  ["Cracker Barrel", "meals", ["CRACKER BARREL #12 DAYTON OH", "CRACKER BARRE"]],
  ["Piggly Wiggly", "food_and_groceries", ["POS PURCHASE PIGGLY WIGGLY #88", "PIGGLY WIGGLY DAYTON"]],
])("%s is one payee in %s, however the bank words it", (payee, category, wordings) => {
  for (const wording of wordings) expect(bank(wording), wording).toMatchObject({ payee, category });
});

test.each([
  ["TST* THE LANTERN Dayton OH", "meals"],
  ["SQ *NORTH END PIZZER Dayton OH", "meals"],
  ["BELLWETHERLANDSCAPING", "repairs_and_maintenance"],
  ["QUAY PRNTNG", "printing"],
  ["MONTHLY SERVICE FEE", "bank_fees"],
  ["INTEREST CHARGE ON PURCHASES", "bank_fees"],
  ["CITY OF DAYTON DES:WATER BILL ID:99", "utilities"],
  ["VOSS ELECTRIC LLC", "repairs_and_maintenance"],
  ["POS PURCHASE HILLTOP GAS DAYTON OH", "vehicle"],
  ["BAKERY SQUARE INSURANCE", "insurance"],
  ["SHELL POINT ROOFING", "repairs_and_maintenance"],
  ["PAYPAL *QUAY PRINTING", "printing"],
  ['Zelle payment to Voss Holdings for "March rent"', "rent"],
  ["WALGRNS 0042", "medical_supplies"],
  ["HANNAFORD DAYTON", "food_and_groceries"],
  ["LANTERN GRILLE00012345", "meals"],
  ["SCHOOL HOUSE KITCHEN", "meals"],
  ["MARKET STREET KVX", null],
  ["ZELLE TO PAT GLASS", null],
  ["PAYPAL INST XFER 260301", null],
  ["PAYPAL", null],
  ["VENMO PAYMENT 1029", null],
  ["Paypal fee", "donation_processing"],
  ["UNITED WAY", null],
  ["TARGET RANGE SCHOOL", null],
  ["WATER STREET DENTAL", null],
  ["ZELLE TO WENDYS", null],
  ["CHECK 1041", null],
  ["KVX HOLDINGS", null],
])("%s is guessed to be %s", (text, category) => expect(bank(text).category).toBe(category));

test("a bare check has no payee", () => expect(bank("CHECK 1041").payee).toBeNull());

test.each([
  [{ merchant_code: "5812" }, "meals", "merchant_code"],
  [{ merchant_code: "3615" }, "travel", "merchant_code"],
  [{ bank_category: "Food & Drink" }, "meals", "bank_category"],
  [{ bank_category: "Gas" }, "vehicle", "bank_category"],
  [{ bank_category: "Merchandise & Supplies-Groceries" }, "food_and_groceries", "bank_category"],
  [{ bank_category: "Fundraising:Appeals and donor relations" }, "donor_appeals", "bank_category"],
  [{ bank_category: "Shopping", merchant_code: "5999" }, null, undefined],
])("a name that says nothing goes by the bank's %j", (signs, category, code) => {
  const guess = bank("KVX HOLDINGS", signs);
  expect([guess.category, guess.reason?.code]).toEqual([category, code]);
});

test("the items decide at a shop that sells all sorts, and the trade elsewhere", () => {
  expect(paper("receipt", "Walmart", "MILK 3.00\nEGGS 2.00\nGLUE 1.00").category).toBe("food_and_groceries");
  expect(paper("receipt", "Walmart", "MISC 3.00").category).toBe("program_supplies");
  expect(paper("receipt", "Quay Diner", "MILK 3.00\nEGGS 2.00").category).toBe("meals");
});

test("a check's memo outranks its payee's trade", () => {
  expect(paper("check", "Quay Properties", "rent assistance").category).toBe("grants_and_assistance");
  expect(paper("check", "Quay Properties", "March")).toMatchObject({ payee: "Quay Properties", category: "rent" });
});

test("two like payees overturn a trade's usual category, and one does not", () => {
  const [one, two] = [
    having("fundraising_events", "Pike Bakery"),
    having("fundraising_events", "Pike Bakery", "Elm Donuts"),
  ];
  expect(bank("FINCH BAKERY", {}, one).category).toBe("meals");
  const { category, reason } = bank("FINCH BAKERY", {}, two);
  expect([category, wordReason(reason)]).toEqual(["fundraising_events", "these books put Pike Bakery there"]);
});

test("payees that end in the same word teach a trade that no list has, and those of one town do not", () => {
  const books = having("contract_services", "Dayton Hill Apiary", "Dayton Elm Apiary");
  expect(bank("FINCH APIARY", {}, books).category).toBe("contract_services");
  expect(bank("DAYTON KVX", {}, books).category).toBeNull();
});

test("a learnt rule outranks a brand", () => {
  const rules = [...FIRST_CATEGORY_RULES, { kind: "category_keyword", scope: "staples", value: "printing" }];
  expect(bank("STAPLES 0042", {}, NEW_BOOKS, rules)).toMatchObject({ category: "printing", reason: { code: "rule" } });
});

test("only a category that the books have is guessed, whatever the text", () => {
  const word = fc.constantFrom(...signsOf("words").map(([sign]) => sign), "constructor", "*", "#12", "SQ *", "OH");
  const text = fc.array(fc.oneof(word, fc.string({ unit: "binary" }))).map((words) => words.join(" "));
  const source = fc.constantFrom("bank", "receipt", "check");
  fc.assert(
    fc.property(fc.subarray(categories), source, text, text, (kept, source, name, more) => {
      const payment = { source, name, text: more, bank_category: more };
      const { category, reason, payee } = guessPayment(
        payment,
        { vendors: [], categories: kept },
        FIRST_CATEGORY_RULES,
      );
      expect([null, ...kept.map(({ key }) => key)]).toContain(category);
      expect(reason === null).toBe(category === null);
      expect(payee).not.toBe("");
    }),
    { seed: 18, numRuns: 300 },
  );
});

test.each([
  [
    "Date,Description,Category,MCC,Amount\n01/25/2026,KVX,Lawn care,780,-4.00",
    { bank_category: "Lawn care", merchant_code: "0780" },
  ],
  ["!Type:Bank\nD01/25/2026\nT-4.00\nPKVX\nLAuto:Fuel\n^", { bank_category: "Auto:Fuel" }],
  [
    "<OFX><STMTRS><STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20260125<TRNAMT>-4.00<SIC>5812<NAME>KVX</STMTTRN></STMTRS></OFX>",
    { merchant_code: "5812" },
  ],
])("a row keeps the bank's category and merchant code: %j", (file, signs) => {
  const text = { source: "text", lines: file.split("\n").map((line) => ({ text: line, page: 1 })) };
  const { statement } = readStatement(text, { date_order: null, today: "2026-06-01", layouts: {}, answer: {} });
  expect(statement.rows).toMatchObject([{ description: "KVX", ...signs }]);
});

test.each([
  "VENMO DES:PAYMENT ID:1023398812 INDN:HARBOR READERS CO ID:3264681992 WEB",
  "Venmo Payment 1029384 Harbor Readers",
])("%j has no payee", (text) => {
  expect(bank(text)).toEqual({ payee: null, category: null, reason: null });
});

test.each([
  ["Zelle payment to Orla Tenney Conf# c93bd2148", null],
  ['Zelle payment to Orla Tenney for "mowing"; Conf# abcdefg', "repairs_and_maintenance"],
  ["QUILLON DES:SALE ID:4471 INDN:HARBOR COMMUNITY BAKERY CO ID:99 CCD", null],
  ["QUILLON YOUTH CONF 2025", "conferences_and_training"],
  ["VESKLUND VETERINARY CLINIC", "contract_services"],
])("neither a confirmation nor the account's holder is a purpose: %j is %j", (text, category) => {
  expect(bank(text).category).toBe(category);
});

test("a town after a legal form is no part of the name", () => {
  expect(bank("POS PURCHASE QUILLON AND CO DAYTON").payee).toBe(bank("SQ *QUILLON AND CO 0105 DAYTON OH").payee);
});
