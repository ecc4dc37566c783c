import { and, eq, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import { DAY_MS } from "../core/time.ts";
import {
  jobStatus,
  type ModuleUpkeep,
  NOTICED_PATHS,
  type PruneStep,
  type WithDb,
} from "../work/contracts/module-upkeep.ts";
import { ROWS_A_STEP } from "../work/contracts/retention.ts";
import type { LoopDeps } from "./contracts/deps.ts";
import { OPEN_STATUSES } from "./contracts/proposal.ts";
import { trainerJob } from "./contracts/reviews.ts";
import { reviewIsDue } from "./store/reviews.ts";
import { WATCHES_BEHIND } from "./store/watches.ts";
import {
  approvals,
  cases,
  checkpoints,
  deletedCases,
  experiments,
  keptRuns,
  owedReviews,
  pairs,
  proposals,
  regressions,
  reviews,
  spans,
  studies,
  traces,
  watches,
} from "./tables.ts";

/** Spans and shared runs are used for a day. */
const EXPIRED_MS = 2 * DAY_MS;

const WATCHED_REVISIONS = sql`
  select agent, revision_id from watches where status = 'watching'
  union select agent, watch ->> '$.baseline.revision_id' from watches where status = 'watching'`;

const RUNS_OF_LIVE_EXPERIMENTS = sql`
  select pair -> side.value ->> 'run_id' from pairs, json_each('["baseline","candidate"]') as side
  where proposal_id in (select id from proposals
    where status in ${OPEN_STATUSES} or (agent, revision_id) in (${WATCHED_REVISIONS}))`;

const RUN_IS_NEEDED = [
  sql`exists (select 1 from owed_reviews where id = old.id)`,
  sql`${jobStatus(sql`'run:' || old.id`)} is not null`,
  // By subject, because a watch counts only a document's first reading and must still see that there was one.
  sql`old.mode = 'live' and exists (select 1 from traces as same indexed by traces_by_subject
    where same.subject = old.subject and same.mode = 'live' and (same.agent, same.revision_id) in (${WATCHED_REVISIONS}))`,
  sql`old.mode != 'live' and old.id in (${RUNS_OF_LIVE_EXPERIMENTS})`,
  sql`'/runs/' || old.id in ${NOTICED_PATHS}`,
  // An agent with no run at all would pass for a new one, whose first revision an adoption may replace.
  sql`not exists (select 1 from traces where agent = old.agent and mode = old.mode and seq > old.seq)`,
];

const REGRESSION_IS_NEEDED = [
  sql`'/v1/regressions/' || old.id || '/report' in ${NOTICED_PATHS}`,
  // The next night compares with a revision's last run, and with its last that was not steady.
  sql`not exists (select 1 from regressions where agent = old.agent and revision_id = old.revision_id and seq > old.seq
    and (old.report ->> 'outcome' is 'steady' or report ->> 'outcome' is not 'steady'))`,
];

/** Drops the workings of one rejected or superseded proposal's experiment. Its summary and gates stay. */
const pruneExperiment: PruneStep<LoopDeps> = async ({ db, files }, { from, before }) => {
  const [found] = await db.all<{ id: string }>(sql`select id from proposals as old
      where status in ('rejected', 'superseded') and created_at >= ${from} and created_at < ${before}
        and not exists (select 1 from approvals where proposal_id = old.id and at >= ${before})
        and (exists (select 1 from pairs where proposal_id = old.id)
          or exists (select 1 from checkpoints where id = 'experiment:' || old.id))
      limit 1`);
  if (!found) return null;
  // The files go first: once the rows are gone, nothing would lead to them.
  if (await files.removeUnder(`experiments/${found.id}/`)) {
    const some = db.select({ seq: pairs.seq }).from(pairs).where(eq(pairs.proposal_id, found.id)).limit(ROWS_A_STEP);
    await db.batch([
      db.delete(pairs).where(inArray(pairs.seq, some)),
      db.delete(checkpoints).where(eq(checkpoints.id, `experiment:${found.id}`)),
    ]);
  }
  return 0;
};

/** The notices whose ids begin with one of these, a colon and the agent's name. */
const AGENT_NOTICES = ["budget", "outage", "invariant", "rollback", "process", "message"];

async function erase({ db, files, notices }: WithDb<LoopDeps>, agent: string): Promise<void> {
  const idsIn = (table: string): SQL => sql`(select id from ${sql.identifier(table)} where agent = ${agent})`;
  const ids = async (query: SQL): Promise<string[]> => (await db.all<{ id: string }>(query)).map(({ id }) => id);
  const [proposalIds, runIds] = [idsIn("proposals"), idsIn("traces")];
  // Files and notices go first: once the rows are gone, nothing would lead to them.
  const folders = (await ids(sql`select id from ${proposalIds}`)).map((id) => `experiments/${id}/`);
  for (const folder of [...folders, `regressions/${agent}/`]) while (!(await files.removeUnder(folder)));
  await notices.close(
    await ids(sql`select id from notices where closed_at is null and (
      substr(id, instr(id, ':') + 1) in (select id from ${proposalIds} union select id from ${idsIn("regressions")})
      or exists (select 1 from json_each(${JSON.stringify(AGENT_NOTICES)})
        where instr(notices.id || ':', value || ':' || ${agent} || ':') = 1))`),
  );
  await db.batch([
    db.delete(checkpoints).where(sql`id in (select 'experiment:' || id from ${proposalIds})`),
    db
      .delete(checkpoints)
      .where(inArray(checkpoints.id, [`study:${agent}`, `search:${agent}`, `regression:${agent}`, `check:${agent}`])),
    db.delete(keptRuns).where(sql`run ->> '$.showing.run_id' in ${runIds}`),
    db.delete(owedReviews).where(sql`id in ${runIds}`),
    ...[pairs, experiments, approvals].map((table) => db.delete(table).where(sql`proposal_id in ${proposalIds}`)),
    ...[traces, cases, deletedCases, proposals, studies, reviews, watches, regressions].map((table) =>
      db.delete(table).where(eq(table.agent, agent)),
    ),
  ]);
}

export const upkeep: ModuleUpkeep<LoopDeps> = {
  pending: (db, now) => [
    sql`iif(${jobStatus(trainerJob().id)} is 'failed', 0, ${db.$count(owedReviews, reviewIsDue(now))})`,
    sql`(select count(*) from (${WATCHES_BEHIND}) where job is not 'failed')`,
  ],
  failures: {
    review: {
      query: `select id, 'The review of ' || id as title, failure as reason,
          iif(exists (select 1 from traces where traces.id = owed_reviews.id), '/runs/', '/documents/') || id as path
        from owed_reviews where failure is not null`,
      async retry({ db, jobs }, id) {
        const failed = and(eq(owedReviews.id, id), isNotNull(owedReviews.failure));
        const owed = (await db.update(owedReviews).set({ due_at: 0 }).where(failed).returning()).length > 0;
        if (owed) await jobs.add([trainerJob()]);
        return owed;
      },
    },
  },
  expiring: [
    [spans.seen_at, EXPIRED_MS],
    [keptRuns.at, EXPIRED_MS],
  ],
  walked: {
    traces: { table: traces, dated: sql`old.started_at`, dependent: reviews.id },
    regressions: { table: regressions, dated: sql`old.report ->> 'finished_at'` },
  },
  needs: { traces: RUN_IS_NEEDED, regressions: REGRESSION_IS_NEEDED },
  erase,
  prunes: { experiments: pruneExperiment },
};
