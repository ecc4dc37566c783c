import { sha256 } from "../../core/digest.ts";
import type { JobStep } from "../../core/job.ts";
import type { Interruption } from "../../core/outage.ts";
import { isRefusal, messageOf, Refusal } from "../../core/refusal.ts";
import { sizeOf, stampOf } from "../cases.ts";
import type { Decision } from "../contracts/agent-state.ts";
import { bearsOnEvidence } from "../contracts/agents.ts";
import { type Experiment, experimentJob, OPEN_STATUSES, type Proposal } from "../contracts/proposal.ts";
import { PROVEN_E } from "../sign-test.ts";
import { advanceExperiment } from "./experiment.ts";
import { type LoopRuntime, limitsOf } from "./state.ts";

const CHANGED = "The agent's model or evaluation has changed since it was tested";
/** Raised when what counts as evidence changes, so that no run or proof from before is used. */
const EVIDENCE_VERSION = 2;
/** The same, for what the model judge is told alone. */
const JUDGE_VERSION = "scores";

/**
 * A digest of what runs and scores a task, the default model included. Evidence gathered under one says nothing about
 * another. Null while the model is not configured or its host is down, which is no change of model.
 */
export async function methodOf(runtime: LoopRuntime): Promise<string | null> {
  const { profile } = runtime.package;
  const direct = profile.llm === "model" || profile.evaluation === "model_judge";
  const elsewhere = await runtime.llm.modelName?.().then(
    (name) => [name],
    () => null,
  );
  if ((direct && !runtime.hasModel) || elsewhere === null) return null;
  const choices = Object.entries(profile)
    .filter(([field]) => bearsOnEvidence(field))
    .sort(([a], [b]) => a.localeCompare(b));
  const judge = profile.evaluation === "model_judge" ? [JUDGE_VERSION] : [];
  const model = [direct && runtime.modelName, ...(elsewhere ?? [])];
  return sha256(JSON.stringify([EVIDENCE_VERSION, choices, ...model, ...judge]));
}

export const isStale = ({ status, experiment }: Proposal, method: string | null): boolean =>
  OPEN_STATUSES.includes(status) && method !== null && experiment.method !== null && experiment.method !== method;

/** A second look at the holdout costs a second try, and a proposal has only one, so the edit is filed anew. */
export async function fileAgain({ persistence: { state } }: LoopRuntime, proposal: Proposal): Promise<void> {
  const { id, agent, baseline_id, commands, reason, created_by } = proposal;
  try {
    await state.reject({ proposal_id: id, actor: "experiment", reason: `${CHANGED}. It is filed again.` });
    await state.file({ agent, baseline_id, commands, reason, actor: created_by });
  } catch (error) {
    // A person decided it, or another revision became active, in the meantime.
    if (!isRefusal(error)) throw error;
  }
}

export async function approveIfCurrent(runtime: LoopRuntime, decision: Decision): Promise<void> {
  const { proposals, jobs, state } = runtime.persistence;
  const proposal = await proposals.get(decision.proposal_id);
  if (!proposal || !isStale(proposal, await methodOf(runtime))) return state.approve(decision);
  await jobs.add([experimentJob(proposal.agent, proposal.id)]);
  throw new Refusal(409, `${CHANGED}, so its edit is being tested again. See the agent's proposals.`);
}

const PROPOSALS_PER_READ = 100;
const NO_MODEL = "no model";
/** How long to wait for the evidence store's copy of a status to catch up with the Agent object. */
const BEHIND: JobStep = { wait_seconds: 1, reason: "A proposal's status is being recorded." };

