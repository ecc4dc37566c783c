import { drizzle } from "drizzle-orm/d1";
import { d1Audit } from "./adapters/d1/audit.ts";
import { d1Cases } from "./adapters/d1/cases.ts";
import { d1Documents } from "./adapters/d1/documents.ts";
import { d1Jobs } from "./adapters/d1/jobs.ts";
import { d1Traces } from "./adapters/d1/traces.ts";
import { createExecutor } from "./adapters/executor.ts";
import { extractText } from "./adapters/extract/index.ts";
import { r2Files } from "./adapters/r2.ts";
import type { Books } from "./contracts/books.ts";
import type { Clock, Evidence, Judge, Services } from "./contracts/services.ts";

export interface EvidenceEnv {
  DB: D1Database;
  INTAKE: Queue<string>;
  SCANS: Queue<string>;
  JOBS: Queue<string>;
}

export interface BooksEnv {
  BOOKS: { getByName(entity: string): Books };
}

export interface Env extends EvidenceEnv, BooksEnv {
  FILES: R2Bucket;
  JUDGE: Judge;
  MAZDA_TOKEN?: string;
  MAZDA_WEBHOOK_SECRET?: string;
  MAZDA_EXECUTOR_URL?: string;
  MAZDA_EXECUTOR_TOKEN?: string;
}

export const clock: Clock = {
  now: () => new Date(),
  newId: (prefix) => `${prefix}_${crypto.randomUUID().replaceAll("-", "").slice(-16)}`,
};

export function createEvidence(env: EvidenceEnv): Evidence {
  const db = drizzle(env.DB);
  return {
    ...clock,
    documents: d1Documents(db, { intake: env.INTAKE, scans: env.SCANS }, clock),
    traces: d1Traces(db),
    cases: d1Cases(db),
    jobs: d1Jobs(db, env.JOBS, clock),
    audit: d1Audit(db),
  };
}

export const createServices = (env: Env): Services => ({
  ...createEvidence(env),
  files: r2Files(env.FILES),
  judge: env.JUDGE,
  books: (entity) => env.BOOKS.getByName(entity),
  extractText,
  executor: env.MAZDA_EXECUTOR_URL
    ? createExecutor({ url: env.MAZDA_EXECUTOR_URL, token: env.MAZDA_EXECUTOR_TOKEN ?? "" })
    : null,
});
