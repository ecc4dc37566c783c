import { z } from "@hono/zod-openapi";
import { Currency } from "../../../src/shared/core/cents.ts";
import { DateOrder } from "../../../src/shared/core/time.ts";
import { Judgement } from "../../../src/shared/core/verdict.ts";
import { receive } from "../../../src/shared/documents/intake/receive.ts";
import { preview } from "../../../src/shared/documents/preview.ts";
import { MAZDA } from "../../../src/shared/documents/reading/task.ts";
import { DocumentKind } from "../../../src/shared/finance/contracts/kinds.ts";
import { ReceiptFields } from "../../../src/shared/finance/contracts/receipt.ts";
import { createRuntime } from "../../../src/shared/runtime.ts";
import { sentWithOptions } from "../query.ts";
import { EntityQuery, jsonReply, refusals, router } from "../router.ts";

const FileQuery = EntityQuery.extend({ name: z.string().min(1).max(1_000).optional() });
const UploadQuery = FileQuery.extend({
  kind: DocumentKind.optional(),
  account: z.string().trim().min(1).max(100).optional(),
});
const VerifyQuery = FileQuery.extend({ date_order: DateOrder.optional(), currency: Currency.optional() });
const Received = z.object({ id: z.string() });

const Verification = Judgement.extend({ fields: ReceiptFields.nullable(), report_html: z.string() });

/** Described as plain OpenAPI, not with zod, so that the router leaves the body unread. */
export const requestBody = {
  description: "The file, up to 25 MB, as the whole body or as the one file of a form",
  content: {
    "application/octet-stream": { schema: { type: "string", format: "binary" } },
    "multipart/form-data": { schema: { type: "object", properties: { file: { type: "string", format: "binary" } } } },
  },
} as const;

export const uploads = router();

uploads.openapi(
  {
    method: "post",
    path: "/v1/documents",
    summary: "Take in a document",
    description:
      "Instead of a token, the request may carry a Standard Webhooks signature over its body. Then only `name` may be in the query, and the rest are fields of a form.",
    request: { query: UploadQuery },
    requestBody,
    responses: {
      200: jsonReply(Received, "These bytes were sent before"),
      202: jsonReply(Received, "Stored, and queued to be read"),
      ...refusals,
    },
  },
  async (c) => {
    const { name = "document", kind = null, account = null, ...sent } = await sentWithOptions(c, UploadQuery);
    const { id, isNew } = await receive(c.var.services, { ...sent, name, kind, account });
    return c.json({ id }, isNew ? 202 : 200);
  },
);

uploads.openapi(
  {
    method: "post",
    path: "/v1/verify",
    summary: "Read and judge one receipt, storing and posting nothing",
    description: "While OCR is at work it answers 503 with Retry-After; the same request then joins that work.",
    request: { query: VerifyQuery },
    requestBody,
    responses: { 200: jsonReply(Verification, "The reading and its verdict"), ...refusals },
  },
  async (c) => {
    const { name = "Receipt", ...sent } = await sentWithOptions(c, VerifyQuery);
    const runtime = await createRuntime(c.var.services, MAZDA);
    const trace = await preview(c.var.services, runtime, sent);
    const fields = ReceiptFields.safeParse(trace.output).data ?? null;
    return c.json({ fields, ...trace.judgement, report_html: await runtime.reporting.run(trace, name) }, 200);
  },
);
