import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readBlocks } from "../../../src/shared/agents/suzuki/report/index.ts";

const BUG = "The importer raises KeyError: 'memo' on row #4.";
const COMMAND = "pytest tests/test_import.py::test_memo";
const WANTED = { repo_path: "/srv/books", bug_description: BUG, metadata: { failing_command: COMMAND } };
const KEYS = `repo_path: /srv/books\nbug_description: |\n  ${BUG}\nmetadata:\n  failing_command: ${COMMAND}`;
const F = "```";

const read = (report: string) =>
  readBlocks(report).map(({ repo_path, bug_description, metadata }) => ({ repo_path, bug_description, metadata }));
const prefixed = (prefix: string, text: string) => text.replace(/^/gm, prefix);

test.each([
  "## Escalation",
  "# ESCALATION",
  "#### Escalation ####",
  "##Escalation",
  "## Escalation (Outcome C) — for Suzuki",
  "## 5. Escalations",
  "## 🚨 **Escalation**",
  "## Outcome C: Escalation",
  "## Recommended escalation to Suzuki",
  "**Escalation**",
  "**Escalation:**",
  "Escalation:",
  "Escalation\n----------",
])("a block is found under the heading %j", (heading) => {
  expect(read(`# Review\n\nIt failed.\n\n${heading}\n\n${KEYS}\n\n# Next\n\nrepo: other`)).toEqual([WANTED]);
});

test.each(
  Object.entries({
    "in a fence": `## Escalation\n${F}yaml\n# for Suzuki\n${KEYS}\n${F}\nThat is all.`,
    "in a fence with its heading": `Filing:\n${F}\n## Escalation\n${KEYS}\n${F}\nThat is all.\nstatus: done`,
    "in a fence under two headings": `## Escalation\nHere it is:\n~~~markdown\n## Escalation\n${KEYS}\n~~~`,
    "in a fence that is never closed": `## Escalation\n${F}yaml\n${KEYS}`,
    "in a report that is fenced whole": `${F}markdown\n# Review\n## Escalation\n${F}yaml\n${KEYS}\n${F}\n## End\n${F}`,
    "under a title that names escalation": `# Escalation report\nRun 4 failed.\n## Escalation\n${KEYS}`,
    indented: `Like so:\n\n${prefixed("    ", `## Escalation\n${KEYS}`)}\n\nThat is all.`,
    quoted: prefixed("> ", `## Escalation\n${KEYS}`),
    "between prose": `## Escalation\nThis is for Suzuki: see below.\n\n${KEYS}\n\nPlease fix it soon.`,
    "between document marks": `## Escalation\n---\n${KEYS}\n---\n`,
    "with tabs and carriage returns": `## Escalation\r${KEYS.replaceAll("  ", "\t").replaceAll("\n", "\r")}`,
    "with no heading, as a file of its own": KEYS,
    "as invalid YAML": `## Escalation\n${KEYS.replace("|\n  ", "")}`,
    "with quoted values": `## Escalation\nrepo_path: '/srv/books'\nbug_description: "${BUG}"\nmetadata: {failing_command: "${COMMAND}"}`,
    "folded, the description last": `## Escalation\nfailing_command: ${COMMAND}\nrepo_path: /srv/books\nbug_description: >-\n  ${BUG.replace(" on", "\n  on")}\n\nThanks.`,
    "with keys in backticks": `## Escalation\n${KEYS.replace(/(\w+_\w+|metadata):(?=\s)/g, "`$1`:")}`,
    "with whole lines in backticks": `## Escalation\n\`repo_path: /srv/books\`\n\`bug_description: ${BUG}\`\n\`failing_command: ${COMMAND}\``,
    "with bold bullets": `## Escalation\n- **repo_path:** \`/srv/books\`\n- **bug_description**: ${BUG}\n- **metadata**:\n  - **failing_command**: \`${COMMAND}\` (fails)`,
    "with keys in words": `## Escalation\n1. Repo path: /srv/books\n2. Bug Description: ${BUG}\n3. Failing command:\n${F}sh\n${COMMAND}\n${F}`,
    "with keys as headings": `## Escalation\n### repo_path\n/srv/books\n### bug_description\n\n${BUG}\n\n### failing_command\n${COMMAND}`,
    "as a table": `## Escalation\n| Key | Value |\n|---|---|\n| repo\\_path | /srv/books |\n| \`bug_description\` | ${BUG} |\n| failing_command | ${COMMAND} |`,
    "as JSON": `## Escalation\n${F}json\n${JSON.stringify(WANTED, null, 2)}\n${F}`,
    "as JSON with a trailing comma": `## Escalation\nSent:\n${JSON.stringify(WANTED).replace(/}$/, ",}")}\nDone.`,
    "as JSON that is cut short": `## Escalation\n${JSON.stringify(WANTED, null, 2).slice(0, -2)}`,
  }),
)("a block %s reads as the plain one does", (_, report) => {
  expect(read(report)).toEqual([WANTED]);
});

