import { z } from "@hono/zod-openapi";
import { PageQuery, pageOf } from "../../../src/shared/core/page.ts";
import { Case, CaseImport, MAX_IMPORTED_CASES, Split } from "../../../src/shared/loop/contracts/case.ts";
import { jsonBody, jsonReply, refusals, router } from "../router.ts";

import { AgentParam, runtimeOf } from "./agents.ts";

export const cases = router();

cases.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/cases",
    summary: "An agent's cases, oldest first",
    request: { params: AgentParam, query: PageQuery.extend({ split: Split.optional() }) },
    responses: { 200: jsonReply(pageOf(Case), "A page of cases"), ...refusals },
  },
  async (c) => {
    const { persistence, package: agent } = await runtimeOf(c);
    return c.json(await persistence.cases.list(agent.name, c.req.valid("query")), 200);
  },
);

cases.openapi(
  {
    method: "post",
    path: "/v1/agents/{agent}/cases",
    summary: "Import labelled cases; an id seen before takes the new labels and keeps its split",
    request: { params: AgentParam, body: jsonBody(z.object({ cases: z.array(CaseImport).max(MAX_IMPORTED_CASES) })) },
    responses: { 200: jsonReply(z.object({ imported: z.int() }), "Stored"), ...refusals },
  },
  async (c) => {
    const { cases: given } = c.req.valid("json");
    await (await runtimeOf(c)).improvement.importCases(given);
    return c.json({ imported: given.length }, 200);
  },
);
