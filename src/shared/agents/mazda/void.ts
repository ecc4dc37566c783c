import { z } from "zod";
import { type Document, isVoided } from "../../contracts/documents.ts";
import type { Edited } from "../../contracts/editing.ts";
import { type JobStep, LEASE_MS } from "../../contracts/jobs.ts";
import type { Services } from "../../contracts/services.ts";
import { findDocument } from "./intake/receive.ts";
import { showDocument } from "./show.ts";

const VoidJob = z.object({ id: z.string(), until: z.number() });

/** Takes out what a reading posted after its document was voided. */
export async function withdrawVoided(services: Services, ids: string[]): Promise<void> {
  for (const { id, entity } of (await services.documents.getAll(ids)).filter(isVoided)) {
    await services.books(entity).withdrawDocument(id, "voiding");
  }
}

/** A reading takes its own posting out again, unless it is killed first. This outlasts any that was under way. */
export async function keepVoided(services: Services, payload: unknown): Promise<JobStep> {
  const { id, until } = VoidJob.parse(payload);
  const isOver = services.now().getTime() > until;
  await withdrawVoided(services, [id]);
  return isOver ? "done" : { wait_seconds: null, reason: `It sees that no reading under way posts ${id} again.` };
}

export async function voidDocument(services: Services, id: string, reason: string, actor: string): Edited<Document> {
  const { entity, status } = await findDocument(services, id);
  const mayBeReading = status === "queued" || status === "running";
  const payload = { id, until: services.now().getTime() + LEASE_MS };
  if (mayBeReading) await services.jobs.add([{ id: `void:${id}`, kind: "void", payload }]);
  const changed = await services.books(entity).voidDocument(id, reason, actor);
  // A reading may have ended between the books' voiding and the record's.
  if (mayBeReading) await withdrawVoided(services, [id]);
  return { ...(await showDocument(services, id)), ...changed };
}
