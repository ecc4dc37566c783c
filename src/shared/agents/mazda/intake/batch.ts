import pLimit from "p-limit";
import { type ClaimedDocument, type Lane, MAX_RECEIPT_CHARACTERS } from "../../../contracts/documents.ts";
import { MAX_ATTEMPTS } from "../../../contracts/jobs.ts";
import type { Runtime } from "../../../contracts/runtime.ts";
import type { Services } from "../../../contracts/services.ts";
import { type Outcome, readingOf, stumbled, unreadable, waiting } from "./outcome.ts";
import { postReceipts, type Receipt } from "./receipts.ts";
import { plainText, textOfDocument } from "./text.ts";

/** A Worker has six connections and 128 MB: small files are fetched side by side, larger ones one at a time. */
const SMALL_BYTES = 1_000_000;
const CONNECTIONS = 6;

export const TOO_LONG = `It has over ${MAX_RECEIPT_CHARACTERS.toLocaleString("en-US")} characters of text, which is more than a receipt or an invoice.`;

async function prepare(services: Services, claimed: ClaimedDocument, lane: Lane): Promise<Outcome | Receipt> {
  // An earlier attempt never reported back, so this document or a neighbour may have brought the Worker down.
  if (claimed.attempts > MAX_ATTEMPTS) throw new Error("It was interrupted each time.");
  if (claimed.attempts > 1 && lane === "intake") return waiting(claimed, null, 0);

  const result = await textOfDocument(services, claimed, { ocr: lane === "scans" });
  const document = { ...claimed, media_type: result.media_type };
  const { entity, kind } = document;
  if (kind === "tax_document" || kind === "other") return { reading: readingOf(document, { status: "posted" }) };
  if (result.outcome === "needs_ocr") return waiting(document, null, 0);
  if (result.outcome === "wait") return waiting(document, result.reason, result.retry_after_seconds);
  if (result.outcome === "unreadable") return unreadable(document, result.reason);
  if (kind !== null && kind !== "receipt" && kind !== "invoice") {
    return unreadable(document, "Statements and ledgers are stored, but not read yet.");
  }
  const text = plainText(result.text);
  if (text.length > MAX_RECEIPT_CHARACTERS) return unreadable(document, TOO_LONG);
  return { document, task: { text, source: result.text.source, entity, kind: kind ?? "receipt" } };
}

/** Takes a queue's batch from claim to outcome, with one claim and one write for all of it. */
export async function readBatch(services: Services, runtime: Runtime, ids: string[], lane: Lane): Promise<void> {
  const lease = services.newId("lease");
  const [small, large] = [pLimit(CONNECTIONS), pLimit(1)];
  const prepared = await Promise.all(
    (await services.documents.claim(ids, lane, lease)).map((document) =>
      (document.size > SMALL_BYTES ? large : small)(() =>
        prepare(services, document, lane).catch((error) => stumbled(document, error)),
      ),
    ),
  );

  const outcomes = prepared.filter((item): item is Outcome => !("task" in item));
  const receipts = prepared.filter((item): item is Receipt => "task" in item);
  for (const [entity, group] of Map.groupBy(receipts, (receipt) => receipt.document.entity)) {
    const failAll = (error: unknown): Outcome[] => group.map(({ document }) => stumbled(document, error));
    outcomes.push(...(await postReceipts(services, runtime, entity, group).catch(failAll)));
  }

  await services.documents.settle(lease, {
    readings: outcomes.flatMap((outcome) => outcome.reading ?? []),
    deferrals: outcomes.flatMap((outcome) => outcome.deferral ?? []),
    traces: outcomes.flatMap((outcome) => outcome.trace ?? []),
  });
}
