// The pages of a restore wait here, unread, so that an object is never seen half loaded.
import { Buffer } from "node:buffer";
import type { Load } from "../../src/shared/backup/contracts/backup.ts";

export const STAGING = "_staged_pages";

/** A page can be larger than a row may be. */
const PIECE_BYTES = 1_000_000;

const create = (sql: SqlStorage): void =>
  void sql.exec(`create table if not exists ${STAGING} (
    "table" text not null, page integer not null, piece integer not null, bytes blob not null,
    primary key ("table", page, piece))`);

export function stage(sql: SqlStorage, { table, page, rows }: Load): void {
  create(sql);
  const bytes = new TextEncoder().encode(rows);
  for (let piece = 0; piece < bytes.length; piece += PIECE_BYTES) {
    const values = [table.name, page, piece, bytes.slice(piece, piece + PIECE_BYTES).buffer];
    sql.exec(`insert or replace into ${STAGING} values (?, ?, ?, ?)`, ...values);
  }
}

/** Takes a table's pages out in order, so that their room is free for the rows. */
export function* takeStaged(sql: SqlStorage, table: string): Generator<string> {
  create(sql);
  const where = `from ${STAGING} where "table" = ? and page = ?`;
  for (let page = 0; ; page++) {
    const pieces = sql.exec<{ bytes: ArrayBuffer }>(`select bytes ${where} order by piece`, table, page).toArray();
    if (pieces.length === 0) return;
    sql.exec(`delete ${where}`, table, page);
    yield Buffer.concat(pieces.map(({ bytes }) => new Uint8Array(bytes))).toString();
  }
}

export const dropStaged = (sql: SqlStorage): void => void sql.exec(`drop table if exists ${STAGING}`);
