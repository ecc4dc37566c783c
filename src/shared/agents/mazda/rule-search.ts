import type { ContextRule } from "../../core/context-rule.ts";
import { wrongFields } from "../../documents/reading/evaluation.ts";
import { readReceipt } from "../../documents/reading/read.ts";
import type { Labels } from "../../documents/reading/task.ts";
import type { Directory } from "../../finance/contracts/directory.ts";
import type { ReceiptInput } from "../../finance/contracts/receipt.ts";
import { candidateCategoryRules } from "../../finance/receipt/category.ts";
import { candidateRules } from "../../finance/receipt/rules.ts";
import { candidateVendorRules } from "../../finance/receipt/vendor/vendor-name.ts";

/** A rule that mends a single case has only memorised it. */
const LEAST_WINS = 2;
/** Labels have slips in them, so a broad rule may lose a case for every this many that it wins. */
const WINS_FOR_A_LOSS = 5;
const MOST_CANDIDATES = 300;
const MOST_EDITS = 6;

export interface Example {
  input: ReceiptInput;
  directory: Directory;
  labels: Labels;
}

export interface Edit {
  add: ContextRule | null;
  remove: ContextRule[];
}

export interface Finding extends Edit {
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
export function searchRules(
  examples: Example[],
  start: readonly ContextRule[],
  fixed: readonly ContextRule[],
): Finding[] {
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
