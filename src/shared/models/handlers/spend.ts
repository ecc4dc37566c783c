import { type Handler, handlerFor } from "../../core/handler.ts";
import type { ModelsDeps } from "../contracts/deps.ts";
import * as ops from "../operations/spend.ts";
import { listModelCalls, spendReport } from "../spend.ts";

const handle = handlerFor<ModelsDeps>();

export const handlers: Handler<ModelsDeps>[] = [
  handle(
    ops.getSpend,
    async (services, { params, query }) =>
      await spendReport(services, await services.runtimeOf(params.agent), query.day),
  ),
  handle(
    ops.listModelCalls,
    async (services, { params, query }) =>
      await listModelCalls(services, await services.runtimeOf(params.agent), query),
  ),
];
