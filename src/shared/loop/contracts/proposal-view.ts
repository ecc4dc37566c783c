// What a person is told of a proposal. The report, the page and the command line lay it out, and add no words to it.

import { counted } from "../../core/wording.ts";
import { ABANDONED_E, eValues, provenE, provenP, SERIES_ALPHA, shareOfProof } from "../sign-test.ts";
import type { Command } from "./command.ts";
import {
  type Difference,
  type Estimate,
  type Experiment,
  GateResult,
  type Proposal,
  type Scores,
  type Side,
  type Tally,
  type Terms,
} from "./proposal.ts";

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
  rows: ({ subject: string; name: string; right: string | null } & Record<Side, { run_id: string; text: string }>)[];
}

export interface ProposalView {
  origin: string;
  waiting: string | null;
  /** In sentences. With `examples` and `confidence` it is all that a person needs to decide. */
  changes: string[];
  /** A few of the cases that it mends. */
  examples: CaseList;
  confidence: string[];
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

const MOST_EXAMPLES = 5;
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

export function commandInWords(command: Command): string {
  const { action, texts } = editOf(command);
  const quoted = texts.map((text) => JSON.stringify(text)).join(" → ");
  return `${action.charAt(0).toUpperCase()}${action.slice(1)}${quoted ? `: ${quoted}` : "."}`;
}

export const differencesIn = ({ experiment }: Proposal): Difference[] => [
  ...experiment.won_cases,
  ...experiment.lost_cases,
  ...experiment.changed_documents,
];

const points = (share: number): string => String(Number((100 * share).toFixed(1)));
const signed = (share: number): string => `${share > 0 ? "+" : ""}${points(share)}`;
const figure = (value: number): number => Number(value.toPrecision(3));

export const SERIES_PROMISE = `However many changes are tried for this agent, the chance that this test ever passes a useless one is at most ${points(SERIES_ALPHA)}%.`;

function describeScores({ baseline, candidate, difference, runs }: Scores): string {
  const score = ({ mean, low, high }: Estimate): string => `${points(mean)}% (${points(low)} to ${points(high)})`;
  const gain = `${signed(difference.mean)} points (${signed(difference.low)} to ${signed(difference.high)})`;
  return `${score(baseline)} → ${score(candidate)}: ${gain}${runs > 1 ? `, over ${runs} runs of each case` : ""}`;
}

/**
 * The evidence after each holdout case, as a share of what proof takes. The test stops where E crosses a bound, and so
 * does this. Where the final test gave the proof, that is the last point.
 */
export function evidencePath(
  experiment: Experiment,
  proven: boolean,
): { values: number[]; abandoned: number; final: boolean } {
  const { differences, margin, final_p, p_value } = experiment;
  const bar = provenE(experiment);
  const path = eValues(differences, margin);
  const stop = path.findIndex((e) => e >= bar || e <= ABANDONED_E);
  const values = (stop < 0 ? path : path.slice(0, stop + 1)).map((e) => e / bar);
  const final = proven && stop < 0;
  // A proposal from before `final_p` was shown has only the p of all its cases.
  const last = final ? [Math.max(1, provenP(experiment) / (final_p ?? p_value))] : [];
  return { values: [...values, ...last], abandoned: ABANDONED_E / bar, final };
}

function verdictOf({ experiment: { wins_needed, margin }, gates }: Proposal, unit: string): string[] {
  if (gates.length === 0) return ["Its test has not been finished."];
  const blocks = gates.filter(({ name, passed }) => !passed && name !== "usefulness");
  if (blocks.length > 0) return blocks.map(({ name, reason }) => `It failed the ${name} check. ${reason}`);
  if (gates.every(({ passed }) => passed))
    return [
      margin > 0
        ? `That is proof that it is no worse, within ${points(margin)} points, and it costs less.`
        : "That is proof.",
      SERIES_PROMISE,
    ];
  const more = wins_needed && ` It must do better on ${counted(wins_needed, `more ${unit}`)}, and worse on none.`;
  return [`It is not proven.${more || ""}`];
}

function confidenceOf(proposal: Proposal): string[] {
  const { wins, losses, ties, scores } = proposal.experiment;
  const unit = proposal.terms?.unit ?? "case";
  const tried = wins + losses + ties;
  const record = `Of ${counted(tried, unit)} kept aside to test it, it did better on ${wins} and worse on ${losses || "none"}.`;
  const overtaken = proposal.status === "superseded" ? (proposal.status_reason ?? []) : [];
  const means = scores
    ? `Their mean score went from ${points(scores.baseline.mean)}% to ${points(scores.candidate.mean)}%; the true change is probably between ${signed(scores.difference.low)} and ${signed(scores.difference.high)} points.`
    : [];
  return [tried > 0 ? record : [], means, verdictOf(proposal, unit), overtaken].flat();
}

function evidenceOf({ experiment, terms }: Proposal): ProposalView["evidence"] {
  const { train, e_value, p_value, wins_needed, progress, scores, train_scores } = experiment;
  const unit = terms?.unit ?? "case";
  const run = `${progress.cases_run} of ${counted(progress.cases, "case")} and ${counted(progress.replays_run, "uncorrected document")}`;
  const evidence: ProposalView["evidence"] = [
    ["Run", progress.stage === "done" ? run : `${run} so far (${spaced(progress.stage)})`],
    ["Train", `${describeTally(train)}, on the cases that may be studied`],
    ["Holdout", `${describeTally(experiment)}, on the cases kept aside`],
  ];
  if (train_scores) evidence.push(["Train scores", describeScores(train_scores)]);
  if (scores)
    evidence.push([
      "Holdout scores",
      `${describeScores(scores)}. Each ${unit} counts once, and the ranges are about 95% sure`,
    ]);
  if (experiment.try_spent) {
    const percent = (share: number): string => `${figure(100 * share)}%`;
    evidence.push(
      [
        "Evidence",
        `It is ${shareOfProof(e_value, experiment)}. Its measure, E, starts at 1, grows with each win and shrinks with each loss: it is ${figure(e_value)}, and ${Math.round(provenE(experiment))} is proof`,
      ],
      [
        "Luck",
        `Luck alone does as well at most ${percent(p_value)} of the time (p). In the one final test, ${percent(provenP(experiment))} or less is also proof`,
      ],
      [
        "Risk",
        `This try may pass a useless change ${percent(experiment.alpha)} of the time, of the ${points(SERIES_ALPHA)}% for all tries`,
      ],
    );
  }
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

const named = <Name>(names: Record<string, Name> | undefined, key: unknown): Name | undefined =>
  names && typeof key === "string" && Object.hasOwn(names, key) ? names[key] : undefined;

export const inTerms = (terms: Terms | undefined, field: string, value: unknown): string =>
  `${fieldName(field)}: ${named(named(terms?.values, field), value) ?? fieldText(field, value)}`;

function rowOf(difference: Difference, terms: Terms | undefined): CaseList["rows"][number] {
  function sideOf(side: Side): { run_id: string; text: string } {
    const run_id = difference[`${side}_run_id`];
    const fields = difference.changes.map(({ field, [side]: value }) => inTerms(terms, field, value));
    return { run_id, text: fields.join(", ") || `see ${run_id}` };
  }
  const { subject } = difference;
  return {
    subject,
    name: named(terms?.subjects, subject) ?? subject,
    right: named(terms?.answers, subject) ?? null,
    baseline: sideOf("baseline"),
    candidate: sideOf("candidate"),
  };
}

/** `when` writes a time. */
export function viewOf(proposal: Proposal, when: (at: string) => string = String): ProposalView {
  const { created_by, created_at, agent, baseline_id, experiment, gates, approvals, terms } = proposal;
  const { waiting, lost_cases, changed_documents, won_cases, set_aside } = experiment;
  const rowsOf = (listed: Difference[]): CaseList["rows"] => listed.map((difference) => rowOf(difference, terms));
  return {
    origin: `Filed by ${created_by} on ${when(created_at)}, for ${agent} at ${baseline_id}.`,
    waiting:
      waiting && `It has stopped ${waiting.until ? `until ${when(waiting.until)}` : "for now"}. ${waiting.reason}`,
    changes: terms?.changes ?? proposal.commands.map(commandInWords),
    examples: { title: "Examples", warns: false, rows: rowsOf(won_cases.slice(0, MOST_EXAMPLES)) },
    confidence: confidenceOf(proposal),
    edits: proposal.commands.map(editOf),
    evidence: evidenceOf(proposal),
    gates: GateResult.shape.name.options.map((name) =>
      gateOf(
        name,
        gates.find((gate) => gate.name === name),
      ),
    ),
    lists: [
      { title: "Cases that it loses", warns: true, rows: rowsOf(lost_cases) },
      { title: "Uncorrected documents that it reads differently", warns: true, rows: rowsOf(changed_documents) },
      { title: "Cases that it wins", warns: false, rows: rowsOf(won_cases) },
    ],
    set_aside: set_aside.map(
      ({ subject, side, reason }) =>
        `${named(terms?.subjects, subject) ?? subject} was set aside, since the model kept failing on it for the ${side}. ${reason}`,
    ),
    decisions: approvals.map(({ decision, actor, at, reason }) =>
      `It was ${spaced(decision)} by ${actor} on ${when(at)}. ${reason ?? ""}`.trim(),
    ),
  };
}
