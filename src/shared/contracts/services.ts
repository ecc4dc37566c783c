import type { Credentials } from "./access.ts";
import type { Actions } from "./actions.ts";
import type { Answer, Setting } from "./agent-package.ts";
import type { AgentState } from "./agent-state.ts";
import type { Agents, Profile } from "./agents.ts";
import type { Audit } from "./audit.ts";
import type { Books } from "./books.ts";
import type { Cases } from "./case.ts";
import type { Channels } from "./channels.ts";
import type { Converse } from "./conversation.ts";
import type { Disk } from "./disk.ts";
import type { Documents, Files } from "./documents.ts";
import type { Entities } from "./entities.ts";
import type { Block, Escalations } from "./escalation.ts";
import type { Executor } from "./executor.ts";
import type { Failures } from "./failures.ts";
import type { Fleet } from "./fleet.ts";
import type { IdempotencyKeys } from "./idempotency.ts";
import type { Jobs } from "./jobs.ts";
import type { Letta } from "./letta.ts";
import type { Library } from "./library.ts";
import type { Courier, Mailboxes } from "./mailbox.ts";
import type { JsonSchema, ModelService, Tariff } from "./model.ts";
import type { Notices, Notifier } from "./notices.ts";
import type { Proposals } from "./proposal.ts";
import type { QuickBooks } from "./quickbooks.ts";
import type { Reader } from "./reader.ts";
import type { Regressions } from "./regression.ts";
import type { Retention } from "./retention.ts";
import type { Reviews } from "./reviews.ts";
import type { Probe, SdkTask } from "./sdk.ts";
import type { SpanExport, Spans } from "./spans.ts";
import type { ModelCalls } from "./spend.ts";
import type { Traces } from "./trace.ts";
import type { Upkeep } from "./upkeep.ts";
import type { Judgement } from "./verdict.ts";
import type { Watches } from "./watch.ts";
import type { Checkpoints } from "./workflow.ts";
import type { Workshop } from "./workshop.ts";

export interface Clock {
  now(): Date;
  newId(prefix: string): string;
}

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

export type RuleEvaluation = Exclude<Profile["evaluation"], "model_judge">;

export interface Judge {
  judge(evaluation: RuleEvaluation, answers: Answer[], setting: Setting, schema?: JsonSchema): Promise<Judgement[]>;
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
}
