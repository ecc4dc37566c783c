import { describe, expect, test } from "vitest";
import {
  candidateVendorRules,
  FIRST_VENDOR_RULES,
  readVendor,
  sameVendorName,
  teachableAlias,
} from "../../../../src/shared/finance/receipt/vendor/vendor-name.ts";
import { indexVendors, vendorKeyOf } from "../../../../src/shared/finance/vendors.ts";
import { hasSharedData, readJsonLines } from "../../../support/shared-data.ts";

const vendor = (name, aliases = []) => ({ vendor_key: vendorKeyOf(name), name, aliases, category: null });
const nobody = indexVendors([]);
const receipt = (head) => `${head.replaceAll("|", "\n")}\nTwine 4.00\nTOTAL 4.00`;
const printed = (head, rules = FIRST_VENDOR_RULES) => readVendor(receipt(head), nobody, rules).printed;

describe("the printed name", () => {
  test.each([
    "Harlow Hardware|12 Mill Street|Eastport, ME 04631",
    "*** CUSTOMER COPY ***|TAX INVOICE|0048213|** Harlow Hardware **",
    "Welcome to Harlow Hardware!",
    "WELCOME TO|Harlow Hardware",
    "Thank you for shopping with us|Harlow Hardware",
    "03/04/2025 10:15 AM|Cashier: Dana|Tel: 555-0142|Harlow Hardware",
    "Harlow|Hardware|12 Mill Street",
    "INVOICE|Bill To:|Dana Reyes|Hope Pantry Inc|4 Elm Road|Eastport, ME|Harlow Hardware",
    "Customer: Dana Reyes|Harlow Hardware",
    "Invoice 1042|From: Harlow Hardware <sales@example.com>|To: Hope Pantry",
    "Order summary|Sold by:|Harlow Hardware",
    "Vendor: Harlow Hardware",
    "Harlow Hardware      INVOICE",
    "Harlow Hardware\t\tInvoice Date: 03/04/2025",
    "Built To Last|Harlow Hardware|www.harlowhardware.com",
    "Harlow Hardware|Delivery note|From: Eastport|To: Westport",
    "\uFEFF  Harlow\u00a0Hardware\r|\r",
  ])("is found in %j", (head) => expect(printed(head)).toBe("Harlow Hardware"));

  test.each(["5th Street Deli", "7-Star Taxi", "Café Zoë", "青山書店", "Bulkway #10442", "Acme, LLC"])(
    "may be %s",
    (name) => expect(printed(`${name}|12 Mill Street`)).toBe(name),
  );

  test("is the firm, not the person stamped above it", () => {
    expect(printed("DANA REYES|HARLOW TOOLS|SDN BHD (123456-X)")).toBe("HARLOW TOOLS SDN BHD");
  });

  test.each(["RECEIPT", "", "12 Mill Street|555-0142"])("is null in %j", (head) => expect(printed(head)).toBeNull());
});

describe("a known vendor", () => {
  const index = indexVendors([vendor("Quillfeather"), vendor("360 Movers"), vendor("PayPal")]);
  const keyOf = (text) => readVendor(text.replaceAll("|", "\n"), index, []).vendor_key;

  test("is given by its known name", () => {
    expect(readVendor(receipt("Dana Reyes|QUILLFEATHER #12"), index, [])).toMatchObject({
      vendor: "Quillfeather",
      vendor_key: "quillfeather",
    });
  });

  test.each(["Quillfeather 03/04/2025|Total 4.00", "Dana Reyes|03/04/2025|Quillfeather|12 Mill Street"])(
    "is found in %j",
    (text) => expect(keyOf(text)).toBe("quillfeather"),
  );

  test("is found though its name looks like an address", () =>
    expect(keyOf("360 Movers|Total 4.00")).toBe("360_movers"));

  test.each(["www.quillfeather.com", "Thank you for shopping at Quillfeather"])(
    "is found in %j under a head that names nobody",
    (foot) => expect(keyOf(`RECEIPT|Total 4.00|${foot}`)).toBe("quillfeather"),
  );

  test.each([
    "Corner Kiosk|Quillfeather 4.00",
    "Corner Kiosk|Quillfeather|4.00",
    "Corner Kiosk|12 Mill Street|Quillfeather|Total 4.00",
    "Corner Kiosk|Quillfeather Plaza|Total 4.00",
    "Corner Kiosk|9 Quillfeather Road|Total 4.00",
    "Corner Kiosk|Paid with PayPal|Total 4.00",
    "Corner Kiosk|Total 4.00|www.quillfeather.com",
    "RECEIPT|Total 4.00|www.paypal.com",
    "Bill to:|Quillfeather Inc|Corner Kiosk|Total 4.00",
    "Quillfeather|Bakery|Total 4.00",
  ])("is not the vendor of %j", (text) => expect(keyOf(text)).toBeNull());
});

