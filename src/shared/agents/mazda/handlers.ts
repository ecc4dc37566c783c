import { type Handler, handlerFor } from "../../core/handler.ts";
import { Refusal } from "../../core/refusal.ts";
import { MAX_RECEIPT_CHARACTERS } from "../../documents/contracts/documents.ts";
import { TOO_LONG } from "../../documents/intake/route.ts";
import { receiptInput, textOfBytes } from "../../documents/intake/text.ts";
import { mayBeSent } from "../../documents/reading/on-model.ts";
import { MAZDA, type MazdaWorld, ReceiptTask, todayOf } from "../../documents/reading/task.ts";
import { fetchDirectory } from "../../documents/reading/world.ts";
import { classify } from "../../finance/classify.ts";
import type { DocumentKind } from "../../finance/contracts/kinds.ts";
import { isReadBy } from "../../finance/contracts/kinds.ts";
import type { DryRun } from "../../fleet/contracts/fleet.ts";
import { rehearse } from "../../fleet/dry-run.ts";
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
  const result = await textOfBytes(services, bytes, { ocr: true });
  if (result.outcome === "wait") throw new Refusal(503, result.reason, result.retry_after_seconds);
  if (result.outcome !== "text") throw new Refusal(422, "reason" in result ? result.reason : "It has no text.");
  const kind = said ?? classify(result.text, (await fetchDirectory(services, entity)).organisation);
  if (!isReadBy(kind, "purchase")) return `Its kind is ${kind}, and only receipts and invoices go to the fleet.`;
  const task = { ...receiptInput(result.text), entity, kind };
  if (task.text.length > MAX_RECEIPT_CHARACTERS) return TOO_LONG;
  return mayBeSent(task) ? task : "It reads as a bank's statement, which is never sent to a model.";
}

/** What Mazda and her minions would be sent for a document. Nothing is stored. */
async function dryRun(services: MazdaDeps, given: Given): Promise<DryRun> {
  const input = await taskOf(services, given);
  if (typeof input === "string") return { not_sent: input, dispatches: [], problems: [] };
  const directories = { [given.entity]: await fetchDirectory(services, given.entity) };
  const world: MazdaWorld = { today: todayOf(services.now()), directories };
  return { not_sent: null, ...(await rehearse(services, MAZDA, { input, world })) };
}

const handle = handlerFor<MazdaDeps>();

export const handlers: Handler<MazdaDeps>[] = [
  handle(ops.describeFleetRun, (services, { query }) => dryRun(services, { bytes: null, ...query })),
  handle(ops.dryRunFleet, (services, { query: sent }) => dryRun(services, sent)),
];
