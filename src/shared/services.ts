import type { Credentials } from "./access/contracts/access.ts";
import type { Actions } from "./agents/manager/contracts/actions.ts";
import type { Channels } from "./agents/manager/contracts/channels.ts";
import type { Library } from "./agents/manager/contracts/library.ts";
import type { Courier, Mailboxes } from "./agents/manager/contracts/mailbox.ts";
import type { Block, Escalations } from "./agents/suzuki/contracts/escalation.ts";
import type { Workshop } from "./agents/suzuki/contracts/workshop.ts";
import type { Vault } from "./backup/contracts/backup.ts";
import type { Books } from "./books/contracts/books.ts";
import type { Entities } from "./books/contracts/entities.ts";
import type { Converse } from "./core/conversation.ts";
import type { Disk } from "./core/disk.ts";
import type { Files } from "./core/files.ts";
import type { IdempotencyKeys } from "./core/idempotency.ts";
import type { Clock } from "./core/time.ts";
import type { Documents } from "./documents/contracts/documents.ts";
import type { Executor } from "./documents/contracts/executor.ts";
import type { Reader } from "./documents/contracts/reader.ts";
import type { Fleet } from "./fleet/contracts/fleet.ts";
import type { Letta } from "./fleet/contracts/letta.ts";
import type { Probe, SdkTask } from "./fleet/contracts/sdk.ts";
import type { Roster } from "./fleet/roster.ts";
import type { AgentState } from "./loop/contracts/agent-state.ts";
import type { Agents, Profile } from "./loop/contracts/agents.ts";
import type { Cases } from "./loop/contracts/case.ts";
import type { ModelService, Tariff } from "./loop/contracts/model.ts";
import type { Proposals } from "./loop/contracts/proposal.ts";
import type { Regressions } from "./loop/contracts/regression.ts";
import type { Reviews } from "./loop/contracts/reviews.ts";
import type { Judge, Runtime } from "./loop/contracts/runtime.ts";
import type { SpanExport, Spans } from "./loop/contracts/spans.ts";
import type { ModelCalls } from "./loop/contracts/spend.ts";
import type { Traces } from "./loop/contracts/trace.ts";
import type { Watches } from "./loop/contracts/watch.ts";
import type { Checkpoints } from "./loop/contracts/workflow.ts";
import type { Recorder } from "./loop/spans/record.ts";
import type { QuickBooks } from "./quickbooks/contracts/quickbooks.ts";
import type { Audit } from "./work/contracts/audit.ts";
import type { Failures } from "./work/contracts/failures.ts";
import type { Jobs } from "./work/contracts/jobs.ts";
import type { Notices, Notifier } from "./work/contracts/notices.ts";
import type { Retention } from "./work/contracts/retention.ts";
import type { Upkeep } from "./work/contracts/upkeep.ts";

/** The D1 stores, which the Durable Objects' outboxes write to as well. */
export interface Evidence extends Clock {
  documents: Documents;
  entities: Entities;
  idempotencyKeys: IdempotencyKeys;
  traces: Traces;
  spans: Spans;
  cases: Cases;
  proposals: Proposals;
  checkpoints: Checkpoints;
  jobs: Jobs;
  audit: Audit;
  credentials: Credentials;
  agents: Agents;
  modelCalls: ModelCalls;
  notices: Notices;
  watches: Watches;
  actions: Actions;
  regressions: Regressions;
  upkeep: Upkeep;
  failures: Failures;
  retention: Retention;
  reviews: Reviews;
  mailboxes: Mailboxes;
  fleet: Fleet;
  escalations: Escalations;
}

/** Every port that the api and the scheduler work through. */
export interface Services extends Evidence, Reader {
  files: Files;
  disk: Disk;
  judge: Judge;
  /** Unmetered: use `Runtime.model`. Null when the service that the profile names is not configured. */
  model(profile: Profile): ModelService | null;
  /** Throws an `Outage` when the prices are configured wrongly. */
  tariff(model: string): Tariff;
  agent(name: string): AgentState;
  books(entity: string): Books;
  library(): Library;
  quickbooks(entity: string): QuickBooks;
  /** Reads an OTLP/JSON export of traces. */
  readSpans(body: unknown, agent: string | undefined, now: Date): SpanExport;
  /** The escalation blocks of a Trainer's report. */
  readBlocks(report: string): Promise<Block[]>;
  /** This application's own checkout, which our Trainer's escalations name. */
  repoPath: string | undefined;
  /** Where people reach Mazda, for the links in a reply. */
  publicUrl: string | undefined;
  /** Null when none is configured. */
  executor: Executor | null;
  /** These are behind the executor, and null without one. Unmetered, like `model`. */
  letta: Letta | null;
  workshop: Workshop | null;
  sdk: Converse<SdkTask> | null;
  /** Null without an executor. Throws an `Outage` when it cannot be reached. */
  probe: (() => Promise<Probe>) | null;
  notifier: Notifier | null;
  courier: Courier;
  channels: Channels;
  runtimeOf(agent: string): Promise<Runtime>;
  agentNames(): Promise<string[]>;
  roster(): Roster;
  recorder(): Promise<Recorder>;
  vault(): Vault;
}
