import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  idLight,
  indexVendors,
  likeVendor,
  matchVendor,
  normalizeVendor,
  vendorKeyOf,
} from "../../../src/shared/finance/vendors.ts";

const known = (...names) =>
  indexVendors(names.map(([name, ...aliases]) => ({ vendor_key: vendorKeyOf(name), name, aliases, category: null })));
const anyText = fc.string({ unit: "grapheme" });

describe("vendor keys", () => {
  test.each([
    ["Zoë's Café & Bar", "zoes_cafe_bar"],
    ["  Große Straße 7 ", "grosse_strasse_7"],
    ["O’Dwyer, Inc.", "odwyer_inc"],
  ])("%s becomes %s", (name, key) => expect(vendorKeyOf(name)).toBe(key));

  test("any name gets a snake slug that is its own key", async () => {
    await fc.assert(
      fc.property(anyText, (name) => {
        expect(vendorKeyOf(name)).toMatch(/^[a-z0-9]+(_[a-z0-9]+)*$/);
        expect(vendorKeyOf(vendorKeyOf(name))).toBe(vendorKeyOf(name));
      }),
      { seed: 1 },
    );
  });

  test("names in other scripts get different keys", () => {
    expect(new Set(["青山書店", "青山花店", "Аптека 24", "Книги 24"].map(vendorKeyOf)).size).toBe(4);
  });

  test("id_light has the date and the amount, with two digits of cents", () => {
    expect(idLight("fernwood", "2025-03-04", 120_005)).toBe("fernwood_03_04_25_1200_05");
  });
});

describe("matching", () => {
  const index = known(
    ["Orange"],
    ["Quillfeather"],
    ["Harlow Hardware", "HH Trade Counter"],
    ["Pike & Finch"],
    ["Bulkway Wholesale"],
    ["Johnson Plumbing"],
    ["Anderson Roofing"],
    ["ABC Trading"],
    ["Scout Troop 114"],
    ["Green Valley"],
    ["青山書店"],
  );

  test.each(["The Harlow Hardware Co.", "HARLOWHARDWARE#0412", "Harlow Hardware, L.L.C.", "harlow-hardware store 12"])(
    "%s is compared as the plain name",
    (name) => expect(normalizeVendor(name)).toBe("harlowhardware"),
  );

  test.each([
    ["harlow_hardware", "harlow_hardware", "key"],
    ["HARLOW HARDWARE INC", "harlow_hardware", "name"],
    ["PIKEANDFINCH", "pike_finch", "name"],
    ["Pike and Finch", "pike_finch", "name"],
    ["青山書店", vendorKeyOf("青山書店"), "name"],
    ["hh trade counter", "harlow_hardware", "alias"],
    ["Harlow Hardware Eastport", "harlow_hardware", "prefix"],
    ["Orange Store 0412", "orange", "name"],
    ["ORANGE 0412", "orange", "prefix"],
    ["Orange - Eastport", "orange", "prefix"],
    ["QUILLFEATHERCOFFEE", "quillfeather", "prefix"],
    ["Bulkway", "bulkway_wholesale", "prefix"],
    ["HARL0W HARDWARE", "harlow_hardware", "fuzzy"],
    ["Quillfeater", "quillfeather", "fuzzy"],
  ])("%s is %s by %s", (printed, vendor_key, matched_by) => {
    expect(matchVendor(index, printed)).toEqual({ vendor_key, matched_by });
  });

  test.each([
    "Orange Grove Dental",
    "Orange Market",
    "Orangery",
    "Johnston Plumbing",
    "Andersen Roofing",
    "ABD Trading",
    "Scout Troop 115",
    "Green Valley Nursery",
    "Harlow Pharmacy",
    "Harlow Hardware Plaza",
    "Hardware",
    "",
    "***",
  ])("%j is nobody known", (printed) => expect(matchVendor(index, printed)).toBeNull());

  test("a tie is no match", () => {
    expect(matchVendor(known(["Pike", "Corner Kiosk"], ["Finch", "Corner Kiosk"]), "Corner Kiosk")).toBeNull();
  });

  test("two branches kept as two vendors stay apart", () => {
    const branches = known(["Bulkway #1"], ["Bulkway #2"]);
    expect(matchVendor(branches, "BULKWAY #2")?.vendor_key).toBe("bulkway_2");
    expect(matchVendor(branches, "BULKWAY #3")).toBeNull();
  });

  test("a shared trade does not make two names alike, and a misread letter does not part them", () => {
    expect(likeVendor("Lee Hardware Supplies", "Loe Hardware Supplies")).toBe(false);
    expect(likeVendor("Harlow Hardware", "HARLOM HARDWARE LLC")).toBe(true);
  });

  test("likeness is symmetric", async () => {
    const name = fc.string({ unit: fc.constantFrom("ab", "l", "1", " ", " co", "mart"), maxLength: 8 });
    await fc.assert(
      fc.property(name, name, (a, b) => likeVendor(a, b) === likeVendor(b, a)),
      { seed: 2, numRuns: 500 },
    );
  });
});
