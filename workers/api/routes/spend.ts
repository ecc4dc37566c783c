import { z } from "@hono/zod-openapi";
import { PageQuery, pageOf } from "../../../src/shared/core/page.ts";
import { ModelCall, SpendReport } from "../../../src/shared/loop/contracts/spend.ts";
import { listModelCalls, spendReport } from "../../../src/shared/models/spend.ts";
import { jsonReply, refusals, router } from "../router.ts";
import { AgentParam, runtimeOf } from "./agents.ts";

export const spend = router();

spend.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/spend",
    summary: "What an agent's model calls cost on one UTC day, by default today",
    request: { params: AgentParam, query: z.object({ day: z.iso.date().optional() }) },
    responses: { 200: jsonReply(SpendReport, "The spend, and the caps that are set now"), ...refusals },
  },
  async (c) => c.json(await spendReport(c.var.services, await runtimeOf(c), c.req.valid("query").day), 200),
);

spend.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/model-calls",
    summary: "An agent's model calls, newest first",
    request: { params: AgentParam, query: PageQuery.extend({ subject: z.string().max(500).optional() }) },
    responses: { 200: jsonReply(pageOf(ModelCall), "A page of at most 200 calls"), ...refusals },
  },
  async (c) => c.json(await listModelCalls(c.var.services, await runtimeOf(c), c.req.valid("query")), 200),
);
