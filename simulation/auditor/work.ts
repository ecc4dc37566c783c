import { acknowledged, notRefused, repeated } from "./asked.ts";
import type { Finding, RunRecord } from "./record.ts";

export function* auditHunts({ journal, received, shown }: RunRecord): Iterable<Finding> {
  for (const { id, bug_id } of acknowledged(journal.hunts)) {
    if (!shown.escalations.some((each) => each.id === id && each.bug_id === bug_id)) {
      yield { check: "lost", detail: `The escalation ${id} is gone.` };
    }
  }
  for (const bug of repeated(shown.escalations, ({ bug_id }) => bug_id)) {
    yield { check: "twice", detail: `${bug} is more than one escalation.` };
  }
  for (const { id, bug_id, status, reason, stages } of shown.escalations) {
    const isPlanted = journal.hunts.some((hunt) => hunt.bug_id === bug_id);
    const isMerged = status === "merged" && notRefused(journal.merges).some((merge) => merge.id === id);
    if (isPlanted && status !== "proven" && !isMerged)
      yield { check: "unfinished", detail: `The hunt ${id} is ${status}: ${reason}` };
    for (const stage of repeated(stages, String))
      yield { check: "twice", detail: `The hunt ${id} has ${stage} twice.` };
  }
  if (received.checkout_changes) {
    yield { check: "overwritten", detail: `A hunt wrote to the live checkout: ${received.checkout_changes}` };
  }
}

export function* auditJobs({ shown }: RunRecord): Iterable<Finding> {
  if (shown.pending > 0) yield { check: "unfinished", detail: `${shown.pending} pieces of work are still pending.` };
  // A proven fix waits for a person to merge it.
  for (const { id, status, reason } of shown.jobs.filter(
    (job) => job.kind !== "merge_check" || job.status === "failed",
  )) {
    yield { check: "unfinished", detail: `The job ${id} is ${status}: ${reason}` };
  }
}
