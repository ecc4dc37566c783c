import { z } from "zod";
import { operation, READERS } from "../../core/operation.ts";
import { pageOf } from "../../core/page.ts";
import {
  Approval,
  BugHuntRequest,
  Dismissal,
  Escalation,
  EscalationDetail,
  EscalationQuery,
  HuntOrder,
} from "./contracts/escalation.ts";
import { HuntPlan, HuntQuery } from "./contracts/hunt.ts";

const Filed = z.object({ escalations: z.array(Escalation) });

export const escalate = operation({
  route: "POST /escalate",
  startsHunt: true,
  summary: "File a defect, or each escalation block of a Trainer's report",
  roles: ["trainer"],
  query: BugHuntRequest.pick({ run_id: true }),
  body: {
    required: true,
    content: { "application/json": { schema: BugHuntRequest }, "text/markdown": { schema: z.string() } },
  },
  output: Filed,
  replies: { 200: "The report has no block", 202: "One entry for each block" },
});

export const listEscalations = operation({
  route: "GET /v1/escalations",
  summary: "Escalations, last seen first",
  roles: READERS,
  query: EscalationQuery,
  output: pageOf(Escalation),
  replies: { 200: "A page of escalations" },
});

export const getEscalation = operation({
  route: "GET /v1/escalations/{id}",
  summary: "An escalation, with the stages and the result of its hunt",
  roles: READERS,
  output: EscalationDetail,
  replies: { 200: "The escalation" },
});

export const approveEscalation = operation({
  route: "POST /v1/escalations/{id}/approve",
  summary: "Let the executor run this escalation's failing command",
  roles: [],
  input: Approval,
  output: Escalation,
  replies: { 200: "The escalation as it now stands" },
});

export const dismissEscalation = operation({
  route: "POST /v1/escalations/{id}/dismiss",
  summary: "Stop hunting it. Further sightings are only counted",
  roles: [],
  input: Dismissal,
  output: Escalation,
  replies: { 200: "The escalation as it now stands" },
});

export const markEscalationMerged = operation({
  route: "POST /v1/escalations/{id}/merged",
  summary: "Say that its fix is merged. A further sighting reopens it",
  roles: [],
  output: Escalation,
  replies: { 200: "The escalation as it now stands" },
});

export const huntEscalation = operation({
  route: "POST /v1/escalations/{id}/hunt",
  startsHunt: true,
  summary: "Hunt it, or hunt it again, with any corrected fields",
  roles: [],
  input: HuntOrder,
  output: Escalation,
  replies: { 200: "The escalation as it now stands" },
});

export const planHunt = operation({
  route: "POST /v1/hunts/plan",
  startsHunt: true,
  summary: "Whether a hunt could begin, and who would run what; no model is called and nothing is stored",
  roles: [],
  input: HuntQuery,
  output: HuntPlan,
  replies: { 200: "The plan, whether it is ready or not" },
});
