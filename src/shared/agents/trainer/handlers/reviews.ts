import { accepts } from "hono/accepts";
import { type Handler, handlerFor } from "../../../core/handler.ts";
import type { TrainerDeps } from "../contracts/deps.ts";
import * as ops from "../operations/reviews.ts";
import { reportOn } from "../report.ts";

export const [JSON_TYPE, MARKDOWN] = ["application/json", "text/markdown"] as const;

const handle = handlerFor<TrainerDeps>();

export const handlers: Handler<TrainerDeps>[] = [
  handle(ops.listReviews, (services, { query }) => services.reviews.list(query)),
  handle(ops.getRunReview, async (services, { params }) => {
    const report = await reportOn(services, params.id);
    const type = accepts(c, { header: "Accept", supports: [JSON_TYPE, MARKDOWN], default: JSON_TYPE });
    c.header("vary", "Accept");
    return type === MARKDOWN
      ? c.body(report.report_markdown, 200, { "content-type": `${MARKDOWN}; charset=utf-8` })
      : report;
  }),
];
