import { z } from "zod";
import type { Edited } from "../books/contracts/editing.ts";
import { type JobStep, job } from "../core/job.ts";
import { LEASE_MS } from "../work/contracts/jobs.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import type { Document } from "./contracts/documents.ts";
import { isVoided } from "./contracts/documents.ts";
import { findDocument } from "./intake/receive.ts";
import { showDocument } from "./show.ts";

const VoidJob = z.object({ id: z.string(), until: z.number() });
export const voidJob = job("void", VoidJob, (id: string, until: number) => [`void:${id}`, { id, until }]);

/** Takes out what a reading posted after its document was voided. */
export async function withdrawVoided(services: DocumentsDeps, ids: string[]): Promise<void> {
  for (const { id, entity } of (await services.documents.getAll(ids)).filter(isVoided)) {
    await services.books(entity).withdrawDocument(id, "voiding");
  }
}

/** A reading takes its own posting out again, unless it is killed first. This outlasts any that was under way. */
export async function keepVoided(services: DocumentsDeps, { id, until }: z.infer<typeof VoidJob>): Promise<JobStep> {
  const isOver = services.now().getTime() > until;
  await withdrawVoided(services, [id]);
  return isOver ? "done" : { wait_seconds: null, reason: `It sees that no reading under way posts ${id} again.` };
}

export async function voidDocument(
  services: DocumentsDeps,
  id: string,
  reason: string,
  actor: string,
): Edited<Document> {
  const { entity, status } = await findDocument(services, id);
  const mayBeReading = status === "queued" || status === "running";
  if (mayBeReading) await services.jobs.add([voidJob(id, services.now().getTime() + LEASE_MS)]);
  const changed = await services.books(entity).voidDocument(id, reason, actor);
  // A reading may have ended between the books' voiding and the record's.
  if (mayBeReading) await withdrawVoided(services, [id]);
  return { ...(await showDocument(services, id)), ...changed };
}
