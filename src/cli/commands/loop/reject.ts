import { rejectProposal } from "../../../shared/loop/operations.ts";
import { connect } from "../../connect.ts";
import { type ServerOptions, serverCommand } from "../../options.ts";
import { show } from "../../output.ts";

export const reject = serverCommand("reject")
  .description("turn a proposal down, so that it is not offered again")
  .argument("<id>", "a proposal")
  .option("--reason <text>", "why, for the record")
  .action(async (id: string, options: ServerOptions & { reason?: string }): Promise<void> => {
    const proposal = await connect(options).call(
      rejectProposal,
      { id },
      {
        reason: options.reason,
      },
    );
    show(options, proposal, [`Rejected ${proposal.id}.`]);
  });
