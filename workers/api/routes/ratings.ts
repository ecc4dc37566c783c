import { z } from "@hono/zod-openapi";
import { Rating } from "../../../src/shared/agents/manager/contracts/mailbox.ts";
import { NewRating, rateReply } from "../../../src/shared/agents/manager/ratings/rate.ts";
import { jsonBody, jsonReply, refusals, router } from "../router.ts";

export const ratings = router();

ratings.openapi(
  {
    method: "post",
    path: "/v1/agents/{agent}/replies/{message_id}/rating",
    summary: "Rate a reply, or change its rating. It makes a case",
    request: { params: z.object({ agent: z.string(), message_id: z.string() }), body: jsonBody(NewRating) },
    responses: { 200: jsonReply(Rating, "The rating"), ...refusals },
  },
  async (c) => {
    const { agent, message_id: id } = c.req.valid("param");
    return c.json(await rateReply(c.var.services, { agent, id }, c.req.valid("json"), c.var.actor), 200);
  },
);
