import { counted, someOf } from "../../core/wording.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import type { Runtime } from "../contracts/runtime.ts";
import type { Withdrawn } from "../contracts/watch.ts";

export interface BrokenInvariant {
  revision_id: string;
  run_id: string;
  /** A sentence for the operator. The proposer never sees it. */
  detail: string;
}

/**
 * Rolls the revision back at once, if it is active by an approval, and says whether it did. Where there is nothing to
 * go back to, a person is told instead. Reporting the same thing again changes nothing.
 */
export async function reportBrokenInvariant(
  { package: { name: agent }, persistence }: Pick<Runtime, "package" | "persistence">,
  { revision_id, run_id, detail }: BrokenInvariant,
): Promise<boolean> {
  const evidence = `${detail} See run ${run_id}.`;
  if (await persistence.state.withdraw({ agent, revision_id, reason: "It broke an invariant.", evidence })) return true;
  if ((await persistence.activeRevision()).id !== revision_id) return false;
  await persistence.notices.raise({
    id: `invariant:${agent}:${revision_id}`,
    kind: "failed",
    title: `${revision_id} of ${agent} broke an invariant, and is still active`,
    detail: `${evidence}\nA first or restored revision is never rolled back automatically.`,
    path: `/runs/${run_id}`,
  });
  return false;
}

const COUNTED = 1_000;

export async function announceWithdrawal({ watches, notices }: LoopDeps, withdrawn: Withdrawn): Promise<void> {
  const { agent, revision_id, restored_id, proposal_id, reason, evidence } = withdrawn;
  const { items, next_cursor } = await watches.posted(agent, revision_id, { limit: COUNTED });
  const names = someOf(items.map(({ name, run_id }) => name?.replace(/\s+/g, " ") ?? run_id));
  const posted = [
    `It posted ${next_cursor ? "over " : ""}${counted(items.length, "result")}: ${names}.`,
    "A document that rests on a withdrawn rule is read again. The rollback leaves the rest as they are.",
    `To check them, look for ${revision_id} on the Runs page. Or run: mazda posted ${revision_id} --agent ${agent}`,
  ];
  await notices.raise({
    id: `rollback:${agent}:${revision_id}`,
    kind: "rollback",
    title: `${agent} was rolled back from ${revision_id} to ${restored_id}`,
    detail: [`${reason} ${evidence}`, ...(items.length > 0 ? posted : ["It posted nothing."])].join("\n"),
    path: proposal_id && `/proposals/${proposal_id}`,
  });
}
