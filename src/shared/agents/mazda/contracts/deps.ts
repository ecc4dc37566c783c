import type { BooksDeps } from "../../../books/contracts/deps.ts";
import type { Clock } from "../../../core/time.ts";
import type { DocumentsDeps } from "../../../documents/contracts/deps.ts";
import type { Paperwork } from "../../../documents/contracts/paperwork.ts";
import type { Teamwork } from "../../../fleet/contracts/teamwork.ts";
import type { LoopDeps } from "../../../loop/contracts/deps.ts";
import type { WorkDeps } from "../../../work/contracts/deps.ts";

export interface MazdaDeps
  extends Clock,
    Pick<WorkDeps, "files">,
    Pick<LoopDeps, "agents" | "judge" | "runtimeOf" | "traces">,
    Pick<BooksDeps, "books">,
    Pick<DocumentsDeps, "documents"> {
  paperwork: Paperwork;
  teamwork: Teamwork;
  /** Refuses a task that names an entity which has no books. */
  requireEntityOf(input: unknown): Promise<void>;
}
