import { create as contentDisposition } from "content-disposition";
import { type Handler, handlerFor } from "../../core/handler.ts";
import { slicePage } from "../../core/page.ts";
import { Refusal } from "../../core/refusal.ts";
import { ReceiptFields } from "../../finance/contracts/receipt.ts";
import type { DocumentText } from "../../finance/contracts/text.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { type Document, fileKey } from "../contracts/documents.ts";
import { NO_OCR } from "../contracts/executor.ts";
import { MAZDA } from "../contracts/reading.ts";
import { correct } from "../correct.ts";
import { findDocument, listDocuments, receive, showDocument } from "../documents.ts";
import { textStream } from "../exports.ts";
import { textOfDocument } from "../intake/text.ts";
import * as ops from "../operations/documents.ts";
import { join, split } from "../pages.ts";
import { drawPage } from "../pictures.ts";
import { preview } from "../preview.ts";
import { progressOf } from "../progress.ts";
import { PANTRY } from "../quarter/events.ts";
import { quarterPapers } from "../quarter/papers.ts";
import { reviewQueue } from "../queue.ts";
import { answer, listEntries, reclassify, retry, typeEntries, voidDocument } from "../refile.ts";

export const EXAMPLE_ENTITY = "examples";

const LINES_A_PIECE = 5_000;

async function* asJson({ source, lines }: DocumentText): AsyncGenerator<string> {
  yield `{"source":${JSON.stringify(source)},"lines":[`;
  for (let start = 0; start < lines.length; start += LINES_A_PIECE) {
    yield (start > 0 ? "," : "") + JSON.stringify(lines.slice(start, start + LINES_A_PIECE)).slice(1, -1);
  }
  yield "]}";
}

/** Written in pieces: as one string, the JSON of a million lines would not fit in memory beside them. */
export const textResponse = (text: DocumentText): Response =>
  new Response(textStream(asJson(text)), { headers: { "content-type": "application/json" } });

/** The types that a browser shows without running anything in them. */
const SHOWN = new Set(["image/jpeg", "image/png", "image/webp", "application/pdf", "text/plain"]);

/** An uploaded file, served so that it can never act as a page of ours. */
export function fileResponse(
  body: ReadableStream,
  { name, media_type }: Pick<Document, "name" | "media_type">,
): Response {
  const shownAs = media_type !== null && SHOWN.has(media_type) ? media_type : null;
  return new Response(body, {
    headers: {
      "content-type": shownAs ?? "application/octet-stream",
      "content-disposition": contentDisposition(name, { type: shownAs ? "inline" : "attachment" }),
      "content-security-policy": "default-src 'none'; sandbox",
      "x-content-type-options": "nosniff",
    },
  });
}

const handle = handlerFor<DocumentsDeps>();

export const handlers: Handler<DocumentsDeps>[] = [
  handle(ops.listDocuments, (services, { query: { entity, ...query } }) => listDocuments(services, entity, query)),
  handle(ops.getReviewQueue, (services, { query }) => reviewQueue(services, query)),
  handle(ops.getProgress, (services, { query }) => progressOf(services, query.entity)),
  handle(ops.getDocument, (services, { params }) => showDocument(services, params.id)),
  handle(ops.getDocumentFile, async (services, { params }) => {
    const document = await findDocument(services, params.id);
    const body = await services.files.stream(fileKey(document.sha256));
    if (!body) throw new Refusal(404, "The file is missing from storage. Upload it again.");
    return fileResponse(body, document);
  }),
  handle(ops.getDocumentText, async (services, { params }) => {
    const document = await findDocument(services, params.id);
    const result = await textOfDocument(services, document, { ocr: false });
    if (result.outcome !== "text") throw new Refusal(409, document.reason ?? "Its text has not been read.");
    return textResponse(result.text);
  }),
  handle(ops.correctDocument, (services, { actor, params, input }) => correct(services, params.id, input, actor)),
  handle(ops.getDocumentPage, async (services, { params: { id, page } }) => {
    const { sha256 } = await findDocument(services, id);
    return new Response(await drawPage(services, sha256, page), { headers: { "content-type": "image/jpeg" } });
  }),

  handle(
    ops.uploadDocument,
    async (services, { query: { name = "document", kind = null, account = null, ...sent } }) => {
      const { id, isNew } = await receive(services, { ...sent, name, kind, account });
      return Response.json({ id }, { status: isNew ? 202 : 200 });
    },
  ),
  handle(ops.verifyReceipt, async (services, { query: { name = "Receipt", ...sent } }) => {
    const runtime = await services.runtimeOf(MAZDA);
    const trace = await preview(services, runtime, sent);
    const fields = ReceiptFields.safeParse(trace.output).data ?? null;
    return { fields, ...trace.judgement, report_html: await runtime.reporting.run(trace, name) };
  }),

  handle(ops.loadExamples, async (services) => {
    const entity = EXAMPLE_ENTITY;
    await services.entities.name({ key: entity, name: `${PANTRY} (invented)` });
    for (const { name, text } of quarterPapers().flatMap(({ papers }) => papers)) {
      await receive(services, { bytes: new TextEncoder().encode(text), entity, name, kind: null, account: null });
    }
    return { entity };
  }),

  handle(ops.listEntries, async (services, { params, query }) =>
    slicePage(await listEntries(services, params.id), query),
  ),
  handle(ops.typeEntries, (services, { actor, params, input }) =>
    typeEntries(services, params.id, input.entries, actor),
  ),
  handle(ops.retryDocument, (services, { params }) => retry(services, params.id)),
  handle(ops.retryHeld, async ({ documents }, { query: { entity } }) => ({
    queued: await documents.reread({ entity }),
  })),
  handle(ops.answerDocument, (services, { actor, params, input }) => answer(services, params.id, input, actor)),
  handle(ops.reclassifyDocument, (services, { actor, params, input }) =>
    reclassify(services, params.id, input.kind, actor),
  ),
  handle(ops.splitDocument, async (services, { actor, params, input }) => ({
    ids: await split(services, params.id, input.parts, actor),
  })),
  handle(ops.joinDocuments, async (services, { actor, input: { ids, kind = null } }) => ({
    id: await join(services, ids, kind, actor),
  })),
  handle(ops.voidDocument, (services, { actor, params, input }) =>
    voidDocument(services, params.id, input.reason, actor),
  ),
  handle(ops.getOcr, async ({ executor }) => (await executor?.engine()) ?? NO_OCR),
];
