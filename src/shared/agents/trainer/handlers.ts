import { parseAccept } from "hono/utils/accept";
import { type Handler, handlerFor } from "../../core/handler.ts";
import type { TrainerDeps } from "./contracts/deps.ts";
import * as ops from "./operations.ts";
import { reportOn } from "./report.ts";

export const [JSON_TYPE, MARKDOWN] = ["application/json", "text/markdown"] as const;

const handle = handlerFor<TrainerDeps>();

export const handlers: Handler<TrainerDeps>[] = [
  handle(ops.listReviews, (services, { query }) => services.reviews.list(query)),
  handle(ops.getRunReview, async (services, { params, request }) => {
    const report = await reportOn(services, params.id);
    const wanted = parseAccept(request.headers.get("accept") ?? "").find(
      ({ type }) => type === JSON_TYPE || type === MARKDOWN,
    );
    const headers = { vary: "Accept" };
    return wanted?.type === MARKDOWN
      ? new Response(report.report_markdown, { headers: { ...headers, "content-type": `${MARKDOWN}; charset=utf-8` } })
      : Response.json(report, { headers });
  }),
];
