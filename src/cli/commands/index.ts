import type { Command } from "commander";
import { executor } from "./executor.ts";
import { serve } from "./serve.ts";

/** By their headings in --help. All are loaded for every run, so each imports what is heavy inside its action. */
export const COMMANDS: Record<string, Command[]> = {
  Running: [serve, executor],
};
