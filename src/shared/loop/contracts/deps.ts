import type { Books } from "../../books/contracts/books.ts";
import type { Clock } from "../../core/time.ts";
import type { Documents } from "../../documents/contracts/documents.ts";
import type { WorkDeps } from "../../work/contracts/deps.ts";
import type { Recorder } from "../spans/record.ts";
import type { AgentState } from "./agent-state.ts";
import type { Agents, Profile } from "./agents.ts";
import type { Cases } from "./case.ts";
import type { ModelService, Tariff } from "./model.ts";
import type { Proposals } from "./proposal.ts";
import type { Regressions } from "./regression.ts";
import type { Reviews } from "./reviews.ts";
import type { Judge, Runtime } from "./runtime.ts";
import type { SpanExport, Spans } from "./spans.ts";
import type { ModelCalls } from "./spend.ts";
import type { Traces } from "./trace.ts";
import type { Watches } from "./watch.ts";
import type { Checkpoints } from "./workflow.ts";

export interface LoopDeps
  extends Clock,
    Pick<WorkDeps, "audit" | "files" | "jobs" | "notices" | "retention" | "upkeep"> {
  traces: Traces;
  spans: Spans;
  cases: Cases;
  proposals: Proposals;
  checkpoints: Checkpoints;
  agents: Agents;
  watches: Watches;
  regressions: Regressions;
  reviews: Reviews;
  agent(name: string): AgentState;
  /** Unmetered: use `Runtime.model`. Null when the service that the profile names is not configured. */
  model(profile: Profile): ModelService | null;
  judge: Judge;
  runtimeOf(agent: string): Promise<Runtime>;
  agentNames(): Promise<string[]>;
  recorder(): Promise<Recorder>;
  /** Reads an OTLP/JSON export of traces. */
  readSpans(body: unknown, agent: string | undefined, now: Date): SpanExport;
  documents: Documents;
  books(entity: string): Books;
  modelCalls: ModelCalls;
  /** Throws an `Outage` when the prices are configured wrongly. */
  tariff(model: string): Tariff;
}