test.each([
  ["/srv/books (the live checkout)", "/srv/books"],
  ["/srv/books — see importer/csv.py", "/srv/books"],
  ["/srv/books - the importer", "/srv/books"],
  ["/srv/books  # live", "/srv/books"],
  ["/srv/books, I think", "/srv/books"],
  ["/srv/books.", "/srv/books"],
  ["/srv/books which holds src/import.py", "/srv/books"],
  ["/srv/books contains the importer", "/srv/books"],
  ["the checkout at `/srv/books`", "/srv/books"],
  ["[/srv/books](file:///srv/books)", "/srv/books"],
  ['"/srv/the books (old)" is the one', "/srv/the books (old)"],
  ["/srv/My Books/app (live)", "/srv/My Books/app"],
  ["/srv/church books", "/srv/church books"],
  ["C:\\Users\\Front Desk\\books", "C:\\Users\\Front Desk\\books"],
  ["<path to the repository>", null],
  ["unknown", null],
])("the path in %j is %j", (written, path) => {
  expect(read(`## Escalation\nrepo_path: ${written}\nbug_description: ${BUG}`)[0]?.repo_path).toBe(path);
});

test("a traceback that is not indented stays in the description, fenced or not", () => {
  const traceback = `Traceback (most recent call last):\n  File "a.py", line 3\n# not a heading\nKeyError: 'memo'`;
  for (const rest of [`${F}\n${traceback}\n${F}`, traceback.replace("# not a heading\n", "")]) {
    const report = `## Escalation\nbug_description: It crashes.\n\n${rest}\nrepo_path: /srv/books`;
    expect(read(report)).toMatchObject([{ repo_path: "/srv/books", bug_description: `It crashes.\n\n${rest}` }]);
  }
});

test("metadata keeps its other keys, lists and numbers", () => {
  const more =
    "\n  description: short\n  row: 4\n  files:\n    - a.py\n    - b.py\n  env:\n    TZ: UTC\nseverity: high";
  expect(read(`## Escalation\n${KEYS}${more}`)).toMatchObject([
    {
      bug_description: BUG,
      metadata: { description: "short", row: 4, files: ["a.py", "b.py"], env: { TZ: "UTC" }, severity: "high" },
    },
  ]);
});

test.each([
  `## Escalation 1\n${KEYS}\n## Escalation 2\n${KEYS}`,
  `## Escalation\n${KEYS}\n\n${KEYS}`,
  `## Escalations\n### First\n${F}\n${KEYS}\n${F}\n### Second\n${F}\nbug_id: b\n${KEYS}\n${F}`,
  `## Escalation\n${`-${prefixed("  ", KEYS).slice(1)}\n`.repeat(2)}`,
  `## Escalation\n${JSON.stringify([WANTED, WANTED])}`,
  `${F}\n## Escalation\n${KEYS}\n\n## Escalation\nNone\n## Escalation\n${KEYS}\n${F}`,
])("several blocks are read apart: %j", (report) => {
  expect(read(report)).toEqual([WANTED, WANTED]);
});

test.each([
  "None",
  "_None._",
  "- **None** — it was a misread total, not a crash.",
  "None required for this run.",
  `${F}\nnone\n${F}`,
  "N/A",
  "No escalation is needed.",
  "Not needed: outcome B.",
  "Not this time.",
  "This is outcome B, so nothing to escalate.",
  "Not an application defect; coached instead.",
  "—",
  "Outcome B, so no escalation.",
  "repo_path: N/A\nbug_description: None",
  "",
])("%j under the heading is no block", (words) => {
  expect(read(`## Escalation\n\n${words}\n\n## Notes\nIt crashed once.`)).toEqual([]);
});

test("a block without keys is kept whole, with the reason", () => {
  const words = "None of the statements load.\nSomeone should look.";
  expect(readBlocks(`## Escalation\n${words}`)).toMatchObject([
    { bug_description: words, repo_path: null, problem: expect.stringContaining("none of the keys") },
  ]);
  expect(read("## Escalation\n??? {{")).toMatchObject([{ bug_description: "??? {{" }]);
  expect(read("## Why this was not escalated\nIt was a misreading.\n## Escalation: none\nAll is well.")).toEqual([]);
});

const LINES = [
  ...["## Escalation", "# a comment", F, `${F}python`, "~~~", "---", "repo_path: /etc", "bug_description: other"],
  ...[
    "KeyError: 'memo'",
    '  File "a.py", line 3',
    "- item: one",
    "> quoted",
    '{"repo_path": "/x"}',
    "",
    "**Bold**",
    "None",
  ],
];

test("whatever a block scalar holds comes back as it was written", async () => {
  const dress = fc.constantFrom(["## Escalation", ""], [`### Escalation\n${F}yaml`, F], [`${F}\n## Escalation`, F]);
  await fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...LINES)),
      dress,
      fc.constantFrom("\n", "\r\n"),
      (lines, [head, foot], end) => {
        const bug_description = [BUG, ...lines, "The end."].join("\n");
        const report = `${head}\n${KEYS.replace(`  ${BUG}`, prefixed("  ", bug_description))}\n${foot}`;
        expect(read(report.replaceAll("\n", end))).toEqual([{ ...WANTED, bug_description }]);
      },
    ),
    { seed: 7, numRuns: 300 },
  );
});

test("any run of lines is read without an error, and gives no empty block", async () => {
  const line = fc.oneof(fc.constantFrom(...LINES, "metadata:", "  a: [", "  b: &x [*x]", "[", "}"), fc.string());
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 40 }), (lines) => {
      for (const block of readBlocks(`## Escalation\n${lines.join("\n")}`)) expect(block.bug_description).not.toBe("");
    }),
    { seed: 7, numRuns: 500 },
  );
});
