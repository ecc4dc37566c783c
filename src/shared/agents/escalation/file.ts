import { sha256 } from "../../contracts/digest.ts";
import { type BugHuntRequest, type Escalation, huntJob } from "../../contracts/escalation.ts";
import type { Services } from "../../contracts/services.ts";

export async function fileRequest(services: Services, request: BugHuntRequest): Promise<Escalation[]> {
  const now = services.now().toISOString();
  const stored = await services.escalations.sight({
    id: services.newId("esc"),
    bug_id: request.bug_id ?? `bug-${(await sha256(request.bug_description)).slice(0, 8)}`,
    run_id: request.run_id ?? null,
    outcome: "C",
    status: "queued",
    reason: null,
    repo_path: request.repo_path ?? null,
    bug_description: request.bug_description,
    metadata: request.metadata ?? {},
    sightings: 1,
    round: 1,
    approved_command: null,
    first_seen_at: now,
    last_seen_at: now,
  });
  if (stored?.status === "queued") await services.jobs.nudge(huntJob(stored.id));
  return stored ? [stored] : [];
}