/** Oldest first. */
async function openProposals({ persistence, package: agent }: LoopRuntime): Promise<Proposal[]> {
  const open: Proposal[] = [];
  let cursor: string | undefined;
  do {
    const page = await persistence.proposals.list(agent.name, {
      limit: PROPOSALS_PER_READ,
      cursor,
      statuses: OPEN_STATUSES,
    });
    open.push(...page.items);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return open.reverse();
}

/** Train stops at proof, so beyond it E tells only where a batch ended, and the lead for each case decides. */
function byTrainEvidence({ experiment: a }: Proposal, { experiment: b }: Proposal): number {
  const evidence = ({ train_e_value }: Experiment): number => Math.min(train_e_value, PROVEN_E);
  const lead = ({ train: { wins, losses, ties } }: Experiment): number => (wins - losses) / (wins + losses + ties);
  return evidence(b) - evidence(a) || lead(b) - lead(a);
}

/** No try is given out until every candidate has finished train, and then the best goes first. */
function nextOf(testing: Proposal[]): Proposal | undefined {
  const busy = testing.find(({ experiment }) => experiment.progress.stage !== "awaiting_try");
  return busy ?? testing.toSorted(byTrainEvidence)[0];
}

const hasFailed = ({ experiment }: Proposal): boolean => experiment.waiting?.code === "step_failed";

/** One whose own step threw goes last, so that if it always throws it holds up no other. */
function contenders(testing: Proposal[]): Proposal[] {
  const sound = testing.filter((proposal) => !hasFailed(proposal));
  return sound.length > 0 ? sound : testing;
}

/** One experiment's wait holds up the rest, so each of them shows it. */
async function showWait(runtime: LoopRuntime, testing: Proposal[], outage: Interruption | null): Promise<void> {
  const seconds = outage?.retry_after_seconds ?? null;
  const until = seconds === null ? null : new Date(runtime.clock.now().getTime() + seconds * 1_000).toISOString();
  const ids = testing.flatMap(({ id, experiment }) => (outage || experiment.waiting ? id : []));
  if (ids.length > 0) await runtime.persistence.proposals.noteWait(ids, outage && { reason: outage.reason, until });
}

/**
 * One step for one of an agent's experiments. They all advance under a single job, whose lease is what lets them
 * share the baseline's runs, the limit on calls and the tries without a race.
 */
export async function advanceExperiments(runtime: LoopRuntime): Promise<JobStep> {
  const { state, cases, proposals, jobs } = runtime.persistence;
  const open = await openProposals(runtime);
  if (open.length === 0) return "done";
  const [heads, method] = await Promise.all([cases.heads(runtime.package.name), methodOf(runtime)]);

  const outdated = open.filter((proposal) => isStale(proposal, method) && proposal.experiment.try_spent);
  for (const proposal of outdated) await fileAgain(runtime, proposal);
  if (outdated.length > 0) return BEHIND;

  const stamp = stampOf(heads);
  const wakes = (proposal: Proposal): boolean =>
    proposal.status === "inconclusive" && (proposal.experiment.cases_stamp !== stamp || isStale(proposal, method));
  for (const { id } of open.filter(wakes)) await state.resume(id);
  const testing = contenders(open.filter((proposal) => proposal.status === "testing" || wakes(proposal)));
  const next = nextOf(testing);
  if (!next) return "done";
  const { id } = next;

  const [contest, pairs, limits, tries] = await Promise.all([
    state.contest(id),
    proposals.pairs(id, true),
    limitsOf(runtime),
    state.tries(sizeOf(heads, "holdout")),
  ]);
  if (contest.status !== "testing") return BEHIND;
  await showWait(runtime, testing, null);
  const bench = {
    runtime,
    id,
    contest,
    heads,
    pairs,
    limits,
    next_alpha: tries.alpha,
    judge_calls: 0,
    method: method ?? next.experiment.method ?? NO_MODEL,
  };
  async function isUnchanged(): Promise<boolean> {
    if (testing.length > 1) return false;
    // A new rival, and a change of the settings, each call the job again.
    const [called, now, { status }] = await Promise.all([
      jobs.isCalledAgain(experimentJob(runtime.package.name, id).id),
      cases.heads(runtime.package.name),
      state.contest(id),
    ]);
    return !called && stampOf(now) === stamp && status === "testing";
  }
  const outage = await advanceExperiment(bench, isUnchanged).catch(async (error) => {
    const reason = `A step failed: ${messageOf(error)}`;
    await runtime.persistence.proposals.noteWait([next.id], { reason, code: "step_failed", until: null });
    throw error;
  });
  if (!outage) return "again";
  await showWait(runtime, testing, outage);
  return { wait_seconds: outage.retry_after_seconds, reason: outage.reason };
}
