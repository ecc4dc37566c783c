import type { Entity } from "../books/contracts/entities.ts";
import { ruledOrder } from "../finance/receipt/rules.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { activeRevision } from "./contracts/first-wrapper.ts";

/**
 * Reads again the documents that wait for a date order that the books now know, and those that were posted on an
 * order or an answer that has since changed. `noted` are the documents that were just read. Gives how many.
 */
export async function reconsider(services: DocumentsDeps, entity: string, noted: string[] = []): Promise<number> {
  const rule = ruledOrder((await activeRevision(services)).wrapper.context_strategy.rules);
  const outdated = await services.books(entity).outdatedReadings(rule, noted);
  return outdated.length > 0 ? services.documents.reread({ outdated }) : 0;
}

/** Names an entity. Its own invoices and transfers are known by that name, so what shows it, or the old one, is read again. */
export async function nameEntity({ entities, books, documents }: DocumentsDeps, entity: Entity): Promise<void> {
  const before = (await entities.list()).find(({ key }) => key === entity.key);
  await entities.name(entity);
  if (!before || before.name === entity.name) return;
  const naming = await Promise.all([before, entity].map(({ name }) => books(entity.key).documentsNaming(name)));
  const outdated = [...new Set(naming.flat())];
  if (outdated.length > 0) await documents.reread({ outdated });
  await documents.reread({ entity: entity.key });
}
