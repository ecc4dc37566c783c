import { z } from "zod";
import { type JobStep, job } from "../../../core/job.ts";
import { Refusal } from "../../../core/refusal.ts";
import type { SuzukiDeps } from "../contracts/deps.ts";
import {
  type Block,
  type BugHuntRequest,
  Escalation,
  type EscalationChange,
  huntIdOf,
  huntJob,
  MAX_BLOCK_CHARACTERS,
} from "../contracts/escalation.ts";
import { bugIdOf, tidyPath } from "./identity.ts";
import { redact, redactRecord, uncoloured } from "./redact.ts";
import { route } from "./route.ts";
import { closeHuntNotice, hasBegun, huntable, noticeEscalations, setGoing, standingOf } from "./standing.ts";

// What a further sighting does to an escalation.

const MOST_WATCHED = 100;
const MOST_TRIES = 3;
const RANKS = [null, "A", "B", "C"];
const FINISHED = ["proven", "verified", "not_proven"];

const MergeCheck = z.object({ id: z.string(), round: z.int(), seen: Escalation.optional() });

export const mergeJob = job("merge_check", MergeCheck, ({ id, round }: Escalation, seen?: Escalation) => [
  `${seen ? "seen" : "merge"}:${huntIdOf({ id, round })}`,
  { id, round, seen },
]);

/** The newer run and document are the ones that show the defect now. */
async function reopened(services: SuzukiDeps, stored: Escalation, seen: Escalation): Promise<EscalationChange> {
  const repo_path = stored.repo_path ?? seen.repo_path;
  const metadata = { ...stored.metadata, ...seen.metadata };
  return {
    ...(await huntable(services, repo_path)),
    ...{ repo_path, metadata, round: stored.round + 1, run_id: seen.run_id ?? stored.run_id },
    bug_description: seen.outcome === "C" ? seen.bug_description : stored.bug_description,
    approved_command: metadata.failing_command === stored.approved_command ? stored.approved_command : null,
  };
}

/** It only adds to what is there, so that no sighting can swap a command that a person is about to approve. */
async function completed(services: SuzukiDeps, stored: Escalation, seen: Escalation): Promise<EscalationChange | null> {
  const begun = await hasBegun(services, stored);
  // One that a hunt returned as B was filed as C, and would otherwise be hunted anew at each sighting.
  const filedAs = begun ? "C" : stored.outcome;
  const isBetter = RANKS.indexOf(seen.outcome) > RANKS.indexOf(filedAs);
  const bringsRepository = !stored.repo_path && seen.repo_path;
  const bringsProof = ["failing_command", "document_path"].some((key) => !stored.metadata[key] && seen.metadata[key]);
  if (!isBetter && !bringsRepository && !bringsProof) return null;
  if (begun && ["queued", "waiting"].includes(stored.status)) return null;

  const repo_path = stored.repo_path ?? seen.repo_path;
  const { outcome, status, reason, bug_description, run_id } = isBetter ? seen : stored;
  return {
    ...(begun || outcome === "C" ? await huntable(services, repo_path) : { outcome, status, reason }),
    ...{ repo_path, bug_description, run_id: run_id ?? stored.run_id ?? seen.run_id },
    metadata: isBetter ? { ...stored.metadata, ...seen.metadata } : { ...seen.metadata, ...stored.metadata },
    round: stored.round + (begun ? 1 : 0),
  };
}

async function changeOf(services: SuzukiDeps, stored: Escalation, seen: Escalation): Promise<EscalationChange | null> {
  if (stored.status === "merged") return reopened(services, stored, seen);
  return ["dismissed", "running", "proven", "verified"].includes(stored.status)
    ? null
    : completed(services, stored, seen);
}

async function seenAgain(services: SuzukiDeps, stored: Escalation, seen: Escalation): Promise<Escalation> {
  if (seen.outcome === "A" && stored.outcome !== null) return stored;
  let now = stored;
  // Its hunt, a person or another sighting may change it between our reading and our writing.
  for (let tries = 0; tries < MOST_TRIES; tries += 1) {
    const change = await changeOf(services, now, seen);
    if (!change) break;
    const changed = await services.escalations.change(now, change);
    if (changed) {
      await setGoing(services, changed);
      await closeHuntNotice(services, changed.id);
      return changed;
    }
    now = (await services.escalations.get(now.id)) ?? now;
  }
  if (FINISHED.includes(now.status)) await services.jobs.add([mergeJob(now, seen)]);
  return now;
}

