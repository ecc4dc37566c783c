import { z } from "zod";
import { EntityQuery } from "../../books/contracts/entities.ts";
import { Currency } from "../../core/cents.ts";
import { operation } from "../../core/operation.ts";
import { DateOrder } from "../../core/time.ts";
import { Judgement } from "../../core/verdict.ts";
import { DocumentKind } from "../../finance/contracts/kinds.ts";
import { ReceiptFields } from "../../finance/contracts/receipt.ts";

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
    "Instead of a token, the request may carry a Standard Webhooks signature over its body. Then only `name` may be in the query, and the rest are fields of a form.",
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
