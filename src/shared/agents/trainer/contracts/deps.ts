import type { BooksDeps } from "../../../books/contracts/deps.ts";
import type { Clock } from "../../../core/time.ts";
import type { DocumentsDeps } from "../../../documents/contracts/deps.ts";
import type { LoopDeps } from "../../../loop/contracts/deps.ts";
import type { WorkDeps } from "../../../work/contracts/deps.ts";

export interface TrainerDeps
  extends Clock,
    Pick<WorkDeps, "files" | "jobs" | "notices" | "retention">,
    Pick<LoopDeps, "reviews" | "runtimeOf" | "traces">,
    Pick<BooksDeps, "books">,
    Pick<DocumentsDeps, "documents"> {
  /** Files the escalation blocks of a report. Filed again under the same `once`, it is no new sighting. */
  escalate(report: string, once: string): Promise<unknown>;
  /** This application's own checkout, which our Trainer's escalations name. */
  repoPath: string | undefined;
}
