import { z } from "@hono/zod-openapi";
import { PageQuery, pageOf } from "../../../src/shared/core/page.ts";
import { Notice } from "../../../src/shared/work/contracts/notices.ts";
import { JobRecord, JobStatus } from "../../../src/shared/work/contracts/upkeep.ts";
import { dismissNotice, raiseTrial, retryJob } from "../../../src/shared/work/notices/actions.ts";
import { IdParam, jsonReply, refusals, router } from "../router.ts";

export const notices = router();

notices.openapi(
  {
    method: "get",
    path: "/v1/notices",
    summary: "What needs a person, newest first",
    request: { query: PageQuery.extend({ status: z.enum(["open", "all"]).default("open") }) },
    responses: { 200: jsonReply(pageOf(Notice), "A page of notices"), ...refusals },
  },
  async (c) => {
    const { status, ...query } = c.req.valid("query");
    return c.json(await c.var.services.notices.list({ ...query, open: status === "open" }), 200);
  },
);

notices.openapi(
  {
    method: "post",
    path: "/v1/notices/test",
    summary: "Raise a notice, to see whether it reaches MAZDA_NOTIFY_URL",
    responses: { 202: jsonReply(z.object({ id: z.string() }), "Raised; its `delivery` will say"), ...refusals },
  },
  async (c) => c.json({ id: await raiseTrial(c.var.services) }, 202),
);

notices.openapi(
  {
    method: "post",
    path: "/v1/notices/{id}/dismiss",
    summary: "Close a notice",
    request: { params: IdParam },
    responses: { 200: jsonReply(Notice, "The closed notice"), ...refusals },
  },
  async (c) => c.json(await dismissNotice(c.var.services, c.req.valid("param").id, c.var.actor), 200),
);

notices.openapi(
  {
    method: "get",
    path: "/v1/jobs",
    summary: "Background jobs that are not done",
    request: { query: PageQuery.extend({ status: JobStatus.optional() }) },
    responses: { 200: jsonReply(pageOf(JobRecord), "A page of jobs"), ...refusals },
  },
  async (c) => c.json(await c.var.services.upkeep.jobs(c.req.valid("query")), 200),
);

notices.openapi(
  {
    method: "post",
    path: "/v1/jobs/{id}/retry",
    summary: "Run a job that gave up, or that waits, again now",
    request: { params: IdParam },
    responses: { 202: jsonReply(z.object({ job_id: z.string() }), "Queued"), ...refusals },
  },
  async (c) => {
    const { id } = c.req.valid("param");
    await retryJob(c.var.services, id);
    return c.json({ job_id: id }, 202);
  },
);
