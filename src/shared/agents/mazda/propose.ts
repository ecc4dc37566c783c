import type { ContextRule } from "../../core/context-rule.ts";
import { labelsOf } from "../../documents/reading/evaluation.ts";
import { FIRST_WRAPPER } from "../../documents/reading/first-wrapper.ts";
import { directoryOf, ReceiptTask } from "../../documents/reading/task.ts";
import type { Settings } from "../../finance/contracts/directory.ts";
import { readFigures } from "../../finance/receipt/read.ts";
import type { Study } from "../../loop/contracts/agent-package.ts";
import type { Command, Draft } from "../../loop/contracts/command.ts";
import type { Wrapper } from "../../loop/contracts/wrapper.ts";
import { type Example, type Finding, searchRules } from "./rule-search.ts";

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
