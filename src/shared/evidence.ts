// The part of the composition root that the Durable Objects need. Through app.ts they would load every agent.

import { drizzle } from "drizzle-orm/d1";
import { d1Credentials } from "./access/store.ts";
import { d1Actions, d1Mailboxes } from "./agents/manager/store.ts";
import { d1Escalations } from "./agents/suzuki/store.ts";
import type { App } from "./app.ts";
import type { Archived } from "./backup/contracts/backup.ts";
import type { Books } from "./books/contracts/books.ts";
import type { Database } from "./core/platform/bulk.ts";
import { retrying } from "./core/platform/retry.ts";
import type { Clock } from "./core/time.ts";
import { d1Documents } from "./documents/store/documents.ts";
import { d1Entities } from "./documents/store/entities.ts";
import { DOCUMENTS_AS_SUBJECTS } from "./documents/store/subjects.ts";
import { d1Fleet } from "./fleet/store.ts";
import type { AgentState } from "./loop/contracts/agent-state.ts";
import type { LoopStores } from "./loop/contracts/deps.ts";
import { loopStores, queueWatches } from "./loop/store/index.ts";
import { runWritesOn } from "./loop/store/reviews.ts";
import { d1ModelCalls } from "./models/store.ts";
import type { Intuit, Vault } from "./quickbooks/contracts/intuit.ts";
import type { QuickBooks } from "./quickbooks/contracts/quickbooks.ts";
import { configuredIntuit, type IntuitEnv } from "./quickbooks/intuit/index.ts";
import { vaultOf } from "./quickbooks/intuit/vault.ts";
import { d1Retention } from "./work/retention.ts";
import { d1Audit } from "./work/store/audit.ts";
import { d1Crons } from "./work/store/crons.ts";
import { d1IdempotencyKeys } from "./work/store/idempotency.ts";
import { d1Jobs } from "./work/store/jobs.ts";
import { d1Notices } from "./work/store/notices.ts";

/** The D1 stores, which the Durable Objects' outboxes write to as well. */
export type Evidence = Clock &
  LoopStores &
  Pick<
    App,
    | "documents"
    | "entities"
    | "idempotencyKeys"
    | "jobs"
    | "audit"
    | "credentials"
    | "modelCalls"
    | "notices"
    | "actions"
    | "crons"
    | "retention"
    | "mailboxes"
    | "fleet"
    | "escalations"
  >;

export interface EvidenceEnv {
  DB: D1Database;
  INTAKE: Queue<string>;
  SCANS: Queue<string>;
  READINGS: Queue<string>;
  JOBS: Queue<string>;
  INBOX: Queue<string>;
  HUNTS: Queue<string>;
  NOTICES: Queue<string>;
}

export interface BooksEnv {
  BOOKS: { getByName(entity: string): Books & Archived };
}

export type QuickBooksEnv = EvidenceEnv &
  BooksEnv &
  IntuitEnv & {
    AGENT: { getByName(agent: string): AgentState };
    QUICKBOOKS: { getByName(entity: string): QuickBooks };
  };

export const clock: Clock = {
  now: () => new Date(),
  newId: (prefix) => `${prefix}_${crypto.randomUUID().replaceAll("-", "").slice(-16)}`,
};

export const createIntuit = (env: IntuitEnv): Intuit | string => configuredIntuit(env, clock);

/** Every query goes through this. */
export const databaseOf = ({ DB }: Pick<EvidenceEnv, "DB">): Database => drizzle(retrying(DB));

export const createVault = ({ MAZDA_QUICKBOOKS_CLIENT_SECRET: secret }: IntuitEnv, entity: string): Vault | null =>
  secret ? vaultOf(secret, entity) : null;

export function createEvidence(env: EvidenceEnv): Evidence {
  const db = databaseOf(env);
  const jobs = d1Jobs(db, env.JOBS, clock, { answer: env.INBOX, mattermost: env.INBOX, hunt: env.HUNTS });
  const notices = d1Notices(db, env.NOTICES, clock);
  const loop = loopStores(db, { ...clock, jobs, notices }, DOCUMENTS_AS_SUBJECTS);
  const lanes = { intake: env.INTAKE, scans: env.SCANS, model: env.READINGS };
  const documents = d1Documents(db, lanes, clock, runWritesOn(db, clock));
  return {
    ...clock,
    ...loop,
    documents: {
      ...documents,
      async settle(...given) {
        const overtaken = await documents.settle(...given);
        await queueWatches({ ...loop, jobs });
        return overtaken;
      },
    },
    entities: d1Entities(db),
    idempotencyKeys: d1IdempotencyKeys(db, clock),
    jobs,
    audit: d1Audit(db),
    credentials: d1Credentials(db, clock),
    modelCalls: d1ModelCalls(db),
    notices,
    actions: d1Actions(db),
    crons: d1Crons(db, clock),
    retention: d1Retention(db, clock),
    fleet: d1Fleet(db, clock),
    mailboxes: d1Mailboxes(db, jobs, clock),
    escalations: d1Escalations(db),
  };
}
