import type { Edited } from "../../books/contracts/editing.ts";
import type { Attached, Imported, ImportOptions, NewReference } from "../../books/contracts/exchange.ts";
import { Refusal } from "../../core/refusal.ts";
import type { DateOrder } from "../../core/time.ts";
import { booksOrder } from "../../finance/books-order.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { orderSources } from "../reading/date-order.ts";
import { activeRevision } from "../reading/first-wrapper.ts";
import { todayOf } from "../reading/task.ts";

export type Import = ImportOptions & { entity: string; bytes: Uint8Array; date_order?: DateOrder; currency?: string };

export async function importTable(services: DocumentsDeps, request: Import, actor: string): Edited<Imported> {
  const extracted = await services.extractText(request.bytes);
  if (extracted.outcome !== "text") {
    const cause = extracted.outcome === "unreadable" ? extracted.reason : "The file is a picture.";
    throw new Refusal(422, `An import takes a table: XLSX or CSV. ${cause}`);
  }
  const books = services.books(request.entity);
  const [directory, { wrapper }] = await Promise.all([books.directory(), activeRevision(services)]);
  const currency = request.currency ?? directory.settings.currency;
  const { rows, ignored } = await services.readExpenses(extracted.text, {
    date_order: booksOrder({ source: null, currency }, orderSources(directory, wrapper.context_strategy.rules)),
    answered: request.date_order,
    currency,
    today: todayOf(services.now()),
  });
  const options = { dry_run: request.dry_run, corrects: request.corrects, new: request.new };
  return { ...(await books.importRows(rows, options, actor)), ignored_columns: ignored };
}

/** Attaches documents that this entity has stored, so that no reference starts out dead. */
export async function attachFiles(
  services: DocumentsDeps,
  entity: string,
  references: NewReference[],
  actor: string,
): Edited<{ items: Attached[] }> {
  const stored = await services.documents.stored(references.map(({ document_id }) => document_id));
  const own = new Set(stored.filter((document) => document.entity === entity).map(({ id }) => id));
  const stranger = references.find(({ document_id }) => !own.has(document_id));
  if (stranger) throw new Refusal(404, `There is no document ${stranger.document_id} in these books.`);
  return services.books(entity).addReferences(references, actor);
}