describe("teaching", () => {
  test("a printed name that the person calls something else becomes an alias", () => {
    expect(teachableAlias(receipt("HH Trade Counter|12 Mill Street"), "HH Trade Counter", "Harlow")).toBe(
      "HH Trade Counter",
    );
  });

  test.each([
    ["RECEIPT", "RECEIPT"],
    ["WELCOME", "WELCOME"],
    ["Restaurant", "Restaurant"],
    ["Dana Reyes|Harlow Hardware", "Dana Reyes"],
    ["Dana Reyes|HH Trade Counter", "Dana Reyes"],
  ])("in %j, %s does not", (head, name) => expect(teachableAlias(receipt(head), name, "Harlow Hardware")).toBeNull());

  test.each(["Volunteer Expense Claim|Harlow Hardware", "Pay Desk 2|Total 4.00|Remit funds to Harlow Hardware"])(
    "a rule drawn from %j mends its reading and another vendor's",
    (head) => {
      expect(printed(head)).not.toBe("Harlow Hardware");
      const rules = candidateVendorRules(receipt(head), "Harlow Hardware");
      const mending = rules.filter((rule) => printed(head, [rule]) === "Harlow Hardware").slice(0, 1);
      expect(printed(head.replace("Harlow Hardware", "Pike Books"), mending)).toBe("Pike Books");
      expect(JSON.stringify(rules)).not.toMatch(/\d/);
    },
  );

  test("a rule's words are never a pattern", () => {
    expect(
      printed("Harlow Hardware", [
        { kind: "not_vendor_line", value: ".*" },
        { kind: "vendor_label", value: "(" },
      ]),
    ).toBe("Harlow Hardware");
  });

  test("a reading is scored as the books would match it", () => {
    expect(sameVendorName("HARLOW HARDWARE #12", "Harlow Hardware Inc.")).toBe(true);
    expect(sameVendorName("Orange Grove Dental", "Orange")).toBe(false);
    expect(sameVendorName(null, "Orange")).toBe(false);
  });
});

describe.skipIf(!hasSharedData)("on public receipts", () => {
  test.each([
    ["sroie", 0.9],
    ["wildreceipt-us", 0.7],
  ])("%s: the name is read, and one correction teaches a vendor", (set, floor) => {
    const receipts = readJsonLines(`receipts/${set}.jsonl`).filter(({ company }) => company);
    const taught = [];
    const later = [];
    let read = 0;
    for (const { text, company } of receipts) {
      const { printed } = readVendor(text, nobody, FIRST_VENDOR_RULES);
      read += Number(sameVendorName(printed, company));
      const alias = teachableAlias(text, printed, company);
      if (taught.some(({ name }) => sameVendorName(name, company))) later.push({ text, company });
      else taught.push(vendor(company, alias ? [alias] : []));
    }
    const index = indexVendors(taught);
    const resolved = later
      .map(({ text, company }) => ({ company, ...readVendor(text, index, FIRST_VENDOR_RULES) }))
      .filter(({ vendor_key }) => vendor_key);
    expect(read / receipts.length).toBeGreaterThan(floor);
    expect(resolved.length / later.length).toBeGreaterThan(floor);
    expect(resolved.filter(({ vendor, company }) => !sameVendorName(vendor, company))).toEqual([]);
  });
});
