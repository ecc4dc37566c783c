import pLimit from "p-limit";
import type { JobStep } from "../core/job.ts";
import { interruptionOf } from "../core/outage.ts";
import { messageOf, Refusal } from "../core/refusal.ts";
import type { AgentPackage } from "../loop/contracts/agent-package.ts";
import { audit } from "../work/contracts/audit.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import { type Checked, type FleetHealth, fleetCheckJob, NOT_SET_UP } from "./contracts/fleet.ts";
import { NO_EXECUTOR } from "./contracts/letta.ts";
import { fleetHealth, seatsOf } from "./health.ts";
import { isUntouchable, lettaOf } from "./placement.ts";
import { inspect, orLater, push } from "./push.ts";
import { cleanUp } from "./resolve.ts";

const ROUNDS_MS = 10 * 60_000;
const AT_ONCE = 3;

/** Asks Letta and the executor whether they can work. It calls no model, and changes nothing. */
export async function reach(services: FleetDeps): Promise<Checked> {
  const asking = async (): Promise<Pick<Checked, "server" | "letta">> => ({
    server: await lettaOf(services).server(),
    letta: null,
  });
  const [letta, executor] = await Promise.all([
    asking().catch((error) => ({ server: null, letta: messageOf(error) })),
    services.probe?.().then(({ sdk }) => (sdk.ready ? null : sdk.reason), messageOf),
  ]);
  return { at: services.now().toISOString(), ...letta, executor: executor === undefined ? NO_EXECUTOR : executor };
}

/** A push that fails has recorded why, and health shows it. */
const tryPush = (services: FleetDeps, agent: AgentPackage, repair: boolean): Promise<void> =>
  orLater(services, agent.name, push(services, agent, { repair })).catch((error) => {
    if (!interruptionOf(error)) throw error;
  });

/** The ready check. It finishes a push that is owed, and repairs no drift. */
export async function checkFleet(services: FleetDeps, team?: string): Promise<FleetHealth> {
  const seats = await seatsOf(services, await services.fleet.all(), team);
  const checked = await reach(services);
  await pLimit(AT_ONCE).map(checked.server ? seats : [], async ({ runtime: { package: agent } }) => {
    await tryPush(services, agent, false);
    await inspect(services, agent).catch((error) => {
      checked.letta ??= `${agent.name} could not be checked. ${messageOf(error)}`;
    });
  });
  await services.fleet.recordCheck(checked);
  return fleetHealth(services, team);
}

/** Writes the active revision again, to one agent or to each that may be written to. */
export async function repairFleet(services: FleetDeps, name: string | undefined, actor: string): Promise<FleetHealth> {
  const seats = await seatsOf(services, await services.fleet.all());
  if (seats.length === 0) throw new Refusal(409, NOT_SET_UP);
  const chosen = seats.filter(({ runtime }) => name === undefined || runtime.package.name === name);
  if (chosen.length === 0) throw new Refusal(404, `The fleet has no agent called ${name}.`);
  await lettaOf(services).server();
  for (const { runtime, placement } of chosen) {
    if (!placement) continue;
    if (await isUntouchable(services, placement)) {
      if (name) throw new Refusal(409, `${name} was adopted, and nothing is written to it before an approval.`);
      continue;
    }
    await audit(services, actor, "fleet.repair_asked", placement.agent, { fault: placement.fault?.detail ?? null });
    await tryPush(services, runtime.package, true);
    await services.jobs.wake(placement.agent);
  }
  await services.onConfigured();
  return checkFleet(services);
}

/** For the crons. With no fleet it is one query. */
export async function queueRounds({ fleet, jobs, now }: FleetDeps, { always = false } = {}): Promise<void> {
  if ((await fleet.all()).length === 0) return;
  const last = always ? null : await fleet.lastCheck();
  // A check that did not reach Letta cost little, and would go on saying so long after Letta was back.
  if (!last?.server || now().getTime() - Date.parse(last.at) >= ROUNDS_MS) await jobs.add([fleetCheckJob()]);
}

export async function advanceRounds(services: FleetDeps): Promise<JobStep> {
  const { last_check } = await checkFleet(services);
  if (last_check?.server) await cleanUp(services);
  return "done";
}
