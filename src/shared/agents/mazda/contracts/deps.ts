import type { BooksDeps } from "../../../books/contracts/deps.ts";
import type { Clock } from "../../../core/time.ts";
import type { DocumentsDeps } from "../../../documents/contracts/deps.ts";
import type { FleetDeps } from "../../../fleet/contracts/deps.ts";
import type { LoopDeps } from "../../../loop/contracts/deps.ts";
import type { WorkDeps } from "../../../work/contracts/deps.ts";

export type MazdaDeps = Clock &
  Pick<WorkDeps, "files"> &
  Pick<LoopDeps, "agents" | "judge" | "traces"> &
  FleetDeps &
  Pick<BooksDeps, "books" | "entities"> &
  DocumentsDeps;
