import type { Files } from "../../core/storage.ts";
import type { Clock } from "../../core/time.ts";
import type { Audit } from "./audit.ts";
import type { OutboxJob, Owing } from "./failures.ts";
import type { Jobs } from "./jobs.ts";
import type { Notices, Notifier } from "./notices.ts";
import type { Retention } from "./retention.ts";
import type { Crons, Upkeep } from "./upkeep.ts";

export interface WorkDeps extends Clock {
  files: Files;
  audit: Audit;
  jobs: Jobs;
  notices: Notices;
  notifier: Notifier | null;
  crons: Crons;
  upkeep: Upkeep;
  retention: Retention;
  owing(object: OutboxJob): Owing;
}
