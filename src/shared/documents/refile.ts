import { Refusal } from "../core/refusal.ts";
import type { DocumentKind } from "../finance/contracts/kinds.ts";
import { isReadBy } from "../finance/contracts/kinds.ts";
import type { StatementAnswer } from "../finance/contracts/statement.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import type { Document, DocumentChange } from "./contracts/documents.ts";
import { findDocument } from "./intake/receive.ts";
import { showDocument } from "./show.ts";

export async function refile(
  services: DocumentsDeps,
  id: string,
  change: DocumentChange,
  { actor, action }: { actor: string; action: string },
): Promise<Document> {
  if (!(await services.documents.change(id, change))) {
    throw new Refusal(409, "The document is being read. Try again when that is done.");
  }
  const at = services.now().toISOString();
  await services.audit.add([{ id: services.newId("aud"), at, actor, action, subject: id, detail: change }]);
  return showDocument(services, id);
}

export async function retry(services: DocumentsDeps, id: string): Promise<Document> {
  const queued = await services.documents.reread({ id });
  const document = await showDocument(services, id);
  if (queued > 0) return document;
  throw new Refusal(409, `Only a held or failed document is read again; this one is ${document.status}.`);
}

/** Settles what a statement or a ledger could not, or changes how a posted one is read. Later answers lie over earlier ones. */
export async function answer(
  services: DocumentsDeps,
  id: string,
  given: StatementAnswer,
  actor: string,
): Promise<Document> {
  const { kind, answer: earlier } = await findDocument(services, id);
  if (!isReadBy(kind, "statement", "ledger")) {
    throw new Refusal(409, `Only a statement or a ledger takes an answer; this is ${kind ? `a ${kind}` : "not read"}.`);
  }
  if (Object.keys(given).length === 0)
    throw new Refusal(422, "The answer is empty. The document's `question` names the field that it needs.");
  return refile(services, id, { answer: { ...earlier, ...given } }, { actor, action: "document.answered" });
}

/** Reads the document again as another kind. The books swap the old reading for the new in one transaction. */
export async function reclassify(
  services: DocumentsDeps,
  id: string,
  kind: DocumentKind,
  actor: string,
): Promise<Document> {
  const document = await findDocument(services, id);
  if (document.replaced_by.length > 0) {
    throw new Refusal(409, `Its pages are in the books as ${document.replaced_by.join(", ")}. Reclassify those.`);
  }
  if (document.kind === kind) return showDocument(services, id);
  return refile(services, id, { kind }, { actor, action: "document.reclassified" });
}
