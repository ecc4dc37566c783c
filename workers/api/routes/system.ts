import { z } from "@hono/zod-openapi";
import { PageQuery, pageOf, slicePage } from "../../../src/shared/core/page.ts";
import { NO_OCR, OcrEngine } from "../../../src/shared/documents/contracts/executor.ts";
import { AuditEntry } from "../../../src/shared/work/contracts/audit.ts";
import { CronState } from "../../../src/shared/work/contracts/upkeep.ts";
import { cronStates } from "../../../src/shared/work/notices/crons.ts";
import { jsonReply, refusals, router } from "../router.ts";

export const system = router();

system.openapi(
  {
    method: "get",
    path: "/health",
    summary: "Whether the server is ready",
    security: [],
    responses: { 200: jsonReply(z.object({ status: z.string() }), "Ready") },
  },
  (c) => c.json({ status: "ok" }, 200),
);

system.openapi(
  {
    method: "get",
    path: "/v1/status",
    summary: "How much work is queued or running",
    responses: {
      200: jsonReply(z.object({ pending: z.int() }), "Work that waits for a person or for configuration is left out"),
      ...refusals,
    },
  },
  async (c) => c.json({ pending: await c.var.services.upkeep.pending() }, 200),
);

system.openapi(
  {
    method: "get",
    path: "/v1/ocr",
    summary: "Which engine reads pictures, and how to get the better one",
    responses: { 200: jsonReply(OcrEngine, "The executor's own answer"), ...refusals },
  },
  async (c) => c.json((await c.var.services.executor?.engine()) ?? NO_OCR, 200),
);

system.openapi(
  {
    method: "get",
    path: "/v1/audit",
    summary: "Who did what, newest first",
    request: { query: PageQuery },
    responses: { 200: jsonReply(pageOf(AuditEntry), "A page of entries"), ...refusals },
  },
  async (c) => c.json(await c.var.services.audit.list(c.req.valid("query")), 200),
);

system.openapi(
  {
    method: "get",
    path: "/v1/crons",
    summary: "When each cron last fired, and whether it is late",
    request: { query: PageQuery },
    responses: { 200: jsonReply(pageOf(CronState), "Every cron"), ...refusals },
  },
  async (c) => {
    const { upkeep, now } = c.var.services;
    return c.json(slicePage(cronStates(await upkeep.firings(), now()), c.req.valid("query")), 200);
  },
);
