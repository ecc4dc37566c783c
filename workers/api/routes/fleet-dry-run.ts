import { dryRun } from "../../../src/shared/agents/mazda/dry-run.ts";
import { DocumentKind } from "../../../src/shared/finance/contracts/kinds.ts";
import { DryRun } from "../../../src/shared/fleet/contracts/fleet.ts";
import { createRoster } from "../../../src/shared/runtime.ts";
import { sentWithOptions } from "../query.ts";
import { EntityQuery, jsonReply, refusals, router } from "../router.ts";

export const dryRuns = router();

const path = "/v1/fleet/dry-run";
const FileQuery = EntityQuery.extend({ kind: DocumentKind.optional() });
const responses = { 200: jsonReply(DryRun, "What would be sent to whom"), ...refusals };

dryRuns.openapi(
  {
    method: "get",
    path,
    summary: "What the fleet is sent with any receipt",
    request: { query: EntityQuery },
    responses,
  },
  async (c) => c.json(await dryRun(createRoster(c.var.services), { bytes: null, ...c.req.valid("query") }), 200),
);

dryRuns.openapi(
  {
    method: "post",
    path,
    summary: "What the fleet would be sent for this file; no model is called and nothing is stored",
    description: "While OCR is at work it answers 503 with Retry-After; the same request then joins that work.",
    request: { query: FileQuery },
    requestBody: { content: { "application/octet-stream": { schema: { type: "string", format: "binary" } } } },
    responses,
  },
  async (c) => {
    const sent = await sentWithOptions(c, FileQuery);
    return c.json(await dryRun(createRoster(c.var.services), sent), 200);
  },
);
