import { z } from "zod";
import { AgentJob, job } from "../../core/job.ts";
import type { AgentPackage } from "../../loop/contracts/agent-package.ts";
import { AgentName } from "../../loop/contracts/agents.ts";
import type { fleetAgents } from "../tables.ts";
import { LettaServer, Projection } from "./letta.ts";

/** Agents that work together on Letta. Each has its own Agent object and revisions. */
export interface Team {
  /** The agent that takes tasks, and chooses and messages the others. */
  orchestrator: AgentPackage;
  members: AgentPackage[];
  /** Whether it needs the executor to run the Agent SDK. */
  uses_sdk: boolean;
}

export const Difference = z.object({
  part: z.string().describe("`system message`, or a memory file as `system/NAME.md`"),
  expected: z.string().nullable().describe("Null when the revision has no such file"),
  found: z.string().nullable().describe("Null when Letta has no such file"),
});
export type Difference = z.infer<typeof Difference>;

export const Fault = z
  .object({
    kind: z.enum(["missing", "push_failed", "drift", "amnesia"]),
    detail: z.string(),
    remedy: z.string(),
    differences: z.array(Difference),
  })
  .meta({ id: "FleetFault" });
export type Fault = z.infer<typeof Fault>;

/** One agent in Letta that this install made or adopted. */
export type Placement = typeof fleetAgents.$inferSelect;

/** What the last check found of the services, as opposed to the agents. */
export const Checked = z.object({
  at: z.iso.datetime(),
  server: LettaServer.nullable(),
  letta: z.string().nullable().describe("Why Letta cannot be used; null when it can"),
  executor: z.string().nullable().describe("Why the executor cannot run the Agent SDK; null when it can"),
});
export type Checked = z.infer<typeof Checked>;

export interface Fleet {
  /** Made on first use. It tells our agents from another install's on the same Letta. */
  installId(): Promise<string>;
  get(slot: string): Promise<Placement | null>;
  withId(lettaId: string): Promise<Placement | null>;
  all(): Promise<Placement[]>;
  put(placement: Placement): Promise<void>;
  update(slot: string, change: Partial<Placement>): Promise<void>;
  /** Gives it, and marks it as in use. */
  use(slot: string): Promise<Placement | null>;
  /** Takes a throw-away out of use, unless it has been used since `before`. */
  condemn(slot: string, before: number): Promise<Placement | null>;
  forget(slot: string): Promise<void>;
  lastCheck(): Promise<Checked | null>;
  recordCheck(checked: Checked): Promise<void>;
  /** Takes the lock, or renews it for its holder. */
  lock(name: string, holder: string, ms: number): Promise<boolean>;
  unlock(name: string, holder: string): Promise<void>;
}

export const SetupRequest = z.strictObject({
  team: AgentName.optional().describe("An orchestrator's name; every team unless given"),
  adopt: z.record(AgentName, z.string().trim().min(1).max(200)).default({}).describe("Letta's id, by agent"),
  release: z.array(AgentName).max(100).default([]).describe("Adopted agents to leave alone, and make our own for"),
  if_ready: z.boolean().optional().describe("Refuse if work would then wait for the Claude Agent SDK"),
});
export type SetupRequest = z.infer<typeof SetupRequest>;

export const Placed = z.object({
  name: z.string(),
  letta_id: z.string(),
  outcome: z.enum(["created", "kept", "replaced", "adopted", "missing"]),
  revision_id: z.string(),
  note: z.string().nullable(),
});
export type Placed = z.infer<typeof Placed>;

export const AgentHealth = z
  .object({
    name: z.string(),
    team: z.string().nullable().describe("Its orchestrator; null for a registered agent"),
    letta_id: z.string().nullable(),
    adopted: z.boolean(),
    untouched: z.boolean().describe("Adopted, and not written to until a change is approved"),
    revision_id: z.string().describe("The active revision"),
    held_revision_id: z.string().nullable().describe("The one last read back from Letta"),
    projections: z.int().nullable().describe("Memory files in its prompt, when it was last compiled"),
    expected_projections: z.int(),
    status: z.enum(["ready", "pushing", "unchecked", ...Fault.shape.kind.options]),
    fault: Fault.nullable(),
  })
  .meta({ id: "AgentHealth" });
export type AgentHealth = z.infer<typeof AgentHealth>;

export const FleetHealth = z
  .object({
    status: z.enum(["not_set_up", "ready", "not_ready"]),
    agents: z.array(AgentHealth),
    throwaways: z.int(),
    last_check: Checked.nullable(),
    problems: z.array(z.string()).describe("What keeps it from being ready, each with what to do"),
    notes: z.array(z.string()),
  })
  .meta({ id: "FleetHealth" });
export type FleetHealth = z.infer<typeof FleetHealth>;

export const Dispatch = z.object({
  name: z.string(),
  letta_id: z.string().nullable(),
  revision_id: z.string().nullable().describe("Null until it is set up"),
  holds: Projection.describe("What Letta puts in its prompt"),
  tools: z.array(z.string()),
  rules: z.array(z.string()),
  briefing: z.string().nullable(),
  task: z.string(),
});
export type Dispatch = z.infer<typeof Dispatch>;

export const DryRun = z
  .object({
    not_sent: z.string().nullable().describe("Why this document would not go to the fleet"),
    dispatches: z.array(Dispatch).describe("The orchestrator, then each member that it may choose to ask"),
    problems: z.array(z.string()),
  })
  .meta({ id: "DryRun" });
export type DryRun = z.infer<typeof DryRun>;

export const pushJob = job("fleet_push", AgentJob, (agent: string) => [`fleet-push:${agent}`, { agent }]);
export const fleetCheckJob = job("fleet_rounds", z.unknown(), () => ["fleet-rounds", null]);

export const SET_UP = "Set it up under Settings, Fleet. Or run: mazda fleet setup";
export const NOT_SET_UP = `The fleet has not been set up. ${SET_UP}`;
