import type { AgentPackage } from "./agent-package.ts";

/** Agents that work together on Letta. Each has its own Agent object and revisions. */
export interface Team {
  /** The agent that takes tasks, and chooses and messages the others. */
  orchestrator: AgentPackage;
  members: AgentPackage[];
}
