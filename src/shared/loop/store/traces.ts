import { and, desc, eq, lt, sql } from "drizzle-orm";
import { toPage } from "../../core/page.ts";
import { among, type Database, insertions, runAll } from "../../core/platform/bulk.ts";
import { REFUSED } from "../../core/verdict.ts";
import type { Jobs } from "../../work/contracts/jobs.ts";
import { trainerJob } from "../contracts/reviews.ts";
import type { Subjects } from "../contracts/subjects.ts";
import type { Trace, Traces } from "../contracts/trace.ts";
import { traces } from "../tables.ts";
import { oweRuns } from "./reviews.ts";

const toTrace = ({ seq: _, ...trace }: typeof traces.$inferSelect): Trace => trace;

async function store(db: Database, jobs: Jobs, rows: Trace[], first: D1PreparedStatement[] = []): Promise<void> {
  const owing = oweRuns(db, rows);
  await runAll(db, [...first, ...insertions(db, traces, rows), ...owing]);
  if (owing.length > 0) await jobs.nudge(trainerJob());
}

/** A run that the model never answered says nothing of a wrapper. */
export const ANSWERED = sql`(coalesce(${traces.outage}, 'null') = 'null' and ${traces.judgement} ->> 'failure_type' is not ${REFUSED})`;

/**
 * Its case, which is named for its subject or for itself, has another answer. A field that the run left empty was
 * not misread, and a run that came with labels has been judged by them already.
 */
const CORRECTED = sql`(traces.mode = 'live' and not coalesce(traces.judgement ->> 'labelled', 0) and exists (
  select 1 from cases where cases.agent = traces.agent and cases.id in (traces.subject, traces.id) and
    case json_type(cases.expected)
      when 'text' then json_type(traces.output) = 'text' and trim(traces.output ->> '$') != trim(cases.expected ->> '$')
      when 'object' then exists (select 1 from json_each(cases.expected) as label
        join json_each(traces.output) as given on given.key = label.key where lower(given.atom) != lower(label.atom))
    end))`;

export const d1Traces = (db: Database, jobs: Jobs, { excused }: Subjects): Traces => ({
  async renameUnanswered(id, newId) {
    const gaveNoText = sql`json_type(coalesce(${traces.output}, 'null')) != 'text'`;
    await db
      .update(traces)
      .set({ id: newId })
      .where(and(eq(traces.id, id), gaveNoText));
  },

  add: (rows) => store(db, jobs, rows),
  replaceInterrupted(trace) {
    // Deleted and not updated, so that the finished run is the newest to whatever reads runs in order.
    const removal = db.$client.prepare("delete from traces where id = ? and outage ->> '$.reason' is not null");
    return store(db, jobs, [trace], [removal.bind(trace.id)]);
  },
  async figures(agent, limit) {
    const rows = await db
      .select({
        started_at: traces.started_at,
        revision_id: traces.revision_id,
        passed: sql<number>`not ${CORRECTED} and (judgement ->> 'verdict' = 'pass'
          or (judgement ->> 'hold' is null and coalesce(judgement ->> 'failure_type' = ${excused}, 0)))`,
        cost_microdollars: sql<number>`usage ->> 'cost_microdollars'`,
      })
      .from(traces)
      .where(and(eq(traces.agent, agent), eq(traces.mode, "live"), ANSWERED))
      .orderBy(desc(traces.seq))
      .limit(limit);
    return rows.reverse();
  },
  get: async (ids) => (await db.select().from(traces).where(among(traces.id, ids))).map(toTrace),
  corrected: async (ids) =>
    (
      await db
        .select({ id: traces.id })
        .from(traces)
        .where(and(among(traces.id, ids), CORRECTED))
    ).map(({ id }) => id),
  async list(agent, { limit, cursor, mode, verdict, in_hindsight, entity }) {
    const judged = sql`${traces.judgement} ->> '$.verdict'`;
    const rows = await db
      .select()
      .from(traces)
      .where(
        and(
          eq(traces.agent, agent),
          eq(traces.mode, mode),
          verdict && eq(in_hindsight ? sql`iif(${CORRECTED}, 'fail', ${judged})` : judged, verdict),
          entity ? sql`coalesce(${traces.input} ->> 'entity', ${entity}) = ${entity}` : undefined,
          cursor ? lt(traces.seq, Number(cursor)) : undefined,
        ),
      )
      .orderBy(desc(traces.seq))
      .limit(limit + 1);
    return toPage(rows, limit, toTrace);
  },
});
