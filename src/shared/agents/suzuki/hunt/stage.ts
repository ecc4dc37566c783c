import { z } from "zod";
import { interruptionOf } from "../../../core/outage.ts";
import { messageOf } from "../../../core/refusal.ts";
import type { Setting } from "../../../loop/contracts/agent-package.ts";
import { isRefused } from "../../../loop/contracts/model.ts";
import type { Stage } from "../../../loop/contracts/runtime.ts";
import { Trace } from "../../../loop/contracts/trace.ts";
import { noWork, outOfTime } from "../../../loop/index.ts";
import type { SuzukiDeps } from "../contracts/deps.ts";
import { Escalation } from "../contracts/escalation.ts";
import { Hunt, type StageEnvelope, type StageName } from "../contracts/hunt.ts";
import { Clone, type CommandRun, Commit, type Trial } from "../contracts/workshop.ts";
import { workshopOf } from "../workshop-tools.ts";

/** A hunt's input. A case has its commit, so that it still shows the bug after the fix is merged. */
export const HuntTask = Escalation.pick({
  bug_id: true,
  bug_description: true,
  metadata: true,
  run_id: true,
  approved_command: true,
}).extend({ repo_path: z.string(), commit: Commit.optional() });
export type HuntTask = z.infer<typeof HuntTask>;

/** What is recorded after each step of a hunt, and what it resumes from. */
export const HuntState = z.object({
  hunt: Hunt,
  clone: Clone.nullable(),
  work: Trace.pick({ tool_calls: true, usage: true }),
});
export type HuntState = z.infer<typeof HuntState>;

/** What every stage of one hunt works with. */
export interface HuntContext {
  services: SuzukiDeps;
  /** The hunt's id, and its clone's. */
  id: string;
  task: HuntTask;
  /** Suzuki's: the revision that the hunt began on, or an experiment's arm. */
  revision_id: string;
  setting: Setting;
  /** Shows how far it has come, as a stage begins and as it ends. */
  show(hunt: Hunt): Promise<void>;
}

const STEP_MINUTES = 14;

/** A step's own copy of the hunt, and its stage's envelope in that copy. It writes to both. */
export interface Desk {
  context: HuntContext;
  state: HuntState;
  envelope: StageEnvelope;
}

type Ending = { status: "passed" | "failed" | "skipped"; summary: string };

/** On to another step of this stage, back to an earlier stage, or the end of this one. */
export type Move = { next: string } | { back: StageName } | Ending;

export interface Plan {
  name: StageName;
  agent: string;
  /** Why there is nothing for it to do. */
  skip(state: HuntState): string | null;
  /** It begins with `start`. Each holds one conversation or one command, so that it fits a queue's delivery. */
  steps: Record<string, (desk: Desk) => Promise<Move>>;
}

export const passed = (summary: string): Ending => ({ status: "passed", summary });
export const failed = (summary: string): Ending => ({ status: "failed", summary });

export const envelopeOf = ({ hunt }: HuntState, name: StageName): StageEnvelope | undefined =>
  hunt.stages.find(({ stage }) => stage === name);

/** Why the executor made no clone, or the model's service refused a stage. Such a hunt says nothing of her wrapper. */
export const refusalIn = ({ hunt, clone }: HuntState): string | null =>
  hunt.stages.find(({ status, artifacts }) => artifacts.refused || (status === "failed" && !clone))?.summary ?? null;

export function cloneOf({ state }: Desk): Clone {
  if (!state.clone) throw new Error("The hunt has no clone.");
  return state.clone;
}

/** The one way that evidence gets into an envelope. */
export async function runTrial(desk: Desk, commit: string, run: Trial["run"], without?: string[]): Promise<CommandRun> {
  const ran = await workshopOf(desk.context.services).try({ clone: cloneOf(desk).id, commit, run, without });
  desk.envelope.evidence.push(ran);
  return ran;
}

const opened = ({ id, task, services }: HuntContext, { name, agent }: Plan): StageEnvelope => ({
  schema: "debug-stage-envelope/v1",
  hunt_id: id,
  bug_id: task.bug_id,
  stage: name,
  agent,
  status: "running",
  summary: "",
  evidence: [],
  artifacts: {},
  usage: noWork().usage,
  started_at: services.now().toISOString(),
  finished_at: null,
});

/** A command may be allowed longer than a queue's consumer lives, and a step that is killed is begun again. */
function inTime({ state }: Desk, move: Promise<Move>): Promise<Move> {
  const late = Promise.withResolvers<Move>();
  // The executor goes on with a clone's set-up meanwhile, so that alone is worth waiting for again.
  const error = state.clone ? new Error(`One step took over ${STEP_MINUTES} minutes.`) : outOfTime();
  const timer = setTimeout(() => late.reject(error), STEP_MINUTES * 60_000);
  return Promise.race([move, late.promise]).finally(() => clearTimeout(timer));
}

async function take(plan: Plan, desk: Desk): Promise<Move> {
  const name = String(desk.envelope.artifacts.step ?? "start");
  const step = plan.steps[name];
  if (!step) throw new Error(`The stage ${plan.name} has no step called ${name}.`);
  return inTime(desk, step(desk)).catch((error) => {
    // Nothing is recorded then, so the step is taken again when the service is back.
    if (interruptionOf(error)) throw error;
    if (isRefused(error)) desk.envelope.artifacts.refused = true;
    return failed(messageOf(error));
  });
}

export const stageOf = (context: HuntContext, plan: Plan): Stage<HuntState> => ({
  name: plan.name,
  async step(before) {
    const state = structuredClone(before);
    const begun = envelopeOf(state, plan.name);
    const envelope = begun ?? opened(context, plan);
    const needless = begun ? null : plan.skip(state);
    if (!begun) state.hunt.stages.push(envelope);
    if (!begun && !needless) await context.show(state.hunt);

    const move: Move = needless
      ? { status: "skipped", summary: needless }
      : await take(plan, { context, state, envelope });
    if ("next" in move) {
      envelope.artifacts.step = move.next;
    } else if ("status" in move) {
      delete envelope.artifacts.step;
      Object.assign(envelope, move, { finished_at: context.services.now().toISOString() });
    }
    await context.show(state.hunt);
    if ("status" in move) return { envelope: state };
    return { envelope: state, goto: "back" in move ? move.back : plan.name };
  },
});
