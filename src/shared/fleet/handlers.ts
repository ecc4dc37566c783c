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
  handle(ops.setUpFleet, async (deps, { actor, input }) => ({
    agents: await setUpFleet(deps, input, actor).catch(unavailable),
  })),
  handle(ops.getFleet, (deps) => fleetHealth(deps)),
  handle(ops.checkFleet, (deps, { input }) => checkFleet(deps, input.team)),
  handle(ops.pushFleet, (deps, { actor, input }) => repairFleet(deps, input.agent, actor).catch(unavailable)),
];
