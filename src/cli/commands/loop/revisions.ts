import { listRevisions } from "../../../shared/loop/operations.ts";
import { connect } from "../../connect.ts";
import { type AgentOptions, agentCommand } from "../../options.ts";
import { columns, show } from "../../output.ts";

export const revisions = agentCommand("revisions")
  .description("list the revisions of an agent's wrapper")
  .action(async (options: AgentOptions): Promise<void> => {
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
