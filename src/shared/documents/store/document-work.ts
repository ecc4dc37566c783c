import { and, eq, getTableColumns, inArray, isNotNull, ne, type SQL, sql } from "drizzle-orm";
import { among, type Database, insertions, jsonChunks } from "../../core/platform/bulk.ts";
import { deliver } from "../../core/platform/queue.ts";
import { ReplyLost } from "../../core/platform/retry.ts";
import { sharedWrite } from "../../core/platform/shared-write.ts";
import type { Clock } from "../../core/time.ts";
import type { RunWrites } from "../../loop/contracts/subjects.ts";
import { DELIVERY_MS, leasesOn, PARKED_SECONDS } from "../../work/contracts/lease.ts";
import type { Deferral, Documents, Lane, NewDocument, Parcel, StoredDocument } from "../contracts/documents.ts";
import { documents, filedTexts } from "../tables/documents.ts";

const CARRIED_BYTES = 16_000;

type Arrival = { document: NewDocument; bytes: Uint8Array | null };

const addWithOthers = sharedWrite<Arrival, boolean>((isNew) => !isNew);

const ADD = `insert into documents (id, entity, name, kind, account, sha256, size, media_type, status, received_at, next_attempt_at)
  select value ->> 'id', value ->> 'entity', value ->> 'name', value ->> 'kind', value ->> 'account',
    value ->> 'sha256', value ->> 'size', value ->> 'media_type', 'queued', ?2, ?3
  from json_each(?1) where true on conflict do nothing returning id`;

const RECORD_READINGS = `update documents set
    kind = value ->> 'kind', status = value ->> 'status', reason = value ->> 'reason', run_id = value ->> 'run_id',
    reason_code = value ->> 'reason_code', duplicate_of = value ->> 'duplicate_of',
    verdict = value ->> 'verdict', failure_type = value ->> 'failure_type', fields = value ->> 'fields',
    question = value ->> 'question', replaced_by = value ->> 'replaced_by', media_type = value ->> 'media_type',
    rests_on = value ->> 'rests_on', lease = null, attempts = 0, next_attempt_at = null, parked = 0
  from json_each(?1) where documents.id = value ->> 'id' and lease = ?2 returning documents.id as settled`;

const RECORD_DEFERRALS = `update documents set
    status = 'queued', lane = value ->> 'lane', reason = value ->> 'reason', attempts = value ->> 'attempts',
    reason_code = value ->> 'reason_code',
    media_type = coalesce(value ->> 'media_type', media_type), lease = null, parked = value ->> 'delay_seconds' is null,
    next_attempt_at = ?3 + 1000 * coalesce(value ->> 'delay_seconds', ${PARKED_SECONDS})
  from json_each(?1) where documents.id = value ->> 'id' and lease = ?2 returning documents.id as settled`;

export const NO_REASON = { reason: null, reason_code: null, duplicate_of: null };

/** For a document that is queued again while the books may hold its rows. */
const REPLACING = { reclassified: sql`reclassified or status = 'posted'` };

const amongRead = (ids: string[]): SQL | undefined =>
  and(among(documents.id, ids), inArray(documents.status, ["held", "posted"]));

export const DOCUMENT_IS_PENDING: SQL | undefined = and(
  isNotNull(documents.next_attempt_at),
  eq(documents.parked, false),
);

export function toDocument(row: typeof documents.$inferSelect): StoredDocument {
  const { seq, lane, lease, attempts, next_attempt_at, parked, reclassified, rests_on, ...document } = row;
  return document;
}

type DocumentWork = Pick<Documents, "add" | "claim" | "settle" | "change" | "reread" | "wake" | "sweep" | "pending">;

