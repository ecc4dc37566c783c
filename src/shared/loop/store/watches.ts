import { and, asc, desc, eq, gt, lt, ne, not, or, type SQL, sql } from "drizzle-orm";
import { canonicalJson } from "../../core/digest.ts";
import { toPage } from "../../core/page.ts";
import { among, type Database } from "../../core/platform/bulk.ts";
import type { Regressions } from "../contracts/regression.ts";
import type { Subjects } from "../contracts/subjects.ts";
import { type WatchedRun, type Watches, watchJob } from "../contracts/watch.ts";
import { cases, regressions, traces, watches } from "../tables.ts";
import { d1Cases } from "./cases.ts";
import { ANSWERED } from "./traces.ts";

const { seq, id, agent, revision_id, report, results } = regressions;

async function last(
  db: Database,
  condition: SQL | undefined,
  ...[name, revisionId, except]: Parameters<Regressions["previous"]>
): ReturnType<Regressions["previous"]> {
  const [row] = await db
    .select({ id, results })
    .from(regressions)
    .where(and(eq(agent, name), eq(revision_id, revisionId), ne(id, except), condition))
    .orderBy(desc(seq))
    .limit(1);
  return row ?? null;
}

export const d1Regressions = (db: Database): Regressions => ({
  async add(added, results) {
    const row = { id: added.id, agent: added.agent, revision_id: added.revision_id, report: added, results };
    await db.insert(regressions).values(row).onConflictDoNothing();
  },

  get: async (wanted) => (await db.select({ report }).from(regressions).where(eq(id, wanted)))[0]?.report ?? null,

  async list(name, { limit, cursor }) {
    const rows = await db
      .select({ seq, report })
      .from(regressions)
      .where(and(eq(agent, name), cursor ? lt(seq, Number(cursor)) : undefined))
      .orderBy(desc(seq))
      .limit(limit + 1);
    return toPage(rows, limit, (row) => row.report);
  },

  previous: (...which) => last(db, undefined, ...which),
  reference: (...which) => last(db, sql`${report} ->> 'outcome' != 'steady'`, ...which),
});

const lastRun = (agent: SQL): SQL<number> =>
  sql`coalesce((select seq from traces where traces.agent = ${agent} and mode = 'live' and ${NO_OUTAGE}
    order by seq desc limit 1), 0)`;
const casesStamp = (agent: SQL): SQL<number> => sql`(select total(version) from cases where cases.agent = ${agent})`;

/** A case is named for the subject that was corrected, or for the run. */
const ITS_CASE = and(eq(cases.agent, traces.agent), sql`${cases.id} in (${traces.subject}, ${traces.id})`);
/** A subject that is run again was held or failed before, so it would lean any revision's record to failure. */
const FIRST_ATTEMPT = sql`not exists (select 1 from traces as earlier
  where earlier.subject = ${traces.subject} and earlier.mode = 'live' and earlier.seq < ${traces.seq}
    and coalesce(earlier.outage, 'null') = 'null')`;
const NO_OUTAGE = sql`coalesce(${traces.outage}, 'null') = 'null'`;

const HAD_LABELS = sql`coalesce(${traces.judgement} ->> 'labelled', 0)`;
const WHOSE_RUNS = sql`coalesce(watches.watch ->> 'leader', watches.agent)`;

const delegatedTo = (
  agent: string,
  revisionId: string,
): SQL => sql`exists (select 1 from json_each(${traces.tool_calls})
  where value ->> '$.run.agent' = ${agent} and value ->> '$.run.revision_id' = ${revisionId})`;

function liveRunsOf(agent: string, revisionId: string, leader?: string): SQL | undefined {
  const revision = leader ? delegatedTo(agent, revisionId) : eq(traces.revision_id, revisionId);
  return and(eq(traces.agent, leader ?? agent), eq(traces.mode, "live"), revision, ANSWERED);
}

