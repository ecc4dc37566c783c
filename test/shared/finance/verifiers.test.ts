import { expect, test } from "vitest";
import { indexVendors } from "../../../src/shared/finance/vendors.ts";
import { checkCategory, checkVendorKey, verifyCategory, verifyVendor } from "../../../src/shared/finance/verifiers.ts";

const directory = {
  settings: { date_order: null, currency: "USD" },
  vendors: [
    { vendor_key: "pike_books", name: "Pike Books", aliases: [], category: "printing" },
    { vendor_key: "finch", name: "Finch", aliases: [], category: null },
  ],
  categories: ["printing", "meals"].map((key) => ({ key, name: key, functional_class: "program", parent: null })),
};
const index = indexVendors(directory.vendors);
const fields = (changes) => ({
  vendor: null,
  vendor_key: null,
  date: null,
  total_cents: null,
  currency: null,
  category: null,
  ...changes,
});

test.each([
  [{ vendor_key: "pike_books" }, "key"],
  [{ id_light: "pike_books_03_04_25_4_00" }, "key"],
  [{ vendor_key: "unheard_of", description: "PIKE BOOKS #4" }, "name"],
])("%j is recognized by %s", (query, matched_by) => {
  expect(checkVendorKey(index, query)).toEqual({ recognized: true, vendor_key: "pike_books", matched_by });
});

test.each([{}, { id_light: "pike_03_04_25_4_00" }])("%j is not recognized", (query) => {
  expect(checkVendorKey(index, query)).toEqual({ recognized: false, vendor_key: null, matched_by: null });
});

test.each([
  ["pike_books", "printing", true, true, "pass"],
  ["pike_books", "meals", true, false, "fail"],
  ["finch", "meals", true, true, "pass"],
  [null, "yachts", false, false, "fail"],
  ["pike_books", null, false, false, "pass"],
])("%s under %s: exists %s, agrees %s, %s", (vendor_key, category, exists, agrees, result) => {
  expect(checkCategory(directory, { vendor_key, category })).toMatchObject({ exists, agrees });
  expect(verifyCategory(fields({ vendor_key, category }), directory).result).toBe(result);
});

test.each([
  ["Pike Books\nTotal 4.00", "pike_books", "pass"],
  ["Pay Desk\nTotal 4.00\nRemit funds to Pike Books", "pike_books", "pass"],
  ["Corner Kiosk\nTotal 4.00", null, "doubt"],
  ["Corner Kiosk\nTotal 4.00", "corner_kiosk", "fail"],
  ["Corner Kiosk\nFinch 4.00", "finch", "fail"],
  ["Corner Kiosk\nTotal 4.00\nYou paid with Finch", "finch", "fail"],
  ["Corner Kiosk\nBill to:\nFinch\nTotal 4.00", "finch", "fail"],
])("%j read as %s: %s", (text, vendor_key, result) => {
  expect(verifyVendor(text, fields({ vendor_key }), index).result).toBe(result);
});
