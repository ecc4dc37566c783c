// One status, one list of failures and one pruning, made from what each module tells of its own tables.
import { sql } from "drizzle-orm";
import { writes } from "../core/platform/writes.ts";
import { Refusal } from "../core/refusal.ts";
import { DAY_MS } from "../core/time.ts";
import { audit } from "./contracts/audit.ts";
import type { WorkDeps } from "./contracts/deps.ts";
import { type Failure, FailureKind, splitId } from "./contracts/failures.ts";
import type { ModuleUpkeep, WithDb } from "./contracts/module-upkeep.ts";
import type { Upkeep } from "./contracts/upkeep.ts";
import { retryJob } from "./notices/actions.ts";
import { prune } from "./retention.ts";
import { jobIsPending } from "./store/jobs.ts";
import { noticeIsPending } from "./store/notices.ts";
import { idempotencyKeys, jobs, notices } from "./tables.ts";

/** Of each kind. More come up as these are dealt with. */
const MOST_FAILURES = 1_000;

export const upkeep: ModuleUpkeep<WorkDeps> = {
  pending: (db, now) => [db.$count(jobs, jobIsPending(now)), db.$count(notices, noticeIsPending(now))],
  failures: {
    job: {
      query: `select id, 'The job ' || id as title, reason,
          case kind when 'hunt' then '/escalations/' || (payload ->> 'escalation_id')
            when 'action' then '/manager/actions' end as path
        from jobs where status = 'failed'`,
      retry: (deps, id) => retryJob(deps, id).then(() => true),
    },
    notice: {
      query: `select message_id as id, 'Sending the notice: ' || title as title, delivery_reason as reason, path
        from notices indexed by notices_open where closed_at is null and delivery = 'failed'`,
      retry: (deps, id) => deps.notices.resend(id),
    },
  },
  expiring: [
    [idempotencyKeys.at, 30 * DAY_MS],
    [writes.at, DAY_MS],
  ],
  walked: { notices: { table: notices, dated: sql`old.raised_at` } },
  needs: { notices: [sql`old.closed_at is null or old.mark is not null or old.next_attempt_at is not null`] },
};

export function createUpkeep<Deps extends WorkDeps>(modules: ModuleUpkeep<Deps>[], depsOf: () => WithDb<Deps>): Upkeep {
  const sources = FailureKind.options.flatMap((kind) =>
    modules.flatMap(({ failures }) => (failures?.[kind] ? { kind, ...failures[kind] } : [])),
  );
  return {
    async pending() {
      const { db, now } = depsOf();
      const counts = modules.flatMap(({ pending }) => pending?.(db, now().getTime()) ?? []);
      return (await db.get<{ total: number }>(sql`select ${sql.join(counts, sql` + `)} as total`)).total;
    },

    waiting: async () => (await Promise.all(modules.map(({ waiting }) => waiting?.(depsOf()) ?? []))).flat(),

    async announce() {
      await Promise.all(modules.map(({ announce }) => announce?.(depsOf())));
    },

    async failures() {
      const d1 = depsOf().db.$client;
      // One query cannot hold them all: D1 takes five terms of a union.
      const found = await d1.batch<Omit<Failure, "kind">>(
        sources.map(({ query }) => d1.prepare(`${query} order by +rowid desc limit ${MOST_FAILURES}`)),
      );
      return sources.flatMap(({ kind }, at) =>
        (found[at]?.results ?? []).map((row) => ({ ...row, id: `${kind}:${row.id}`, kind, reason: row.reason ?? "" })),
      );
    },

    async retry(failureId, actor) {
      const [kind, id] = splitId(failureId);
      if (!(await sources.find((source) => source.kind === kind)?.retry(depsOf(), id))) {
        throw new Refusal(404, `${failureId} is not among the failures. It may have been retried already.`);
      }
      await audit(depsOf(), actor, "failure.retried", failureId, null);
    },

    async checkErasable(agent) {
      for (const { checkErasable } of modules) await checkErasable?.(depsOf(), agent);
    },

    async erase(agent) {
      for (const { erase } of modules) await erase?.(depsOf(), agent);
    },

    prune: (place) => prune(depsOf(), modules, place),
  };
}
