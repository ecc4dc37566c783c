import type { Runtime } from "../contracts/runtime.ts";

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
