import { type Handler, handlerFor } from "../core/handler.ts";
import type { Page, PageQuery } from "../core/page.ts";
import { utcDay } from "../core/time.ts";
import type { Runtime } from "../loop/contracts/runtime.ts";
import type { ModelCall, SpendReport } from "../loop/contracts/spend.ts";
import type { ModelsDeps } from "./contracts/deps.ts";
import type { ModelService } from "./contracts/providers.ts";
import { capsOf } from "./metered.ts";
import * as ops from "./operations.ts";

type Priced = Pick<ModelService, "name" | "priced">;

async function modelOf(services: ModelsDeps, { llm, package: agent }: Runtime): Promise<Priced | null> {
  if (!llm.modelName) return services.model(agent.profile);
  const name = await llm.modelName();
  return name === null ? null : { name, priced: services.tariff(name).priced };
}

/** A day's spend, by default today's, beside the caps and the model that are set now. */
export async function spendReport(services: ModelsDeps, runtime: Runtime, day?: string): Promise<SpendReport> {
  const spend = await runtime.persistence.state.spend(day ?? utcDay(services.now()));
  const service = await modelOf(services, runtime).catch(() => null);
  return { ...spend, ...capsOf(runtime.settings), model: service?.name ?? null, estimated: service?.priced === false };
}

export async function listModelCalls(
  services: ModelsDeps,
  runtime: Runtime,
  query: PageQuery & { subject?: string },
): Promise<Page<ModelCall>> {
  await runtime.persistence.state.flushCalls();
  return services.modelCalls.list(runtime.package.name, query);
}

const handle = handlerFor<ModelsDeps>();

export const handlers: Handler<ModelsDeps>[] = [
  handle(ops.getSpend, async (deps, { params, query }) =>
    spendReport(deps, await deps.runtimeOf(params.agent), query.day),
  ),
  handle(ops.listModelCalls, async (deps, { params, query }) =>
    listModelCalls(deps, await deps.runtimeOf(params.agent), query),
  ),
];
