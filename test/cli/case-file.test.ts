import * as fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { readCases } from "../../src/cli/commands/loop/case-file.ts";

const CASES = [
  { id: "1", input: "Paid twice, today", expected: "billing", critical: true },
  { id: "2", input: "It crashes", expected: "007", critical: false },
];

test.each([
  ["JSON Lines", `${CASES.map((labelled) => JSON.stringify(labelled)).join("\r\n\r\n")}\r\n`],
  ["a fenced list with a comment", `\`\`\`json\n// Tickets\n${JSON.stringify(CASES)}\n\`\`\`\n`],
  ["a list", JSON.stringify(CASES, null, 2)],
  ["the API's body", JSON.stringify({ cases: CASES })],
  ["CSV", 'id,input,expected,critical\n1,"Paid twice, today",billing,TRUE\n2,It crashes,007,no'],
  [
    "a spreadsheet's CSV",
    "Tickets;;;\r\n\r\nID; Question ;Label;Critical\r\n1;Paid twice, today;billing;x\r\n;;;\r\n2;It crashes;007;0\r\n",
  ],
])("%s gives the same cases", async (_, text) => {
  expect(await readCases(text)).toEqual(CASES);
});

test.each([
  ["row 2: it has more cells", "input,expected\nPaid twice, today,billing"],
  ["row 2: it has no expected", "input,expected\nHello,"],
  ["row 3: it has the id or the input of row 2", "input,expected\nHello,a\nHello,b"],
  ["row 2: Quoted field", 'input,expected\n"Hello,a\nBye,b'],
  ["line 2", '{"input":"a","expected":"b"}\n{"input":'],
  ["critical", "input,expected,critical\na,b,maybe"],
  ["--input", "ticket,queue\na,b"],
])("what would need a guess is refused: %s", async (cause, text) => {
  await expect(readCases(text)).rejects.toThrow(cause);
});

test("any text survives a table, under columns that the user names", async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a,;"\n\t|é{ ') }).map((text) => `x${text}x`);
  await fc.assert(
    fc.asyncProperty(cell, cell, fc.constantFrom(",", ";", "\t"), async (input, expected, delimiter) => {
      const text = Papa.unparse([{ Ticket: input, Queue: expected }], { delimiter });
      expect(await readCases(text, { input: "ticket", expected: "Queue" })).toMatchObject([{ input, expected }]);
    }),
    { seed: 1 },
  );
});
