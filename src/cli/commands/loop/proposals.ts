import type { Proposal } from "../../../shared/loop/contracts/proposal.ts";
import { route } from "../../api.ts";
import { connect } from "../../connect.ts";
import { type AgentOptions, agentCommand } from "../../options.ts";
import { columns, show } from "../../output.ts";
import { describeProposal, describeTally } from "./describe-proposal.ts";

export const proposals = agentCommand("proposals")
  .description("list the proposals, or show one with its experiment and gates")
  .argument("[id]", "a proposal")
  .action(async (id: string | undefined, options: AgentOptions): Promise<void> => {
    const api = connect(options);
    if (id !== undefined) {
      const proposal = await api.get<Proposal>(route`/v1/proposals/${id}`);
      return show(options, proposal, describeProposal(proposal));
    }
    const items = await api.list<Proposal>(route`/v1/agents/${options.agent}/proposals`);
    const rows = items.map((item) => [item.id, item.status, describeTally(item.experiment), item.reason]);
    const table = columns([["ID", "STATUS", "HOLDOUT", "WHY"], ...rows]);
    show(options, { items }, items.length === 0 ? ["There are no proposals yet."] : table);
  });
