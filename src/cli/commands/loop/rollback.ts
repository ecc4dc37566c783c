import { listRevisions, rollBack } from "../../../shared/loop/operations.ts";
import type { Api } from "../../api.ts";
import { connect } from "../../connect.ts";
import { type AgentOptions, agentCommand } from "../../options.ts";
import { show } from "../../output.ts";

async function activeParent(api: Api, agent: string): Promise<string> {
  const all = await api.list(listRevisions, { agent });
  const parent = all.find(({ active }) => active)?.parent_id;
  if (!parent) throw new Error(`The agent ${agent} is on its first revision, so there is nothing to roll back to.`);
  return parent;
}

export const rollback = agentCommand("rollback")
  .description("make an earlier revision the active one again")
  .argument("[revision]", "one from `mazda revisions` (default: the active one's parent)")
  .action(async (revision: string | undefined, options: AgentOptions): Promise<void> => {
    const api = connect(options);
    const revision_id = revision ?? (await activeParent(api, options.agent));
    const wrapper = await api.call(rollBack, { agent: options.agent }, { revision_id });
    show(options, wrapper, [`Revision ${revision_id} is active.`]);
  });
