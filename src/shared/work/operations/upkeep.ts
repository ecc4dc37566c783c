import { z } from "zod";
import { operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { OcrEngine } from "../../documents/contracts/executor.ts";
import { AuditEntry } from "../contracts/audit.ts";
import { Failure } from "../contracts/failures.ts";
import { RetentionChoice, RetentionPolicy } from "../contracts/retention.ts";
import { CronState } from "../contracts/upkeep.ts";

export const listFailures = operation({
  route: "GET /v1/failures",
  summary: "Work of every kind that has stopped, and why",
  roles: READERS,
  query: PageQuery,
  output: pageOf(Failure),
  replies: { 200: "A page of failures" },
});

export const retryFailure = operation({
  route: "POST /v1/failures/{id}/retry",
  summary: "Try failed work again",
  roles: [],
  output: z.object({ id: z.string() }),
  replies: { 202: "Queued" },
});

export const getRetention = operation({
  route: "GET /v1/retention",
  summary: "How long traces are kept",
  roles: READERS,
  output: RetentionPolicy,
  replies: { 200: "The retention" },
});

export const putRetention = operation({
  route: "PUT /v1/retention",
  summary: "Set how long traces are kept",
  description: "From the next night it applies to every trace, however old. What is pruned cannot be brought back.",
  roles: [],
  input: RetentionChoice,
  output: RetentionPolicy,
  replies: { 200: "The retention" },
});

export const getHealth = operation({
  route: "GET /health",
  whileRestoring: true,
  summary: "Whether the server is ready",
  roles: "anyone",
  output: z.object({ status: z.string() }),
  replies: { 200: "Ready" },
});

export const getStatus = operation({
  route: "GET /v1/status",
  summary: "How much work is queued or running",
  roles: ["uploader", "trainer", "agent", "viewer", "treasurer"],
  output: z.object({ pending: z.int() }),
  replies: { 200: "Work that waits for a person or for configuration is left out" },
});

export const getOcr = operation({
  route: "GET /v1/ocr",
  summary: "Which engine reads pictures, and how to get the better one",
  roles: READERS,
  output: OcrEngine,
  replies: { 200: "The executor's own answer" },
});

export const listAudit = operation({
  route: "GET /v1/audit",
  summary: "Who did what, newest first",
  roles: READERS,
  query: PageQuery,
  output: pageOf(AuditEntry),
  replies: { 200: "A page of entries" },
});

export const listCrons = operation({
  route: "GET /v1/crons",
  summary: "When each cron last fired, and whether it is late",
  roles: READERS,
  query: PageQuery,
  output: pageOf(CronState),
  replies: { 200: "Every cron" },
});
