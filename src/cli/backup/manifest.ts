// A backup is a .tar.gz with no SQL in it: each file as r2/KEY, each table in pages of about 1 MB of JSON, and this
// manifest, with every entry's SHA-256. Large integers, reals and blobs are written {"integer" | "real" | "blob": "…"}.
import { z } from "zod";
import { Plan, Sha256, StoredFile, StorePlan } from "../../shared/backup/contracts/backup.ts";

export const MANIFEST = "manifest.json";

/** The manifest lists each, and must fit in one string. */
export const MAX_FILES = 1_000_000;

const PagedTable = StorePlan.shape.tables.element.extend({ pages: z.array(Sha256) });

export const Manifest = Plan.extend({
  stores: z.array(StorePlan.extend({ tables: z.array(PagedTable) })),
  files: z.array(StoredFile.extend({ sha256: Sha256 })),
});
export type Manifest = z.infer<typeof Manifest>;
export type ListedFile = Manifest["files"][number];

// These name entries in the archive. Nothing is ever written to disk under them.
export const fileEntry = (key: string): string => `r2/${key}`;
export const pageEntry = (store: string, table: string, page: number): string =>
  `tables/${store}/${table}/${page}.json`;

export interface Summary {
  created_at: string;
  documents: number;
  entities: number;
  rows: number;
  files: number;
}

export function summarise({ created_at, stores, files }: Manifest): Summary {
  const tables = stores.flatMap(({ store, tables }) => tables.map((table) => ({ store, ...table })));
  return {
    created_at,
    documents: tables.find(({ store, name }) => store === "d1" && name === "documents")?.rows ?? 0,
    entities: stores.filter(({ store }) => store.startsWith("books/")).length,
    rows: tables.reduce((sum, { rows }) => sum + rows, 0),
    files: files.length,
  };
}
