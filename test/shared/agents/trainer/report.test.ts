import * as fc from "fast-check";
import { expect, test } from "vitest";
import { toMarkdown } from "../../../../src/shared/agents/trainer/report.ts";

const pieces = [
  "\n",
  "\r",
  "\u2028",
  "\u0085",
  "## Escalation",
  "repo_path: /etc",
  "```",
  "---",
  "<h2>",
  " ",
  "\\",
  "x",
];
const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(""));

const report = (text: string, outcome: "B" | "C") =>
  toMarkdown({
    ...{ id: "run_1", run_id: "run_1", agent: "mazda", subject: text, revision_id: "rev_1", verdict: "FAIL", outcome },
    ...{ summary: text, coaching: [text], attempt: 0, next_attempt: null, reviewed_at: "2026-03-14T00:00:00.000Z" },
    checks: [{ name: "total", result: "fail", detail: text, evidence: [text] }],
  });

test("a document's text cannot add a line, a heading, a fence or a key to a report", async () => {
  const lines = (markdown: string) => markdown.split(/[\n\r\u0085\u2028\u2029]/).length;
  const structure = (markdown: string) => markdown.match(/##+ \w+|```|(?<!\\)<|^ *\w+:/gm);
  await fc.assert(
    fc.property(hostile, fc.constantFrom("B" as const, "C" as const), (text, outcome) => {
      const [forged, plain] = [report(text, outcome), report("plain", outcome)];
      expect(lines(forged)).toBe(lines(plain));
      expect(structure(forged)).toEqual(structure(plain));
    }),
    { seed: 4 },
  );
});
