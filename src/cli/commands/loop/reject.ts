import type { Proposal } from "../../../shared/loop/contracts/proposal.ts";
import { route } from "../../api.ts";
import { connect } from "../../connect.ts";
import { type ServerOptions, serverCommand } from "../../options.ts";
import { show } from "../../output.ts";

export const reject = serverCommand("reject")
  .description("turn a proposal down, so that it is not offered again")
  .argument("<id>", "a proposal")
  .option("--reason <text>", "why, for the record")
  .action(async (id: string, options: ServerOptions & { reason?: string }): Promise<void> => {
    const proposal = await connect(options).post<Proposal>(route`/v1/proposals/${id}/reject`, {
      reason: options.reason,
    });
    show(options, proposal, [`Rejected ${proposal.id}.`]);
  });
