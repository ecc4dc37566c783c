import type { Proposal } from "../../shared/contracts/proposal.ts";
import { route } from "../api.ts";
import { connect } from "../connect.ts";
import { type ServerOptions, serverCommand } from "../options.ts";
import { show } from "../output.ts";

export const approve = serverCommand("approve")
  .description("make a proposal the active revision")
  .argument("<id>", "a proposal that awaits approval")
  .option("--unproven-reason <text>", "why an inconclusive proposal should go live all the same")
  .action(async (id: string, options: ServerOptions & { unprovenReason?: string }): Promise<void> => {
    const body = { unproven_reason: options.unprovenReason };
    const proposal = await connect(options).post<Proposal>(route`/v1/proposals/${id}/approve`, body);
    show(options, proposal, [
      `Approved${proposal.unproven ? ", as unproven" : ""}. Revision ${proposal.revision_id} is active.`,
      `\`mazda rollback --agent ${proposal.agent}\` undoes it.`,
    ]);
  });
