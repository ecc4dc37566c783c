import {
  type LibraryDocument,
  MAX_LIBRARY_DOCUMENTS,
  type Shelved,
} from "../../src/shared/agents/manager/contracts/library.ts";
import { type Page, type PageQuery, toPage } from "../../src/shared/core/page.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import type { Signature } from "./rules.ts";
import { keepVersion } from "./versions.ts";

const COLUMNS = `id, name, characters, passages, "by", at`;

export function listDocuments(sql: SqlStorage, { limit, cursor }: PageQuery): Page<LibraryDocument> {
  const rows = sql.exec<LibraryDocument & { seq: number }>(
    `select seq, ${COLUMNS} from documents where seq > ? order by seq limit ?`,
    Number(cursor ?? 0),
    limit + 1,
  );
  return toPage(rows.toArray(), limit, ({ seq: _, ...document }) => document);
}

function holds(sql: SqlStorage, id: string, passages: string[]): boolean {
  const kept = sql.exec<{ text: string }>("select text from passages where document_id = ? order by seq", id).toArray();
  return kept.length === passages.length && kept.every(({ text }, at) => text === passages[at]);
}

export function shelve(
  sql: SqlStorage,
  { name, passages, characters }: { name: string; passages: string[]; characters: number },
  { by, at }: Signature,
  newId: (prefix: string) => string,
): Shelved {
  const folded = name.normalize("NFKC").toLowerCase();
  const [known] = sql.exec<LibraryDocument>(`select ${COLUMNS} from documents where folded_name = ?`, folded).toArray();
  if (!known && sql.exec<{ n: number }>("select count(*) as n from documents").one().n >= MAX_LIBRARY_DOCUMENTS) {
    throw new Refusal(413, `The library is full, at ${MAX_LIBRARY_DOCUMENTS} documents. Remove one first.`);
  }
  if (known && holds(sql, known.id, passages)) return { ...known, outcome: "unchanged" };
  const id = known?.id ?? newId("lib");
  if (known) keepVersion(sql, newId("ver"), id, at);
  sql.exec("delete from passages where document_id = ?", id);
  for (const passage of passages) {
    sql.exec("insert into passages (document_id, title, text) values (?, ?, ?)", id, name, passage);
  }
  const document = sql.exec<LibraryDocument>(
    `insert into documents (folded_name, ${COLUMNS}) values (?1, ?2, ?3, ?4, ?5, ?6, ?7) on conflict (folded_name)
     do update set name = ?3, characters = ?4, passages = ?5, "by" = ?6, at = ?7 returning ${COLUMNS}`,
    ...[folded, id, name, characters, passages.length, by, at],
  );
  return { ...document.one(), outcome: known ? "replaced" : "added" };
}

export function removeDocument(sql: SqlStorage, id: string): LibraryDocument {
  const [document] = sql.exec<LibraryDocument>(`delete from documents where id = ? returning ${COLUMNS}`, id).toArray();
  if (!document) throw new Refusal(404, `There is no document ${id} in the library.`);
  sql.exec("delete from passages where document_id = ?", id);
  return document;
}
