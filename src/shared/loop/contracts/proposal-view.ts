// What a person is told of a proposal. The report, the page and the command line lay it out, and add no words to it.

import { counted } from "../../core/wording.ts";
import type { Command } from "./command.ts";
import { type Difference, type Experiment, GateResult, type Proposal, type Side, type Tally } from "./proposal.ts";

export interface Edit {
  action: string;
  /** The wrapper's own words: what is added, or what is replaced and what replaces it. */
  texts: string[];
}

export interface GateView {
  name: GateResult["name"];
  question: string;
  outcome: "passed" | "not passed" | "not decided";
  tone: "good" | "bad" | "";
  reason: string;
}

export interface CaseList {
  title: string;
  /** It may speak against the proposal, so no layout folds it away or leaves it out. */
  warns: boolean;
  rows: ({ subject: string } & Record<Side, { run_id: string; text: string }>)[];
}

export interface ProposalView {
  origin: string;
  waiting: string | null;
  edits: Edit[];
  evidence: [label: string, value: string][];
  gates: GateView[];
  lists: CaseList[];
  set_aside: string[];
  decisions: string[];
}

const QUESTIONS: Record<GateResult["name"], string> = {
  safety: "Is it safe?",
  cost: "Is it affordable?",
  regression: "Does what worked still work?",
  usefulness: "Is it proven to be better?",
};

const CENTS = /_cents$/;
const AMOUNT = new Intl.NumberFormat("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

export const spaced = (name: string): string => name.replaceAll("_", " ");

export const fieldName = (key: string): string => spaced(key.replace(CENTS, ""));

/** A text is in quotation marks, so that one which differs only by a space is seen to differ. */
export function fieldText(key: string, value: unknown): string {
  if (value === null || value === undefined) return "none";
  if (typeof value === "number" && CENTS.test(key)) return AMOUNT.format(value / 100);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return JSON.stringify(value);
}

export const describeTally = ({ wins, losses, ties }: Tally): string =>
  [counted(wins, "win"), counted(losses, "loss", "losses"), counted(ties, "tie")].join(", ");

function editOf(command: Command): Edit {
  switch (command.type) {
    case "prompt_patch":
      return command.append === undefined
        ? { action: `replace in the ${spaced(command.target)}`, texts: [command.find ?? "", command.replace ?? ""] }
        : { action: `append to the ${spaced(command.target)}`, texts: [command.append] };
    case "tool_description_patch":
      return { action: `describe the tool ${command.tool} as`, texts: [command.description] };
    case "memory_note":
      return command.text === null
        ? { action: `remove the note ${command.id}`, texts: [] }
        : { action: "note", texts: [command.text] };
    case "context_rule_patch": {
      const { kind, value, scope } = command.rule;
      const where = scope ? ` for ${JSON.stringify(scope)}` : "";
      return { action: `${command.op} the rule ${kind} = ${JSON.stringify(value)}${where}`, texts: [] };
    }
  }
}

function evidenceOf(experiment: Experiment): ProposalView["evidence"] {
  const { train, e_value, p_value, wins_needed, progress } = experiment;
  const figure = (value: number): number => Number(value.toPrecision(3));
  const run = `${progress.cases_run} of ${counted(progress.cases, "case")} and ${counted(progress.replays_run, "uncorrected document")}`;
  const evidence: ProposalView["evidence"] = [
    ["Run", progress.stage === "done" ? run : `${run} so far (${spaced(progress.stage)})`],
    ["Train", describeTally(train)],
    ["Holdout", `${describeTally(experiment)} (E ${figure(e_value)}, p ${figure(p_value)})`],
  ];
  if (wins_needed) evidence.push(["To prove it", `${counted(wins_needed, "more win")}, with no further loss`]);
  return evidence;
}

function gateOf(name: GateResult["name"], result: GateResult | undefined): GateView {
  const asked = { name, question: QUESTIONS[name], reason: result?.reason ?? "" };
  if (!result) return { ...asked, outcome: "not decided", tone: "" };
  return result.passed
    ? { ...asked, outcome: "passed", tone: "good" }
    : { ...asked, outcome: "not passed", tone: "bad" };
}

function rowOf(difference: Difference): CaseList["rows"][number] {
  function sideOf(side: Side): { run_id: string; text: string } {
    const run_id = difference[`${side}_run_id`];
    const fields = difference.changes.map(
      (change) => `${fieldName(change.field)}: ${fieldText(change.field, change[side])}`,
    );
    return { run_id, text: fields.join(", ") || `see ${run_id}` };
  }
  return { subject: difference.subject, baseline: sideOf("baseline"), candidate: sideOf("candidate") };
}

/** `when` writes a time. */
export function viewOf(proposal: Proposal, when: (at: string) => string = String): ProposalView {
  const { created_by, created_at, agent, baseline_id, experiment, gates, approvals } = proposal;
  const { waiting, lost_cases, changed_documents, won_cases, set_aside } = experiment;
  return {
    origin: `Filed by ${created_by} on ${when(created_at)}, for ${agent} at ${baseline_id}.`,
    waiting:
      waiting && `It has stopped ${waiting.until ? `until ${when(waiting.until)}` : "for now"}. ${waiting.reason}`,
    edits: proposal.commands.map(editOf),
    evidence: evidenceOf(experiment),
    gates: GateResult.shape.name.options.map((name) =>
      gateOf(
        name,
        gates.find((gate) => gate.name === name),
      ),
    ),
    lists: [
      { title: "Cases that it loses", warns: true, rows: lost_cases.map(rowOf) },
      { title: "Uncorrected documents that it reads differently", warns: true, rows: changed_documents.map(rowOf) },
      { title: "Cases that it wins", warns: false, rows: won_cases.map(rowOf) },
    ],
    set_aside: set_aside.map(
      ({ subject, side, reason }) =>
        `${subject} was set aside, since the model kept failing on it for the ${side}. ${reason}`,
    ),
    decisions: approvals.map(({ decision, actor, at, reason }) =>
      `It was ${spaced(decision)} by ${actor} on ${when(at)}. ${reason ?? ""}`.trim(),
    ),
  };
}
