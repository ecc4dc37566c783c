import { z } from "zod";
import { asOutage, Outage } from "../core/outage.ts";
import type { Task } from "../loop/contracts/agent-package.ts";
import type { Runtime } from "../loop/contracts/runtime.ts";
import { jsonOf } from "../loop/evaluators/json.ts";
import { converse } from "../loop/index.ts";
import { reach } from "./check.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import { SET_UP } from "./contracts/fleet.ts";
import type { Caller, Delegation, Teamwork } from "./contracts/teamwork.ts";
import { rehearse } from "./dry-run.ts";
import { fleetHealth } from "./health.ts";
import { createLettaLlm } from "./letta-llm.ts";
import { runSdk } from "./sdk-run.ts";

async function memberOf(services: FleetDeps, name: string): Promise<Runtime> {
  const record = await services.agents.get(name);
  if (record && !record.first_wrapper) return services.runtimeOf(name);
  const cause = record ? "A registered agent has that name." : SET_UP;
  throw new Outage({ reason: `It waits for the minion ${name}. ${cause}`, retry_after_seconds: null });
}

/**
 * Has a member of the team do a task on its own active revision and under its own cap, inside the caller's trace.
 * A malformed answer is told back to it once; its tools keep their keys, so what they finished is not run again.
 */
export async function delegate<Answer>(
  services: FleetDeps,
  { member, input, answer }: Delegation<Answer>,
  { task: { subject }, setting: callers, scope }: Caller,
): Promise<Answer> {
  const runtime = await memberOf(services, member).catch(asOutage);
  const { id, wrapper } = await runtime.persistence.activeRevision().catch(asOutage);
  const work = scope.begin({ agent: member, revision_id: id });
  const setting = { ...callers, wrapper };
  const task = { subject, input, key: `${scope.keyFor(member)}${id}`, deadline: scope.deadline };
  const ask = async (asked: Task): Promise<z.ZodSafeParseResult<Answer>> =>
    answer.safeParse(jsonOf(await converse(runtime, asked, setting, work)));

  const first = await ask(task);
  if (first.success) return first.data;
  const advice = [`It was not the JSON that was asked for.\n${z.prettifyError(first.error)}`];
  const second = await ask({ ...task, coaching: { attempt: 1, run_id: subject, advice } });
  if (second.success) return second.data;
  throw new Error(`The answer of ${member} was malformed twice.\n${z.prettifyError(second.error)}`);
}

export const createTeamwork = (services: () => FleetDeps): Teamwork => ({
  delegate: (delegation, caller) => delegate(services(), delegation, caller),
  runSdk: (order, caller) => runSdk(services(), order, caller),
  llm: (agent, settings) => createLettaLlm(services(), agent, settings),
  health: async (team) => fleetHealth(services(), team, await reach(services())),
  rehearse: (team, task) => rehearse(services(), team, task),
});
