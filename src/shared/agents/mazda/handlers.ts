import { type Handler, handlerFor } from "../../core/handler.ts";
import { Refusal } from "../../core/refusal.ts";
import { MAX_RECEIPT_CHARACTERS, TOO_LONG } from "../../documents/contracts/documents.ts";
import { receiptInput } from "../../documents/contracts/paperwork.ts";
import { MAZDA, type MazdaWorld, mayBeSent, ReceiptTask, todayOf } from "../../documents/contracts/reading.ts";
import { classify } from "../../finance/classify.ts";
import type { DocumentKind } from "../../finance/contracts/kinds.ts";
import { isReadBy } from "../../finance/contracts/kinds.ts";
import type { DryRun } from "../../fleet/contracts/fleet.ts";
import type { MazdaDeps } from "./contracts/deps.ts";
import * as ops from "./operations.ts";

interface Given {
  /** Null shows where a document would go. */
  bytes: Uint8Array | null;
  entity: string;
  kind?: DocumentKind;
}

/** The task that intake would make, or why it would make none. */
async function taskOf(services: MazdaDeps, { bytes, entity, kind: said }: Given): Promise<ReceiptTask | string> {
  if (!bytes) return ReceiptTask.parse({ text: "(the document's text)", entity });
  const result = await services.paperwork.textOf(bytes);
  if (result.outcome === "wait") throw new Refusal(503, result.reason, result.retry_after_seconds);
  if (result.outcome !== "text") throw new Refusal(422, "reason" in result ? result.reason : "It has no text.");
  const kind = said ?? classify(result.text, (await services.paperwork.directory(entity)).organisation);
  if (!isReadBy(kind, "purchase")) return `Its kind is ${kind}, and only receipts and invoices go to the fleet.`;
  const task = { ...receiptInput(result.text), entity, kind };
  if (task.text.length > MAX_RECEIPT_CHARACTERS) return TOO_LONG;
  return mayBeSent(task) ? task : "It reads as a bank's statement, which is never sent to a model.";
}

/** What Mazda and her minions would be sent for a document. Nothing is stored. */
async function dryRun(services: MazdaDeps, given: Given): Promise<DryRun> {
  const input = await taskOf(services, given);
  if (typeof input === "string") return { not_sent: input, dispatches: [], problems: [] };
  const directories = { [given.entity]: await services.paperwork.directory(given.entity) };
  const world: MazdaWorld = { today: todayOf(services.now()), directories };
  return { not_sent: null, ...(await services.teamwork.rehearse(MAZDA, { input, world })) };
}

const handle = handlerFor<MazdaDeps>();

export const handlers: Handler<MazdaDeps>[] = [
  handle(ops.describeFleetRun, (services, { query }) => dryRun(services, { bytes: null, ...query })),
  handle(ops.dryRunFleet, (services, { query: sent }) => dryRun(services, sent)),
];
