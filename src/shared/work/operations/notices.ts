import { z } from "zod";
import { operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { Notice } from "../contracts/notices.ts";
import { JobRecord, JobStatus } from "../contracts/upkeep.ts";

export const listNotices = operation({
  route: "GET /v1/notices",
  summary: "What needs a person, newest first",
  roles: READERS,
  query: PageQuery.extend({ status: z.enum(["open", "all"]).default("open") }),
  output: pageOf(Notice),
  replies: { 200: "A page of notices" },
});

export const testNotice = operation({
  route: "POST /v1/notices/test",
  summary: "Raise a notice, to see whether it reaches MAZDA_NOTIFY_URL",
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
