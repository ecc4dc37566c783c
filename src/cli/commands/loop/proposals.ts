import { describeTally } from "../../../shared/loop/contracts/proposal-view.ts";
import { getProposal, listProposals } from "../../../shared/loop/operations.ts";
import { connect } from "../../connect.ts";
import { agentCommand } from "../../options.ts";
import { columns, show, showList } from "../../output.ts";
import { describeProposal } from "./describe-proposal.ts";

export const proposals = agentCommand("proposals")
  .description("list the proposals, or show one with its experiment and gates")
  .argument("[id]", "a proposal")
  .action(async (id, options): Promise<void> => {
    const api = connect(options);
    if (id !== undefined) {
      const proposal = await api.call(getProposal, { id });
      return show(options, proposal, describeProposal(proposal));
    }
    const items = await api.list(listProposals, { agent: options.agent });
    const rows = items.map((item) => [item.id, item.status, describeTally(item.experiment), item.reason]);
    const table = columns([["ID", "STATUS", "HOLDOUT", "WHY"], ...rows]);
    showList(options, items, table, "There are no proposals yet.");
  });
