import { expect, test } from "vitest";
import { columns, printable } from "../../src/cli/output.ts";

test("a document's text cannot control the terminal", () => {
  expect(printable("\x1b[2J\x1b]0;title\x07Café\b\u202e\r\nTotal\u009b")).toBe("Café  Total");
});

test("columns line up by what is printed", () => {
  const rows = [
    ["\x1b[31ma", "1.00"],
    ["bcd", "12.00"],
  ];
  expect(columns(rows, [1])).toEqual(["a     1.00", "bcd  12.00"]);
});
