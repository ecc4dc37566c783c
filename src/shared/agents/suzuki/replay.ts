import { jsonDigest } from "../../core/digest.ts";
import { asOutage, type Interruption, interruptionOf, Outage } from "../../core/outage.ts";
import type { Setting, Task } from "../../loop/contracts/agent-package.ts";
import { Refused } from "../../loop/contracts/model.ts";
import type { Work } from "../../loop/contracts/trace.ts";
import { addUsage, createWorkflow } from "../../loop/index.ts";
import type { SuzukiDeps } from "./contracts/deps.ts";
import type { HuntResult } from "./contracts/hunt.ts";
import { resultOf } from "./hunt/proof.ts";
import { firstState, repairStages } from "./hunt/repair.ts";
import { type HuntContext, HuntState, HuntTask, refusalIn } from "./hunt/stage.ts";
import { workshopOf } from "./workshop-tools.ts";

const PAUSED: Interruption = {
  reason: "A replay outlasted its turn on the queue, and goes on shortly.",
  retry_after_seconds: 1,
  paused: true,
};

interface Replayer {
  services: SuzukiDeps;
  /** After this no step is begun, in milliseconds since the epoch. */
  last_start: number;
}

/** The replay that an earlier delivery left unfinished, or else a new one with a clone of its own. */
async function stateOf({ checkpoints, newId }: SuzukiDeps, flow: string, first: string): Promise<HuntState> {
  const saved = await checkpoints.get(flow);
  if (saved?.stage) return HuntState.parse(saved.envelope);
  const envelope = firstState(newId("replay"));
  await checkpoints.put({ id: flow, step: (saved?.step ?? 0) + 1, stage: first, envelope });
  return envelope;
}

/** Leaves a checkpoint from which the next replay starts afresh. */
async function forget({ checkpoints }: SuzukiDeps, flow: string): Promise<void> {
  const saved = await checkpoints.get(flow);
  await checkpoints.put({ id: flow, step: (saved?.step ?? 0) + 1, stage: null, envelope: {} });
}

/**
 * The six repair stages on a past hunt, at its commit. It publishes no branch and touches no escalation. Each step is
 * recorded, so that one which an outage or the end of a delivery cuts short goes on where it stopped.
 */
export async function replayHunt(replayer: Replayer, task: Task, setting: Setting, work: Work): Promise<HuntResult> {
  const { services, last_start } = replayer;
  const flow = `replay:${await jsonDigest([task.key ?? task.occasion ?? null, task.subject, task.input, setting])}`;
  let state = await stateOf(services, flow, "triage");
  const { id } = state.hunt;
  const context: HuntContext = {
    services,
    id,
    task: HuntTask.parse(task.input),
    revision_id: setting.mode,
    setting,
    show: async () => {},
  };
  // The flow stops here with its result, which a crash would otherwise have it pay for again.
  const end = { name: "end", step: async (envelope: HuntState) => ({ envelope, goto: "end" }) };
  const stages = [...repairStages(context), end];
  const workflow = createWorkflow(services.checkpoints);
  try {
    for (;;) {
      const saved = await services.checkpoints.get(flow);
      state = HuntState.parse(saved?.envelope);
      if (saved?.stage === end.name) break;
      if (services.now().getTime() > last_start) throw new Outage(PAUSED);
      await workflow.advance(flow, { envelope: HuntState, first: state, stages });
    }
  } catch (error) {
    if (interruptionOf(error)) throw error;
    await workshopOf(services).tidy(id, { all: true }).catch(asOutage);
    await forget(services, flow);
    throw error;
  } finally {
    work.tool_calls.push(...state.work.tool_calls);
    addUsage(work.usage, state.work.usage);
  }
  await forget(services, flow);
  const refusal = refusalIn(state);
  if (refusal !== null) throw new Refused(refusal);
  return resultOf(state);
}
