import { z } from "@hono/zod-openapi";
import { fileRequest } from "../../../src/shared/agents/escalation/file.ts";
import { BugHuntRequest, Escalation } from "../../../src/shared/contracts/escalation.ts";
import { jsonBody, jsonReply, refusals, router } from "../router.ts";

export const escalate = router();

escalate.openapi(
  {
    method: "post",
    path: "/escalate",
    summary: "File a defect",
    request: { body: jsonBody(BugHuntRequest) },
    responses: { 202: jsonReply(z.object({ escalations: z.array(Escalation) }), "Filed"), ...refusals },
  },
  async (c) => c.json({ escalations: await fileRequest(c.var.services, c.req.valid("json")) }, 202),
);
