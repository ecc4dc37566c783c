import * as fc from "fast-check";
import { expect, test } from "vitest";
import { inParts } from "../../../src/shared/core/page.ts";

test("parts keep every item in its order, and only a lone item passes a limit", () => {
  const property = fc.property(fc.array(fc.string({ maxLength: 40 })), (items) => {
    const parts = inParts(items, 30, { count: 3 });
    expect(parts.flat()).toEqual(items);
    for (const part of parts.filter(({ length }) => length !== 1)) {
      expect([2, 3]).toContain(part.length);
      expect(JSON.stringify(part).length).toBeLessThanOrEqual(32);
    }
  });
  fc.assert(property, { seed: 1 });
});
