import type { Command } from "commander";
import { categories } from "./categories.ts";
import { correct } from "./correct.ts";
import { evaluate } from "./eval.ts";
import { executor } from "./executor.ts";
import { expenses } from "./expenses.ts";
import { ingest } from "./ingest.ts";
import { retry } from "./retry.ts";
import { review } from "./review.ts";
import { serve } from "./serve.ts";
import { settings } from "./settings.ts";
import { verify } from "./verify.ts";

/** By their headings in --help. All are loaded for every run, so each imports what is heavy inside its action. */
export const COMMANDS: Record<string, Command[]> = {
  Running: [serve, executor],
  Documents: [ingest, verify, review, correct, retry],
  Books: [expenses, categories, settings],
  Improving: [evaluate],
};
