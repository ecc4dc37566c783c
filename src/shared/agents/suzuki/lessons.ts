import { isRefusal } from "../../core/refusal.ts";
import { counted } from "../../core/wording.ts";
import type { Case } from "../../loop/contracts/case.ts";
import { OPEN_STATUSES, type Proposal, ProposalStatus, type Proposals } from "../../loop/contracts/proposal.ts";
import type { Runtime } from "../../loop/contracts/runtime.ts";
import type { Trace } from "../../loop/contracts/trace.ts";
import { noteStudy, PROPOSER, pastOf, quotationTest, recall, saysTheSame, sizeOf, vetIdea } from "../../loop/index.ts";
import { type Hunt, HuntResult, type StageEnvelope, SUZUKI } from "./contracts/hunt.ts";
import { HuntTask } from "./hunt/stage.ts";

/** Each one is replayed on every later hunt, so with no limit the cost would grow as the square of the hunts. */
const MAX_LESSONS_ON_TRIAL = 3;
const HUNTS_STUDIED = 20;

/** What became of a lesson, in words for a person. */
interface Offer {
  proposal_id: string | null;
  summary: string;
}

const withheld = (summary: string): Offer => ({ proposal_id: null, summary });
const filed = (proposal_id: string): Offer => ({ proposal_id, summary: `The lesson is proposed as ${proposal_id}.` });

/** The report, whole and sentence by sentence. */
function passagesOf({ input }: Case): string[] {
  const { bug_description, metadata } = HuntTask.parse(input);
  return [bug_description, ...bug_description.split(/(?<=[.!?])\s|\n/), String(metadata.failing_command ?? "")];
}

/** Files a hunt's lesson as a memory note, if it passes what any proposer's edit must. It calls no model. */
export async function offerLesson(runtime: Runtime, trace: Trace, labelled: Case | undefined): Promise<Offer> {
  const { persistence, evaluation, settings } = runtime;
  const text = HuntResult.safeParse(trace.output).data?.wrapper_lesson?.trim();
  if (!text || !labelled) return withheld("The hunt gave no lesson.");
  if (labelled.split !== "train") {
    return withheld("This defect is in the holdout, which tests lessons. So its own lesson is not proposed.");
  }
  if (!settings.automation) return withheld(`Automation is off for ${SUZUKI}, so nothing is proposed.`);

  const reason = `The lesson of the hunt that ${trace.id} records.`;
  const proposals = await recall(runtime, ProposalStatus.options);
  // One that another revision overtook before it was decided may be offered again.
  const own = proposals.find(
    (old) => old.reason.includes(trace.id) && (old.status !== "superseded" || old.revision_id),
  );
  if (own) return filed(own.id);

  const { id: baseline_id, wrapper } = await persistence.activeRevision();
  if (wrapper.memory.some((note) => saysTheSame(note.text, text))) return withheld("Her notes already say it.");
  if (evaluation.privateFacts(labelled).some(quotationTest([text]))) {
    return withheld("The lesson quotes its own case, and would teach that case alone.");
  }
  const past = await pastOf(runtime, wrapper, sizeOf(await persistence.cases.heads(SUZUKI), "train"));
  const idea = { diagnosis: reason, quotes: [], commands: [{ type: "memory_note", text }] };
  const { draft, remarks } = vetIdea(idea, past, { sources: [], inputs: passagesOf(labelled) });
  if (!draft) return withheld(`The lesson is not proposed. ${remarks.join(" ")}`);
  if (proposals.filter(({ status }) => OPEN_STATUSES.includes(status)).length >= MAX_LESSONS_ON_TRIAL) {
    return withheld(`${MAX_LESSONS_ON_TRIAL} proposals are undecided. A nightly study offers it when there is room.`);
  }
  try {
    return filed((await persistence.state.file({ ...draft, agent: SUZUKI, baseline_id, actor: PROPOSER })).id);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return withheld(`The lesson is not proposed. ${error.message}`);
  }
}

/** Her study runs no hunt and calls no model: it files one lesson of the last hunts that has not had its turn. */
export async function studyHunts(runtime: Runtime): Promise<void> {
  const { traces, cases, proposals } = runtime.persistence;
  const { items } = await traces.list(SUZUKI, { mode: "live", limit: HUNTS_STUDIED });
  if (items.length === 0) return noteStudy(runtime, "There are no hunts to learn from yet.");
  const subjects = items.map(({ subject }) => subject);
  const train = (await cases.get(SUZUKI, subjects)).filter(({ split }) => split === "train");
  const known = new Set((await proposals.list(SUZUKI, { limit: 1_000 })).items.map(({ id }) => id));
  for (const trace of items) {
    const labelled = train.find(({ id }) => id === trace.subject);
    const { proposal_id } = await offerLesson(runtime, trace, labelled);
    if (proposal_id && !known.has(proposal_id)) return noteStudy(runtime, `Filed ${proposal_id}.`, [proposal_id]);
  }
  return noteStudy(runtime, `No new lesson can be proposed from the last ${counted(items.length, "hunt")}.`);
}

export type Finding = Pick<StageEnvelope, "status" | "summary" | "artifacts">;

const DECISIONS: Record<ProposalStatus, string> = {
  testing: "is still being tested",
  inconclusive: "is inconclusive, and goes on collecting signs from later hunts",
  rejected: "was rejected",
  awaiting_approval: "awaits a person's approval",
  active: "was approved by a person, and is in use",
  superseded: "was overtaken by a later change",
  rolled_back: "was approved, and later rolled back",
};

/** The proposal is null until the evidence store has its copy. */
export function experimentFinding(proposal_id: string, proposal: Proposal | null): Finding {
  const gates = proposal?.gates ?? [];
  const artifacts = { proposal_id, gates };
  if (!proposal || proposal.status === "testing") {
    const wait = proposal?.experiment.waiting?.reason ?? "The hunt's result does not wait for it.";
    return { status: "running", summary: `Past hunts are being replayed with and without it. ${wait}`, artifacts };
  }
  if (gates.length === 0) return { status: "skipped", summary: "It was decided before its test ended.", artifacts };
  const rulings = gates.map(({ name, passed }) => `${name} ${passed ? "passed" : "not passed"}`).join(", ");
  const { cases_run } = proposal.experiment.progress;
  return { status: "passed", summary: `Past hunts replayed: ${cases_run}. Gates: ${rulings}.`, artifacts };
}

export function decisionFinding(proposal_id: string, proposal: Proposal | null): Finding {
  const proposal_status = proposal?.status ?? "testing";
  const testing = proposal_status === "testing";
  const reason = testing ? "Only a person can activate it." : (proposal?.status_reason ?? "");
  return {
    status: testing ? "running" : "passed",
    summary: `${proposal_id} ${DECISIONS[proposal_status]}. ${reason}`.trim(),
    artifacts: { proposal_id, proposal_status },
  };
}

/** An experiment can take days and a person longer, so these two stages are read from the proposal as it now stands. */
export async function withLessonStanding(hunt: Hunt, proposals: Proposals): Promise<Hunt> {
  const id = hunt.stages.find(({ stage }) => stage === "propose_improvement")?.artifacts.proposal_id;
  if (typeof id !== "string") return hunt;
  const proposal = await proposals.get(id);
  const findings: Partial<Record<StageEnvelope["stage"], Finding>> = {
    experiment_and_gate: experimentFinding(id, proposal),
    activate_or_reject: decisionFinding(id, proposal),
  };
  return { ...hunt, stages: hunt.stages.map((envelope) => ({ ...envelope, ...findings[envelope.stage] })) };
}
