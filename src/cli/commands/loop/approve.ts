import { getFleet } from "../../../shared/fleet/operations.ts";
import { approveProposal } from "../../../shared/loop/operations.ts";
import type { Api } from "../../api.ts";
import { connect } from "../../connect.ts";
import { type ServerOptions, serverCommand } from "../../options.ts";
import { show } from "../../output.ts";

async function fleetLines(api: Api, agent: string): Promise<string[]> {
  const seat = (await api.call(getFleet)).agents.find(({ name }) => name === agent);
  return seat ? ["`mazda fleet status` shows when Letta holds it."] : [];
}

export const approve = serverCommand("approve")
  .description("make a proposal the active revision")
  .argument("<id>", "a proposal that awaits approval")
  .option("--unproven-reason <text>", "why an inconclusive proposal should go live all the same")
  .action(async (id: string, options: ServerOptions & { unprovenReason?: string }): Promise<void> => {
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
