import type { Mailboxes } from "../../agents/manager/contracts/mailbox.ts";
import type { Books } from "../../books/contracts/books.ts";
import type { Entities } from "../../books/contracts/entities.ts";
import type { Files } from "../../core/files.ts";
import type { Clock } from "../../core/time.ts";
import type { Documents } from "../../documents/contracts/documents.ts";
import type { Executor } from "../../documents/contracts/executor.ts";
import type { Checkpoints } from "../../loop/contracts/runtime.ts";
import type { Audit } from "./audit.ts";
import type { Failures } from "./failures.ts";
import type { Jobs } from "./jobs.ts";
import type { Notices, Notifier } from "./notices.ts";
import type { Retention } from "./retention.ts";
import type { Upkeep } from "./upkeep.ts";

export interface WorkDeps extends Clock {
  files: Files;
  audit: Audit;
  jobs: Jobs;
  notices: Notices;
  notifier: Notifier | null;
  upkeep: Upkeep;
  failures: Failures;
  retention: Retention;
  documents: Documents;
  entities: Entities;
  books(entity: string): Books;
  checkpoints: Checkpoints;
  mailboxes: Mailboxes;
  /** Null when none is configured. */
  executor: Executor | null;
}
