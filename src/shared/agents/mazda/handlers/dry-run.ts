import { type Handler, handlerFor } from "../../../core/handler.ts";
import type { MazdaDeps } from "../contracts/deps.ts";
import { dryRun } from "../dry-run.ts";
import * as ops from "../operations/dry-run.ts";

const handle = handlerFor<MazdaDeps>();

export const handlers: Handler<MazdaDeps>[] = [
  handle(ops.describeFleetRun, (services, { query }) => dryRun(services.roster(), { bytes: null, ...query })),
  handle(ops.dryRunFleet, (services, { query: sent }) => dryRun(services.roster(), sent)),
];
