import type { Clock } from "../../core/time.ts";
import type { LoopDeps } from "../../loop/contracts/deps.ts";
import type { Tariff } from "../../loop/contracts/model.ts";
import type { ModelCalls } from "../../loop/contracts/spend.ts";
import type { WorkDeps } from "../../work/contracts/deps.ts";

export interface ModelsDeps
  extends Clock,
    Pick<WorkDeps, "notices">,
    Pick<LoopDeps, "agent" | "agents" | "model" | "runtimeOf"> {
  modelCalls: ModelCalls;
  /** Throws an `Outage` when the prices are configured wrongly. */
  tariff(model: string): Tariff;
}
