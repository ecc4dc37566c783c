import { type Handler, handlerFor } from "../core/handler.ts";
import { interruptionOf } from "../core/outage.ts";
import { Refusal } from "../core/refusal.ts";
import { checkFleet, repairFleet } from "./check.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import { fleetHealth } from "./health.ts";
import * as ops from "./operations.ts";
import { setUpFleet } from "./setup.ts";

function unavailable(error: unknown): never {
  const down = interruptionOf(error);
  throw down ? new Refusal(503, down.reason, down.retry_after_seconds) : error;
}

const handle = handlerFor<FleetDeps>();

export const handlers: Handler<FleetDeps>[] = [
  handle(ops.setUpFleet, async (services, { actor, input }) => {
    const agents = await setUpFleet(services.roster(), input, actor).catch(unavailable);
    return { agents };
  }),
  handle(ops.getFleet, async (services) => await fleetHealth(services.roster())),
  handle(ops.checkFleet, async (services, { input }) => await checkFleet(services.roster(), input.team)),
  handle(ops.pushFleet, async (services, { actor, input }) => {
    const repairing = repairFleet(services.roster(), input.agent, actor);
    return repairing.catch(unavailable);
  }),
];
