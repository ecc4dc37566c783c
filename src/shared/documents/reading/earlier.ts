// What a lesson on a vendor's layout says of the documents that are already posted. The books lack their text.

import type { Learned } from "../../books/contracts/lessons.ts";
import type { Lesson } from "../../finance/contracts/lessons.ts";
import { layoutsFor, layoutsUsed, readReceipt, receiptOrder } from "../../finance/receipt/reading.ts";
import { verifyFigures } from "../../finance/receipt/verify.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { activeRevision } from "../contracts/first-wrapper.ts";
import { ReceiptTask, todayOf } from "../contracts/reading.ts";
import { fetchDirectory } from "./world.ts";

/** Each may hold 200,000 characters. */
const MOST_EARLIER = 100;

/** The vendor's latest open documents that stand as the lesson reads them, and those that it would post otherwise. */
export async function earlierUnder(
  services: DocumentsDeps,
  entity: string,
  { id, vendor_key }: Lesson<"layout">,
): Promise<{ agreeing: string[]; differing: string[] }> {
  const found = { agreeing: [] as string[], differing: [] as string[] };
  const ids = await services.books(entity).openPurchases(vendor_key, MOST_EARLIER);
  if (ids.length === 0) return found;
  const [documents, directory, revision] = await Promise.all([
    services.documents.getAll(ids),
    fetchDirectory(services, entity),
    activeRevision(services),
  ]);
  const posted = new Map(documents.filter(({ status }) => status === "posted").map((each) => [each.id, each]));
  const { rules } = revision.wrapper.context_strategy;
  const today = todayOf(services.now());
  for (const { subject, input } of await services.traces.get(
    [...posted.values()].flatMap(({ run_id }) => run_id ?? []),
  )) {
    const [task, was] = [ReceiptTask.safeParse(input).data, posted.get(subject)?.fields];
    if (!task || !was || !layoutsUsed(task, directory, rules).includes(id)) continue;
    const read = readReceipt(task, directory, rules, today);
    const checks = verifyFigures(task, read, {
      ...{ rules, today, currency: directory.settings.currency, organisation: directory.organisation },
      layouts: layoutsFor(task, directory, rules),
      date_order: receiptOrder(task, directory, rules),
    });
    if (read.total_cents === was.total_cents && read.date === was.date) found.agreeing.push(subject);
    else if (checks.every(({ result }) => result === "pass")) found.differing.push(subject);
  }
  return found;
}

/** The layouts that this document taught, each with an offer for the earlier ones. */
export async function layoutsTaughtBy(
  services: DocumentsDeps,
  { id: document_id, entity }: { id: string; entity: string },
  vendor_key: string,
): Promise<Learned["lessons"]> {
  const { items } = await services.books(entity).listLessons({ kind: "layout", vendor_key, limit: MOST_EARLIER });
  const told: Learned["lessons"] = [];
  for (const lesson of items) {
    if (lesson.kind !== "layout" || lesson.case_id !== document_id) continue;
    const would_change = lesson.confirms ? 0 : (await earlierUnder(services, entity, lesson)).differing.length;
    told.push({ id: lesson.id, says: lesson.says, outcome: "taught", changed: 0, would_change });
  }
  return told;
}
