import { HuntPlan, HuntQuery } from "../../../src/shared/agents/suzuki/contracts/hunt-plan.ts";
import { planHunt } from "../../../src/shared/agents/suzuki/hunt/plan.ts";
import { createRoster } from "../../../src/shared/runtime.ts";
import { jsonBody, jsonReply, refusals, router } from "../router.ts";

export const hunts = router();

hunts.openapi(
  {
    method: "post",
    path: "/v1/hunts/plan",
    summary: "Whether a hunt could begin, and who would run what; no model is called and nothing is stored",
    request: { body: jsonBody(HuntQuery) },
    responses: { 200: jsonReply(HuntPlan, "The plan, whether it is ready or not"), ...refusals },
  },
  async (c) => c.json(await planHunt(createRoster(c.var.services), c.req.valid("json")), 200),
);
