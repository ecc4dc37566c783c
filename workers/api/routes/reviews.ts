import { z } from "@hono/zod-openapi";
import { accepts } from "hono/accepts";
import { reportOn } from "../../../src/shared/agents/trainer/report.ts";
import { pageOf } from "../../../src/shared/core/page.ts";
import { Review, ReviewQuery, ReviewReport } from "../../../src/shared/loop/contracts/reviews.ts";
import { IdParam, jsonReply, refusals, router } from "../router.ts";

const [JSON_TYPE, MARKDOWN] = ["application/json", "text/markdown"] as const;

export const reviews = router();

reviews.openapi(
  {
    method: "get",
    path: "/v1/reviews",
    summary: "The Trainer's reviews, newest first",
    request: { query: ReviewQuery },
    responses: { 200: jsonReply(pageOf(Review), "A page of reviews"), ...refusals },
  },
  async (c) => c.json(await c.var.services.reviews.list(c.req.valid("query")), 200),
);

reviews.openapi(
  {
    method: "get",
    path: "/v1/runs/{id}/review",
    summary: "The Trainer's review of a run, or its latest of a document",
    request: { params: IdParam },
    responses: {
      200: {
        description: "The review; with `Accept: text/markdown`, its report alone",
        content: { [JSON_TYPE]: { schema: ReviewReport }, [MARKDOWN]: { schema: z.string() } },
      },
      ...refusals,
    },
  },
  async (c) => {
    const report = await reportOn(c.var.services, c.req.valid("param").id);
    const type = accepts(c, { header: "Accept", supports: [JSON_TYPE, MARKDOWN], default: JSON_TYPE });
    c.header("vary", "Accept");
    return type === MARKDOWN
      ? c.body(report.report_markdown, 200, { "content-type": `${MARKDOWN}; charset=utf-8` })
      : c.json(report, 200);
  },
);
