import { and, desc, eq, gte, lt, type SQL, sql } from "drizzle-orm";
import { toPage } from "../../core/page.ts";
import { among, type Database, insertions, runAll } from "../../core/platform/bulk.ts";
import type { Notices } from "../../work/contracts/notices.ts";
import {
  type Experiment,
  NO_EXPERIMENT,
  OPEN_STATUSES,
  type Proposal,
  type ProposalStatus,
  type Proposals,
} from "../contracts/proposal.ts";
import { approvals, experiments, keptRuns, pairs, proposals, studies } from "../tables.ts";

/** Every change of status is recorded at least once and in order, so a notice is open just while its proposal waits. */
export const withApprovalNotices = (proposals: Proposals, notices: Notices): Proposals => ({
  ...proposals,
  async record(news) {
    await proposals.record(news);
    for (const { id, status, status_reason } of news.changes) {
      if (status !== "awaiting_approval") {
        await notices.close([`approval:${id}`]);
        continue;
      }
      await notices.raise({
        id: `approval:${id}`,
        kind: "approval",
        title: `A change to ${(await proposals.get(id))?.agent} awaits approval`,
        detail: status_reason ?? "",
        path: `/proposals/${id}`,
      });
    }
  },
});

const CHANGE_STATUS = `update proposals set status = ?2, status_reason = ?3,
  revision_id = coalesce(?4, revision_id), unproven = coalesce(?5, unproven) where id = ?1`;

/** A step that is run twice keeps its first result: a second draw must not replace one that has been seen. */
const RERUN = `(proposal_id, replay, subject) do update set version = excluded.version, pair = excluded.pair
  where excluded.version > pairs.version`;

const RENEW = "(name) do update set at = excluded.at, run = excluded.run";

const NOTE_WAIT = `insert into experiments (proposal_id, summary, gates)
  select value, json_object('waiting', json(?2)), '[]' from json_each(?1) where true
  on conflict (proposal_id) do update set summary = json_set(summary, '$.waiting', json(?2))`;

/** A proposal can be closed at any moment, and then it neither waits nor needs wins, whatever was last reported. */
function experimentOf(status: ProposalStatus, summary: Partial<Experiment> | undefined): Experiment {
  return {
    ...NO_EXPERIMENT,
    differences: summary?.signs ?? [],
    ...summary,
    ...(status !== "testing" && { waiting: null }),
    ...(!OPEN_STATUSES.includes(status) && { wins_needed: null }),
  };
}

async function select(db: Database, where: SQL | undefined, limit: number): Promise<(Proposal & { seq: number })[]> {
  const rows = await db
    .select()
    .from(proposals)
    .leftJoin(experiments, eq(experiments.proposal_id, proposals.id))
    .where(where)
    .orderBy(desc(proposals.seq))
    .limit(limit);
  const ids = rows.map((row) => row.proposals.id);
  const decided = await db.select().from(approvals).where(among(approvals.proposal_id, ids)).orderBy(approvals.seq);
  const byProposal = Map.groupBy(decided, (approval) => approval.proposal_id);
  return rows.map((row) => ({
    ...row.proposals,
    experiment: experimentOf(row.proposals.status, row.experiments?.summary),
    gates: row.experiments?.gates ?? [],
    approvals: (byProposal.get(row.proposals.id) ?? []).map(({ seq: _, ...approval }) => approval),
  }));
}

const toProposal = ({ seq: _, ...proposal }: Proposal & { seq: number }): Proposal => proposal;

export const d1Proposals = (db: Database): Proposals => ({
  record: (news) =>
    runAll(db, [
      ...insertions(db, proposals, news.filed),
      ...news.changes.map(({ id, status, status_reason, revision_id, unproven }) =>
        db.$client.prepare(CHANGE_STATUS).bind(id, status, status_reason, revision_id ?? null, unproven ?? null),
      ),
      ...insertions(db, approvals, news.approvals),
    ]),

  get: async (id) => (await select(db, eq(proposals.id, id), 1)).map(toProposal)[0] ?? null,

  async list(agent, { limit, cursor, statuses }) {
    const where = and(
      eq(proposals.agent, agent),
      cursor ? lt(proposals.seq, Number(cursor)) : undefined,
      statuses && among(proposals.status, statuses),
    );
    return toPage(await select(db, where, limit + 1), limit, toProposal);
  },

  async report(proposal_id, summary, gates) {
    await db
      .insert(experiments)
      .values({ proposal_id, summary, gates })
      .onConflictDoUpdate({ target: experiments.proposal_id, set: { summary, gates } });
  },

  async noteWait(ids, waiting) {
    await db.$client.prepare(NOTE_WAIT).bind(JSON.stringify(ids), JSON.stringify(waiting)).run();
  },

  addPairs(proposal_id, added, kept) {
    const rows = added.map((pair) => {
      const { subject, version, source, repeat } = pair;
      // A repeat is filed with the replays, where no case's id can be the same as its name.
      const key = repeat
        ? { replay: true, subject: `${repeat} ${subject}` }
        : { replay: source.endsWith("replay"), subject };
      return { proposal_id, ...key, version, pair };
    });
    return runAll(db, [...insertions(db, pairs, rows, RERUN), ...insertions(db, keptRuns, kept, RENEW)]);
  },

  async pairs(id, repeats = false) {
    const rows = await db.select({ pair: pairs.pair }).from(pairs).where(eq(pairs.proposal_id, id)).orderBy(pairs.seq);
    return rows.map((row) => row.pair).filter((pair) => repeats || !pair.repeat);
  },

  async triedBesideLosses(agent, baselineId, caseIds) {
    const rows = await db.all<{ id: string }>(sql`with held as (
        select proposal_id, pair ->> 'subject' as id,
          pair ->> '$.candidate.right' < pair ->> '$.baseline.right' or pair ->> 'ungraded_difference' < 0 as lost
        from pairs where pair ->> 'source' = 'holdout'
          and proposal_id in (select id from proposals where agent = ${agent} and baseline_id = ${baselineId}))
      select distinct id from held where proposal_id in (
        select proposal_id from held where lost and id in (select value from json_each(${JSON.stringify(caseIds)})))`);
    return rows.map(({ id }) => id);
  },

  async dropPairs(id) {
    await db.delete(pairs).where(eq(pairs.proposal_id, id));
  },

  keepRuns: (kept) => runAll(db, insertions(db, keptRuns, kept, RENEW)),

  async keptRuns(names, since) {
    const rows = await db
      .select()
      .from(keptRuns)
      .where(and(among(keptRuns.name, names), gte(keptRuns.at, since)));
    return new Map(rows.map(({ name, run }) => [name, run]));
  },

  async expireRuns(before) {
    await db.delete(keptRuns).where(lt(keptRuns.at, before));
  },

  async noteStudy(agent, study) {
    await db
      .insert(studies)
      .values({ agent, ...study })
      .onConflictDoUpdate({ target: studies.agent, set: study });
  },

  async lastStudy(agent) {
    const { at, outcome, proposal_ids } = studies;
    return (await db.select({ at, outcome, proposal_ids }).from(studies).where(eq(studies.agent, agent)))[0] ?? null;
  },
});
