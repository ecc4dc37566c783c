import { sha256 } from "../core/digest.ts";
import { D1, type Readable, type RowsQuery, type RowsReply, type Vault } from "./contracts/backup.ts";

export const storeOf = (vault: Vault, store: string): Readable => (store === D1 ? vault.evidence : vault.object(store));

/** Rows that the caller already has, by their digest, are not sent again. */
export async function rowsUnless(store: Readable, query: RowsQuery, known: string | null): Promise<RowsReply> {
  const page = await store.rows(query);
  if (!page) return null;
  const digest = await sha256(page.rows);
  return { ...page, sha256: digest, rows: digest === known ? null : page.rows };
}
