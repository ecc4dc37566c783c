import { sha256 } from "../../../core/digest.ts";
import { messageOf } from "../../../core/refusal.ts";
import type { Case } from "../../../loop/contracts/case.ts";
import { experimentJob } from "../../../loop/contracts/proposal.ts";
import type { Stage } from "../../../loop/contracts/runtime.ts";
import type { Trace } from "../../../loop/contracts/trace.ts";
import { noWork, recall, refusedRun, runIdOf, splitOf } from "../../../loop/index.ts";
import { LOOP_STAGES, type StageEnvelope, SUZUKI } from "../contracts/hunt.ts";
import { type Goal, judgeHunt } from "../evaluation.ts";
import { decisionFinding, experimentFinding, type Finding, offerLesson } from "../lessons.ts";
import { resultOf, whyReturned } from "./proof.ts";
import { envelopeOf, type HuntContext, type HuntState, refusalIn } from "./stage.ts";

/** One defect is one piece of evidence, whatever its round and wherever its repository is checked out. */
export const identityOf = (bug_id: string): Promise<string> => sha256(`defect:${bug_id}`);

/**
 * Null with no commit to replay it at, and for outcome B, which as a case would teach her to return nothing. Hunted
 * again at one commit, it is the same case.
 */
async function recordCase({ services, id, task }: HuntContext, state: HuntState): Promise<Case | null> {
  const { clone } = state;
  if (!clone || whyReturned(state)) return null;
  const input = { ...task, commit: clone.base };
  const [known] = await services.cases.withInputs(SUZUKI, [input]);
  if (known) return known;
  const identity = await identityOf(task.bug_id);
  const provable = clone.has_document && clone.repository.reprocess_command !== null;
  const expected: Goal = { goal: provable ? "proven" : "verified" };
  const made = { id, identity, split: await splitOf(identity), input, expected, slice: null, critical: false };
  await services.cases.put(SUZUKI, [made]);
  return made;
}

/** Stores the hunt's one trace, unless it is stored already. */
async function recordTrace(context: HuntContext, state: HuntState, labelled: Case | null): Promise<Trace> {
  const { services, revision_id } = context;
  const id = await runIdOf(SUZUKI, context.id);
  const [earlier] = await services.traces.get([id]);
  if (earlier) return earlier;
  const revisions = await services.agent(SUZUKI).revisions();
  const versions = revisions.find((revision) => revision.revision_id === revision_id)?.versions;
  if (!versions) throw new Error(`${SUZUKI} has no revision ${revision_id}.`);
  const output = resultOf(state);
  const refusal = refusalIn(state);
  const started_at = state.hunt.stages[0]?.started_at ?? services.now().toISOString();
  const trace: Trace = {
    id,
    agent: SUZUKI,
    mode: "live",
    subject: labelled?.id ?? context.id,
    revision_id,
    versions,
    input: labelled?.input ?? context.task,
    output,
    tool_calls: state.work.tool_calls,
    usage: output.usage,
    started_at,
    duration_ms: services.now().getTime() - Date.parse(started_at),
    judgement: refusal === null ? judgeHunt(output, labelled?.expected) : refusedRun(refusal),
    outage: null,
  };
  await services.traces.add([trace]);
  return trace;
}

type Step = (context: HuntContext, state: HuntState) => Promise<Finding>;

const nothingToDo = (summary: string): Finding => ({ status: "passed", summary, artifacts: {} });

function proposalIn(state: HuntState): string | null {
  const id = envelopeOf(state, "propose_improvement")?.artifacts.proposal_id;
  return typeof id === "string" ? id : null;
}

async function traceOf({ services, id }: HuntContext): Promise<Trace> {
  const [trace] = await services.traces.get([await runIdOf(SUZUKI, id)]);
  if (!trace) throw new Error("The hunt's trace was not stored.");
  return trace;
}

const record_trace: Step = async (context, state) => {
  const labelled = await recordCase(context, state);
  const { id } = await recordTrace(context, state, labelled);
  const asCase = labelled ? `It is a ${labelled.split} case.` : "It makes no case.";
  const artifacts = { run_id: id, case_id: labelled?.id ?? null, split: labelled?.split ?? null };
  return { status: "passed", summary: `Recorded as ${id}. ${asCase}`, artifacts };
};

