// What a document said before another of its name replaced it. No search finds it until it is restored.
import type { LibraryVersion } from "../../src/shared/agents/manager/contracts/library.ts";
import { type Page, type PageQuery, toPage } from "../../src/shared/core/page.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";

const COLUMNS = `id, document_id, name, characters, passages, "by", at, replaced_at`;

export function keepVersion(sql: SqlStorage, id: string, document_id: string, replaced_at: string): void {
  sql.exec(
    `insert into versions (${COLUMNS}) select ?, id, name, characters, passages, "by", at, ? from documents where id = ?`,
    ...[id, replaced_at, document_id],
  );
  sql.exec(
    "insert into version_passages (version_id, text) select ?, text from passages where document_id = ? order by seq",
    ...[id, document_id],
  );
}

export function listVersions(sql: SqlStorage, { limit, cursor }: PageQuery): Page<LibraryVersion> {
  const rows = sql.exec<LibraryVersion & { seq: number }>(
    `select seq, ${COLUMNS} from versions where seq < ? order by seq desc limit ?`,
    Number(cursor ?? Number.MAX_SAFE_INTEGER),
    limit + 1,
  );
  return toPage(rows.toArray(), limit, ({ seq: _, ...version }) => version);
}

/** Removes it, and gives what it held. */
export function takeVersion(sql: SqlStorage, id: string): { version: LibraryVersion; passages: string[] } {
  const [version] = sql.exec<LibraryVersion>(`delete from versions where id = ? returning ${COLUMNS}`, id).toArray();
  if (!version) throw new Refusal(404, `There is no earlier version ${id} in the library.`);
  const rows = sql
    .exec<{ text: string }>("select text from version_passages where version_id = ? order by seq", id)
    .toArray();
  sql.exec("delete from version_passages where version_id = ?", id);
  return { version, passages: rows.map(({ text }) => text) };
}
