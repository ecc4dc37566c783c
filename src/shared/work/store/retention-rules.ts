// What may be pruned once it is old. Each condition is on a row called `old`.
import { type SQL, sql } from "drizzle-orm";
import { SUZUKI } from "../../agents/suzuki/contracts/hunt.ts";
import { OPEN_STATUSES } from "../../loop/contracts/proposal.ts";
import type { Walked } from "../contracts/retention.ts";

const WATCHED_REVISIONS = sql`
  select agent, revision_id from watches where status = 'watching'
  union select agent, watch ->> '$.baseline.revision_id' from watches where status = 'watching'`;

const RUNS_OF_LIVE_EXPERIMENTS = sql`
  select pair -> side.value ->> 'run_id' from pairs, json_each('["baseline","candidate"]') as side
  where proposal_id in (select id from proposals
    where status in ${OPEN_STATUSES} or (agent, revision_id) in (${WATCHED_REVISIONS}))`;

const DOCUMENT_IS_UNSETTLED = sql`exists (select 1 from documents where id = old.subject and status != 'posted')`;

const linkedFromANotice = (path: SQL): SQL =>
  sql`exists (select 1 from notices indexed by notices_open where closed_at is null and path = ${path})`;

const RUN_IS_NEEDED = [
  DOCUMENT_IS_UNSETTLED,
  sql`exists (select 1 from owed_reviews where id = old.id)`,
  sql`exists (select 1 from jobs where id = 'run:' || old.id)`,
  // Without it, a message whose run was made and whose reply was not yet stored would be answered anew.
  sql`exists (select 1 from letters where agent = old.agent and id = substr(old.subject, length('message:') + 1)
    and +status != 'answered')`,
  // By subject, because a watch counts only a document's first reading and must still see that there was one.
  sql`old.mode = 'live' and exists (select 1 from traces as same indexed by traces_by_subject
    where same.subject = old.subject and same.mode = 'live' and (same.agent, same.revision_id) in (${WATCHED_REVISIONS}))`,
  sql`old.mode != 'live' and old.id in (${RUNS_OF_LIVE_EXPERIMENTS})`,
  sql`old.id in (select run_id from escalations
    where run_id is not null and status not in ('recorded', 'returned', 'merged', 'dismissed'))`,
  // A hunt's trace is its record, and what Suzuki's lessons are drawn from.
  sql`old.agent = ${SUZUKI} and old.mode = 'live'`,
  sql`old.id in (select substr(path, length('/runs/') + 1) from notices where closed_at is null and path like '/runs/%')`,
  // An agent with no run at all would pass for a new one, whose first revision an adoption may replace.
  sql`not exists (select 1 from traces where agent = old.agent and mode = old.mode and seq > old.seq)`,
];

export const RULES: Record<Walked, { dated: SQL; needed: SQL }> = {
  traces: { dated: sql`old.started_at`, needed: sql.join(RUN_IS_NEEDED, sql` or `) },
  // What was spent is totalled in the Agent object, not from these.
  model_calls: { dated: sql`old.at`, needed: DOCUMENT_IS_UNSETTLED },
  notices: {
    dated: sql`old.raised_at`,
    needed: sql`old.closed_at is null or old.mark is not null or old.next_attempt_at is not null`,
  },
  // The next night compares with a revision's last run, and with its last that was not steady.
  regressions: {
    dated: sql`old.report ->> 'finished_at'`,
    needed: sql`${linkedFromANotice(sql`'/v1/regressions/' || old.id || '/report'`)} or not exists (
      select 1 from regressions where agent = old.agent and revision_id = old.revision_id and seq > old.seq
        and (old.report ->> 'outcome' is 'steady' or report ->> 'outcome' is not 'steady'))`,
  },
};