const evaluate: Step = async (context) => {
  const { output, subject, judgement } = await traceOf(context);
  const [labelled] = await context.services.cases.get(SUZUKI, [subject]);
  const score = (await context.services.runtimeOf(SUZUKI)).evaluation.score(output, labelled?.expected);
  const { verdict, failure_type } = judgement;
  const summary = `The verdict is ${verdict}: by the executor's commands it reached ${score.right} of ${score.labelled} goals.`;
  return { status: "passed", summary, artifacts: { verdict, failure_type, score } };
};

const propose_improvement: Step = async (context) => {
  const trace = await traceOf(context);
  const [labelled] = await context.services.cases.get(SUZUKI, [trace.subject]);
  const { proposal_id, summary } = await offerLesson(await context.services.runtimeOf(SUZUKI), trace, labelled);
  return proposal_id ? { status: "passed", summary, artifacts: { proposal_id } } : nothingToDo(summary);
};

/** It starts the experiment and does not wait for it: see `withLessonStanding`. */
const experiment_and_gate: Step = async ({ services, id }, state) => {
  const proposal_id = proposalIn(state);
  const open = await recall(await services.runtimeOf(SUZUKI), ["inconclusive", "testing"]);
  if (proposal_id || open.length > 0) await services.jobs.add([experimentJob(SUZUKI, id)]);
  if (proposal_id) return experimentFinding(proposal_id, await services.proposals.get(proposal_id));
  const earlier = open.length > 0 && state.clone ? " Earlier lessons that lack proof get its case." : "";
  return nothingToDo(`It has no lesson to test.${earlier}`);
};

const activate_or_reject: Step = async ({ services }, state) => {
  const id = proposalIn(state);
  return id ? decisionFinding(id, await services.proposals.get(id)) : nothingToDo("There is nothing to decide.");
};

const report_and_learn: Step = async ({ services, id, task }, state) => {
  const { proven, fix_verified, has_failed_stages, summary, branch } = resultOf(state);
  const verified = fix_verified && !has_failed_stages;
  const outcome = proven ? "a proven fix" : verified ? "a verified fix, not proven," : "no proven fix";
  const escalation = id.slice(0, id.lastIndexOf("-"));
  const fetching = branch ? [`To fetch it, in ${task.repo_path}:`, ...branch.fetch_commands] : [];
  const notice = {
    id: `hunt:${id}`,
    kind: verified ? ("approval" as const) : ("failed" as const),
    title: `Suzuki has ${outcome} for ${task.bug_id}`,
    detail: [summary, ...fetching].join("\n"),
    path: `/escalations/${escalation}`,
    mark: 0,
  };
  // It takes the place of an earlier round's, and is not sent again when this step is.
  await services.notices.stand(`hunt:${escalation}-`, [notice]);
  return { status: "passed", summary: `${notice.title}.`, artifacts: { notice_id: notice.id } };
};

const STEPS = {
  record_trace,
  evaluate,
  propose_improvement,
  experiment_and_gate,
  activate_or_reject,
  report_and_learn,
};

/** Stages 7 to 12. A fault in the learning is recorded and passed over, since the person is owed the fix regardless. */
export const loopStages = (context: HuntContext): Stage<HuntState>[] =>
  LOOP_STAGES.map((name) => ({
    name,
    async step(state) {
      const started_at = context.services.now().toISOString();
      const finding = await STEPS[name](context, state).catch((error): Finding => {
        if (name === "report_and_learn") throw error;
        console.error(`The stage ${name} of ${context.id} failed.`, error);
        return { status: "skipped", summary: `It could not be done: ${messageOf(error)}`, artifacts: {} };
      });
      const envelope: StageEnvelope = {
        schema: "debug-stage-envelope/v1",
        hunt_id: context.id,
        bug_id: context.task.bug_id,
        stage: name,
        agent: SUZUKI,
        ...finding,
        evidence: [],
        usage: noWork().usage,
        started_at,
        finished_at: context.services.now().toISOString(),
      };
      const next = { ...state, hunt: { ...state.hunt, stages: [...state.hunt.stages, envelope] } };
      const hunt = { ...next.hunt, result: resultOf(next) };
      await context.show(hunt);
      return { envelope: { ...next, hunt } };
    },
  }));
