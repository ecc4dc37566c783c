import { getFleet } from "../../../shared/fleet/operations.ts";
import type { Proposal } from "../../../shared/loop/contracts/proposal.ts";
import { approveProposal, listRevisions, rejectProposal, rollBack } from "../../../shared/loop/operations.ts";
import { describeBudget } from "../../../shared/loop/wording.ts";
import type { Api } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { agentCommand, serverCommand, toNumber } from "../../options.ts";
import { columns, say, show } from "../../output.ts";
import { describeProposal } from "./describe-proposal.ts";
import { runImprovement } from "./improvement.ts";
import { proposals } from "./proposals.ts";

function nextStep({ id, status }: Proposal): string[] {
  if (status === "awaiting_approval") return [`Decide with \`mazda approve ${id}\` or \`mazda reject ${id}\`.`];
  if (status === "inconclusive") return ["Correct more documents and run this again, or approve it as unproven."];
  return status === "testing" ? [`Its experiment is not finished. See \`mazda proposals ${id}\` later.`] : [];
}

const improve = agentCommand("improve")
  .description("study the corrections, propose a change to the wrapper and test it")
  .option("--search-calls <calls>", "the most model calls that this search may make", toNumber)
  .action(async (options): Promise<void> => {
    const result = await runImprovement(connect(options), options.agent, {
      search_calls: options.searchCalls,
      onBegun: (budget) => !options.json && budget.search_calls > 0 && say(describeBudget(budget)),
    });
    const steps = result.proposals.flatMap(nextStep);
    show(options, result, [
      result.outcome,
      ...result.proposals.flatMap((proposal) => ["", ...describeProposal(proposal)]),
      ...steps.flatMap((step) => ["", step]),
    ]);
    if (steps.length > 0) process.exitCode = EXIT.waiting;
  });

async function fleetLines(api: Api, agent: string): Promise<string[]> {
  const seat = (await api.call(getFleet)).agents.find(({ name }) => name === agent);
  return seat ? ["`mazda fleet status` shows when Letta holds it."] : [];
}

const approve = serverCommand("approve")
  .description("make a proposal the active revision")
  .argument("<id>", "a proposal that awaits approval")
  .option("--unproven-reason <text>", "why an inconclusive proposal should go live all the same")
  .action(async (id, options): Promise<void> => {
    const body = { unproven_reason: options.unprovenReason };
    const api = connect(options);
    const proposal = await api.call(approveProposal, { id }, body);
    show(options, proposal, [
      `Approved${proposal.unproven ? ", as unproven" : ""}. Revision ${proposal.revision_id} is active.`,
      // The approval stands, and must be reported, even if this second request fails.
      ...(await fleetLines(api, proposal.agent).catch(() => [])),
      `\`mazda rollback --agent ${proposal.agent}\` undoes it.`,
    ]);
  });

const reject = serverCommand("reject")
  .description("turn a proposal down, so that it is not offered again")
  .argument("<id>", "a proposal")
  .option("--reason <text>", "why, for the record")
  .action(async (id, options): Promise<void> => {
    const proposal = await connect(options).call(rejectProposal, { id }, { reason: options.reason });
    show(options, proposal, [`Rejected ${proposal.id}.`]);
  });

const revisions = agentCommand("revisions")
  .description("list the revisions of an agent's wrapper")
  .action(async (options): Promise<void> => {
    const items = await connect(options).list(listRevisions, { agent: options.agent });
    const rows = items.map(({ revision_id, parent_id, proposal_id, created_at, created_by, active, unproven }) => [
      revision_id,
      [active && "active", unproven && "unproven"].filter(Boolean).join(", "),
      parent_id ?? "-",
      proposal_id ?? "-",
      `${created_at} by ${created_by}`,
    ]);
    show(options, { items }, columns([["REVISION", "STATE", "PARENT", "PROPOSAL", "MADE"], ...rows]));
  });

async function activeParent(api: Api, agent: string): Promise<string> {
  const all = await api.list(listRevisions, { agent });
  const parent = all.find(({ active }) => active)?.parent_id;
  if (!parent) throw new Error(`The agent ${agent} is on its first revision, so there is nothing to roll back to.`);
  return parent;
}

const rollback = agentCommand("rollback")
  .description("make an earlier revision the active one again")
  .argument("[revision]", "one from `mazda revisions` (default: the active one's parent)")
  .action(async (revision, options): Promise<void> => {
    const api = connect(options);
    const revision_id = revision ?? (await activeParent(api, options.agent));
    const wrapper = await api.call(rollBack, { agent: options.agent }, { revision_id });
    show(options, wrapper, [`Revision ${revision_id} is active.`]);
  });

export const commands = [improve, proposals, approve, reject, revisions, rollback];
