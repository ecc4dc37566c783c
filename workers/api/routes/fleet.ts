import { z } from "@hono/zod-openapi";
import { Placed, SetupRequest } from "../../../src/shared/contracts/fleet.ts";
import { interruptionOf } from "../../../src/shared/contracts/model.ts";
import { Refusal } from "../../../src/shared/contracts/refusal.ts";
import { setUpFleet } from "../../../src/shared/loop/fleet/setup.ts";
import { createRoster } from "../../../src/shared/runtime.ts";
import { jsonBody, jsonReply, refusals, router } from "../router.ts";

export const fleet = router();

function unavailable(error: unknown): never {
  const down = interruptionOf(error);
  throw down ? new Refusal(503, down.reason, down.retry_after_seconds) : error;
}

fleet.openapi(
  {
    method: "post",
    path: "/v1/fleet/setup",
    summary: "Make or adopt the fleet's agents in Letta, and put each orchestrator on it; safe to repeat",
    request: { body: jsonBody(SetupRequest) },
    responses: { 200: jsonReply(z.object({ agents: z.array(Placed) }), "What became of each agent"), ...refusals },
  },
  async (c) => {
    const agents = await setUpFleet(createRoster(c.var.services), c.req.valid("json"), c.var.actor).catch(unavailable);
    return c.json({ agents }, 200);
  },
);
