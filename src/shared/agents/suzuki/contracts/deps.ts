import type { Clock } from "../../../core/time.ts";
import type { DocumentsDeps } from "../../../documents/contracts/deps.ts";
import type { FleetDeps } from "../../../fleet/contracts/deps.ts";
import type { Teamwork } from "../../../fleet/contracts/teamwork.ts";
import type { LoopDeps } from "../../../loop/contracts/deps.ts";
import type { ModelsDeps } from "../../../models/contracts/deps.ts";
import type { WorkDeps } from "../../../work/contracts/deps.ts";
import type { Block, Escalations } from "./escalation.ts";
import type { Workshop } from "./workshop.ts";

export interface SuzukiDeps
  extends Clock,
    Pick<WorkDeps, "audit" | "files" | "jobs" | "notices">,
    Pick<LoopDeps, "agent" | "agents" | "cases" | "checkpoints" | "models" | "proposals" | "runtimeOf" | "traces">,
    Pick<ModelsDeps, "model" | "modelCalls">,
    Pick<FleetDeps, "fleet">,
    Pick<DocumentsDeps, "documents"> {
  teamwork: Teamwork;
  workshop: Workshop | null;
  escalations: Escalations;
  /** The escalation blocks of a Trainer's report. */
  readBlocks(report: string): Promise<Block[]>;
}
