import { DEFAULT_ENTITY, type Entity, noSuchEntity } from "../books/contracts/entities.ts";
import { Refusal } from "../core/refusal.ts";
import { audit } from "../work/contracts/audit.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";

const MOST_DOCUMENTS = 1_000;

/** Deletes books that hold nothing, or only what a person has voided. */
export async function deleteBooks(services: DocumentsDeps, key: string, actor: string): Promise<Entity> {
  if (key === DEFAULT_ENTITY) throw new Refusal(409, "The default books cannot be deleted.");
  const known = await services.entities.list();
  const entity = known.find((each) => each.key === key);
  if (!entity) throw noSuchEntity(key, known);
  if (await services.hasCompany(key)) {
    throw new Refusal(409, `The books of ${key} hold a QuickBooks company's records, so they were not deleted.`);
  }
  const { items, next_cursor } = await services.documents.list(key, { limit: MOST_DOCUMENTS });
  // A voided document shows as failed. The books know which of those were voided.
  if (next_cursor || items.some(({ status }) => status !== "failed")) {
    throw new Refusal(409, `The books of ${key} hold documents, so they were not deleted. Void those first.`);
  }
  const document_ids = items.map(({ id }) => id);
  await services.books(key).erase(document_ids);
  await services.entities.remove(key, document_ids);
  await audit(services, actor, "entity.deleted", key, entity);
  return entity;
}
