import { z } from "zod";
import { operation, READERS } from "../core/operation.ts";
import { PageQuery, pageOf } from "../core/page.ts";
import { AuditEntry } from "./contracts/audit.ts";
import { Failure } from "./contracts/failures.ts";
import { JobRecord, JobStatus } from "./contracts/jobs.ts";
import { Notice } from "./contracts/notices.ts";
import { RetentionChoice, RetentionPolicy } from "./contracts/retention.ts";
import { CronState } from "./contracts/upkeep.ts";

export const listNotices = operation({
  route: "GET /v1/notices",
  summary: "What needs a person, newest first",
  description:
    "Most close when their cause is gone; a `rollback` or a `regression` stays until it is dismissed. One notice " +
    "covers all held documents, and comes back after a dismissal when a newer upload is held. A `digest` follows " +
    "each night's jobs, and replaces the last.",
  roles: READERS,
  query: PageQuery.extend({ status: z.enum(["open", "all"]).default("open") }),
  output: pageOf(Notice),
  replies: { 200: "A page of notices" },
});

export const testNotice = operation({
  route: "POST /v1/notices/test",
  summary: "Raise a notice, to see whether it reaches MAZDA_NOTIFY_URL",
  description:
    "The webhook gets `{text, notice}`. In `text`, characters that could make a mention, a link or markup are " +
    "replaced by lookalikes; `notice` has the exact words. Anything but a 2xx within 15 seconds is tried again " +
    "under the same `webhook-id` for about a day, unless it is a 410 or the notice closes. Redirects are not " +
    "followed.",
  roles: ["treasurer"],
  output: z.object({ id: z.string() }),
  replies: { 202: "Raised; its `delivery` will say" },
});

export const dismissNotice = operation({
  route: "POST /v1/notices/{id}/dismiss",
  summary: "Close a notice",
  roles: ["treasurer"],
  output: Notice,
  replies: { 200: "The closed notice" },
});

export const listJobs = operation({
  route: "GET /v1/jobs",
  summary: "Background jobs that are not done",
  roles: READERS,
  query: PageQuery.extend({ status: JobStatus.optional() }),
  output: pageOf(JobRecord),
  replies: { 200: "A page of jobs" },
});

export const retryJob = operation({
  route: "POST /v1/jobs/{id}/retry",
  summary: "Run a job that gave up, or that waits, again now",
  roles: [],
  output: z.object({ job_id: z.string() }),
  replies: { 202: "Queued" },
});

export const listFailures = operation({
  route: "GET /v1/failures",
  summary: "Work of every kind that has stopped, and why",
  description: "Up to 1,000 of each kind. Work that waits for a service or a setting has not failed, and is left out.",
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
  description:
    "From the next night it applies to every trace, however old. What is pruned cannot be brought back. " +
    "A trace stays while an unposted document, an unanswered message, an undecided proposal, a watched revision, " +
    "a hunt or an open escalation or notice needs it, or while experiments replay it. A pruned run gives 404.",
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

export const listAudit = operation({
  route: "GET /v1/audit",
  summary: "Who did what, newest first",
  description:
    "`actor` is a token's name, `rule:NAME` for a blanket rule, or a part of Mazda, such as `monitor` for an " +
    "automatic rollback. `action` is a code, such as `reply.rated`.",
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
