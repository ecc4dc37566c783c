import type { ContextRule } from "../../core/context-rule.ts";
import { labelsOf, wrongFields } from "../../documents/contracts/evaluation.ts";
import { FIRST_WRAPPER } from "../../documents/contracts/first-wrapper.ts";
import { directoryOf, type Labels, ReceiptTask } from "../../documents/contracts/reading.ts";
import type { Directory, Settings } from "../../finance/contracts/directory.ts";
import type { ReceiptInput } from "../../finance/contracts/receipt.ts";
import { candidateCategoryRules } from "../../finance/receipt/category.ts";
import { readReceipt } from "../../finance/receipt/reading.ts";
import { candidateRules, readFigures } from "../../finance/receipt/rules.ts";
import { candidateVendorRules } from "../../finance/receipt/vendor/vendor-name.ts";
import type { Study } from "../../loop/contracts/agent-package.ts";
import type { Command, Draft } from "../../loop/contracts/command.ts";
import type { Wrapper } from "../../loop/contracts/wrapper.ts";

/** A rule that mends a single case has only memorised it. */
const LEAST_WINS = 2;
/** Labels have slips in them, so a broad rule may lose a case for every this many that it wins. */
const WINS_FOR_A_LOSS = 5;
const MOST_CANDIDATES = 300;
const MOST_EDITS = 6;

interface Example {
  input: ReceiptInput;
  directory: Directory;
  labels: Labels;
}

interface Edit {
  add: ContextRule | null;
  remove: ContextRule[];
}

interface Finding extends Edit {
  wins: number;
  losses: number;
}

interface Lead {
  edit: Edit;
  /** The failures that suggested the edit. */
  from: Example[];
}

const keyOf = ({ kind, value, scope }: ContextRule): string => JSON.stringify([kind, value, scope]).toLowerCase();

const edited = (rules: readonly ContextRule[], { add, remove }: Edit): ContextRule[] => [
  ...rules.filter((rule) => !remove.includes(rule)),
  ...(add ? [add] : []),
];

const mistakes = ({ input, directory, labels }: Example, rules: readonly ContextRule[]): (keyof Labels)[] =>
  wrongFields(readReceipt(input, directory, rules), labels);

const dateUnder = ({ input, directory }: Example, rules: readonly ContextRule[]): string | null =>
  readReceipt(input, directory, rules).date;

function rulesThatMightMend({ input, labels }: Example, wrong: (keyof Labels)[]): ContextRule[] {
  const { date, total_cents, vendor, category } = labels;
  const figures = {
    ...(date && wrong.includes("date") && { date }),
    ...(typeof total_cents === "number" && wrong.includes("total_cents") && { total_cents }),
  };
  return [
    ...candidateRules(input, figures),
    ...(vendor && wrong.includes("vendor") ? candidateVendorRules(input.text, vendor) : []),
    ...(category && wrong.includes("category") ? candidateCategoryRules(input.text, category) : []),
  ];
}

function findLeads(wrong: Map<Example, (keyof Labels)[]>, rules: readonly ContextRule[], kept: Set<string>): Lead[] {
  const failures = [...wrong].filter(([, fields]) => fields.length > 0);
  const present = new Set(rules.map(keyOf));
  const additions = new Map<string, Lead>();
  for (const [example, fields] of failures) {
    for (const add of rulesThatMightMend(example, fields).filter((rule) => !present.has(keyOf(rule)))) {
      // There is one date order, so a new one takes the place of the old.
      const remove = add.kind === "date_order" ? rules.filter((rule) => rule.kind === add.kind) : [];
      const lead = additions.get(keyOf(add)) ?? { edit: { add, remove }, from: [] };
      if (!lead.from.includes(example)) lead.from.push(example);
      additions.set(keyOf(add), lead);
    }
  }
  // A rule that was learned earlier may be the cause itself.
  const removals = rules
    .filter((rule) => !kept.has(keyOf(rule)))
    .map((rule) => ({ edit: { add: null, remove: [rule] }, from: failures.map(([example]) => example) }));
  return [...removals, ...additions.values()]
    .filter((lead) => lead.from.length >= LEAST_WINS)
    .sort((a, b) => b.from.length - a.from.length)
    .slice(0, MOST_CANDIDATES);
}

function measure(
  edit: Edit,
  rules: readonly ContextRule[],
  among: Iterable<Example>,
  before: Map<Example, unknown[]>,
): Finding {
  const candidate = edited(rules, edit);
  const finding = { ...edit, wins: 0, losses: 0 };
  for (const example of among) {
    const wrong = mistakes(example, candidate);
    const change = wrong.length - (before.get(example)?.length ?? 0);
    if (change < 0) finding.wins += 1;
    // A date that waited for a person, and would now be posted wrong, is no less spoiled for being wrong both times.
    const guesses = edit.add?.kind === "date_order" && wrong.includes("date") && dateUnder(example, rules) === null;
    if (change > 0 || (guesses && dateUnder(example, candidate) !== null)) finding.losses += 1;
  }
  return finding;
}

/**
 * A greedy search: each round takes the edit, drawn from the failing documents' own words, that mends the most
 * examples, and the next round works on what is still wrong. The `fixed` rules are never removed.
 */
