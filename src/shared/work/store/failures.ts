import { and, eq, isNotNull, isNull, sql } from "drizzle-orm";
import { letters } from "../../agents/manager/tables.ts";
import type { Database } from "../../core/platform/bulk.ts";
import { deliver } from "../../core/platform/queue.ts";
import type { Clock } from "../../core/time.ts";
import { ENTITIES_WITH_DOCUMENTS } from "../../documents/store/entities.ts";
import { owedReviews, traces } from "../../loop/tables.ts";
import { type Failure, FailureKind, type Failures, MOST_FAILURES } from "../contracts/failures.ts";
import { notices } from "../tables/notices.ts";

/** Each gives an id, a title, a reason and a path. One query cannot hold them all: D1 takes five terms of a union. */
const QUERIES: Record<FailureKind, string> = {
  job: `select id, 'The job ' || id as title, reason,
      case kind when 'hunt' then '/escalations/' || (payload ->> 'escalation_id')
        when 'action' then '/manager/actions' end as path
    from jobs where status = 'failed'`,
  action: `select id, 'Posting: ' || summary as title, reason, '/manager/actions' as path
    from actions where owed = 1 and blocked`,
  message: `select agent || ':' || id as id, 'Answering ' || "from" || ' as ' || agent as title,
      coalesce(reply ->> 'reason', reason) as reason, null as path
    from letters where status = 'failed' or reply ->> 'status' = 'failed'`,
  review: `select id, 'The review of ' || id as title, failure as reason,
      iif(exists (select 1 from traces where traces.id = owed_reviews.id), '/runs/', '/documents/') || id as path
    from owed_reviews where failure is not null`,
  notice: `select message_id as id, 'Sending the notice: ' || title as title, delivery_reason as reason, path
    from notices indexed by notices_open where closed_at is null and delivery = 'failed'`,
  document: `select id, 'Reading ' || name as title, reason, '/documents/' || id as path from documents
    where entity in (${ENTITIES_WITH_DOCUMENTS}) and status = 'failed' and reason_code is not 'voided'`,
};

export const d1Failures = (db: Database, noticeQueue: Queue<string>, clock: Clock): Failures => ({
  async list() {
    const kinds = FailureKind.options;
    const found = await db.$client.batch<Omit<Failure, "kind">>(
      kinds.map((kind) => db.$client.prepare(`${QUERIES[kind]} order by +rowid desc limit ${MOST_FAILURES}`)),
    );
    return kinds.flatMap((kind, at) =>
      (found[at]?.results ?? []).map((row) => ({ ...row, id: `${kind}:${row.id}`, kind, reason: row.reason ?? "" })),
    );
  },

  async resendNotice(messageId) {
    const rows = await db
      .update(notices)
      .set({ delivery: "owed", attempts: 0, next_attempt_at: clock.now().getTime() })
      .where(and(isNull(notices.closed_at), eq(notices.message_id, messageId), eq(notices.delivery, "failed")))
      .returning({ seq: notices.seq });
    if (rows.length > 0) await deliver(noticeQueue, [messageId]);
    return rows.length > 0;
  },

  async reviewAgain(id) {
    const rows = await db
      .update(owedReviews)
      .set({ due_at: 0 })
      .where(and(eq(owedReviews.id, id), isNotNull(owedReviews.failure)))
      .returning({ id: owedReviews.id });
    return rows.length > 0;
  },

  async answerAgain(agent, messageId, runId) {
    const failed = and(eq(letters.agent, agent), eq(letters.id, messageId), eq(letters.status, "failed"));
    const gaveNoReply = sql`json_type(coalesce(${traces.output}, 'null')) != 'text'`;
    const [, rows] = await db.batch([
      db
        .update(traces)
        .set({ id: clock.newId("run") })
        .where(and(eq(traces.id, runId), gaveNoReply, sql`exists (select 1 from ${letters} where ${failed})`)),
      db.update(letters).set({ status: "queued", reason: null }).where(failed).returning({ id: letters.id }),
    ]);
    return rows.length > 0;
  },
});
