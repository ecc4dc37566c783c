import type { StoredDocument } from "../../documents/contracts/documents.ts";
import type { Task } from "../../loop/contracts/agent-package.ts";
import type { Reviews } from "../../loop/contracts/reviews.ts";

/**
 * Each document's task, with the coaching that its last run was promised. A coached run is an ordinary one in every
 * other way, so it is judged, metered and put off by an outage like any other.
 */
export async function withCoaching(
  reviews: Reviews,
  receipts: { document: StoredDocument; task: unknown }[],
): Promise<Task[]> {
  const lastRuns = receipts.flatMap(({ document }) => document.run_id ?? []);
  const found = lastRuns.length > 0 ? await reviews.get(lastRuns) : [];
  return receipts.map(({ document, task }) => {
    const review = found.find(({ id }) => id === document.run_id);
    // A reading that ends is the document's last run, so only one that was cut short is begun again under its key.
    const key = JSON.stringify([document.id, document.received_at, document.run_id, document.kind]);
    const plain = { subject: document.id, key, input: task };
    if (!review?.next_attempt) return plain;
    return { ...plain, coaching: { attempt: review.next_attempt, run_id: review.id, advice: review.coaching } };
  });
}
