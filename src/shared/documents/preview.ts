import { sha256 } from "../core/digest.ts";
import { Refusal } from "../core/refusal.ts";
import type { Settings } from "../finance/contracts/directory.ts";
import type { Runtime } from "../loop/contracts/runtime.ts";
import type { Trace } from "../loop/contracts/trace.ts";
import { runTasks } from "../loop/index.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { MAX_RECEIPT_CHARACTERS, TOO_LONG } from "./contracts/documents.ts";
import { receiptInput } from "./contracts/paperwork.ts";
import { type MazdaWorld, type ReceiptTask, todayOf } from "./contracts/reading.ts";
import { documentId } from "./documents.ts";
import { textOfBytes } from "./intake/text.ts";
import { fetchDirectory } from "./reading/world.ts";

/** Reads and judges one receipt as intake would, and stores nothing. */
export async function preview(
  services: DocumentsDeps,
  runtime: Runtime,
  { bytes, entity, date_order, currency }: { bytes: Uint8Array; entity: string } & Partial<Settings>,
): Promise<Trace> {
  const result = await textOfBytes(services, bytes, { ocr: true });
  if (result.outcome === "wait") throw new Refusal(503, result.reason, result.retry_after_seconds);
  if (result.outcome !== "text") throw new Refusal(422, "reason" in result ? result.reason : "It has no text.");
  const input: ReceiptTask = { ...receiptInput(result.text), entity, kind: "receipt" };
  if (input.text.length > MAX_RECEIPT_CHARACTERS) throw new Refusal(422, TOO_LONG);

  const known = await fetchDirectory(services, entity);
  const settings = {
    date_order: date_order ?? known.settings.date_order,
    currency: currency ?? known.settings.currency,
  };
  const world: MazdaWorld = { today: todayOf(services.now()), directories: { [entity]: { ...known, settings } } };
  const tasks = [{ subject: await documentId(entity, await sha256(bytes)), input }];
  const revision = await runtime.persistence.activeRevision();
  const [trace] = await runTasks(runtime, { revision, mode: "shadow", world, tasks });
  if (trace?.outage) throw new Refusal(503, trace.outage.reason, trace.outage.retry_after_seconds);
  return trace as Trace;
}
