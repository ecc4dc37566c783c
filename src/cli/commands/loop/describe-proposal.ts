import type { Proposal } from "../../../shared/loop/contracts/proposal.ts";
import { type CaseList, type Edit, viewOf } from "../../../shared/loop/contracts/proposal-view.ts";
import { columns, indent, section } from "../../output.ts";

const editLine = ({ action, texts }: Edit): string =>
  `${action} ${texts.map((text) => JSON.stringify(text)).join(" → ")}`.trimEnd();

function caseLines({ title, rows }: CaseList): string[] {
  const lines = rows.map(
    ({ name, right, baseline, candidate }) =>
      `${name}: ${baseline.text} → ${candidate.text}${right && right !== candidate.text ? ` (right: ${right})` : ""}`,
  );
  return section(`${title}:`, lines);
}

/** In a treasurer's words. */
export function proposalInBrief(proposal: Proposal): string[] {
  const { changes, examples, confidence, lists } = viewOf(proposal);
  return [
    ...section("What changes:", changes),
    ...caseLines(examples),
    ...lists.filter(({ warns }) => warns).flatMap(caseLines),
    ...section("How sure we are:", confidence),
  ];
}

/** Everything that an approver needs to see. */
export function describeProposal(proposal: Proposal): string[] {
  const { id, status, status_reason, unproven, reason } = proposal;
  const { waiting, edits, evidence, gates, set_aside, decisions } = viewOf(proposal);
  return [
    `Proposal ${id}: ${status}${unproven ? " (unproven)" : ""}`,
    ...indent(waiting ? [waiting] : []),
    ...proposalInBrief(proposal),
    ...section(
      "In detail:",
      [status_reason, `Why: ${reason}`].filter((line) => line !== null),
    ),
    ...section("Commands:", edits.map(editLine)),
    ...section("Experiment:", [...columns(evidence), ...set_aside]),
    ...section("Gates:", columns(gates.map((gate) => [gate.name, gate.outcome, gate.reason]))),
    ...section("Decisions:", decisions),
  ];
}
