import { isReadBy } from "../../finance/contracts/kinds.ts";
import type { DocumentText } from "../../finance/contracts/text.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { fileKey, type StoredDocument } from "../contracts/documents.ts";
import { receiptInput, type TextResult } from "../contracts/paperwork.ts";
import { photographOf } from "../pictures.ts";
import { wasGivenUp } from "./outcome.ts";

/** What a document's last run was given: from its trace or, once that is pruned, from its file. Null if it had none. */
export async function inputOfRun(services: DocumentsDeps, document: StoredDocument): Promise<unknown> {
  const { run_id, entity, kind } = document;
  if (!run_id || !isReadBy(kind, "purchase")) return null;
  const [trace] = await services.traces.get([run_id]);
  if (trace) return trace.input;
  const result = await textOfDocument(services, document, { ocr: false });
  if (result.outcome !== "text") return null;
  const picture = photographOf(document, result.text);
  return { ...receiptInput(result.text), entity, kind, ...(picture && { picture }) };
}

const NO_EXECUTOR = "It is a picture, and waits for OCR: set MAZDA_EXECUTOR_URL to an executor.";

export const textKey = (sha256: string): string => `texts/${sha256}.json`;

export async function textOfBytes(
  services: DocumentsDeps,
  bytes: Uint8Array,
  { ocr }: { ocr: boolean },
): Promise<TextResult> {
  const extraction = await services.extractText(bytes);
  if (extraction.outcome !== "needs_ocr" || !ocr) return extraction;
  const { media_type } = extraction;
  if (!services.executor)
    return { media_type, outcome: "wait", reason: NO_EXECUTOR, code: "no_executor", retry_after_seconds: null };
  return { media_type, ...(await services.executor.ocr(bytes)) };
}

const couldBeBetter = async ({ executor }: DocumentsDeps, { source, engine }: DocumentText): Promise<boolean> =>
  source === "ocr" && engine !== "pp-ocr" && (await executor?.engine())?.engine === "pp-ocr";

/**
 * The text of a PDF or a picture is kept with its line boxes. Other text is quicker to decode again than to store.
 * With `improve`, what Tesseract read is read again if PP-OCR has come since.
 */
export async function textOfDocument(
  services: DocumentsDeps,
  document: StoredDocument & { bytes?: Uint8Array },
  options: { ocr: boolean; improve?: boolean },
): Promise<TextResult> {
  const { sha256, media_type } = document;
  const kept = media_type && (await services.files.json<DocumentText>(textKey(sha256)));
  if (kept && !(options.improve && (await couldBeBetter(services, kept))))
    return { outcome: "text", text: kept, media_type };
  // Or each look at its page would spend the budget again. A retry queues it, and then it is opened.
  if (wasGivenUp(document)) return { outcome: "unreadable", reason: document.reason ?? "", media_type };

  const bytes = document.bytes instanceof Uint8Array ? document.bytes : await services.files.bytes(fileKey(sha256));
  if (!bytes) throw new Error("Its file is missing from storage. Upload it again.");
  const result = await textOfBytes(services, bytes, options);
  if (result.outcome === "text" && ["pdf", "ocr"].includes(result.text.source)) {
    await services.files.putJson(textKey(sha256), result.text);
  }
  return result;
}
