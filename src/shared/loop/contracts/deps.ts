import type { Clock } from "../../core/time.ts";
import type { WorkDeps } from "../../work/contracts/deps.ts";
import type { AgentPackage } from "./agent-package.ts";
import type { AgentState } from "./agent-state.ts";
import type { AgentRecord, Agents } from "./agents.ts";
import type { Cases } from "./case.ts";
import type { Models } from "./model.ts";
import type { Proposals } from "./proposal.ts";
import type { Regressions } from "./regression.ts";
import type { Reviews } from "./reviews.ts";
import type { Spans } from "./run.ts";
import type { Checkpoints, Choices, Judge, Runtime } from "./runtime.ts";
import type { Traces } from "./trace.ts";
import type { Watches } from "./watch.ts";

export interface LoopStores {
  traces: Traces;
  spans: Spans;
  cases: Cases;
  proposals: Proposals;
  checkpoints: Checkpoints;
  agents: Agents;
  watches: Watches;
  regressions: Regressions;
  reviews: Reviews;
}

export interface LoopDeps
  extends Clock,
    LoopStores,
    Pick<WorkDeps, "audit" | "crons" | "files" | "jobs" | "notices" | "retention" | "upkeep"> {
  agent(name: string): AgentState;
  models: Models;
  judge: Judge;
  choices: Choices;
  /** Undefined when there is no such agent. `record` is what is stored under the name. */
  packageOf(name: string, record: AgentRecord | null): AgentPackage | undefined;
  runtimeOf(agent: string): Promise<Runtime>;
  agentNames(): Promise<string[]>;
  /** Called after an agent has been configured or repaired, for work outside the loop that waited for that. */
  onConfigured(): Promise<void>;
  /** Called at least once after each activation and rollback. */
  onActivated(agent: string): Promise<void>;
}
