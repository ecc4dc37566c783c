import { counted } from "../../core/wording.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import type { Withdrawn } from "../contracts/watch.ts";
import { someOf } from "../wording.ts";

const COUNTED = 1_000;

export async function announceWithdrawal({ watches, notices }: LoopDeps, withdrawn: Withdrawn): Promise<void> {
  const { agent, revision_id, restored_id, proposal_id, reason, evidence } = withdrawn;
  const { items, next_cursor } = await watches.posted(agent, revision_id, { limit: COUNTED });
  const names = someOf(items.map(({ name, run_id }) => name?.replace(/\s+/g, " ") ?? run_id));
  const posted = [
    `It posted ${next_cursor ? "over " : ""}${counted(items.length, "result")}, which the rollback leaves as they are: ${names}.`,
    `To check them, run: mazda posted ${revision_id} --agent ${agent}`,
  ];
  await notices.raise({
    id: `rollback:${agent}:${revision_id}`,
    kind: "rollback",
    title: `${agent} was rolled back from ${revision_id} to ${restored_id}`,
    detail: [`${reason} ${evidence}`, ...(items.length > 0 ? posted : ["It posted nothing."])].join("\n"),
    path: proposal_id && `/proposals/${proposal_id}`,
  });
}
