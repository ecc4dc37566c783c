import { type ContextRule, ruleKey } from "../../core/context-rule.ts";
import { FIRST_WRAPPER } from "../../documents/contracts/first-wrapper.ts";
import { TRANSFER_WORDING } from "../../finance/descriptor/transfer-rules.ts";
import type { Study } from "../../loop/contracts/agent-package.ts";
import type { Command, Draft } from "../../loop/contracts/command.ts";
import type { Wrapper } from "../../loop/contracts/wrapper.ts";
import { type Example, toExamples } from "./examples.ts";
import { type CategoryNames, categoryNames, noteId, ruleInWords } from "./terms.ts";

/** Payees. What mends one alone is a lesson, and needs no rule. */
const LEAST_WINS = 2;
/** Labels have slips in them, so a broad rule may lose a payee for every this many that it wins. */
const WINS_FOR_A_LOSS = 5;
const MOST_CANDIDATES = 300;
const MOST_EDITS = 6;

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

const edited = (rules: readonly ContextRule[], { add, remove }: Edit): ContextRule[] => [
  ...rules.filter((rule) => !remove.includes(rule)),
  ...(add ? [add] : []),
];

function findLeads(wrong: Map<Example, string[]>, rules: readonly ContextRule[], kept: Set<string>): Lead[] {
  const failures = [...wrong].filter(([, fields]) => fields.length > 0);
  const present = new Set(rules.map(ruleKey));
  const additions = new Map<string, Lead>();
  for (const [example, fields] of failures) {
    for (const add of example.remedies(fields).filter((rule) => !present.has(ruleKey(rule)))) {
      // There is one date order, so a new one takes the place of the old.
      const remove = add.kind === "date_order" ? rules.filter((rule) => rule.kind === add.kind) : [];
      const lead = additions.get(ruleKey(add)) ?? { edit: { add, remove }, from: [] };
      if (!lead.from.includes(example)) lead.from.push(example);
      additions.set(ruleKey(add), lead);
    }
  }
  // A rule that was learned earlier may be the cause itself.
  const removals = rules
    .filter((rule) => !kept.has(ruleKey(rule)))
    .map((rule) => ({ edit: { add: null, remove: [rule] }, from: failures.map(([example]) => example) }));
  return [...removals, ...additions.values()]
    .filter((lead) => payeesOf(lead.from) >= LEAST_WINS)
    .sort((a, b) => payeesOf(b.from) - payeesOf(a.from))
    .slice(0, MOST_CANDIDATES);
}

const payeesOf = (examples: Example[]): number => new Set(examples.map(({ payee }) => payee)).size;

/** Counted in payees. Null if the edit does harm. */
function measure(
  edit: Edit,
  rules: readonly ContextRule[],
  among: Example[],
  before: Map<Example, string[]>,
): Finding | null {
  const candidate = edited(rules, edit);
  const [won, lost]: [Example[], Example[]] = [[], []];
  for (const example of among) {
    const wrong = example.mistakes(candidate);
    const change = wrong.length - (before.get(example)?.length ?? 0);
    if (change < 0) won.push(example);
    // A date that waited for a person, and would now be posted wrong, is no less spoiled for being wrong both times.
    const guesses = edit.add?.kind === "date_order" && wrong.includes("date") && !example.isDated?.(rules);
    if (change > 0 || (guesses && example.isDated?.(candidate))) lost.push(example);
    if (edit.add?.kind === TRANSFER_WORDING && example.isHidden?.(candidate) && !example.isHidden(rules)) return null;
  }
  return { ...edit, wins: payeesOf(won), losses: payeesOf(lost) };
}

/**
 * A greedy search: each round takes the edit, drawn from the failing documents' own words, that mends the most
 * examples, and the next round works on what is still wrong. The `fixed` rules are never removed.
 */
function searchRules(examples: Example[], start: readonly ContextRule[], fixed: readonly ContextRule[]): Finding[] {
  const kept = new Set(fixed.map(ruleKey));
  const findings: Finding[] = [];
  let rules = start;
  while (findings.length < MOST_EDITS) {
    const wrong = new Map(examples.map((example) => [example, example.mistakes(rules)]));
    let best: Finding | undefined;
    for (const { edit, from } of findLeads(wrong, rules, kept)) {
      const toBeat = best ? best.wins - best.losses : LEAST_WINS - 1;
      // Reading every example is the cost, so an edit must first mend enough of the few that suggested it.
      if (payeesOf(from) <= toBeat || (measure(edit, rules, from, wrong)?.wins ?? 0) <= toBeat) continue;
      const finding = measure(edit, rules, examples, wrong);
      if (finding && finding.losses * WINS_FOR_A_LOSS <= finding.wins && finding.wins - finding.losses > toBeat)
        best = finding;
    }
    if (!best) break;
    findings.push(best);
    if (best.add) kept.add(ruleKey(best.add));
    rules = edited(rules, best);
  }
  return findings;
}

const FIRST_RULES = FIRST_WRAPPER.context_strategy.rules;

function toCommands({ add, remove }: Finding, wrapper: Wrapper): Command[] {
  const commands: Command[] = [];
  for (const rule of remove) {
    commands.push({ type: "context_rule_patch", op: "remove", rule });
    const id = noteId(rule);
    if (wrapper.memory.some((note) => note.id === id)) commands.push({ type: "memory_note", id, text: null });
  }
  if (add) {
    commands.push({ type: "context_rule_patch", op: "add", rule: add });
    // A note is for a model, which never reads a bank row.
    if (add.kind !== TRANSFER_WORDING) commands.push({ type: "memory_note", id: noteId(add), text: ruleInWords(add) });
  }
  return commands;
}

function explain({ add, remove, wins, losses }: Finding, names: CategoryNames): string {
  const inWords = (rule: ContextRule): string => ruleInWords(rule, names);
  const lesson = add ? inWords(add) : `Drop this rule: ${remove.map(inWords).join(" ")}`;
  return `${lesson} Of the payees studied, that mends ${wins} and spoils ${losses}.`;
}

const toDraft = (findings: Finding[], { wrapper, world }: Study): Draft => ({
  reason: findings.map((finding) => explain(finding, categoryNames(world))).join(" "),
  commands: findings.flatMap((finding) => toCommands(finding, wrapper)),
});

const signature = (commands: Command[]): string =>
  commands
    .flatMap((command) => (command.type === "context_rule_patch" ? [`${command.op} ${noteId(command.rule)}`] : []))
    .sort()
    .join("\n");

/**
 * One proposal with every edit that the search found, since a small set of cases proves only a large gain. If that
 * bundle was turned down before, the strongest edit that was never tried alone is offered instead.
 */
export function proposeRules(study: Study): Draft[] {
  const findings = searchRules(toExamples(study), study.wrapper.context_strategy.rules, FIRST_RULES);
  if (findings.length === 0) return [];
  const rejected = new Set(study.rejected.map(signature));
  return [findings, ...findings.map((finding) => [finding])]
    .map((bundle) => toDraft(bundle, study))
    .filter((draft) => !rejected.has(signature(draft.commands)))
    .slice(0, 1);
}

/** A date order that the operator set outranks every rule, so no proposal can mend one that is wrong. */
export function adviseOnSettings(study: Study): string | null {
  const { rules } = study.wrapper.context_strategy;
  const changes = toExamples(study).map((example) => example.gainOfOtherOrder?.(rules) ?? 0);
  const net = changes.reduce((sum, change) => sum + change, 0);
  if (net < 2) return null;
  return `The other date order would mend ${net} more train cases than it spoils, but the date_order setting outranks the wrapper. Change the setting.`;
}
