import {
  Approval,
  Dismissal,
  Escalation,
  EscalationDetail,
  EscalationQuery,
  HuntOrder,
} from "../../../src/shared/agents/suzuki/contracts/escalation.ts";
import {
  approveCommand,
  dismissEscalation,
  markMerged,
  orderHunt,
} from "../../../src/shared/agents/suzuki/escalation/decide.ts";
import { showEscalation } from "../../../src/shared/agents/suzuki/escalation/show.ts";
import { pageOf } from "../../../src/shared/core/page.ts";
import { IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";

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

const decided = { 200: jsonReply(Escalation, "The escalation as it now stands"), ...refusals };

escalations.openapi(
  {
    method: "post",
    path: "/v1/escalations/{id}/approve",
    summary: "Let the executor run this escalation's failing command",
    request: { params: IdParam, body: jsonBody(Approval) },
    responses: decided,
  },
  async (c) => c.json(await approveCommand(c.var, c.req.valid("param").id, c.req.valid("json").command), 200),
);

escalations.openapi(
  {
    method: "post",
    path: "/v1/escalations/{id}/dismiss",
    summary: "Stop hunting it. Further sightings are only counted",
    request: { params: IdParam, body: jsonBody(Dismissal) },
    responses: decided,
  },
  async (c) => c.json(await dismissEscalation(c.var, c.req.valid("param").id, c.req.valid("json").reason), 200),
);

escalations.openapi(
  {
    method: "post",
    path: "/v1/escalations/{id}/merged",
    summary: "Say that its fix is merged. A further sighting reopens it",
    request: { params: IdParam },
    responses: decided,
  },
  async (c) => c.json(await markMerged(c.var, c.req.valid("param").id), 200),
);

escalations.openapi(
  {
    method: "post",
    path: "/v1/escalations/{id}/hunt",
    summary: "Hunt it, or hunt it again, with any corrected fields",
    request: { params: IdParam, body: jsonBody(HuntOrder) },
    responses: decided,
  },
  async (c) => c.json(await orderHunt(c.var, c.req.valid("param").id, c.req.valid("json")), 200),
);
