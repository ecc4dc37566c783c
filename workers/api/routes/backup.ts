import { z } from "@hono/zod-openapi";
import {
  BACKUP_FORMAT,
  D1,
  Head,
  Moment,
  MomentHeads,
  RowsQuery,
  RowsReply,
  Sha256,
  StoredFile,
  StoreName,
  Survey,
} from "../../../src/shared/backup/contracts/backup.ts";
import { dropMoment, keepMoment } from "../../../src/shared/backup/moment.ts";
import { rowsUnless, storeOf } from "../../../src/shared/backup/stores.ts";
import { pageOf } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { createVault } from "../../../src/shared/runtime.ts";
import { jsonBody, jsonReply, refusals, router } from "../router.ts";

export const BYTES = { "application/octet-stream": { schema: { type: "string", format: "binary" } } } as const;

/** What `mazda backup` calls. */
export const backup = router();

backup.openapi(
  {
    method: "get",
    path: "/v1/backup/stores",
    summary: "D1, and every Durable Object that can hold anything",
    responses: { 200: jsonReply(Survey, "Their names"), ...refusals },
  },
  async (c) => c.json({ format: BACKUP_FORMAT, stores: [D1, ...(await createVault(c.env).objects())] }, 200),
);

backup.openapi(
  {
    method: "get",
    path: "/v1/backup/head",
    summary: "All of a store but its rows",
    request: { query: z.object({ store: StoreName }) },
    responses: { 200: jsonReply(Head, "Its schema, tables and values"), ...refusals },
  },
  async (c) => c.json(await storeOf(createVault(c.env), c.req.valid("query").store).head(), 200),
);

backup.openapi(
  {
    method: "post",
    path: "/v1/backup/rows",
    summary: "About a megabyte of a table, in the order of its key. It changes nothing",
    request: { body: jsonBody(RowsQuery.extend({ store: StoreName, known: Sha256.nullable() })) },
    responses: {
      200: jsonReply(RowsReply, "Null if the stamp still holds. `rows` is null if its digest is the known one"),
      ...refusals,
    },
  },
  async (c) => {
    const { store, known, ...query } = c.req.valid("json");
    return c.json(await rowsUnless(storeOf(createVault(c.env), store), query, known), 200);
  },
);

backup.openapi(
  {
    method: "get",
    path: "/v1/backup/files",
    summary: "Every object in R2",
    request: { query: z.object({ cursor: z.string().optional() }) },
    responses: { 200: jsonReply(pageOf(StoredFile), "A page of them"), ...refusals },
  },
  async (c) => c.json(await createVault(c.env).files.list(c.req.valid("query").cursor), 200),
);

backup.openapi(
  {
    method: "get",
    path: "/v1/backup/file",
    summary: "One object in R2, if it is still the version that was listed",
    request: { query: z.object({ key: StoredFile.shape.key, etag: z.string().regex(/^[\w-]+$/) }) },
    responses: { 200: { description: "Its bytes", content: BYTES }, ...refusals },
  },
  async (c) => {
    const { key, etag } = c.req.valid("query");
    const body = await createVault(c.env).files.get(key, etag);
    if (!body) throw new Refusal(404, `The file ${key} is gone, or has been replaced.`);
    return new Response(body, { headers: { "content-type": "application/octet-stream" } });
  },
);

const ofMoment = { params: z.object({ moment: z.coerce.number().pipe(Moment) }) };

backup.openapi(
  {
    method: "put",
    path: "/v1/backup/moments/{moment}",
    summary: "Have every store keep a copy of its tables as they are now. Other calls wait while it does",
    request: ofMoment,
    responses: { 200: jsonReply(MomentHeads, "Each store as it was then"), ...refusals },
  },
  async (c) => c.json(await keepMoment(createVault(c.env), c.req.valid("param").moment), 200),
);

backup.openapi(
  {
    method: "delete",
    path: "/v1/backup/moments/{moment}",
    summary: "Drop those copies, and any that a killed backup left over 12 hours before",
    request: ofMoment,
    responses: { 200: jsonReply(z.object({}), "They are gone"), ...refusals },
  },
  async (c) => {
    await dropMoment(createVault(c.env), c.req.valid("param").moment);
    return c.json({}, 200);
  },
);