/** A correction goes to the case that has the run's input, which may have been made from another run. */
async function labelsByInput(db: Database, runIds: string[]): Promise<Map<string, unknown>> {
  if (runIds.length === 0) return new Map();
  const { id, agent, input } = traces;
  const runs = await db.select({ id, agent, input }).from(traces).where(among(id, runIds));
  const inputs = runs.map((run) => run.input);
  const found = await d1Cases(db).withInputs(runs[0]?.agent ?? "", inputs);
  const labels = new Map(found.map((labelled) => [canonicalJson(labelled.input), labelled.expected]));
  return new Map(runs.map((run) => [run.id, labels.get(canonicalJson(run.input))]));
}

async function watchedRuns(
  db: Database,
  subjects: Subjects,
  where: SQL | undefined,
  order: SQL,
  limit: number,
): Promise<WatchedRun[]> {
  const { id, subject, output, tool_calls, judgement, started_at } = traces;
  const its = subjects.of(traces);
  const posted = sql`coalesce(${its.posted} and not ${its.corrected}, 0)`.mapWith(Boolean);
  const runs = await db
    .select({
      id,
      subject,
      output,
      tool_calls,
      judgement,
      started_at,
      expected: cases.expected,
      identity: cases.identity,
      posted,
    })
    .from(traces)
    .leftJoin(cases, ITS_CASE)
    .where(where)
    .orderBy(order)
    .limit(limit);
  const caseless = runs.filter((run) => run.subject === run.id && run.expected === null).map((run) => run.id);
  const labels = await labelsByInput(db, caseless);
  return runs.map((run) => ({ ...run, expected: run.expected ?? labels.get(run.id) ?? null }));
}

export const WATCHES_BEHIND: SQL = sql`
  select agent, (select status from jobs where id = ${watchJob("").id} || watches.agent) as job from watches
  where status = 'watching'
    and (seen_runs != ${lastRun(WHOSE_RUNS)} or seen_cases != ${casesStamp(WHOSE_RUNS)})`;

export const d1Watches = (db: Database, subjects: Subjects): Watches => ({
  async list(agent) {
    const rows = await db.select().from(watches).where(eq(watches.agent, agent)).orderBy(desc(sql`rowid`));
    return rows.map((row) => row.watch);
  },

  async put(watch, seen) {
    const { agent, revision_id, status } = watch;
    const row = { agent, revision_id, status, watch, ...seen };
    await db
      .insert(watches)
      .values(row)
      .onConflictDoUpdate({ target: [watches.agent, watches.revision_id], set: row });
  },

  seen: (agent) =>
    db.get(sql`select ${lastRun(sql`${agent}`)} as seen_runs, ${casesStamp(sql`${agent}`)} as seen_cases`),

  behind: () => db.all(WATCHES_BEHIND),

  async runs(agent, revisionId, { end, limit, labelled, leader }) {
    const its = subjects.of(traces);
    const where = and(
      liveRunsOf(agent, revisionId, leader),
      eq(HAD_LABELS, Number(labelled)),
      or(not(its.known), and(its.byWrapper, FIRST_ATTEMPT)),
    );
    const rows = await watchedRuns(db, subjects, where, (end === "first" ? asc : desc)(traces.seq), limit);
    return end === "first" ? rows : rows.reverse();
  },

  runsById: (ids) => watchedRuns(db, subjects, and(among(traces.id, ids), ANSWERED), asc(traces.seq), ids.length),

  async posted(agent, revisionId, { limit, cursor }) {
    const [watched] = await db.select({ watch: watches.watch }).from(watches).where(eq(watches.agent, agent)).limit(1);
    const { seq, id: run_id, subject, started_at, output } = traces;
    const corrected = sql`${cases.id} is not null`.mapWith(Boolean);
    const its = subjects.of(traces);
    const unheld = sql`${traces.judgement} ->> 'hold' is null`;
    const tookEffect = or(and(not(its.known), unheld), and(its.byWrapper, its.posted, or(unheld, not(its.corrected))));
    const rows = await db
      .select({ seq, run_id, subject, name: its.name, entity: its.entity, started_at, output, corrected })
      .from(traces)
      .leftJoin(cases, ITS_CASE)
      .where(and(liveRunsOf(agent, revisionId, watched?.watch.leader), tookEffect, gt(seq, Number(cursor ?? 0))))
      .orderBy(seq)
      .limit(limit + 1);
    return toPage(rows, limit, ({ seq: _, ...posted }) => posted);
  },
});
