import * as fc from "fast-check";
import { expect, test } from "vitest";
import { exportLines } from "../../../src/shared/documents/extract/plain.ts";

test("an export keeps every line in its place, whatever its line ends", async () => {
  const pieces = fc.array(fc.constantFrom("\n", "\r", "\r\n", "\t", ",", "<A>", "1.50"));
  await fc.assert(
    fc.property(pieces, fc.boolean(), (parts, isTable) => {
      const lines = parts.join("").split(/\r\n?|\n/);
      expect(exportLines(parts.join(""), { isTable })).toEqual(lines.map((text) => ({ text, page: 1 })));
    }),
    { seed: 9 },
  );
});

test.each([
  ["a million lines", "\n", 1_000_000],
  ["200,000 filled lines", "a\n", 200_001],
  ["150,000 lines and 16 million characters", `€${" ".repeat(110)}\n`, 150_000],
  ["2,000,000 filled cells", "1,", 2_000_001],
])("a table of over %s is refused with that limit", (limit, piece, count) => {
  expect(exportLines(piece.repeat(count), { isTable: true })).toMatchObject({ reason: expect.stringContaining(limit) });
});

test("the empty rows that a spreadsheet leaves below a table are not filled lines", () => {
  expect(exportLines(`a,b,c\n${",,\n".repeat(200_001)}`, { isTable: true })).toHaveLength(200_003);
});
