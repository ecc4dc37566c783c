import type { ModelService } from "../contracts/model.ts";
import type { Page, PageQuery } from "../contracts/page.ts";
import type { Runtime } from "../contracts/runtime.ts";
import type { Services } from "../contracts/services.ts";
import type { ModelCall, SpendReport } from "../contracts/spend.ts";
import { utcDay } from "../contracts/time.ts";
import { capsOf } from "./metered.ts";

type Priced = Pick<ModelService, "name" | "priced">;

async function modelOf(services: Services, { llm, package: agent }: Runtime): Promise<Priced | null> {
  if (!llm.modelName) return services.model(agent.profile);
  const name = await llm.modelName();
  return name === null ? null : { name, priced: services.tariff(name).priced };
}

/** A day's spend, by default today's, beside the caps and the model that are set now. */
export async function spendReport(services: Services, runtime: Runtime, day?: string): Promise<SpendReport> {
  const spend = await runtime.persistence.state.spend(day ?? utcDay(services.now()));
  const service = await modelOf(services, runtime).catch(() => null);
  return { ...spend, ...capsOf(runtime.settings), model: service?.name ?? null, estimated: service?.priced === false };
}

export async function listModelCalls(
  services: Services,
  runtime: Runtime,
  query: PageQuery & { subject?: string },
): Promise<Page<ModelCall>> {
  await runtime.persistence.state.flushCalls();
  return services.modelCalls.list(runtime.package.name, query);
}
