import { z } from "zod";
import { operation, READERS } from "../core/operation.ts";
import { PageQuery, pageOf } from "../core/page.ts";
import { ModelCall, SpendReport } from "../loop/contracts/spend.ts";

export const getSpend = operation({
  route: "GET /v1/agents/{agent}/spend",
  summary: "What an agent's model calls cost on one UTC day, by default today",
  roles: READERS,
  query: z.object({ day: z.iso.date().optional() }),
  output: SpendReport,
  replies: { 200: "The spend, and the caps that are set now" },
});

export const listModelCalls = operation({
  route: "GET /v1/agents/{agent}/model-calls",
  summary: "An agent's model calls, newest first",
  roles: READERS,
  query: PageQuery.extend({ subject: z.string().max(500).optional() }),
  output: pageOf(ModelCall),
  replies: { 200: "A page of at most 200 calls" },
});
