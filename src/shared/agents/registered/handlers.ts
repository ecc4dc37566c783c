import { type Handler, handlerFor } from "../../core/handler.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Caller } from "../../core/roles.ts";
import { MAX_RUN_CHARACTERS } from "../../loop/contracts/run.ts";
import type { RegisteredDeps } from "./contracts/deps.ts";
import { processNoticeId, type Relay } from "./contracts/relay.ts";
import * as ops from "./operations.ts";

/** The rest of a run's room is its input's. */
const MAX_RESULT_CHARACTERS = MAX_RUN_CHARACTERS / 2;

/** Whoever serves an agent reads its holdout's labels and decides its experiments, so a role is not enough. */
async function relayOf(deps: RegisteredDeps, agent: string, caller: Caller): Promise<Relay> {
  const { llm } = (await deps.runtimeOf(agent)).package.profile;
  if (llm !== "process") {
    throw new Refusal(409, `${agent} has no tasks to give out: its profile.llm is "${llm}", and not "process".`);
  }
  if (caller.role === "operator" || caller.agent === agent) return deps.relay(agent);
  throw new Refusal(403, `Serving ${agent} takes a token of its own: mazda add-token NAME agent --agent ${agent}`);
}

async function resume({ jobs, notices }: RegisteredDeps, agent: string): Promise<void> {
  await notices.close([processNoticeId(agent)]);
  await jobs.wake(agent);
}

const handle = handlerFor<RegisteredDeps>();

export const handlers: Handler<RegisteredDeps>[] = [
  handle(ops.leaseTask, async (deps, { caller, params: { agent }, input }) => {
    const relay = await relayOf(deps, agent, caller);
    const { task, resumed } = await relay.lease(input);
    if (resumed) await resume(deps, agent);
    // A request that has waited is given nothing, since its sender may have died meanwhile.
    // If the object restarts, that only ends the wait early.
    if (!task) await relay.untilTask(input.wait_seconds).catch(() => null);
    return { task };
  }),
  handle(ops.renewTask, async (deps, { caller, params: { agent, id } }) => {
    await (await relayOf(deps, agent, caller)).renew(id);
    return { id };
  }),
  handle(ops.finishTask, async (deps, { caller, params: { agent, id }, input }) => {
    if (JSON.stringify(input).length > MAX_RESULT_CHARACTERS) {
      throw new Refusal(413, `The result is over ${MAX_RESULT_CHARACTERS} characters in all.`);
    }
    const { resumed } = await (await relayOf(deps, agent, caller)).finish(id, input);
    if (resumed) await resume(deps, agent);
    return { id };
  }),
];
