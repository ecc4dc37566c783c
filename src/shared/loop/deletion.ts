import { z } from "zod";
import { type JobStep, job } from "../core/job.ts";
import { Refusal } from "../core/refusal.ts";
import { sleep } from "../core/time.ts";
import { counted, someOf } from "../core/wording.ts";
import { audit } from "../work/contracts/audit.ts";
import type { LoopDeps } from "./contracts/deps.ts";
import type { Runtime } from "./contracts/runtime.ts";

/** The agent, and those that read its cases as their own. */
async function readersOf(deps: LoopDeps, name: string): Promise<Runtime[]> {
  const all = await Promise.all((await deps.agentNames()).map(deps.runtimeOf));
  return all.filter(({ package: agent }) => agent.name === name || agent.learning?.borrows?.agent === name);
}

/**
 * The holdout cases that may prove nothing once these are gone. Without the cases that an edit lost, the others that it
 * was tried on are a sample picked in its favour, on which it or its like could be filed again.
 */
async function biasedWithout({ proposals }: LoopDeps, readers: Runtime[], ids: string[]): Promise<string[]> {
  const found = readers.map(async ({ package: agent, persistence }) =>
    proposals.triedBesideLosses(agent.name, (await persistence.activeRevision()).id, ids),
  );
  return [...new Set((await Promise.all(found)).flat())];
}

export async function deleteCases(
  deps: LoopDeps,
  name: string,
  { ids, retire_holdout }: { ids: string[]; retire_holdout?: boolean },
  actor: string,
): Promise<{ deleted: number; retired: number }> {
  await deps.runtimeOf(name);
  const [heads, wanted] = [await deps.cases.heads(name), new Set(ids)];
  const unknown = [...wanted.difference(new Set(heads.map(({ id }) => id)))];
  if (unknown.length > 0) throw new Refusal(404, `${name} has no such case of its own: ${someOf(unknown)}`);
  const readers = await readersOf(deps, name);
  const biased = new Set(await biasedWithout(deps, readers, ids));
  const retired = heads.filter(({ id, split }) => split === "holdout" && biased.has(id) && !wanted.has(id));
  if (retired.length > 0 && !retire_holdout) {
    throw new Refusal(
      409,
      `An edit to the active wrapper lost one of these holdout cases, and without it the rest would favour that edit. ` +
        `Import it again with the right label, or give retire_holdout (--retire-holdout) to delete it and move the ` +
        `${counted(retired.length, "other case")} that the edit was tried on to train.`,
    );
  }
  const reason = `${actor} deleted cases while it was being tested. File it again.`;
  // One that awaits approval was proven before anybody chose what to delete.
  const supersede = (): Promise<unknown> =>
    Promise.all(
      readers.map(({ persistence }) => persistence.state.supersedeOpen(actor, reason, ["testing", "inconclusive"])),
    );
  // Before, so that no experiment reads on without them; and after, for a proposal that was filed in between.
  await supersede();
  await deps.cases.delete(
    name,
    ids,
    retired.map(({ id }) => id),
  );
  await supersede();
  const result = { deleted: wanted.size, retired: retired.length };
  await audit(deps, actor, "cases.deleted", name, { ...result, ids: [...wanted] });
  return result;
}

/** While it is there, the name is not free. Its payload is no `AgentJob`, or it would be deleted with the agent's. */
export const eraseJob = job("erase_agent", z.string(), (agent: string) => [`erase_agent:${agent}`, agent]);

const PATIENCE_MS = 15_000;
const POLL_MS = 100;

/** Gives whether all of it is gone. If not, the rest goes once a step of its work that is under way has ended. */
export async function deleteAgent(deps: LoopDeps, name: string, actor: string): Promise<boolean> {
  await deps.runtimeOf(name);
  if (!(await deps.agents.get(name))?.first_wrapper) {
    throw new Refusal(409, `${name} is built in, and cannot be deleted. You can turn its automation off.`);
  }
  await deps.upkeep.checkErasable(name);
  await audit(deps, actor, "agent.deleted", name, null);
  const erasing = eraseJob(name);
  await deps.jobs.add([erasing]);
  await deps.agents.remove(name);
  for (let waited = 0; waited < PATIENCE_MS; waited += POLL_MS) {
    if (!(await deps.jobs.has(erasing.id))) return true;
    await sleep(POLL_MS);
  }
  return false;
}

export async function eraseAgent(deps: LoopDeps, name: string): Promise<JobStep> {
  await deps.agents.remove(name);
  if (await deps.jobs.cancel(name)) return { wait_seconds: 1, reason: "A step of its work is still running." };
  // The object goes first, and the jobs once more, since it delivers what it owes.
  await deps.agent(name).erase();
  await deps.jobs.cancel(name);
  await deps.upkeep.erase(name);
  return "done";
}
