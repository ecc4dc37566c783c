import { z } from "zod";
import { Token } from "../../access/contracts/access.ts";
import type { Page } from "../../core/page.ts";

/** Of the archive and of these routes. Raise it when an older release could misread either. */
export const BACKUP_FORMAT = 1;

export const RESTORING =
  "A restore is under way here, or was interrupted. Nothing is served or worked on until `mazda restore` has finished.";

export const D1 = "d1";
export const OBJECT_KINDS = ["agent", "books", "quickbooks", "library"] as const;
export type ObjectKind = (typeof OBJECT_KINDS)[number];

export const StoreName = z
  .string()
  .regex(new RegExp(`^(${D1}|(${OBJECT_KINDS.join("|")})/[A-Za-z0-9][\\w.-]{0,63})$`), "expected the name of a store")
  .describe("`d1`, or a Durable Object as KIND/NAME");

const SqlName = z.string().regex(/^\w{1,100}$/, "expected the name of a table or a column");
export const Sha256 = z.string().regex(/^[0-9a-f]{64}$/);

/** What JSON cannot hold exactly is text under the name of its type. A blob is in base64. */
export const Cell = z.union([
  z.null(),
  z.string(),
  z.int(),
  z.strictObject({ integer: z.string() }),
  z.strictObject({ real: z.string() }),
  z.strictObject({ blob: z.string() }),
]);
export type Cell = z.infer<typeof Cell>;

export const Table = z.object({ name: SqlName, columns: z.array(SqlName).min(1).max(100) });
export type Table = z.infer<typeof Table>;

export const Head = z.object({
  schema: z.union([z.array(z.string()), z.int().min(0)]).describe("D1's migrations, or an object's count of steps"),
  tables: z.array(Table).describe("Those that have rows"),
  sequences: z.record(SqlName, z.int()).describe("Of the autoincrement tables"),
  values: z.record(z.string(), z.unknown()).describe("An object's keys and values"),
});
export type Head = z.infer<typeof Head>;

export const Survey = z.object({ format: z.int(), stores: z.array(StoreName) });
export type Survey = z.infer<typeof Survey>;

export const Moment = z
  .int()
  .min(0)
  .describe("Names the copies that one backup has the stores keep: its start, in Unix ms");
export const MomentHeads = z.record(StoreName, Head);
export type MomentHeads = z.infer<typeof MomentHeads>;

export const RowsQuery = z.object({
  moment: Moment.optional(),
  table: SqlName,
  after: z.array(Cell).nullable().describe("The key before the first row"),
  until: z.array(Cell).nullable().describe("The last key that is wanted"),
  stamp: z.string().nullable().describe("From the last reading of this range"),
});
export type RowsQuery = z.infer<typeof RowsQuery>;

export const Rows = z.object({
  rows: z.string().describe("A JSON array of rows, each an array of cells"),
  count: z.int(),
  next: z.array(Cell).nullable().describe("The last row's key, if the range holds more"),
  stamp: z.string().nullable().describe("The same for as long as nothing is written to the store. D1 has none"),
});
export type Rows = z.infer<typeof Rows>;

export const RowsReply = Rows.extend({ rows: Rows.shape.rows.nullable(), sha256: Sha256 }).nullable();
export type RowsReply = z.infer<typeof RowsReply>;

export const StoredFile = z.object({
  key: z.string().min(1).max(1_024),
  size: z.int().min(0),
  etag: z.string(),
  http_metadata: z.record(z.string(), z.string()),
  custom_metadata: z.record(z.string(), z.string()),
});
export type StoredFile = z.infer<typeof StoredFile>;
export type FileLabel = Omit<StoredFile, "size" | "etag"> & { sha256: string };

export const StorePlan = Head.extend({ store: StoreName, tables: z.array(Table.extend({ rows: z.int().min(0) })) });
export type StorePlan = z.infer<typeof StorePlan>;

export const Plan = z.object({ format: z.int(), created_at: z.iso.datetime(), stores: z.array(StorePlan) });
export type Plan = z.infer<typeof Plan>;

export const Load = z.object({ table: Table, page: z.int().min(0), rows: Rows.shape.rows });
export type Load = z.infer<typeof Load>;

export const Restored = z.object({
  stopped: z.array(z.string()).describe("Agents that were live, and now have their kill switch on"),
  reconnect: z.array(z.string()).describe("Entities whose QuickBooks company must be connected again"),
  suspended: z.array(Token.pick({ id: true, name: true })).describe("Named tokens, which do not work until resumed"),
});
export type Restored = z.infer<typeof Restored>;

export interface Readable {
  head(): Promise<Head>;
  /** Null when the stamp shows that nothing has changed. */
  rows(query: RowsQuery): Promise<Rows | null>;
  /** Refuses a plan whose schema is newer, or whose names are not its schema's. It changes nothing. */
  check(plan: StorePlan): Promise<void>;
  /** Drops the copies of this moment, and any that were abandoned. */
  drop(moment: number): Promise<void>;
}

export interface ObjectArchive extends Readable {
  /** Copies its tables, and takes no other call until `held` has returned. */
  keep(hold: { moment: number; held(head: Head): Promise<void> }): Promise<void>;
  /** Leaves it as a new object is. */
  wipe(): Promise<void>;
  /** Keeps a page aside. Sent again, it is kept once. */
  stage(load: Load): Promise<void>;
  /** Replaces all that it holds with the staged pages, in one transaction. */
  load(plan: StorePlan): Promise<void>;
  /** Drops its memory, so the call itself fails. */
  restart(): Promise<void>;
  /** Sets its alarm, for whatever it owes. */
  wake(): Promise<void>;
}

export type ArchiveCall = {
  [Name in keyof ObjectArchive]: { name: Name; argument?: Parameters<ObjectArchive[Name]>[0] };
}[keyof ObjectArchive];

/** The one method by which each kind of Durable Object is backed up and restored. */
export interface Archived {
  archive(call: ArchiveCall): Promise<unknown>;
}

export interface Restore {
  id: string;
  /** The objects that it, or an attempt before it, may have written to. */
  stores: string[];
}

export interface EvidenceArchive extends Readable {
  /** Copies its tables in one transaction. */
  keep(moment: number): Promise<Head>;
  restoring(): Promise<Restore | null>;
  /** The tables that hold something of a user's. */
  occupied(): Promise<string[]>;
  /** Empties the tables and bars every other writer. Unless a restore is under way, it refuses if any is occupied. */
  lock(restore: Restore): Promise<void>;
  insert(load: Load, schema: Head["schema"]): Promise<void>;
  /** Checks the counts, upgrades what an older schema left, and lifts the bar, in one transaction. */
  unlock(plan: StorePlan): Promise<void>;
}

export interface FileArchive {
  list(cursor: string | undefined): Promise<Page<StoredFile>>;
  /** Null if it is gone, or is no longer that version. */
  get(key: string, etag: string): Promise<ReadableStream<Uint8Array> | null>;
  put(label: FileLabel, body: ReadableStream<Uint8Array> | null): Promise<void>;
}

/** Every store of an install. */
export interface Vault {
  evidence: EvidenceArchive;
  files: FileArchive;
  object(store: string): ObjectArchive;
  /** Every object that can hold anything. */
  objects(): Promise<string[]>;
}
