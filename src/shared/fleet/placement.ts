import { jsonDigest } from "../core/digest.ts";
import { Outage } from "../core/outage.ts";
import { sleep } from "../core/time.ts";
import type { AgentPackage } from "../loop/contracts/agent-package.ts";
import type { Revision } from "../loop/contracts/wrapper.ts";
import { audit } from "../work/contracts/audit.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import type { Placement } from "./contracts/fleet.ts";
import { type Letta, NO_EXECUTOR, type Projection } from "./contracts/letta.ts";
import { describeDifferences, differences, projectionOf, SYSTEM_MESSAGE } from "./projection.ts";

/** A holder renews its lock while it lives, so one that was killed holds up the next for no longer than this. */
const LEASE_MS = 20_000;
const PATIENCE_MS = 30_000;
const LONGEST_PAUSE_MS = 1_000;

/** One at a time for each slot, across Workers: two pushes that interleaved could leave half of each in Letta. */
export async function exclusively<Result>(
  { fleet, newId }: FleetDeps,
  slot: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const holder = newId("lock");
  const take = (): Promise<boolean> => fleet.lock(slot, holder, LEASE_MS);
  for (let waited = 0, pause = 25; !(await take()); waited += pause, pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    if (waited > PATIENCE_MS) {
      throw new Outage({ reason: `Letta is still taking an earlier change to ${slot}.`, retry_after_seconds: 15 });
    }
    await sleep(pause);
  }
  let renewing: Promise<unknown> = Promise.resolve();
  const timer = setInterval(() => {
    renewing = take().catch((error) => console.warn(`The lock on ${slot} could not be renewed.`, error));
  }, LEASE_MS / 4);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await renewing;
    await fleet.unlock(slot, holder);
  }
}

export const THROWAWAY_TAG = "mazda-throwaway";

export function lettaOf({ letta }: FleetDeps): Letta {
  if (!letta) throw new Outage({ reason: NO_EXECUTOR, code: "no_executor", retry_after_seconds: null });
  return letta;
}

export const activeOf = (services: FleetDeps, { name, firstWrapper }: AgentPackage): Promise<Revision> =>
  services.agent(name).activeRevision(firstWrapper);

/** What a slot should hold. */
export interface Target {
  revision: Revision;
  projection: Projection;
  digest: string;
}

export async function targetOf(
  services: FleetDeps,
  agent: AgentPackage,
  placement: Pick<Placement, "writes_files">,
): Promise<Target> {
  const revision = await activeOf(services, agent);
  const projection = projectionOf(agent, revision.wrapper, placement);
  return { revision, projection, digest: await jsonDigest(projection) };
}

/** The digest counts too, because a new release can change the memory files that a package brings. */
export const isPushed = (placement: Placement, { revision, digest }: Target): boolean =>
  placement.revision_id === revision.id && placement.digest === digest;

/** An adopted agent is somebody's own until a change to it has been approved here. A rollback is no approval. */
export async function isUntouchable(services: FleetDeps, { agent, adopted_as }: Placement): Promise<boolean> {
  if (adopted_as === null) return false;
  const revisions = await services.agent(agent).revisions();
  const since = revisions.slice(revisions.findIndex(({ revision_id }) => revision_id === adopted_as) + 1);
  return since.every(({ proposal_id }) => proposal_id === null);
}

/** A slot with no agent in it yet. */
export async function vacancy(services: FleetDeps, agent: string, slot = agent): Promise<Placement> {
  const { writes_files } = await lettaOf(services).server();
  return {
    slot,
    agent,
    throwaway: slot !== agent,
    tag: services.newId(`mazda-${await services.fleet.installId()}`),
    letta_id: null,
    writes_files,
    adopted_as: null,
    revision_id: null,
    digest: null,
    projections: null,
    fault: null,
    failures: 0,
    used_at: services.now().getTime(),
  };
}

/** Empties a slot. An agent that we made is left to the clean-up, since a run may still be talking to it. */
export async function vacate(services: FleetDeps, old: Placement): Promise<Placement> {
  const empty = { ...(await vacancy(services, old.agent, old.slot)), failures: old.failures, fault: old.fault };
  await services.fleet.put(empty);
  if (old.adopted_as === null) {
    await services.fleet.put({ ...old, slot: `retired:${old.tag}`, throwaway: true, used_at: empty.used_at });
  }
  return empty;
}

async function fill(services: FleetDeps, empty: Placement, projection: Projection): Promise<string> {
  const { agent, tag, throwaway } = empty;
  const letta = lettaOf(services);
  const tags = [`mazda-${await services.fleet.installId()}`, tag, ...(throwaway ? [THROWAWAY_TAG] : [])];
  const [orphan] = await letta.list(tag);
  const name = throwaway ? `${agent}-throwaway` : agent;
  const letta_id = orphan?.id ?? (await letta.create({ ...projection, name, tags }));
  await services.fleet.update(empty.slot, { letta_id });
  return letta_id;
}

export const GONE = "Letta no longer has this agent.";

/** Makes the slot's agent hold the projection, and proves it. The caller has the slot's lock. */
export async function install(
  services: FleetDeps,
  placement: Placement,
  projection: Projection,
): Promise<{ letta_id: string; projections: number }> {
  const letta = lettaOf(services);
  const letta_id = placement.letta_id ?? (await fill(services, placement, projection));
  const before = await letta.read(letta_id);
  if (!before) throw new Error(GONE);
  const stale = differences(projection, before);
  // It may have been changed by hand since the last check, and Letta keeps no earlier system message.
  const replaced = stale.flatMap(({ part, found }) => (found === null ? [] : { part, text: found }));
  if (!placement.throwaway && replaced.length > 0) {
    await audit(services, "fleet", "fleet.overwritten", placement.agent, { letta_id, replaced });
  }
  if (!placement.writes_files && stale.some(({ part }) => part !== SYSTEM_MESSAGE)) {
    // Such a server takes memory only as an agent is made. One that was just made is not made again, for ever.
    if (placement.adopted_as === null && placement.letta_id !== null) {
      return install(services, await vacate(services, placement), projection);
    }
    throw new Error(`Letta's REST API cannot write a memory file, and ${describeDifferences(stale)}.`);
  }
  if (stale.length > 0) {
    await services.fleet.update(placement.slot, { revision_id: null, digest: null });
    await letta.write(letta_id, projection);
  }
  const { projections } = await letta.recompile(letta_id, { dry_run: false });
  const after = await letta.read(letta_id);
  if (!after) throw new Error(GONE);
  const lost = differences(projection, after);
  if (lost.length > 0) throw new Error(`Letta did not keep what was written: ${describeDifferences(lost)}.`);
  if (projections !== projection.files.length) {
    throw new Error(`Its recompiled prompt holds ${projections} of its ${projection.files.length} memory files.`);
  }
  return { letta_id, projections };
}
