import type { Books } from "../books/contracts/books.ts";
import type { Entity } from "../books/contracts/entities.ts";
import { ruleKey } from "../core/context-rule.ts";
import { counted, oneLine, someOf } from "../core/wording.ts";
import { ruledOrder } from "../finance/receipt/rules.ts";
import { matchVendor, vendorIndexOf } from "../finance/vendors.ts";
import type { StandingNotice } from "../work/contracts/notices.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { activeRevision } from "./contracts/first-wrapper.ts";
import { earlierUnder } from "./reading/earlier.ts";

/**
 * Reads again the documents that wait for a date order that the books now know, and those that were posted on an
 * order, an answer or a rule that has since changed. `noted` are the documents that were just read. Gives how many.
 */
export async function reconsider(services: DocumentsDeps, entity: string, noted: string[] = []): Promise<number> {
  const rule = ruledOrder((await activeRevision(services)).wrapper.context_strategy.rules);
  const outdated = await services.books(entity).outdatedReadings(rule, noted);
  const withdrawn = noted.length > 0 ? 0 : await rereadWithdrawn(services, entity);
  return withdrawn + (outdated.length > 0 ? await services.documents.reread({ outdated }) : 0);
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

const PAGE = 1_000;

/** Reads a vendor's held documents again, since its lessons have changed. */
export async function rereadVendor(
  { books, documents }: DocumentsDeps,
  entity: string,
  vendor_key: string,
): Promise<void> {
  const index = vendorIndexOf(await books(entity).directory());
  let cursor: string | undefined;
  do {
    const page = await documents.list(entity, { status: "held", limit: PAGE, cursor });
    const own = page.items.filter(
      ({ fields }) =>
        fields?.vendor && (fields.vendor_key ?? matchVendor(index, fields.vendor)?.vendor_key) === vendor_key,
    );
    if (own.length > 0) await documents.reread({ entity, held: own.map(({ id }) => id) });
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
}

/**
 * Edits, applies or forgets a lesson. One on a layout may be what holds its vendor's documents. `earlier` says which of
 * the posted ones are read again too.
 */
export async function changeLesson<Result extends object>(
  services: DocumentsDeps,
  entity: string,
  id: string,
  change: (books: Books) => Promise<Result>,
  earlier?: "agreeing" | "differing",
): Promise<Result> {
  const books = services.books(entity);
  const lesson = await books.getLesson({ id });
  if (lesson.kind !== "layout") return change(books);
  const outdated = earlier ? (await earlierUnder(services, entity, lesson))[earlier] : [];
  const result = await change(books);
  await rereadVendor(services, entity, lesson.vendor_key);
  return outdated.length > 0 ? { ...result, changed: await services.documents.reread({ outdated }) } : result;
}

/** Reads again what was posted by a rule that is no longer active. What a closed month holds stays, with a notice. */
async function rereadWithdrawn(services: DocumentsDeps, entity: string): Promise<number> {
  const { rules } = (await activeRevision(services)).wrapper.context_strategy;
  const posted = await services.documents.postedWithout(entity, rules.map(ruleKey));
  const settled = posted.length > 0 ? await services.books(entity).settledPurchases(posted.map(({ id }) => id)) : {};
  const closed = posted.filter(({ id }) => settled[id] === "closed");
  const id = `withdrawn-rule:${entity}:`;
  const notice: StandingNotice = {
    id,
    kind: "rollback",
    title: `${counted(closed.length, "document in a closed month was", "documents in closed months were")} posted by a rule that is withdrawn`,
    detail: `They stay as they were read: ${oneLine(someOf(closed.map(({ name }) => name)))}. Reopen the month to have them read again.`,
    path: `/documents/${closed[0]?.id}`,
    mark: closed.length,
  };
  await services.notices.stand(id, closed.length > 0 ? [notice] : []);
  const outdated = posted.map(({ id }) => id).filter((id) => !settled[id]);
  return outdated.length > 0 ? services.documents.reread({ outdated }) : 0;
}
