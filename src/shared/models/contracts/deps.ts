import type { Clock } from "../../core/time.ts";
import type { Profile } from "../../loop/contracts/agents.ts";
import type { LoopDeps } from "../../loop/contracts/deps.ts";
import type { ModelCalls } from "../../loop/contracts/spend.ts";
import type { WorkDeps } from "../../work/contracts/deps.ts";
import type { ModelService, Tariff } from "./providers.ts";

export interface ModelsDeps extends Clock, Pick<WorkDeps, "notices">, Pick<LoopDeps, "agent" | "agents" | "runtimeOf"> {
  modelCalls: ModelCalls;
  /** Unmetered: use `Runtime.model`. Null when the service that the profile names is not configured. */
  model(profile: Profile): ModelService | null;
  /** Throws an `Outage` when the prices are configured wrongly. */
  tariff(model: string): Tariff;
}
