import type { BooksDeps } from "../../books/contracts/deps.ts";
import type { Clock } from "../../core/time.ts";
import type { LoopDeps } from "../../loop/contracts/deps.ts";
import type { WorkDeps } from "../../work/contracts/deps.ts";
import type { Documents } from "./documents.ts";
import type { Executor } from "./executor.ts";
import type { Reader } from "./reader.ts";

export interface DocumentsDeps
  extends Clock,
    Reader,
    Pick<WorkDeps, "audit" | "files" | "jobs" | "notices">,
    Pick<LoopDeps, "agent" | "cases" | "reviews" | "runtimeOf" | "traces">,
    Pick<BooksDeps, "books" | "entities"> {
  documents: Documents;
  /** Null when none is configured. */
  executor: Executor | null;
  /** Whether an entity's books hold a QuickBooks company's records. */
  hasCompany(entity: string): Promise<boolean>;
}
