import { z } from "zod";
import { Changed, Reason } from "../../books/contracts/editing.ts";
import { EntityQuery } from "../../books/contracts/entities.ts";
import { Correction } from "../../books/contracts/postings.ts";
import { Currency } from "../../core/cents.ts";
import { IdParam, operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { DateOrder } from "../../core/time.ts";
import { Judgement } from "../../core/verdict.ts";
import { MAX_TYPED_ENTRIES, PictureEntry, TypedEntry } from "../../finance/contracts/entries.ts";
import { DocumentKind } from "../../finance/contracts/kinds.ts";
import { ReceiptFields } from "../../finance/contracts/receipt.ts";
import { StatementAnswer } from "../../finance/contracts/statement.ts";
import { DocumentText } from "../../finance/contracts/text.ts";
import { Document, DocumentFilter } from "../contracts/documents.ts";
import { OcrEngine } from "../contracts/executor.ts";
import { Progress, QuestionSort, ReviewQueue } from "../contracts/queue.ts";

const FileQuery = EntityQuery.extend({ name: z.string().min(1).max(1_000).optional() });
const UploadQuery = FileQuery.extend({
  kind: DocumentKind.optional(),
  account: z.string().trim().min(1).max(100).optional(),
});
const VerifyQuery = FileQuery.extend({ date_order: DateOrder.optional(), currency: Currency.optional() });
const Received = z.object({ id: z.string() });

const Verification = Judgement.extend({ fields: ReceiptFields.nullable(), report_html: z.string() });

export const uploadDocument = operation({
  route: "POST /v1/documents",
  summary: "Take in a document",
  description:
    "Instead of a token, the request may carry a Standard Webhooks signature over its body. Then only `name` may be in the query, and the rest are fields of a form. The secret is `MAZDA_WEBHOOK_SECRET`, and the headers are `webhook-id`, `webhook-timestamp` (Unix seconds, within five minutes) and `webhook-signature`. That is `v1,` and the base64 HMAC-SHA256 of `ID.TIMESTAMP.BODY`, keyed by the decoded base64 after `whsec_`. Any other query, or a `Content-Type` that does not fit the body, is 401.",
  roles: ["uploader", "treasurer"],
  query: UploadQuery,
  file: true,
  output: Received,
  replies: { 200: "These bytes were sent before", 202: "Stored, and queued to be read" },
});

export const verifyReceipt = operation({
  route: "POST /v1/verify",
  onFullDisk: true,
  replyNotKept: true,
  summary: "Read and judge one receipt, storing and posting nothing",
  description: "While OCR is at work it answers 503 with Retry-After; the same request then joins that work.",
  roles: ["agent", "treasurer"],
  query: VerifyQuery,
  file: true,
  output: Verification,
  replies: { 200: "The reading and its verdict" },
});

export const loadExamples = operation({
  route: "POST /v1/examples",
  summary: "Take in the invented example documents, in books of their own",
  roles: ["treasurer"],
  output: z.object({ entity: z.string() }),
  replies: { 202: "Queued" },
});

const Typing = z.strictObject({ entries: z.array(TypedEntry).min(1).max(MAX_TYPED_ENTRIES) });

export const listEntries = operation({
  route: "GET /v1/documents/{id}/entries",
  summary: "The entries of a pictured ledger or check, and which of them the bank has confirmed",
  roles: READERS,
  query: PageQuery,
  output: pageOf(PictureEntry),
  replies: { 200: "In the order of the page" },
});

export const typeEntries = operation({
  route: "POST /v1/documents/{id}/entries",
  summary: "Type entries of a pictured ledger or check",
  description:
    "Each replaces the whole of the entry with its `id`, and lasts through later readings. For a treasurer or the operator.",
  roles: ["treasurer"],
  input: Typing,
  output: Document,
  replies: { 202: "Queued to be read again" },
});

const MOST_PAGES = 100;

const Parts = z.strictObject({
  parts: z
    .array(z.array(z.int().min(1)).min(1).max(MOST_PAGES))
    .min(1)
    .max(MOST_PAGES)
    .optional()
    .describe("The pages of each part, from 1; a page in no part is left out. Without it, each page is a part"),
});
const Joining = z.strictObject({ ids: z.array(z.string()).min(2).max(MOST_PAGES), kind: DocumentKind.optional() });

export const retryDocument = operation({
  route: "POST /v1/documents/{id}/retry",
  summary: "Read a held or failed document again",
  roles: ["treasurer"],
  output: Document,
  replies: { 202: "Queued to be read again" },
});

export const retryHeld = operation({
  route: "POST /v1/documents/retry",
  summary: "Read every held document again",
  roles: ["treasurer"],
  query: EntityQuery,
  output: z.object({ queued: z.int() }),
  replies: { 202: "How many are queued to be read again" },
});

export const answerDocument = operation({
  route: "POST /v1/documents/{id}/answer",
  summary: "Settle what a held statement or ledger could not, or change how a posted one is read",
  description:
    "The sign, date order, decimal mark, currency and columns are remembered for the layout. Files that were posted on an answer that this one replaces are read again. A file with rows in a closed month stays as it was, and is held until the month is reopened.",
  roles: ["treasurer"],
  input: StatementAnswer,
  output: Document,
  replies: { 202: "Queued to be read again" },
});

export const reclassifyDocument = operation({
  route: "POST /v1/documents/{id}/reclassify",
  summary: "Read a document again as another kind",
  roles: ["treasurer"],
  input: z.strictObject({ kind: DocumentKind }),
  output: Document,
  replies: { 202: "Queued to be read again" },
});

export const splitDocument = operation({
  route: "POST /v1/documents/{id}/split",
  summary: "Cut a batch scan into documents",
  description:
    "The scan stays on file as `other`. A PDF whose every page is a confirmed receipt for another purchase is split without asking.",
  roles: ["treasurer"],
  input: Parts,
  output: z.object({ ids: z.array(z.string()) }),
  replies: { 202: "The parts, queued" },
});

export const joinDocuments = operation({
  route: "POST /v1/documents/join",
  summary: "Make one document of pages that were sent apart",
  description: "They may be PDFs and JPEG or PNG pictures, or else text files. Each stays on file as `other`.",
  roles: ["treasurer"],
  input: Joining,
  output: z.object({ id: z.string() }),
  replies: { 202: "The whole, queued" },
});

export const voidDocument = operation({
  route: "POST /v1/documents/{id}/void",
  summary: "Take a personal or mistaken upload out of the books",
  description:
    "The file is kept. It shows as failed, and only a retry brings it back. A case made from it leaves the loop.",
  roles: ["treasurer"],
  input: z.strictObject({ reason: Reason.default("no reason given") }),
  output: Document.extend(Changed.shape),
  replies: { 200: "The document" },
});

export const listDocuments = operation({
  route: "GET /v1/documents",
  summary: "List documents, oldest first",
  description: "`q` searches the first 100,000 characters of a tax or other document.",
  roles: READERS,
  query: PageQuery.extend(EntityQuery.shape).extend(DocumentFilter.shape),
  output: pageOf(Document),
  replies: { 200: "A page of documents" },
});

export const getReviewQueue = operation({
  route: "GET /v1/review",
  summary: "What waits for a person, in groups, the largest sums first",
  description:
    "Sums in different currencies are compared as they stand, and what has no amount comes last. `uncategorised` and `guesses` leave out closed months.",
  roles: READERS,
  query: EntityQuery.extend({
    limit: PageQuery.shape.limit.describe("Of each list"),
    sort: QuestionSort.optional().describe("Only the questions of this sort"),
  }),
  output: ReviewQueue,
  replies: { 200: "The queue" },
});

export const getProgress = operation({
  route: "GET /v1/progress",
  summary: "Touches per 100 transactions and the share posted rightly, month by month",
  description:
    "A figure belongs to the month of its transactions. One answer for a group is one touch. Uploading, typing, importing and closing are none. A mistake that nobody has noticed counts as posted rightly.",
  roles: READERS,
  query: EntityQuery,
  output: Progress,
  replies: { 200: "The months, and when the wrapper changed" },
});

export const getDocument = operation({
  route: "GET /v1/documents/{id}",
  summary: "A document, its reading and its verdict",
  roles: ["uploader", "trainer", "viewer", "treasurer"],
  output: Document,
  replies: { 200: "The document" },
});

export const getDocumentFile = operation({
  route: "GET /v1/documents/{id}/file",
  summary: "The file as it was sent",
  roles: READERS,
  replies: { 200: { description: "Its bytes" } },
});

export const getDocumentText = operation({
  route: "GET /v1/documents/{id}/text",
  summary: "The document's lines, with their boxes where it has pages",
  roles: READERS,
  output: DocumentText,
  replies: { 200: "The text" },
});

export const correctDocument = operation({
  route: "POST /v1/documents/{id}/correction",
  summary: "Fix or confirm a reading",
  description:
    "It updates the books, teaches the vendor and its category, and makes a case for the loop. Only the fields given become labels, and an empty body confirms the whole reading. A failed document can be posted so, given its date and total. The printed name becomes an alias of the vendor given. A reading that now repeats another expense exactly is merged with it.",
  roles: ["treasurer"],
  input: Correction,
  output: Document,
  replies: { 200: "The document, now posted" },
});

export const getDocumentPage = operation({
  route: "GET /v1/documents/{id}/pages/{page}",
  summary: "A page of a PDF or a picture, as a JPEG",
  roles: READERS,
  params: IdParam.extend({ page: z.coerce.number().int().min(1).max(9_999) }),
  replies: { 200: { description: "The page, in the frame of its lines' boxes" } },
});

export const getOcr = operation({
  route: "GET /v1/ocr",
  summary: "Which engine reads pictures, and how to get the better one",
  roles: READERS,
  output: OcrEngine,
  replies: { 200: "The executor's own answer" },
});
