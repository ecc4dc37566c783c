import { expect, test } from "vitest";
import { decode, encode } from "../../../src/shared/documents/reader/wire.ts";

test("a long list arrives in order, and its shared items are still shared", async () => {
  const tag = { text: "<STMTTRN>" };
  const lines = Array.from({ length: 5_000 }, (_, at) => (at % 2 ? tag : { text: `<FITID>${at}` }));
  const arrived = await decode<{ lines: object[] }>(encode({ lines }));
  expect(arrived).toEqual({ lines });
  expect(new Set(arrived.lines).size).toBeLessThan(2_510);
});
