import { findBatch } from "../../finance/batch-scan.ts";
import { describeSetAside, readChecks } from "../../finance/check/read.ts";
import { classify } from "../../finance/classify.ts";
import { isReadBy } from "../../finance/contracts/kinds.ts";
import { type DocumentText, standalone } from "../../finance/contracts/text.ts";
import { MAX_ATTEMPTS } from "../../work/contracts/lease.ts";
import { type ClaimedDocument, type Lane, MAX_RECEIPT_CHARACTERS, TOO_LONG } from "../contracts/documents.ts";
import { plainText, receiptInput } from "../contracts/paperwork.ts";
import { receiveParts } from "../pages.ts";
import { photographOf, pictureFiles } from "../pictures.ts";
import { asIncomePaper, describePaper } from "./income.ts";
import { readRemembering } from "./layout.ts";
import type { Desk } from "./outcome.ts";
import { held, type Outcome, readingOf, unreadable, waiting } from "./outcome.ts";
import type { Receipt } from "./receipts.ts";
import { postLedger, postPicture, postStatement } from "./rows.ts";
import { textOfDocument } from "./text.ts";

const TYPE_INSTEAD = "Or type its checks on the document's page.";
const SEARCHED_CHARACTERS = 100_000;

const filed = (document: ClaimedDocument, text: DocumentText | null, reason: string | null = null): Outcome => ({
  reading: readingOf(document, {
    status: "posted",
    reason,
    ...(text && { search_text: standalone(plainText(text).slice(0, SEARCHED_CHARACTERS)) }),
  }),
});

/** Read as one receipt, a stack of them would post one total and lose the rest in silence. */
async function asBatchScan(desk: Desk, document: ClaimedDocument, text: DocumentText): Promise<Outcome | null> {
  const { today, directory, revision } = desk;
  const { rules } = revision.wrapper.context_strategy;
  // Any order tells the pages apart, and each page's own is settled when it is read.
  const date_order = directory.settings.date_order ?? "MDY";
  const batch = findBatch(text, { date_order, today, rules, currency: directory.settings.currency });
  if (!batch) return null;
  if (!batch.certain || document.media_type !== "application/pdf") {
    const reason = `Pages ${batch.pages.join(", ")} each look like a purchase of their own. Split it, or give the date and total of the one purchase that it shows.`;
    return held(document, reason, { failure_type: "unsupported_document" });
  }
  const parts = batch.pages.map((page) => [page]);
  return filed({ ...document, kind: "other", replaced_by: await receiveParts(desk.services, document, parts) }, null);
}

/** A folder's name can be wrong, and a statement's closing total must not be posted as one purchase. */
async function asMisfiled(desk: Desk, document: ClaimedDocument, text: DocumentText): Promise<Outcome | null> {
  const kind = classify(text);
  if (!isReadBy(kind, "statement")) return null;
  const { reading } = await readRemembering(desk, document, (options) => desk.services.readStatement(text, options));
  const rows = reading.outcome === "unreadable" ? 0 : (reading.statement?.rows.length ?? 0);
  if (rows < 2) return null;
  const reason = `It was sent as a ${document.kind}, but reads as a statement of ${rows} rows. Reclassify it as a ${kind}.`;
  return held(document, reason, { failure_type: "unsupported_document" });
}

/** Deals with a document by its kind. A receipt is handed back, to be read and judged with the rest of its batch. */
export async function route(desk: Desk, claimed: ClaimedDocument, lane: Lane): Promise<Outcome | Receipt> {
  // An earlier attempt never reported back, so this document or a neighbour may have brought the Worker down.
  if (claimed.attempts > MAX_ATTEMPTS) throw new Error("It was interrupted each time.");
  if (claimed.attempts > 1 && lane === "intake") return waiting(claimed, null, 0);
  if (claimed.replaced_by.length > 0) return filed(claimed, null);

  // An answer may name lines by their numbers, which another reading would move.
  const result = await textOfDocument(desk.services, claimed, { ocr: lane !== "intake", improve: !claimed.answer });
  const sent = { ...claimed, media_type: result.media_type };
  if (result.outcome === "needs_ocr") return waiting(sent, null, 0);
  if (result.outcome === "wait") return waiting(sent, result.reason, result.retry_after_seconds, result.code);
  if (result.outcome === "unreadable") {
    // A person can read handwriting in which OCR finds nothing.
    if (isReadBy(sent.kind, "ledger") && sent.media_type?.startsWith("image/"))
      return postPicture(desk, sent, { source: "ocr", lines: [] }, [], `${result.reason} ${TYPE_INSTEAD}`);
    return isReadBy(sent.kind, "none") ? filed(sent, null) : unreadable(sent, result.reason);
  }

  const { text } = result;
  const { organisation } = desk.directory;
  const checks = readChecks(text, organisation);
  // A check in a folder of receipts would count its payment a second time.
  const isMisfiledCheck = checks.length > 0 && !sent.reclassified && isReadBy(sent.kind, "purchase");
  const kind = sent.kind && !isMisfiledCheck ? sent.kind : classify(text, organisation);
  const isFiled = isReadBy(kind, "none");
  const paper = checks.length === 0 && (isFiled || !sent.kind) ? asIncomePaper(desk, sent, text) : null;
  if (paper && (isFiled || paper.sure)) {
    const document = { ...sent, kind: isFiled ? kind : "other" };
    if (paper.doubt)
      return held(document, paper.doubt.reason, { question: paper.doubt.question, failure_type: "other" });
    await desk.books.postIncomePaper(sent.id, paper.reading);
    return { ...filed(document, text, describePaper(paper.reading)), inBooks: true };
  }
  const document = { ...sent, kind };
  if (isReadBy(kind, "none")) return filed(document, text, describeSetAside(checks));
  if (isReadBy(kind, "statement")) return postStatement(desk, { ...document, kind }, text);
  if (isReadBy(kind, "ledger")) {
    const isPicture = checks.length > 0 || text.source === "ocr";
    return isPicture ? postPicture(desk, document, text, checks) : postLedger(desk, document, text);
  }

  const misfiled = sent.kind !== null && !sent.reclassified ? await asMisfiled(desk, document, text) : null;
  if (misfiled) return misfiled;
  const picture = photographOf(document, text);
  // Drawn here, where large files are opened one at a time, and not in the model's calls, which run side by side.
  if (picture?.pages && lane === "model" && desk.runtime.package.profile.pictures)
    await pictureFiles(desk.services, picture);
  const task = { ...receiptInput(text), entity: desk.entity, kind, ...(picture && { picture }) };
  if (task.text.length > MAX_RECEIPT_CHARACTERS) return unreadable(document, TOO_LONG);
  return (await asBatchScan(desk, document, text)) ?? { document, task };
}
