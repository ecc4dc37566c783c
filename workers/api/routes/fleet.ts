import { z } from "@hono/zod-openapi";
import { interruptionOf } from "../../../src/shared/core/outage.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { checkFleet, repairFleet } from "../../../src/shared/fleet/check.ts";
import { FleetHealth, Placed, SetupRequest } from "../../../src/shared/fleet/contracts/fleet.ts";
import { fleetHealth } from "../../../src/shared/fleet/health.ts";
import { setUpFleet } from "../../../src/shared/fleet/setup.ts";
import { AgentName } from "../../../src/shared/loop/contracts/agents.ts";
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

const health = { 200: jsonReply(FleetHealth, "The fleet's health, whether it is ready or not"), ...refusals };

fleet.openapi(
  { method: "get", path: "/v1/fleet", summary: "The fleet's health as last recorded", responses: health },
  async (c) => c.json(await fleetHealth(createRoster(c.var.services)), 200),
);

fleet.openapi(
  {
    method: "post",
    path: "/v1/fleet/check",
    summary: "Recompile each agent, compare it with its active revision, and probe the executor",
    request: { body: jsonBody(SetupRequest.pick({ team: true })) },
    responses: health,
  },
  async (c) => c.json(await checkFleet(createRoster(c.var.services), c.req.valid("json").team), 200),
);

fleet.openapi(
  {
    method: "post",
    path: "/v1/fleet/push",
    summary: "Write the active revision to Letta again, for one agent or for all",
    request: { body: jsonBody(z.strictObject({ agent: AgentName.optional() })) },
    responses: health,
  },
  async (c) => {
    const repairing = repairFleet(createRoster(c.var.services), c.req.valid("json").agent, c.var.actor);
    return c.json(await repairing.catch(unavailable), 200);
  },
);
