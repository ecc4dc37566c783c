import { type Handler, handlerFor } from "../../core/handler.ts";
import { ReceiptFields } from "../../finance/contracts/receipt.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { receive } from "../intake/receive.ts";
import * as ops from "../operations/uploads.ts";
import { preview } from "../preview.ts";
import { MAZDA } from "../reading/task.ts";

/** Described as plain OpenAPI, not with zod, so that the router leaves the body unread. */
export const requestBody = {
  description: "The file, up to 25 MB, as the whole body or as the one file of a form",
  content: {
    "application/octet-stream": { schema: { type: "string", format: "binary" } },
    "multipart/form-data": { schema: { type: "object", properties: { file: { type: "string", format: "binary" } } } },
  },
} as const;

const handle = handlerFor<DocumentsDeps>();

export const handlers: Handler<DocumentsDeps>[] = [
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
];
