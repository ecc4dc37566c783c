import { z } from "zod";

/** What an operator decides of an agent. They are kept in its object, where no wrapper, message or tool reaches. */
export const Controls = z
  .strictObject({
    mode: z.enum(["shadow", "live"]).describe("In shadow mode an agent stores its replies, and sends nothing"),
    stopped: z.boolean().describe("The kill switch"),
    daily_impact_cap_cents: z.int().min(0).max(1e12).describe("The most that its writes may move in one UTC day"),
  })
  .meta({ id: "Controls" });
export type Controls = z.infer<typeof Controls>;

export const DEFAULT_CONTROLS: Controls = { mode: "shadow", stopped: false, daily_impact_cap_cents: 1_000_000 };

export const STOPPED = "The kill switch is on. The work waits until it is turned off.";

export const HALTED = "The agent was stopped, or put in shadow mode, just before it would have sent this.";

export const maySend = ({ mode, stopped }: Controls): boolean => mode === "live" && !stopped;

export interface Write {
  /** Declared again, it is counted once. */
  id: string;
  impact_cents: number;
}

export interface Switchboard {
  /** With what its writes have declared today. */
  controls(): Promise<Controls & { impact_today_cents: number }>;
  changeControls(agent: string, change: Partial<Controls>, actor: string): Promise<Controls>;
  /** Decides and counts in one transaction. */
  declare(write: Write): Promise<"granted" | "over_cap" | "stopped">;
}