/** Asks the executor whether the live checkout has the fix. One that was `seen` again after that is reopened. */
export async function checkMerge(
  services: SuzukiDeps,
  { id, round, seen }: z.infer<typeof MergeCheck>,
): Promise<JobStep> {
  const { escalations, workshop } = services;
  let stored = await escalations.get(id);
  if (!stored || stored.round !== round) return "done";
  if (FINISHED.includes(stored.status)) {
    const clone = huntIdOf(stored);
    const branch = (await escalations.hunts(id)).find((hunt) => hunt.id === clone)?.result?.branch;
    if (!branch || !workshop) return "done";
    if (!(await workshop.merged(clone, branch.commit))) {
      return seen ? "done" : { wait_seconds: null, reason: `It waits for a person to merge ${branch.name}.` };
    }
    stored = await escalations.change(stored, { status: "merged", reason: "The live checkout has the fix." });
    if (!stored) return "again";
    await closeHuntNotice(services, id);
  }
  if (seen && stored.status === "merged") await seenAgain(services, stored, seen);
  return "done";
}

/** Each minute. A job that already waits is left so, and a merge is thus looked for every ten minutes. */
export async function sweepEscalations(services: SuzukiDeps): Promise<void> {
  const { escalations, jobs, workshop } = services;
  // A crash may have come between storing one and adding its job.
  for (const status of ["queued", "waiting"] as const) {
    for (const { id } of (await escalations.list({ status, limit: MOST_WATCHED })).items) await jobs.nudge(huntJob(id));
  }
  for (const status of workshop ? (["proven", "verified"] as const) : []) {
    for (const each of (await escalations.list({ status, limit: MOST_WATCHED })).items)
      await jobs.nudge(mergeJob(each));
  }
  await noticeEscalations(services);
}

// The one way in, for `POST /escalate` and for our own Trainer.

function redacted(block: Block): Block {
  const safe = (text: string | null): string | null => (text?.trim() ? redact(text.trim()) : null);
  const metadata = redactRecord(block.metadata);
  const { run_id, bug_id, repo_path, bug_description } = block;
  if (JSON.stringify([run_id, bug_id, repo_path, bug_description, metadata]).length > MAX_BLOCK_CHARACTERS) {
    const limit = MAX_BLOCK_CHARACTERS.toLocaleString("en");
    throw new Refusal(413, `An escalation is longer than ${limit} characters, so nothing was filed. Shorten its logs.`);
  }
  const names = { run_id: safe(run_id), bug_id: safe(bug_id), repo_path: tidyPath(safe(repo_path)) };
  return { ...block, ...names, bug_description: redact(bug_description), metadata };
}

async function fileBlock(services: SuzukiDeps, block: Block, once?: string): Promise<Escalation | null> {
  const { run_id, repo_path, bug_description, metadata } = block;
  const bug_id = await bugIdOf(block.bug_id, bug_description, run_id);
  const standing = await standingOf(services, route(block), block);
  const now = services.now().toISOString();
  const seen: Escalation = {
    ...{ id: services.newId("esc"), bug_id, run_id, ...standing, repo_path, bug_description, metadata },
    ...{ sightings: 1, round: 1, approved_command: null, first_seen_at: now, last_seen_at: now },
    ...(standing.status === "needs_review" && block.problem && { reason: block.problem }),
  };
  const stored = await services.escalations.sight(seen, once && `${once}:${bug_id}`);
  if (stored && stored.id !== seen.id) return seenAgain(services, stored, seen);
  if (stored) await setGoing(services, stored);
  return stored;
}

async function fileBlocks(services: SuzukiDeps, blocks: Block[], once?: string): Promise<Escalation[]> {
  const filed: Escalation[] = [];
  // All are redacted first, so that a report which is refused has stored nothing.
  for (const block of blocks.map(redacted)) {
    const escalation = await fileBlock(services, block, once);
    if (escalation) filed.push(escalation);
  }
  if (filed.length > 0) await noticeEscalations(services);
  return filed;
}

export function fileRequest(services: SuzukiDeps, request: BugHuntRequest): Promise<Escalation[]> {
  const { run_id = null, bug_id = null, repo_path = null, bug_description } = request;
  const metadata = request.metadata ?? {};
  const outcome = (["A", "B", "C"] as const).find((letter) => letter === metadata.outcome) ?? null;
  return fileBlocks(services, [{ run_id, bug_id, repo_path, bug_description, metadata, outcome, problem: null }]);
}

/** A report that is filed again under the same `once` is no new sighting, and gives nothing. */
export async function fileReport(
  services: SuzukiDeps,
  report: string,
  { run_id, once }: { run_id?: string; once?: string },
): Promise<Escalation[]> {
  const blocks = await services.readBlocks(uncoloured(report));
  return fileBlocks(
    services,
    blocks.map((block) => ({ ...block, run_id: run_id || block.run_id })),
    once,
  );
}
