import type { JobStep } from "../../../core/job.ts";
import { interruptionOf, Outage } from "../../../core/outage.ts";
import { messageOf } from "../../../core/refusal.ts";
import { SET_UP } from "../../../fleet/contracts/fleet.ts";
import type { Runtime } from "../../../loop/contracts/runtime.ts";
import { Revision } from "../../../loop/contracts/wrapper.ts";
import { waitsFor } from "../../../loop/index.ts";
import type { SuzukiDeps } from "../contracts/deps.ts";
import { type Escalation, type EscalationStatus, huntIdOf } from "../contracts/escalation.ts";
import { type Hunt, SUZUKI } from "../contracts/hunt.ts";
import { setGoing } from "../escalation/standing.ts";
import { nameClash } from "../package.ts";
import { SPECIALISTS } from "../specialists.ts";
import { whyNoRepository, workshopOf } from "../workshop-tools.ts";
import { NEEDS_A_MODEL } from "./consult.ts";
import { failingCommandOf, mayRun } from "./diagnosis.ts";
import { loopStages } from "./loop-stages.ts";
import { resultOf, whyReturned } from "./proof.ts";
import { firstState, repairStages } from "./repair.ts";
import { type HuntContext, HuntState, HuntTask } from "./stage.ts";

const OPEN: EscalationStatus[] = ["queued", "waiting", "running", "needs_approval"];

const flowOf = (hunt: string): string => `hunt:${hunt}`;

function waitFor(reason: string | null): void {
  if (reason) throw new Outage({ reason, retry_after_seconds: null });
}

async function whyNoTeam(services: SuzukiDeps, suzuki: Runtime): Promise<string | null> {
  const { llm } = suzuki.package.profile;
  const unable = waitsFor(suzuki);
  if (unable) return `It waits for Suzuki. ${unable}`;
  if (llm !== "letta") return llm === "rules" ? NEEDS_A_MODEL : null;
  const placed = new Set((await services.fleet.all()).map(({ slot }) => slot));
  const absent = [SUZUKI, ...SPECIALISTS.map(({ name }) => name)].filter((name) => !placed.has(name));
  return absent.length > 0 ? `It waits for ${absent.join(", ")} in Letta. ${SET_UP}` : null;
}

/** A hunt's trace names one revision, so an approval in the middle of it must not change its prompts. */
async function revisionFor({ checkpoints }: SuzukiDeps, suzuki: Runtime, hunt: string): Promise<Revision> {
  const id = `${flowOf(hunt)}:revision`;
  const pinned = await checkpoints.get(id);
  if (pinned) return Revision.parse(pinned.envelope);
  const revision = await suzuki.persistence.activeRevision();
  await checkpoints.put({ id, step: 1, stage: null, envelope: revision });
  return revision;
}

/** Clears away a hunt that was stopped before its end. A clone that is left behind holds up nothing. */
async function abandon({ checkpoints, workshop }: SuzukiDeps, of: Pick<Escalation, "id" | "round">): Promise<"done"> {
  const id = huntIdOf(of);
  if ((await checkpoints.get(flowOf(id)))?.stage) {
    await workshop?.tidy(id, { all: false }).catch((error) => console.warn(`The clone ${id} was not removed.`, error));
  }
  return "done";
}

function endingOf(state: HuntState): [EscalationStatus, string] {
  const { proven, fix_verified, has_failed_stages, summary } = resultOf(state);
  if (whyReturned(state)) return ["returned", summary];
  if (proven) return ["proven", summary];
  return [fix_verified && !has_failed_stages ? "verified" : "not_proven", summary];
}

async function advance(services: SuzukiDeps, escalation: Escalation): Promise<JobStep> {
  const { escalations, checkpoints } = services;
  const id = huntIdOf(escalation);
  const show = (hunt: Hunt): Promise<void> => escalations.putHunt(escalation, hunt);
  const end = (status: EscalationStatus, reason: string): Promise<"done"> =>
    escalations.progress(escalation, status, reason).then(() => "done");

  const saved = await checkpoints.get(flowOf(id));
  // Asked to advance, a flow that is done would begin again.
  if (saved?.stage === null) {
    const state = HuntState.parse(saved.envelope);
    await show({ ...state.hunt, result: resultOf(state) });
    const [status, reason] = endingOf(state);
    // Before the status, after which a crash would leave nobody to hand it back.
    if (status === "returned") await setGoing(services, { ...escalation, status });
    return end(status, reason);
  }
  if (escalation.repo_path === null) return end("needs_review", "It names no repository.");

  const task = HuntTask.parse(escalation);
  const workshop = workshopOf(services);
  waitFor(await nameClash(services));
  const suzuki = await services.runtimeOf(SUZUKI);
  waitFor(await whyNoTeam(services, suzuki));
  if (!saved) {
    waitFor(await whyNoRepository(services, task.repo_path));
    const command = failingCommandOf(task);
    if (command && !(await mayRun(workshop, task, command))) {
      return end(
        "needs_approval",
        "Its failing command is not one of the repository's own, so an operator must allow it.",
      );
    }
    await abandon(services, { ...escalation, round: escalation.round - 1 });
  }
  if (!(await escalations.progress(escalation, "running", null))) return abandon(services, escalation);

  const { id: revision_id, wrapper } = await revisionFor(services, suzuki, id);
  const setting = { mode: "live" as const, wrapper, world: null };
  const context: HuntContext = { services, id, task, revision_id, setting, show };
  const stages = [...repairStages(context), ...loopStages(context)];
  await suzuki.workflow.advance(flowOf(id), { envelope: HuntState, first: firstState(id), stages });
  return "again";
}

/** The `hunt` job: one recorded step of an escalation's current round. */
export async function advanceHunt(services: SuzukiDeps, id: string): Promise<JobStep> {
  const escalation = await services.escalations.get(id);
  if (!escalation) return "done";
  if (!OPEN.includes(escalation.status)) return abandon(services, escalation);
  try {
    return await advance(services, escalation);
  } catch (error) {
    const reason = interruptionOf(error)?.reason ?? `A step could not be recorded: ${messageOf(error)}`;
    if (!(await services.escalations.progress(escalation, "waiting", reason))) return abandon(services, escalation);
    // Each timeout is paid for, so it uses one of the job's attempts, as a mere wait does not.
    throw interruptionOf(error)?.timeouts ? new Error(reason) : error;
  }
}
