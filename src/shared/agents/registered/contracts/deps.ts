import type { Paperwork } from "../../../documents/contracts/paperwork.ts";
import type { LoopDeps } from "../../../loop/contracts/deps.ts";

export type RegisteredDeps = Pick<LoopDeps, "cases" | "judge" | "traces"> & {
  paperwork: Paperwork;
  requireEntityOf(input: unknown): Promise<void>;
};