function searchRules(examples: Example[], start: readonly ContextRule[], fixed: readonly ContextRule[]): Finding[] {
  const kept = new Set(fixed.map(keyOf));
  const findings: Finding[] = [];
  let rules = start;
  while (findings.length < MOST_EDITS) {
    const wrong = new Map(examples.map((example) => [example, mistakes(example, rules)]));
    let best: Finding | undefined;
    for (const { edit, from } of findLeads(wrong, rules, kept)) {
      const toBeat = best ? best.wins - best.losses : LEAST_WINS - 1;
      // Reading every example is the cost, so an edit must first mend enough of the few that suggested it.
      if (from.length <= toBeat || measure(edit, rules, from, wrong).wins <= toBeat) continue;
      const finding = measure(edit, rules, examples, wrong);
      if (finding.losses * WINS_FOR_A_LOSS <= finding.wins && finding.wins - finding.losses > toBeat) best = finding;
    }
    if (!best) break;
    findings.push(best);
    if (best.add) kept.add(keyOf(best.add));
    rules = edited(rules, best);
  }
  return findings;
}

const FIRST_RULES = FIRST_WRAPPER.context_strategy.rules;

function inWords({ kind, value, scope }: ContextRule): string {
  const words: Record<string, string> = {
    date_order: `A date that could be read either way is ${value === "DMY" ? "day" : "month"}-first.`,
    total_label: `The amount beside "${value}" is the total.`,
    not_total_label: `The amount beside "${value}" is not the total.`,
    date_label: `The date beside "${value}" is the day of the purchase.`,
    not_date_label: `The date beside "${value}" is not the day of the purchase.`,
    vendor_label: `The vendor's name follows "${value}".`,
    not_vendor_line: `A line with "${value}" is not the vendor's name.`,
    category_keyword: `A purchase that mentions "${scope}" belongs in ${value}.`,
  };
  return words[kind] ?? `${kind}: ${value}.`;
}

/** A note's id comes from its rule, so a lesson is never noted twice and goes when its rule goes. */
const noteId = ({ kind, value, scope }: ContextRule): string =>
  [kind, scope, value].filter(Boolean).join(":").toLowerCase().slice(0, 100);

function toCommands({ add, remove }: Finding, wrapper: Wrapper): Command[] {
  const commands: Command[] = [];
  for (const rule of remove) {
    commands.push({ type: "context_rule_patch", op: "remove", rule });
    const id = noteId(rule);
    if (wrapper.memory.some((note) => note.id === id)) commands.push({ type: "memory_note", id, text: null });
  }
  if (add) {
    commands.push({ type: "context_rule_patch", op: "add", rule: add });
    commands.push({ type: "memory_note", id: noteId(add), text: inWords(add) });
  }
  return commands;
}

function explain({ add, remove, wins, losses }: Finding): string {
  const lesson = add ? inWords(add) : `Drop this rule: ${remove.map(inWords).join(" ")}`;
  return `${lesson} That mends ${wins} train cases and spoils ${losses}.`;
}

const toDraft = (findings: Finding[], wrapper: Wrapper): Draft => ({
  reason: findings.map(explain).join(" "),
  commands: findings.flatMap((finding) => toCommands(finding, wrapper)),
});

const signature = (commands: Command[]): string =>
  commands
    .flatMap((command) => (command.type === "context_rule_patch" ? [`${command.op} ${noteId(command.rule)}`] : []))
    .sort()
    .join("\n");

function toExamples({ runs, world }: Study): Example[] {
  const byIdentity = new Map(runs.map((run) => [run.case.identity, run.case]));
  return [...byIdentity.values()].flatMap(({ input, expected }) => {
    const task = ReceiptTask.safeParse(input).data;
    return task ? [{ input: task, directory: directoryOf(world, task.entity), labels: labelsOf(expected) }] : [];
  });
}

/**
 * One proposal with every edit that the search found, since a small set of cases proves only a large gain. If that
 * bundle was turned down before, the strongest edit that was never tried alone is offered instead.
 */
export function proposeRules(study: Study): Draft[] {
  const findings = searchRules(toExamples(study), study.wrapper.context_strategy.rules, FIRST_RULES);
  if (findings.length === 0) return [];
  const rejected = new Set(study.rejected.map(signature));
  return [findings, ...findings.map((finding) => [finding])]
    .map((bundle) => toDraft(bundle, study.wrapper))
    .filter((draft) => !rejected.has(signature(draft.commands)))
    .slice(0, 1);
}

/** A date order that the operator set outranks every rule, so no proposal can mend one that is wrong. */
export function adviseOnSettings(study: Study): string | null {
  const { rules } = study.wrapper.context_strategy;
  const changes = toExamples(study).map(({ input, directory, labels }) => {
    const { settings } = directory;
    if (settings.date_order === null) return 0;
    const other = { ...settings, date_order: settings.date_order === "MDY" ? ("DMY" as const) : ("MDY" as const) };
    const rightWith = (tried: Settings): number => Number(readFigures(input, { ...tried, rules }).date === labels.date);
    return rightWith(other) - rightWith(settings);
  });
  const net = changes.reduce((sum, change) => sum + change, 0);
  if (net < 2) return null;
  return `The other date order would mend ${net} more train cases than it spoils, but the date_order setting outranks the wrapper. Change the setting.`;
}