/** A document's row is also its job: these are the writes that say what is owed on it, and who holds it. */
export function documentWork(
  db: Database,
  queues: Record<Lane, Queue<string>>,
  clock: Clock,
  runWrites: RunWrites,
): DocumentWork {
  const now = (): number => clock.now().getTime();
  const leases = leasesOn(db, documents, clock);
  const place = { id: documents.id, lane: documents.lane };
  const queuedAfresh = (): Partial<typeof documents.$inferInsert> => ({
    ...leases.queued(),
    lane: "intake",
    ...NO_REASON,
    attempts: 0,
  });

  async function send(rows: (Pick<Deferral, "id" | "lane"> & Partial<Deferral>)[]): Promise<void> {
    const due = rows.filter((row) => row.delay_seconds !== null);
    for (const group of Map.groupBy(due, (row) => `${row.lane} ${row.delay_seconds}`).values()) {
      const ids = group.map((row) => row.id);
      if (group[0]) await deliver(queues[group[0].lane], ids, group[0].delay_seconds ?? 0);
    }
  }

  function requeue(ids: string[]): D1PreparedStatement[] {
    if (ids.length === 0) return [];
    const { sql: text, params } = db
      .update(documents)
      .set({ ...queuedAfresh(), ...REPLACING })
      .where(amongRead(ids))
      .toSQL();
    return [db.$client.prepare(text).bind(...params)];
  }

  async function addAll(arrivals: Arrival[]): Promise<boolean[]> {
    const rows = JSON.stringify(arrivals.map(({ document }) => document));
    const added = await db.$client
      .prepare(ADD)
      .bind(rows, clock.now().toISOString(), now() + DELIVERY_MS)
      .raw<[string]>()
      .catch((error) => {
        if (!(error instanceof ReplyLost)) throw error;
        // They are stored. A message for one that was there already finds nothing to claim.
        return arrivals.map(({ document }) => [document.id]);
      });
    const ids = new Set(added.flat());
    // Of two with the same bytes, only the first is new.
    const isNew = arrivals.map(({ document }) => ids.delete(document.id));
    const messages = arrivals
      .filter((_, at) => isNew[at])
      .map(({ document: { id }, bytes }): string | Parcel => (bytes ? { id, bytes } : id));
    await deliver<string | Parcel>(queues.intake, messages);
    return isNew;
  }

  return {
    add(document, bytes) {
      // A copy, because a message takes the whole buffer that a view lies in.
      const carried = bytes && bytes.length <= CARRIED_BYTES ? bytes.slice() : null;
      return addWithOthers({ document, bytes: carried }, addAll);
    },

    async claim(ids, lane, lease, only) {
      const untried = only?.untried ? eq(documents.attempts, 0) : undefined;
      const which = and(among(documents.id, ids), eq(documents.lane, lane), untried);
      const rows = await leases.claim(lease, which).returning(getTableColumns(documents));
      return rows
        .sort((a, b) => a.seq - b.seq)
        .map((row) => ({
          ...toDocument(row),
          attempts: row.attempts,
          reclassified: row.reclassified,
          by_rule: row.rests_on !== null,
        }));
    },

    async settle(lease, batch) {
      const texts = batch.readings.flatMap(({ id, search_text }) =>
        search_text ? [{ id, text: search_text.toLowerCase() }] : [],
      );
      const broken = batch.readings.filter(
        ({ status, failure_type }) => status === "failed" && failure_type === "other",
      );
      const waiting = batch.deferrals.filter(({ reason }) => reason !== null);
      const statements = [
        ...insertions(db, filedTexts, texts),
        ...runWrites(batch.traces, { ended: batch.readings, broken, waiting }),
        ...jsonChunks(batch.readings).map((chunk) => db.$client.prepare(RECORD_READINGS).bind(chunk, lease)),
        ...jsonChunks(batch.deferrals).map((chunk) =>
          db.$client.prepare(RECORD_DEFERRALS).bind(chunk, lease, now() + DELIVERY_MS),
        ),
        ...requeue(batch.outdated ?? []),
      ];
      const results = statements.length > 0 ? await db.$client.batch<{ settled?: string }>(statements) : [];
      await send([...batch.deferrals, ...(batch.outdated ?? []).map((id) => ({ id, lane: "intake" as const }))]);
      const settled = new Set(results.flatMap(({ results: rows }) => rows.map((row) => row.settled)));
      return [...batch.readings, ...batch.deferrals].map(({ id }) => id).filter((id) => !settled.has(id));
    },

    async change(id, change) {
      const rows = await db
        .update(documents)
        .set({
          ...change,
          ...queuedAfresh(),
          ...(change.answer && REPLACING),
          ...(change.kind && { reclassified: true, corrected: false }),
        })
        .where(and(eq(documents.id, id), ne(documents.status, "running")))
        .returning(place);
      await send(rows);
      return rows.length > 0;
    },

    async reread(which) {
      const chosen =
        "id" in which
          ? and(eq(documents.id, which.id), inArray(documents.status, ["held", "failed"]))
          : "outdated" in which
            ? amongRead(which.outdated)
            : and(
                eq(documents.status, "held"),
                which.entity ? eq(documents.entity, which.entity) : undefined,
                which.held && among(documents.id, which.held),
              );
      const rows = await db
        .update(documents)
        .set({ ...queuedAfresh(), ...REPLACING })
        .where(chosen)
        .returning(place);
      await send(rows);
      return rows.length;
    },

    async wake() {
      const waiting = and(
        isNotNull(documents.next_attempt_at),
        eq(documents.parked, true),
        eq(documents.lane, "model"),
      );
      await send(await leases.wake(waiting).returning(place));
    },

    sweep: async (options) => send(await leases.sweep(options).returning(place)),

    pending: () => db.$count(documents, DOCUMENT_IS_PENDING),
  };
}
