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
  description:
    "A block is a heading that says Escalation, and the keys of a BugHuntRequest below it, which may be bold, " +
    "bulleted, in a table or in JSON. Quote a path whose words read like prose. One that cannot be understood, or " +
    "is outcome C with no `repo_path`, is kept as `needs_review`. Over 1 MB, 20,000 lines or 200,000 characters " +
    "in a block is 413, and over 100 blocks is 422; nothing is then filed. Secrets are redacted by their form or " +
    "name, so a random string with nothing to mark it is kept.\n\n" +
    "Rules over its English words give the outcome. A crash, a failing test or command, or duplicated, hard-coded " +
    "or untestable code is C, and is hunted. A misreading, a model's refusal, `outcome: B` or anything unclear is " +
    "B, which is `returned` and starts a study of the agent's cases. A success is A, and is only `recorded`.\n\n" +
    "One `bug_id` in one repository is one escalation. A missing one is derived from the description, so a " +
    "reworded description is a new defect. A sighting after the fix was merged opens a new `round`.",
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
  description:
    "A fix is `verified` if the command fails before the patch and passes after it, the tests are intact and the " +
    "suite passes. It is `proven` if the original document is read on the patch too. That is Mazda's own copy " +
    "where `run_id` or `metadata.document_id` names one, and otherwise the file at `metadata.document_path`. It " +
    "is not tried before the patch, so a document that never met the defect passes. A timeout, a missing program " +
    "or a missing test is no failure, and any edit to an existing test file voids the proof.\n\n" +
    "A specialist has 8 minutes and 30 turns, a role of the refactor 8 minutes and 40, and any step 14 minutes. A " +
    "failed patch gets one more try. A hunt that is `waiting` looks again every 10 minutes, and when Suzuki's " +
    "settings change.",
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
