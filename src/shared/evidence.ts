// The part of the composition root that the Durable Objects need. Through runtime.ts they would load every agent.

import { drizzle } from "drizzle-orm/d1";
import { d1Actions } from "./adapters/d1/actions.ts";
import { d1Agents } from "./adapters/d1/agents.ts";
import { d1Audit } from "./adapters/d1/audit.ts";
import type { Database } from "./adapters/d1/bulk.ts";
import { d1Cases } from "./adapters/d1/cases.ts";
import { d1Checkpoints } from "./adapters/d1/checkpoints.ts";
import { d1Credentials } from "./adapters/d1/credentials.ts";
import { d1Documents } from "./adapters/d1/documents.ts";
import { d1Entities } from "./adapters/d1/entities.ts";
import { d1Escalations } from "./adapters/d1/escalations.ts";
import { d1Failures } from "./adapters/d1/failures.ts";
import { d1Fleet } from "./adapters/d1/fleet.ts";
import { d1IdempotencyKeys } from "./adapters/d1/idempotency.ts";
import { d1Jobs } from "./adapters/d1/jobs.ts";
import { d1Mailboxes } from "./adapters/d1/mailboxes.ts";
import { d1ModelCalls } from "./adapters/d1/model-calls.ts";
import { d1Notices } from "./adapters/d1/notices.ts";
import { d1Proposals } from "./adapters/d1/proposals.ts";
import { d1Regressions } from "./adapters/d1/regressions.ts";
import { d1Retention } from "./adapters/d1/retention.ts";
import { retrying } from "./adapters/d1/retry.ts";
import { d1Reviews } from "./adapters/d1/reviews.ts";
import { d1Spans } from "./adapters/d1/spans.ts";
import { d1Traces } from "./adapters/d1/traces.ts";
import { d1Upkeep } from "./adapters/d1/upkeep.ts";
import { d1Watches } from "./adapters/d1/watches.ts";
import { configuredIntuit, type IntuitEnv } from "./adapters/quickbooks/index.ts";
import { vaultOf } from "./adapters/quickbooks/vault.ts";
import type { AgentState } from "./contracts/agent-state.ts";
import type { Archived } from "./contracts/backup.ts";
import type { Books } from "./contracts/books.ts";
import type { Intuit, Vault } from "./contracts/intuit.ts";
import type { QuickBooks } from "./contracts/quickbooks.ts";
import type { Clock, Evidence } from "./contracts/services.ts";
import { withApprovalNotices } from "./loop/approval-notices.ts";
import { promptingWatches } from "./loop/watch/prompting.ts";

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
  const stores: Evidence = {
    ...clock,
    documents: d1Documents(db, { intake: env.INTAKE, scans: env.SCANS, model: env.READINGS }, clock),
    entities: d1Entities(db),
    idempotencyKeys: d1IdempotencyKeys(db, clock),
    traces: d1Traces(db, jobs),
    spans: d1Spans(db, clock),
    cases: d1Cases(db),
    proposals: withApprovalNotices(d1Proposals(db), notices),
    checkpoints: d1Checkpoints(db),
    jobs,
    audit: d1Audit(db),
    credentials: d1Credentials(db, clock),
    agents: d1Agents(db),
    modelCalls: d1ModelCalls(db),
    notices,
    watches: d1Watches(db),
    actions: d1Actions(db),
    regressions: d1Regressions(db),
    upkeep: d1Upkeep(db, jobs, clock),
    failures: d1Failures(db, env.NOTICES, clock),
    retention: d1Retention(db, clock),
    reviews: d1Reviews(db, clock),
    fleet: d1Fleet(db, clock),
    mailboxes: d1Mailboxes(db, jobs, clock),
    escalations: d1Escalations(db),
  };
  return promptingWatches(stores);
}
