import type { BooksDeps } from "../../../books/contracts/deps.ts";
import type { Clock } from "../../../core/time.ts";
import type { DocumentsDeps } from "../../../documents/contracts/deps.ts";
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
    DocumentsDeps,
    Pick<QuickBooksDeps, "quickbooks"> {
  actions: Actions;
  mailboxes: Mailboxes;
  channels: Channels;
  courier: Courier;
  library(): Library;
  /** Where people reach Mazda, for the links in a reply. */
  publicUrl: string | undefined;
}
