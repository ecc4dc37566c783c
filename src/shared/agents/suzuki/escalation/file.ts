// The one way in, for `POST /escalate` and for our own Trainer.

import { Refusal } from "../../../core/refusal.ts";
import type { SuzukiDeps } from "../contracts/deps.ts";
import { type Block, type BugHuntRequest, type Escalation, MAX_BLOCK_CHARACTERS } from "../contracts/escalation.ts";
import { seenAgain } from "./again.ts";
import { bugIdOf, tidyPath } from "./identity.ts";
import { noticeEscalations } from "./notices.ts";
import { redact, redactRecord, uncoloured } from "./redact.ts";
import { route } from "./route.ts";
import { setGoing, standingOf } from "./standing.ts";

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
