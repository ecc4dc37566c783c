import { z } from "zod";
import { IdParam, operation } from "../core/operation.ts";
import { pageOf } from "../core/page.ts";
import {
  Head,
  Load,
  Moment,
  MomentHeads,
  Plan,
  Restored,
  RowsQuery,
  RowsReply,
  Sha256,
  StoredFile,
  StoreName,
  StorePlan,
  Survey,
} from "./contracts/backup.ts";

const BYTES = { "application/octet-stream": { schema: { type: "string", format: "binary" } } } as const;
const Done = z.object({});

export const listStores = operation({
  route: "GET /v1/backup/stores",
  summary: "D1, and every Durable Object that can hold anything",
  roles: [],
  output: Survey,
  replies: { 200: "Their names" },
});

export const getStoreHead = operation({
  route: "GET /v1/backup/head",
  summary: "A store's schema and list of tables, without their rows",
  roles: [],
  query: z.object({ store: StoreName }),
  output: Head,
  replies: { 200: "Its schema, tables and values" },
});

export const readStoreRows = operation({
  route: "POST /v1/backup/rows",
  onFullDisk: true,
  replyNotKept: true,
  summary: "About a megabyte of a table, in the order of its key. It changes nothing",
  roles: [],
  input: RowsQuery.extend({ store: StoreName, known: Sha256.nullable() }),
  output: RowsReply,
  replies: { 200: "Null if the stamp still holds. `rows` is null if its digest is the known one" },
});

export const listStoredFiles = operation({
  route: "GET /v1/backup/files",
  whileRestoring: true,
  summary: "Every object in R2",
  roles: [],
  query: z.object({ cursor: z.string().optional() }),
  output: pageOf(StoredFile),
  replies: { 200: "A page of them" },
});

export const getStoredFile = operation({
  route: "GET /v1/backup/file",
  summary: "One object in R2, if it is still the version that was listed",
  roles: [],
  query: z.object({ key: StoredFile.shape.key, etag: z.string().regex(/^[\w-]+$/) }),
  replies: { 200: { description: "Its bytes", content: BYTES } },
});

const MomentParam = z.object({ moment: z.coerce.number().pipe(Moment) });

export const keepBackupMoment = operation({
  route: "PUT /v1/backup/moments/{moment}",
  onFullDisk: true,
  replyNotKept: true,
  summary: "Have every store keep a copy of its tables as they are now. Other calls wait while it does",
  roles: [],
  params: MomentParam,
  output: MomentHeads,
  replies: { 200: "Each store as it was then" },
});

export const dropBackupMoment = operation({
  route: "DELETE /v1/backup/moments/{moment}",
  onFullDisk: true,
  replyNotKept: true,
  summary: "Drop a backup's copies of the tables, and any that a killed backup left over 12 hours before",
  roles: [],
  params: MomentParam,
  output: Done,
  replies: { 200: "They are gone" },
});

/** Pairs as a query string has them. */
const Pairs = z
  .string()
  .default("")
  .transform((text) => Object.fromEntries(new URLSearchParams(text)));

export const startRestore = operation({
  route: "POST /v1/restores",
  whileRestoring: true,
  replyNotKept: true,
  summary: "Begin a restore, on a server that is empty or half restored. Until it is finished, other calls get 503",
  roles: [],
  input: Plan,
  output: IdParam,
  replies: { 201: "Begun" },
});

export const restoreRows = operation({
  route: "POST /v1/restores/{id}/rows",
  whileRestoring: true,
  replyNotKept: true,
  summary: "Put back a page of a table",
  roles: [],
  input: Load.extend(StorePlan.pick({ store: true, schema: true }).shape),
  output: Done,
  replies: { 200: "Taken" },
});

export const restoreFile = operation({
  route: "POST /v1/restores/{id}/files",
  whileRestoring: true,
  replyNotKept: true,
  summary: "Put back an object in R2",
  roles: [],
  query: z.object({ key: StoredFile.shape.key, sha256: Sha256, http_metadata: Pairs, custom_metadata: Pairs }),
  body: { content: BYTES },
  output: Done,
  replies: { 200: "Stored" },
});

export const completeRestore = operation({
  route: "POST /v1/restores/{id}/finish",
  whileRestoring: true,
  replyNotKept: true,
  summary: "Check that every row has come, migrate, and open the server",
  roles: [],
  input: Plan,
  output: Restored,
  replies: { 200: "What is left for a person to turn on" },
});
