import type { BooksDeps } from "../../../books/contracts/deps.ts";
import type { TableQuery, TableReading } from "../../../books/contracts/warehouse.ts";
import type { Clock } from "../../../core/time.ts";
import type { DocumentsDeps } from "../../../documents/contracts/deps.ts";
import type { Paperwork } from "../../../documents/contracts/paperwork.ts";
import type { LoopDeps } from "../../../loop/contracts/deps.ts";
import type { QuickBooksDeps } from "../../../quickbooks/contracts/deps.ts";
import type { WorkDeps } from "../../../work/contracts/deps.ts";
import type { Actions } from "./actions.ts";
import type { Channels } from "./channels.ts";
import type { Library } from "./library.ts";
import type { Courier, Mailboxes } from "./mailbox.ts";

export interface ManagerDeps
  extends Clock,
    Pick<WorkDeps, "audit" | "files" | "jobs" | "notices">,
    Pick<LoopDeps, "agent" | "agents" | "cases" | "runtimeOf" | "traces">,
    Pick<BooksDeps, "books" | "entities">,
    Pick<DocumentsDeps, "documents" | "docxText" | "readMail">,
    Pick<QuickBooksDeps, "quickbooks"> {
  paperwork: Paperwork;
  /** Refuses a task that names an entity which has no books. */
  requireEntityOf(input: unknown): Promise<void>;
  /** Filters and sums rows as the books do their own tables. */
  tableReading(query: TableQuery): TableReading;
  actions: Actions;
  mailboxes: Mailboxes;
  channels: Channels;
  courier: Courier;
  library(): Library;
  /** Where people reach Mazda, for the links in a reply. */
  publicUrl: string | undefined;
}
