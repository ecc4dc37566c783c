import { type Handler, handlerFor } from "../../core/handler.ts";
import { interruptionOf } from "../../core/outage.ts";
import { Refusal } from "../../core/refusal.ts";
import { repairFleet } from "../check.ts";
import type { FleetDeps } from "../contracts/deps.ts";
import { FleetHealth } from "../contracts/fleet.ts";
import { fleetHealth } from "../health.ts";
import * as ops from "../operations/fleet.ts";
import { checkFleet, setUpFleet } from "../operations/fleet.ts";

function unavailable(error: unknown): never {
  const down = interruptionOf(error);
  throw down ? new Refusal(503, down.reason, down.retry_after_seconds) : error;
}

const health = { 200: jsonReply(FleetHealth, "The fleet's health, whether it is ready or not"), ...refusals };

const handle = handlerFor<FleetDeps>();

export const handlers: Handler<FleetDeps>[] = [
  handle(ops.setUpFleet, async (services, { actor, input }) => {
    const agents = await setUpFleet(services.roster(), input, actor).catch(unavailable);
    return { agents };
  }),
  handle(ops.getFleet, async (services) => Response.json(await fleetHealth(services.roster()), { status: 200 })),
  handle(ops.checkFleet, async (services, { input }) =>
    Response.json(await checkFleet(services.roster(), input.team), { status: 200 }),
  ),
  handle(ops.pushFleet, async (services, { actor, input }) => {
    const repairing = repairFleet(services.roster(), input.agent, actor);
    return Response.json(await repairing.catch(unavailable), { status: 200 });
  }),
];
