import { z } from "zod";
import { operation } from "../../../core/operation.ts";
import { BugHuntRequest, Escalation } from "../contracts/escalation.ts";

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
