import type { AgentPackage } from "../loop/contracts/agent-package.ts";
import { differences } from "./compare.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import type { Fault, Placement } from "./contracts/fleet.ts";
import { amnesia, drift, missing, recordFault } from "./faults.ts";
import { exclusively } from "./lock.ts";
import { isPushed, isUntouchable, lettaOf, targetOf } from "./placement.ts";

async function examine(services: FleetDeps, agent: AgentPackage, placement: Placement): Promise<Fault | null> {
  const letta = lettaOf(services);
  const record = (change: Partial<Placement> & Pick<Placement, "fault">): Promise<Fault | null> =>
    recordFault(services, agent.name, change).then(() => change.fault);

  const found = placement.letta_id ? await letta.read(placement.letta_id) : null;
  // One whose making failed keeps that reason.
  if (!found) return record({ fault: (!placement.letta_id && placement.fault) || missing(placement) });
  const [target, untouchable] = await Promise.all([
    targetOf(services, agent, placement),
    isUntouchable(services, placement),
  ]);
  // A revision that is still on its way is not drift.
  if (!untouchable && !isPushed(placement, target)) return placement.fault;

  const { revision, projection, digest } = target;
  const changed = differences(projection, found);
  const { projections } = await letta.recompile(found.id, { dry_run: untouchable || changed.length > 0 });
  const expected = projection.files.length;
  const forgot = projections === 0 && (expected > 0 || (agent.memoryFiles ?? []).length > 0);
  if (forgot || (changed.length === 0 && projections !== expected)) {
    const fault = { ...amnesia(placement, untouchable, projections, expected), differences: changed };
    return record({ projections, fault });
  }
  if (changed.length > 0) return record({ projections, fault: drift(placement, untouchable, revision.id, changed) });
  return record({ projections, fault: null, revision_id: revision.id, digest });
}

/** Compares what Letta has with the active revision, and records the result. It repairs nothing. */
export const inspect = (services: FleetDeps, agent: AgentPackage): Promise<Fault | null> =>
  exclusively(services, agent.name, async () => {
    const placement = await services.fleet.get(agent.name);
    return placement && examine(services, agent, placement);
  });
