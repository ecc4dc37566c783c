import { and, eq, gt, isNotNull, type SQL, sql } from "drizzle-orm";
import { toPage } from "../../core/page.ts";
import type { Database } from "../../core/platform/bulk.ts";
import type { Clock } from "../../core/time.ts";
import { DOCUMENT_IS_PENDING } from "../../documents/store/document-work.ts";
import { ENTITIES_WITH_DOCUMENTS } from "../../documents/store/entities.ts";
import { documents } from "../../documents/tables/documents.ts";
import { trainerJob } from "../../loop/contracts/reviews.ts";
import { reviewIsDue } from "../../loop/store/reviews.ts";
import { WATCHES_BEHIND } from "../../loop/store/watches.ts";
import { cronFirings, owedReviews } from "../../loop/tables.ts";
import type { Jobs } from "../contracts/jobs.ts";
import type { Pile, Upkeep } from "../contracts/upkeep.ts";
import { jobs } from "../tables/jobs.ts";
import { notices } from "../tables/notices.ts";
import { jobIsPending } from "./jobs.ts";
import { noticeIsPending } from "./notices.ts";

async function pile(db: Database, where: SQL | undefined): Promise<Pile> {
  const { id, name, reason } = documents;
  // Beside one max(), SQLite takes the other columns from the row that has it.
  const [row] = await db
    .select({ count: sql<number>`count(*)`, seq: sql<number>`max(${documents.seq})`, id, name, reason })
    .from(documents)
    .where(where);
  if (!row?.count) return { count: 0, newest: null };
  const { count, ...newest } = row;
  return { count, newest };
}

/** The index of statuses begins with the entity. Without this the sweep would read every document each minute. */
const withStatus = (status: "held" | "failed"): SQL | undefined =>
  and(sql`${documents.entity} in (${sql.raw(ENTITIES_WITH_DOCUMENTS)})`, eq(documents.status, status));

const WAITING = and(isNotNull(documents.next_attempt_at), isNotNull(documents.reason));
const NO_EXECUTOR = eq(documents.reason_code, "no_executor");

const TRAINER_GAVE_UP = sql`exists (select 1 from jobs where id = ${trainerJob().id} and status = 'failed')`;

export const d1Upkeep = (db: Database, queue: Pick<Jobs, "add">, clock: Clock): Upkeep => ({
  async pending() {
    const now = clock.now().getTime();
    const counts = [
      db.$count(jobs, jobIsPending(now)),
      db.$count(documents, DOCUMENT_IS_PENDING),
      sql`iif(${TRAINER_GAVE_UP}, 0, ${db.$count(owedReviews, reviewIsDue(now))})`,
      db.$count(notices, noticeIsPending(now)),
      sql`(select count(*) from (${WATCHES_BEHIND}) where job is not 'failed')`,
    ];
    return (await db.get<{ total: number }>(sql`select ${sql.join(counts, sql` + `)} as total`)).total;
  },

  async backlog() {
    const [held, failed, waiting, no_executor] = await Promise.all([
      pile(db, withStatus("held")),
      pile(db, and(withStatus("failed"), sql`${documents.reason_code} is not 'voided'`)),
      pile(db, WAITING),
      pile(db, and(WAITING, NO_EXECUTOR)),
    ]);
    return { held, failed, waiting, no_executor };
  },

  async jobs({ limit, cursor, status }) {
    const seq = sql<number>`rowid`;
    const rows = await db
      .select({ seq, id: jobs.id, kind: jobs.kind, status: jobs.status, reason: jobs.reason, attempts: jobs.attempts })
      .from(jobs)
      .where(and(gt(seq, Number(cursor ?? 0)), status && eq(jobs.status, status)))
      .orderBy(seq)
      .limit(limit + 1);
    return toPage(rows, limit, ({ seq: _, ...job }) => job);
  },

  async retry(jobId) {
    const { id, kind, payload } = jobs;
    const found = await db.select({ id, kind, payload }).from(jobs).where(eq(id, jobId));
    await queue.add(found);
    return found.length > 0;
  },

  async recordFiring(cron, periodMs) {
    const last_at = clock.now().getTime();
    const missed = sql`missed + max(0, cast(round((${last_at} - last_at) * 1.0 / ${periodMs}) as integer) - 1)`;
    await db
      .insert(cronFirings)
      .values({ cron, last_at })
      .onConflictDoUpdate({ target: cronFirings.cron, set: { last_at, missed } });
  },

  firings: () => db.select().from(cronFirings),

  async forgetMissed() {
    await db.update(cronFirings).set({ missed: 0 });
  },
});
