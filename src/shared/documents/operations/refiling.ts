import { z } from "zod";
import { Changed, Reason } from "../../books/contracts/editing.ts";
import { operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { MAX_TYPED_ENTRIES, PictureEntry, TypedEntry } from "../../finance/contracts/entries.ts";
import { DocumentKind } from "../../finance/contracts/kinds.ts";
import { StatementAnswer } from "../../finance/contracts/statement.ts";
import { Document } from "../contracts/documents.ts";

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

export const answerDocument = operation({
  route: "POST /v1/documents/{id}/answer",
  summary: "Settle what a held statement or ledger could not, or change how a posted one is read",
  description:
    "The sign, date order, decimal mark, currency and columns are remembered for the layout. Files that were posted on an answer that this one replaces are read again.",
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
  roles: ["treasurer"],
  input: Parts,
  output: z.object({ ids: z.array(z.string()) }),
  replies: { 202: "The parts, queued" },
});

export const joinDocuments = operation({
  route: "POST /v1/documents/join",
  summary: "Make one document of pages that were sent apart",
  roles: ["treasurer"],
  input: Joining,
  output: z.object({ id: z.string() }),
  replies: { 202: "The whole, queued" },
});

export const voidDocument = operation({
  route: "POST /v1/documents/{id}/void",
  summary: "Take a personal or mistaken upload out of the books",
  description: "The file is kept. It shows as failed, and a retry brings it back.",
  roles: ["treasurer"],
  input: z.strictObject({ reason: Reason.default("no reason given") }),
  output: Document.extend(Changed.shape),
  replies: { 200: "The document" },
});
