import { showEscalation } from "../../../src/shared/agents/escalation/show.ts";
import { Escalation, EscalationDetail, EscalationQuery } from "../../../src/shared/contracts/escalation.ts";
import { pageOf } from "../../../src/shared/contracts/page.ts";
import { IdParam, jsonReply, refusals, router } from "../router.ts";

export const escalations = router();

escalations.openapi(
  {
    method: "get",
    path: "/v1/escalations",
    summary: "Escalations, last seen first",
    request: { query: EscalationQuery },
    responses: { 200: jsonReply(pageOf(Escalation), "A page of escalations"), ...refusals },
  },
  async (c) => c.json(await c.var.services.escalations.list(c.req.valid("query")), 200),
);

escalations.openapi(
  {
    method: "get",
    path: "/v1/escalations/{id}",
    summary: "An escalation, with the stages and the result of its hunt",
    request: { params: IdParam },
    responses: { 200: jsonReply(EscalationDetail, "The escalation"), ...refusals },
  },
  async (c) => c.json(await showEscalation(c.var.services, c.req.valid("param").id), 200),
);
