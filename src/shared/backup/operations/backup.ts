import { z } from "zod";
import { operation } from "../../core/operation.ts";
import { pageOf } from "../../core/page.ts";
import {
  Head,
  Moment,
  MomentHeads,
  RowsQuery,
  RowsReply,
  Sha256,
  StoredFile,
  StoreName,
  Survey,
} from "../contracts/backup.ts";

export const BYTES = { "application/octet-stream": { schema: { type: "string", format: "binary" } } } as const;

export const listStores = operation({
  route: "GET /v1/backup/stores",
  summary: "D1, and every Durable Object that can hold anything",
  roles: [],
  output: Survey,
  replies: { 200: "Their names" },
});

export const getStoreHead = operation({
  route: "GET /v1/backup/head",
  summary: "All of a store but its rows",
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
  summary: "Drop those copies, and any that a killed backup left over 12 hours before",
  roles: [],
  params: MomentParam,
  output: z.object({}),
  replies: { 200: "They are gone" },
});
