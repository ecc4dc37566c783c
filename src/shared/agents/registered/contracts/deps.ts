import type { Paperwork } from "../../../documents/contracts/paperwork.ts";
import type { LoopDeps } from "../../../loop/contracts/deps.ts";
import type { Relay } from "./relay.ts";

export type RegisteredDeps = Pick<
  LoopDeps,
  "agent" | "cases" | "jobs" | "judge" | "notices" | "runtimeOf" | "traces"
> & {
  relay(agent: string): Relay;
  paperwork: Paperwork;
  requireEntityOf(input: unknown): Promise<void>;
};
