import type { FleetDeps } from "./contracts/deps.ts";
import type { Difference, Fault, Placement } from "./contracts/fleet.ts";
import { SET_UP } from "./contracts/fleet.ts";
import { describeDifferences } from "./projection.ts";

const repairOf = ({ agent, letta_id }: Placement, untouchable: boolean): string =>
  untouchable
    ? `Nothing is written to it before an approval. To take it as it is now, run: mazda fleet setup --adopt ${agent}=${letta_id}`
    : `Push it again to put the active revision back. Or run: mazda fleet push ${agent}`;

export const missing = ({
  agent,
  letta_id,
  adopted_as,
}: Pick<Placement, "agent" | "letta_id" | "adopted_as">): Fault => ({
  kind: "missing",
  detail: letta_id ? `Letta no longer has ${letta_id}.` : "It has no agent in Letta.",
  remedy: adopted_as
    ? `It was adopted. Run: mazda fleet setup --adopt ${agent}=ID, or for a new one: mazda fleet setup --release ${agent}`
    : SET_UP,
  differences: [],
});

export const drift = (placement: Placement, untouchable: boolean, revision: string, found: Difference[]): Fault => ({
  kind: "drift",
  detail: `Letta does not hold ${revision}: ${describeDifferences(found)}. Its runs use a throw-away copy meanwhile.`,
  remedy: repairOf(placement, untouchable),
  differences: found,
});

export const amnesia = (placement: Placement, untouchable: boolean, found: number, expected: number): Fault => ({
  kind: found === 0 ? "amnesia" : "drift",
  detail:
    found === 0
      ? "Amnesia: its recompiled prompt holds no memory file."
      : `Its recompiled prompt holds ${found} memory files, and should hold ${expected}.`,
  remedy: repairOf(placement, untouchable),
  differences: [],
});

export const pushFailed = ({ agent }: Placement, revision: string, reason: string): Fault => ({
  kind: "push_failed",
  detail: `${revision} has not reached Letta. ${reason}`,
  remedy: `It is tried again until it does, and its runs wait. To try now, push it again. Or run: mazda fleet push ${agent}`,
  differences: [],
});

const TITLES: Record<Fault["kind"], string> = {
  missing: "is missing from Letta",
  push_failed: "could not be given its active revision in Letta",
  drift: "has drifted from its active revision in Letta",
  amnesia: "has lost its memory in Letta",
};

/** Records what is wrong with a fleet's agent, or that nothing is, and keeps its notice in step. */
export async function recordFault(
  { fleet, notices }: FleetDeps,
  agent: string,
  change: Partial<Placement> & Pick<Placement, "fault">,
): Promise<void> {
  await fleet.update(agent, change);
  const family = `fleet:${agent}:`;
  const standing = (change.fault ? [change.fault] : []).map(({ kind, detail, remedy }) => ({
    id: family + kind,
    kind: "outage" as const,
    title: `${agent} ${TITLES[kind]}`,
    detail: `${detail}\n${remedy}`,
    path: "/fleet",
    mark: 0,
  }));
  await notices.stand(family, standing);
}
