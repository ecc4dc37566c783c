import type { JobStep } from "../core/job.ts";
import { interruptionOf, Outage } from "../core/outage.ts";
import { messageOf } from "../core/refusal.ts";
import type { AgentPackage } from "../loop/contracts/agent-package.ts";
import { backoffSeconds, PARKED_SECONDS } from "../work/contracts/lease.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import { type Fault, type Placement, pushJob } from "./contracts/fleet.ts";
import { amnesia, drift, missing, pushFailed, recordFault } from "./faults.ts";
import { exclusively, GONE, install, isPushed, isUntouchable, lettaOf, targetOf } from "./placement.ts";
import { differences } from "./projection.ts";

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

/**
 * Writes the active revision, whichever that is once the lock is held: so pushes that overlap end on it. A failure is
 * recorded, and thrown as an `Outage`, since it is no fault of any task.
 */
export async function pushLocked(services: FleetDeps, agent: AgentPackage, placement: Placement): Promise<void> {
  const { revision, projection, digest } = await targetOf(services, agent, placement);
  try {
    const { projections } = await install(services, placement, projection);
    const held = { revision_id: revision.id, digest, projections };
    await recordFault(services, agent.name, { ...held, fault: null, failures: 0 });
  } catch (error) {
    const gone = messageOf(error) === GONE;
    const fault = gone ? missing(placement) : pushFailed(placement, revision.id, messageOf(error));
    const failures = placement.failures + 1;
    await recordFault(services, agent.name, { fault, failures, revision_id: null, digest: null });
    const parked = gone || interruptionOf(error)?.retry_after_seconds === null;
    throw new Outage({
      reason: `${agent.name}: ${fault.detail} ${fault.remedy}`,
      retry_after_seconds: parked ? null : Math.min(backoffSeconds(failures), PARKED_SECONDS),
    });
  }
}

/** With `repair` it writes a revision that was pushed before, too. It never writes to an untouchable agent. */
export function push(services: FleetDeps, agent: AgentPackage, { repair = false } = {}): Promise<void> {
  return exclusively(services, agent.name, async () => {
    const placement = await services.fleet.get(agent.name);
    if (!placement || (await isUntouchable(services, placement))) return;
    if (!repair && isPushed(placement, await targetOf(services, agent, placement))) return;
    await pushLocked(services, agent, placement);
  });
}

/** For a push outside its job. If it fails, the job takes over. */
export async function orLater(services: FleetDeps, agent: string, pushing: Promise<void>): Promise<void> {
  try {
    await pushing;
  } catch (error) {
    await services.jobs.nudge(pushJob(agent));
    throw error;
  }
}

/** After each activation and rollback. */
export async function queuePush({ fleet, jobs }: FleetDeps, agent: string): Promise<void> {
  if (await fleet.get(agent)) await jobs.add([pushJob(agent)]);
}

/** The job. An `Outage` is a wait and not a failed attempt, so it never gives up. */
export async function advancePush(services: FleetDeps, agent: AgentPackage): Promise<JobStep> {
  await push(services, agent);
  const placement = await services.fleet.get(agent.name);
  // It was not written to, so health must say that it differs, and not that a push is on its way.
  if (placement && (await isUntouchable(services, placement))) await inspect(services, agent);
  return "done";
}
