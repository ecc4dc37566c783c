import { Refusal } from "../../../core/refusal.ts";
import { type Block, MAX_BLOCKS, MAX_REPORT_LINES } from "../contracts/escalation.ts";
import { jsonBlocks, keyedBlocks } from "./fields.ts";
import { type Section, sectionsOf } from "./sections.ts";
import { dedent, isBlank, isRecord } from "./values.ts";

const NOTHING = new RegExp(
  `^[\\W_]{0,12}(?:(?:(?:this|it) (?:is|was) )?outcome\\W{1,4}[AB]\\W{1,4}(?:so )?)?(?:${[
    String.raw`(?:none|no|nil|null|n/a|nothing)[*_\x60]{0,2}(?:$|\s?[^\w\s']|\s(?:needed|required|necessary|warranted|filed|found|this|for|at|to|because|since|as|here|so)\b)`,
    "not (?:needed|required|necessary|applicable|warranted|escalat|this (?:time|run)|an? (?:application|code)[ -](?:code )?(?:defect|bug))",
    String.raw`(?:there (?:is|are|was|were) )?no(?:thing)? (?:\w{1,20} ){0,3}escalat`,
    String.raw`(?:there (?:is|are|was|were) )?no (?:\w{1,20}[ -]){0,2}(?:defects?|bugs?|issues?) (?:was |were )?(?:found|seen|observed|detected|identified)`,
    String.raw`(?:do not|don't) escalate|escalation (?:is |was )?not\b`,
  ].join("|")})`,
  "im",
);

const saysNothing = (text: string): boolean => NOTHING.test(text.trim().split("\n", 1)[0] ?? "");

const wordsOf = (value: unknown): string =>
  value === undefined || value === null ? "" : typeof value === "string" ? value.trim() : JSON.stringify(value);

const given = (value: unknown): string | null => (isBlank(wordsOf(value)) ? null : wordsOf(value));

const outcomeIn = (text: string): Block["outcome"] =>
  (["A", "B", "C"] as const).find((letter) =>
    new RegExp(`(?:^|[Oo]utcome)\\W{0,4}${letter}\\b(?! [a-z])`).test(text),
  ) ?? null;

function toBlock(record: Record<string, unknown>, { remark }: Section, text: string): Block[] {
  const { run_id, bug_id, repo_path, bug_description, outcome, metadata: listed, ...others } = record;
  const beside = Object.entries(others).map(([name, value]) => [name.replace(/^metadata\./, ""), value]);
  const metadata: Block["metadata"] = {
    ...Object.fromEntries(beside),
    ...(isRecord(listed) ? listed : given(listed) ? { note: listed } : {}),
  };
  for (const key of ["failing_command", "document_path"]) if (!given(metadata[key])) delete metadata[key];
  const description = given(bug_description);
  const isNone = bug_description ? /^\W{0,3}(?:none|n\/a)\W{0,3}$/i.test(wordsOf(bug_description)) : saysNothing(text);
  if (isNone && !metadata.failing_command) return [];
  const problem = "The block has no bug_description, so its text is kept as it stands.";
  const block = {
    run_id: given(run_id),
    bug_id: given(bug_id),
    repo_path: given(repo_path),
    bug_description: description ?? text,
    metadata,
    outcome: outcomeIn(wordsOf(outcome)) ?? outcomeIn(remark),
    problem: description ? null : problem,
  };
  return [block];
}

function blocksOf(section: Section): Block[] {
  const { remark, isCertain, lines } = section;
  const text = dedent(lines.map((line) => line.text));
  const json = jsonBlocks(lines);
  const keyed = (json.length > 0 ? json : keyedBlocks(lines)).filter((record) =>
    isCertain
      ? ["repo_path", "bug_description", "bug_id", "failing_command"].some((key) => key in record)
      : "bug_description" in record,
  );
  if (keyed.length > MAX_BLOCKS) throw tooMany();
  if (keyed.length > 0) {
    // A repository that is named once is that of each defect listed under it.
    return keyed.flatMap((record) => toBlock({ repo_path: keyed[0]?.repo_path, ...record }, section, text));
  }
  const words = text || (remark.split(" ").length > 4 ? remark.replace(/^\W+/, "") : "");
  if (!isCertain || !/[^\s.…*_`|>~–—-]/.test(words) || saysNothing(words) || saysNothing(remark)) return [];
  const problem = "The block has none of the keys repo_path and bug_description, so its text is kept as it stands.";
  const unnamed = { run_id: null, bug_id: null, repo_path: null, metadata: {} };
  return [{ ...unnamed, bug_description: words, outcome: outcomeIn(remark), problem }];
}

const tooMany = (): Refusal =>
  new Refusal(422, `The report has more than ${MAX_BLOCKS} escalation blocks, so none was filed. Split it.`);

/** The escalation blocks of a Trainer's report, in order. */
export function readBlocks(report: string): Block[] {
  const lines = report.split(/\r\n?|\n/, MAX_REPORT_LINES + 1);
  if (lines.length > MAX_REPORT_LINES) {
    throw new Refusal(
      413,
      `The report has more than ${MAX_REPORT_LINES} lines, so nothing was filed. Shorten its logs.`,
    );
  }
  const blocks: Block[] = [];
  for (const section of sectionsOf(lines)) {
    blocks.push(...blocksOf(section));
    if (blocks.length > MAX_BLOCKS) throw tooMany();
  }
  return blocks;
}
