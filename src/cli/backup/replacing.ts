// A backup replaces only an earlier backup of the same books. `backup` typed for `restore`, a server started on the
// wrong folder, or one restored from an older file, must not cost the only copy of anything.
import { statSync } from "node:fs";
import { parseRows } from "../../shared/backup/cells.ts";
import { D1 } from "../../shared/backup/contracts/backup.ts";
import { messageOf } from "../../shared/core/refusal.ts";
import { DAY_MS } from "../../shared/core/time.ts";
import { type Manifest, pageEntry } from "./manifest.ts";
import { readTar } from "./tar.ts";
import { verifyBackup } from "./verify.ts";

type Archive = { path: string; manifest: Manifest };

interface Log {
  noun: string;
  key: string[];
  /** What shows whether a row may have gone on purpose. */
  also?: string[];
}

/**
 * The tables whose rows are never removed, but as `isGoneOnPurpose` says. Whatever else a person does, a removal too,
 * adds a row to the audit log or to the books' changes. So a later state of the same server has all of these rows.
 */
const LOGS: Record<string, Log> = {
  "books/changes": { noun: "changes to the books", key: ["id"] },
  "d1/documents": { noun: "documents", key: ["id"], also: ["entity"] },
  "d1/audit": { noun: "lines of the audit log", key: ["id"], also: ["action", "subject"] },
  "d1/letters": { noun: "messages", key: ["agent", "id"] },
  "d1/agents": { noun: "agents", key: ["name"] },
  "d1/cases": { noun: "cases", key: ["agent", "id"] },
  "d1/traces": { noun: "runs", key: ["id"], also: ["started_at", "outage"] },
  "d1/proposals": { noun: "proposals", key: ["id"] },
  "d1/actions": { noun: "actions", key: ["id"] },
  "d1/escalations": { noun: "escalations", key: ["id"] },
};
/** The shortest retention. */
const UNPRUNED_MS = 7 * DAY_MS;

type Row = { store: string; log: string; cells: Record<string, unknown> };

async function logsOf({ path, manifest }: Archive): Promise<Map<string, Row>> {
  const pages = new Map(
    manifest.stores.flatMap(({ store, tables }) =>
      tables.flatMap(({ name, columns, pages }) =>
        pages.map((_, page) => [
          pageEntry(store, name, page),
          { store, columns, log: `${store.split("/")[0]}/${name}` },
        ]),
      ),
    ),
  );
  const rows = new Map<string, Row>();
  for await (const { name, bytes } of readTar(path)) {
    const page = pages.get(name);
    const wanted = page && LOGS[page.log];
    if (!wanted) continue;
    const { store, log, columns } = page;
    for (const row of parseRows(bytes.toString())) {
      const cells = Object.fromEntries(
        [...wanted.key, ...(wanted.also ?? [])].map((each) => [each, row[columns.indexOf(each)]]),
      );
      rows.set(JSON.stringify([store, log, ...wanted.key.map((each) => cells[each])]), { store, log, cells });
    }
  }
  return rows;
}

/** The rows that only the earlier backup has, and that nothing in the later one accounts for. */
async function lost(earlier: Archive, later: Archive): Promise<Row[]> {
  const [before, now] = [await logsOf(earlier), await logsOf(later)];
  const deleted = new Set(
    [...now].flatMap(([key, { cells }]) =>
      cells.action === "entity.deleted" && !before.has(key) ? [cells.subject] : [],
    ),
  );
  const hasPruned = later.manifest.stores.some(
    ({ store, tables }) => store === D1 && tables.some(({ name }) => name === "retention"),
  );
  const prunable = new Date(Date.parse(later.manifest.created_at) - UNPRUNED_MS).toISOString();

  function isGoneOnPurpose({ store, log, cells }: Row): boolean {
    if (log === "books/changes") return deleted.has(store.slice("books/".length));
    if (log === "d1/documents") return deleted.has(cells.entity);
    // A voided document takes its case with it, and a run that met an outage is run again.
    if (log === "d1/cases") return before.has(JSON.stringify([D1, "d1/documents", cells.id]));
    return log === "d1/traces" && (Boolean(cells.outage) || (hasPruned && String(cells.started_at) < prunable));
  }
  return [...before].flatMap(([key, row]) => (now.has(key) || isGoneOnPurpose(row) ? [] : row));
}

export async function refuseToLose(path: string, later: Archive): Promise<void> {
  if (!statSync(path, { throwIfNoEntry: false })?.size) return;
  const manifest = await verifyBackup(path).catch((error) => {
    throw new Error(`${messageOf(error)} It was not replaced. Give another name, or remove it.`);
  });
  const missing = Map.groupBy(await lost({ path, manifest }, later), ({ log }) => log);
  if (missing.size === 0) return;
  const things = Array.from(missing, ([log, rows]) => `${LOGS[log]?.noun}: ${rows.length}`);
  throw new Error(
    `The backup ${path} holds what this server lacks (${things.join("; ")}), so it was not replaced. It is another ` +
      "server's, or this one has lost something. Give another name, or put it into an empty server with `mazda restore`.",
  );
}
