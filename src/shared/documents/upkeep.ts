import { and, eq, isNotNull, type SQL, sql } from "drizzle-orm";
import type { Database } from "../core/platform/bulk.ts";
import { counted, oneLine } from "../core/wording.ts";
import { MAX_REPLAYS } from "../loop/contracts/proposal.ts";
import type { ModuleUpkeep } from "../work/contracts/module-upkeep.ts";
import type { StandingNotice } from "../work/contracts/notices.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { isVoided } from "./contracts/documents.ts";
import { DOCUMENT_IS_PENDING } from "./store/document-work.ts";
import { ENTITIES_WITH_DOCUMENTS } from "./store/entities.ts";
import { documents } from "./tables/documents.ts";

/** Documents of every entity that are in one state. */
interface Pile {
  count: number;
  /** `seq` rises with each upload. */
  newest: { seq: number; id: string; name: string; reason: string | null } | null;
}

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

const HELD = withStatus("held");
const FAILED = and(withStatus("failed"), sql`${documents.reason_code} is not 'voided'`);
/** Queued, with a reason: they wait for a service or for configuration. */
const WAITING = and(isNotNull(documents.next_attempt_at), isNotNull(documents.reason));
const NO_EXECUTOR = eq(documents.reason_code, "no_executor");

const IS_UNSETTLED = sql`exists (select 1 from documents where id = old.subject and status != 'posted')`;

/** On one line, since a file's name must not pass for a line of ours. */
const pileLine = (state: string, { count, newest }: Pile): string[] =>
  newest ? [oneLine(`${count} ${state}. The newest is ${newest.name}: ${newest.reason}`)] : [];

function documentsNotice(held: Pile, failed: Pile): StandingNotice[] {
  const count = held.count + failed.count;
  if (count === 0) return [];
  const only = count === 1 ? (held.newest ?? failed.newest) : null;
  const notice: StandingNotice = {
    id: "documents",
    kind: held.count > 0 ? "held" : "failed",
    title: `${counted(count, "document needs", "documents need")} a person`,
    detail: [...pileLine("held", held), ...pileLine("failed", failed)].join("\n"),
    path: only ? `/documents/${only.id}` : "/",
    mark: Math.max(held.newest?.seq ?? 0, failed.newest?.seq ?? 0),
  };
  return [notice];
}

function executorNotice({ count, newest }: Pile): StandingNotice[] {
  if (!newest) return [];
  const title = `${counted(count, "document waits", "documents wait")} for the executor`;
  return [{ id: "executor", kind: "outage", title, detail: newest.reason ?? "", path: "/", mark: 0 }];
}

export const upkeep: ModuleUpkeep<DocumentsDeps> = {
  pending: (db) => [db.$count(documents, DOCUMENT_IS_PENDING)],

  waiting: async ({ db }) => [
    [await db.$count(documents, HELD), "held document"],
    [await db.$count(documents, FAILED), "failed document"],
    [await db.$count(documents, WAITING), "document waiting for a service", "documents waiting for a service"],
  ],

  async announce({ db, notices }) {
    const [held, failed, stranded] = await Promise.all([
      pile(db, HELD),
      pile(db, FAILED),
      pile(db, and(WAITING, NO_EXECUTOR)),
    ]);
    const needy = documentsNotice(held, failed);
    // Held documents that are being read again may be held again, and would then be announced as new.
    const isSettled = async (): Promise<boolean> =>
      (await db.$count(documents, DOCUMENT_IS_PENDING)) <= (await db.$count(documents, WAITING));
    if (needy.length > 0 || (await isSettled())) await notices.stand("documents", needy);
    await notices.stand("executor", executorNotice(stranded));
  },

  failures: {
    document: {
      query: `select id, 'Reading ' || name as title, reason, '/documents/' || id as path from documents
        where entity in (${ENTITIES_WITH_DOCUMENTS}) and status = 'failed' and reason_code is not 'voided'`,
      async retry(deps, id) {
        const document = await deps.documents.get(id);
        // Reading a document again would also undo its voiding, which a stale list must not do.
        return document?.status === "failed" && !isVoided(document) && (await deps.documents.reread({ id })) > 0;
      },
    },
  },

  needs: { traces: [IS_UNSETTLED], model_calls: [IS_UNSETTLED] },
  // Pruned, these would leave an experiment's gate fewer posted readings to replay.
  spares: { traces: (deps) => deps.documents.uncorrectedRuns(MAX_REPLAYS) },
};
