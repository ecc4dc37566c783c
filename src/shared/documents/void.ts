import type { Edited } from "../books/contracts/editing.ts";
import { Refusal } from "../core/refusal.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import type { Document } from "./contracts/documents.ts";
import { findDocument } from "./intake/receive.ts";
import { showDocument } from "./show.ts";

export async function voidDocument(
  services: DocumentsDeps,
  id: string,
  reason: string,
  actor: string,
): Edited<Document> {
  const document = await findDocument(services, id);
  // A reading under way would post it again behind the person's back. One that waits for a service has a reason.
  if (document.status === "running" || (document.status === "queued" && document.reason === null)) {
    throw new Refusal(409, "The document is being read. Void it when that is done.");
  }
  const changed = await services.books(document.entity).voidDocument(id, reason, actor);
  return { ...(await showDocument(services, id)), ...changed };
}
