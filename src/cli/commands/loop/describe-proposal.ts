import { counted } from "../../../shared/core/wording.ts";
import type { Command } from "../../../shared/loop/contracts/command.ts";
import type { Difference, Experiment, Proposal, Tally } from "../../../shared/loop/contracts/proposal.ts";
import { columns, indent, section } from "../../output.ts";

const quoted = (value: unknown): string => JSON.stringify(value ?? null);

function describeCommand(command: Command): string {
  switch (command.type) {
    case "context_rule_patch": {
      const { kind, value, scope } = command.rule;
      return `${command.op} the rule ${kind} = ${quoted(value)}${scope ? ` for ${quoted(scope)}` : ""}`;
    }
    case "memory_note":
      return command.text === null ? `remove the note ${command.id}` : `note ${quoted(command.text)}`;
    case "prompt_patch":
      return command.append === undefined
        ? `in ${command.target}, replace ${quoted(command.find)} with ${quoted(command.replace)}`
        : `append to ${command.target}: ${quoted(command.append)}`;
    case "tool_description_patch":
      return `describe the tool ${command.tool} as ${quoted(command.description)}`;
  }
}

export const describeTally = ({ wins, losses, ties }: Tally): string =>
  [counted(wins, "win"), counted(losses, "loss", "losses"), counted(ties, "tie")].join(", ");

function describeExperiment(experiment: Experiment): string[] {
  const { train, e_value, p_value, wins_needed, progress, waiting } = experiment;
  const reached = `${progress.stage.replace("_", " ")}, ${progress.cases_run} of ${counted(progress.cases, "case")} run`;
  return columns([
    ...(progress.stage === "done" ? [] : [["Progress", reached]]),
    ...(waiting ? [["Waiting", `${waiting.reason}${waiting.until ? ` (until ${waiting.until})` : ""}`]] : []),
    ["Train", describeTally(train)],
    ["Holdout", `${describeTally(experiment)} (E ${e_value.toFixed(1)}, p ${p_value.toPrecision(2)})`],
    ...(wins_needed ? [["To prove it", `${counted(wins_needed, "more win")}, with no further loss`]] : []),
  ]);
}

function describeDifference({ subject, changes }: Difference): string {
  const each = changes.map(({ field, baseline, candidate }) => `${field} ${quoted(baseline)} → ${quoted(candidate)}`);
  return `${subject}: ${each.join("; ")}`;
}

/** Everything that an approver needs to see. */
export function describeProposal(proposal: Proposal): string[] {
  const { id, status, status_reason, unproven, reason, commands, experiment, gates } = proposal;
  return [
    `Proposal ${id}: ${status}${unproven ? " (unproven)" : ""}`,
    ...indent([...(status_reason ? [status_reason] : []), `Why: ${reason}`]),
    ...section("Commands:", commands.map(describeCommand)),
    ...section("Experiment:", describeExperiment(experiment)),
    ...section("Gates:", columns(gates.map((gate) => [gate.name, gate.passed ? "passed" : "BLOCKED", gate.reason]))),
    ...section(
      "Set aside, since the model kept failing on them:",
      experiment.set_aside.map(({ subject, side, reason }) => `${subject} (${side}): ${reason}`),
    ),
    ...section("Cases that it loses:", experiment.lost_cases.map(describeDifference)),
    ...section("Posted documents that it reads differently:", experiment.changed_documents.map(describeDifference)),
  ];
}
