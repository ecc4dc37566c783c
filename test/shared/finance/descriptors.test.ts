import * as fc from "fast-check";
import { expect, test } from "vitest";
import { classifyRow } from "../../../src/shared/finance/descriptor/classify.ts";
import { matchDescriptor } from "../../../src/shared/finance/descriptor/match.ts";
import { descriptorNames } from "../../../src/shared/finance/descriptor/names.ts";
import { reduceDescriptor } from "../../../src/shared/finance/descriptor/reduce.ts";
import { indexVendors, vendorKeyOf } from "../../../src/shared/finance/vendors.ts";
import { hasSharedData, readJsonLines } from "../../support/shared-data.ts";

const indexOf = (names) =>
  indexVendors(
    [...new Map(names.map((name) => [vendorKeyOf(name), name]))].map(([vendor_key, name]) => ({
      vendor_key,
      name,
      aliases: [],
      category: null,
    })),
  );
const index = indexOf([
  "Harlow Hardware",
  "Apple",
  "Delta Air Lines",
  "PayPal",
  "Square",
  "Eastport",
  "Quillby Printing",
  "Amazon",
  "Orchid Fitness",
  "Brindlewick",
]);

test.each([
  ["CHECKCARD 0322 SQ *HARLOW HARDWARE EASTPORT ME", "HARLOW HARDWARE"],
  ["PURCHASE AUTHORIZED ON 01/23 PIKE BOOKS #12 555-010-0100 TX CARD 1082", "PIKE BOOKS"],
  ["CHECK 1042", null],
  ["PAYPAL INST XFER", null],
])("%s reduces to %s", (text, merchant) => expect(reduceDescriptor(text)).toBe(merchant));

test.each([
  ["POS DEBIT HARLOW HARDW", "harlow_hardware"],
  ["HARLOWHARDWARE.COM 555-010-0100 ME", "harlow_hardware"],
  ["PAYPAL *QUILLBY PRNTNG", "quillby_printing"],
  ["AMZN Mktp US*2K4AB1", "amazon"],
  ["DELTA AIR 0061234567890", "delta_air_lines"],
  ["NNT HARLOW HARDWARE #12", "harlow_hardware"],
  ["ORCHID FIT CLUB FEES", "orchid_fitness"],
  ["PAYPAL *BRINDLEWICKUSA", "brindlewick"],
  ...[
    "BRINDLEWICK DENTAL",
    "PIKE BRINDLEWICK",
    "ORCHID FLOWERS",
    "APPLEBEES 123",
    "APPLE VALLEY DENTAL",
    "DELTA DENTAL",
    "DELTA DENTAL OF CA",
    "PIKE BOOKS EASTPORT ME",
    "PAYPAL *PIKE",
    "SQUARE *PIKE",
    "PAYPAL INST XFER PIKE",
  ].map((text) => [text, undefined]),
])("%s is the vendor %s", (text, key) => expect(matchDescriptor(index, text)?.vendor_key).toBe(key));

test("dates and card numbers never change the vendor", async () => {
  const digits = fc.integer({ min: 1000, max: 99_999_999 });
  const holds = (a, b) => matchDescriptor(index, `POS ${a} HARLOW HARDWARE ${b}`)?.vendor_key === "harlow_hardware";
  await fc.assert(fc.property(digits, digits, holds), { seed: 1 });
});

test.each([
  ["TST* QUILLBY - EASTPORT", "Quillby Printing LLC", "yes"],
  ["PIKE HARDWARE", "Harlow Hardware", "no"],
  ["CHECK 1042", "Harlow Hardware", "unknown"],
  ["NORTHERN LKS ELE UTIL PYMT", "Northern Lakes Electric", "yes"],
  ["NORTHERN TOOL 418", "Northern Lakes Electric", "no"],
  ["Unheard Of Wording 02/20 QUILLBY 00114", "Quillby", "yes"],
  ["PIKE BOOKS #418 EASTPORT ME", "Eastport Hardware", "no"],
  ["PAYPAL", "Harlow Hardware", "unknown"],
  ["DBT/WDR #279944073871 QUILLBYS 0922 ALDEN MI", "Quillby's Grill + Bar", "yes"],
  ["NLE UTIL PYMT", "Northern Lakes Electric Cooperative", "yes"],
  ["DEBIT CARD PURCHASE AUT 0412 VISA DDA PUR QUILLBY", "Quillby", "yes"],
  ["Paid To - Harlow Hardware Chk 4410", "Harlow Hardware and Garden", "yes"],
])("%s names %s: %s", (text, vendor, answer) => expect(descriptorNames(text, vendor)).toBe(answer));

test.each([
  ["ONLINE PAYMENT TO CITY WATER", -1, "bank", "purchase"],
  ["EASTPORT POWER AUTOPAY", -1, "bank", "purchase"],
  ["WIRE TRANSFER TO QUILLBY PRINTING", -1, "bank", "purchase"],
  ["DEBIT CARD PAYMENT PIKE BOOKS", -1, "bank", "purchase"],
  ["DBT CRD PAYMENT PIKE BOOKS", -1, "bank", "purchase"],
  ["FIRST BANK CREDIT CRD AUTOPAY", -1, "bank", "transfer"],
  ["Online Transfer to SAV ...1234", -1, "bank", "transfer"],
  ["PAYMENT - THANK YOU", 1, null, "transfer"],
  ["PIKE BOOKS", 1, "card", "refund"],
  ["PIKE FOUNDATION GRANT PAYMENT", 1, "bank", "deposit"],
])("%s (%i, %s) is a %s", (description, amount_cents, account, kind) => {
  expect(classifyRow({ description, amount_cents, type: null }, account)).toBe(kind);
});

test.skipIf(!hasSharedData)("four in five real descriptors resolve, and none to a wrong vendor", () => {
  const rows = readJsonLines("descriptors.jsonl");
  const known = indexOf(rows.map(({ merchant }) => merchant));
  const found = rows.filter(({ descriptor }) => matchDescriptor(known, descriptor));
  expect(
    found.filter((row) => matchDescriptor(known, row.descriptor).vendor_key !== vendorKeyOf(row.merchant)),
  ).toEqual([]);
  expect(found.length / rows.length).toBeGreaterThanOrEqual(0.8);
});
