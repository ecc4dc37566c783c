import type { Edited } from "../books/contracts/editing.ts";
import type { MonthReview } from "../books/contracts/months.ts";
import type { Transaction } from "../finance/contracts/statement.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { rowsKey, type StoredDocument } from "./contracts/documents.ts";

const PAGE = 1_000;

async function datesOf({ files }: DocumentsDeps, { id, fields }: StoredDocument): Promise<string[]> {
  if (fields) return fields.date ? [fields.date] : [];
  return ((await files.json<Transaction[]>(rowsKey(id))) ?? []).map(({ date }) => date);
}

/** A held document is not in the books, so they cannot know of it. One with no date may belong to any month. */
async function heldIn(services: DocumentsDeps, entity: string, month: string): Promise<string[]> {
  const ids: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await services.documents.list(entity, { status: "held", limit: PAGE, cursor });
    for (const document of page.items) {
      const dates = await datesOf(services, document);
      if (dates.length === 0 || dates.some((date) => date.startsWith(month))) ids.push(document.id);
    }
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return ids;
}

export const reviewMonth = async (services: DocumentsDeps, entity: string, month: string): Promise<MonthReview> =>
  services.books(entity).month(month, await heldIn(services, entity, month));

export async function closeMonth(
  services: DocumentsDeps,
  { entity, month, reason }: { entity: string; month: string; reason: string | null },
  actor: string,
): Edited<MonthReview> {
  return services.books(entity).closeMonth(month, await heldIn(services, entity, month), reason, actor);
}
