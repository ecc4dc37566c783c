import { z } from "zod";
import { operation, READERS } from "../core/operation.ts";
import { PageQuery, pageOf } from "../core/page.ts";
import { ModelCall, SpendReport } from "../loop/contracts/spend.ts";

export const getSpend = operation({
  route: "GET /v1/agents/{agent}/spend",
  summary: "What an agent's model calls cost on one UTC day, by default today",
  description:
    "A call first reserves its worst case: a token for each byte sent, 50,000 for a picture, and the whole bound " +
    "on its reply. That is 16,384 tokens for OpenAI's reasoning models, Claude and Gemini; any other gets 2,048, " +
    "and then 16,384 if that cuts it off. A call that crashes, times out or loses its reply is charged its worst " +
    "case. `MAZDA_MODEL_PRICES` may also give `cached_input` and `cache_write`, which default to `input` and 1.25 " +
    "times it.\n\n" +
    "On Letta, a step of over 8,192 output tokens can cost more than was reserved. A minion's run of the Claude " +
    "Agent SDK needs $0.50 left of its cap.",
  roles: READERS,
  query: z.object({ day: z.iso.date().optional() }),
  output: SpendReport,
  replies: { 200: "The spend, and the caps that are set now" },
});

export const listModelCalls = operation({
  route: "GET /v1/agents/{agent}/model-calls",
  summary: "An agent's model calls, newest first",
  description:
    "Each keeps 32,000 characters of the request's messages and 8,000 of the reply. A reply that was cut off is " +
    "kept here, and used nowhere. After a 400, 413, 422 or timeout, small control requests tell whether the task " +
    "or the service is at fault; they are paid for like any other. Other failures are outages, which back off " +
    "from 1 to 60 seconds, or by `Retry-After` for up to a day.",
  roles: READERS,
  query: PageQuery.extend({ subject: z.string().max(500).optional() }),
  output: pageOf(ModelCall),
  replies: { 200: "A page of at most 200 calls" },
});
