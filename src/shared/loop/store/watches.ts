import { and, asc, desc, eq, gt, isNull, lt, ne, or, type SQL, sql } from "drizzle-orm";
import { canonicalJson } from "../../core/digest.ts";
import { toPage } from "../../core/page.ts";
import { among, type Database } from "../../core/platform/bulk.ts";
import { documents } from "../../documents/tables/documents.ts";
import type { Regressions } from "../contracts/regression.ts";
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

const NO_DOCUMENT = isNull(documents.id);
const ITS_DOCUMENT = eq(documents.id, traces.subject);
/** A document's case is named for the document, and a rated reply's for its run. */
const ITS_CASE = and(eq(cases.agent, traces.agent), sql`${cases.id} in (${traces.subject}, ${traces.id})`);
const READ_BY_WRAPPER = sql`${traces.input} ->> 'kind' in ('receipt', 'invoice')`;
/** A document that is read again was held or failed before, so it would lean any revision's record to failure. */
const FIRST_READING = sql`not exists (select 1 from traces as earlier
  where earlier.subject = ${traces.subject} and earlier.mode = 'live' and earlier.seq < ${traces.seq}
    and coalesce(earlier.outage, 'null') = 'null')`;
const NO_OUTAGE = sql`coalesce(${traces.outage}, 'null') = 'null'`;
const IN_THE_BOOKS = sql`(${documents.run_id} = ${traces.id} and ${documents.status} = 'posted')`;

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

async function watchedRuns(db: Database, where: SQL | undefined, order: SQL, limit: number): Promise<WatchedRun[]> {
  const { id, subject, output, tool_calls, judgement, started_at } = traces;
  const posted = sql`coalesce(${IN_THE_BOOKS} and not ${documents.corrected}, 0)`.mapWith(Boolean);
  const runs = await db
    .select({ id, subject, output, tool_calls, judgement, started_at, expected: cases.expected, posted })
    .from(traces)
    .leftJoin(documents, ITS_DOCUMENT)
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

export const d1Watches = (db: Database): Watches => ({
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
    const where = and(
      liveRunsOf(agent, revisionId, leader),
      eq(HAD_LABELS, Number(labelled)),
      or(NO_DOCUMENT, and(READ_BY_WRAPPER, FIRST_READING)),
    );
    const rows = await watchedRuns(db, where, (end === "first" ? asc : desc)(traces.seq), limit);
    return end === "first" ? rows : rows.reverse();
  },

  runsById: (ids) => watchedRuns(db, and(among(traces.id, ids), ANSWERED), asc(traces.seq), ids.length),

  async posted(agent, revisionId, { limit, cursor }) {
    const [watched] = await db.select({ watch: watches.watch }).from(watches).where(eq(watches.agent, agent)).limit(1);
    const { seq, id: run_id, subject, started_at, output } = traces;
    const corrected = sql`${cases.id} is not null`.mapWith(Boolean);
    const tookEffect = or(
      and(NO_DOCUMENT, sql`${traces.judgement} ->> 'hold' is null`),
      and(READ_BY_WRAPPER, IN_THE_BOOKS, sql`(${traces.judgement} ->> 'hold' is null or not ${documents.corrected})`),
    );
    const rows = await db
      .select({ seq, run_id, subject, name: documents.name, entity: documents.entity, started_at, output, corrected })
      .from(traces)
      .leftJoin(documents, ITS_DOCUMENT)
      .leftJoin(cases, ITS_CASE)
      .where(and(liveRunsOf(agent, revisionId, watched?.watch.leader), tookEffect, gt(seq, Number(cursor ?? 0))))
      .orderBy(seq)
      .limit(limit + 1);
    return toPage(rows, limit, ({ seq: _, ...posted }) => posted);
  },
});
