import type { Proposal } from "../../../shared/loop/contracts/proposal.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { type AgentOptions, agentCommand } from "../../options.ts";
import { show } from "../../output.ts";
import { describeProposal } from "./describe-proposal.ts";
import { runImprovement } from "./improvement.ts";

function nextStep({ id, status }: Proposal): string[] {
  if (status === "awaiting_approval") return [`Decide with \`mazda approve ${id}\` or \`mazda reject ${id}\`.`];
  if (status === "inconclusive") return ["Correct more documents and run this again, or approve it as unproven."];
  return status === "testing" ? [`Its experiment is not finished. See \`mazda proposals ${id}\` later.`] : [];
}

export const improve = agentCommand("improve")
  .description("study the corrections, propose a change to the wrapper and test it")
  .action(async (options: AgentOptions): Promise<void> => {
    const result = await runImprovement(connect(options), options.agent);
    const steps = result.proposals.flatMap(nextStep);
    show(options, result, [
      result.outcome,
      ...result.proposals.flatMap((proposal) => ["", ...describeProposal(proposal)]),
      ...steps.flatMap((step) => ["", step]),
    ]);
    if (steps.length > 0) process.exitCode = EXIT.waiting;
  });
