import { z } from "@hono/zod-openapi";
import { Load, Plan, Restored, Sha256, StoredFile, StorePlan } from "../../../src/shared/backup/contracts/backup.ts";
import { beginRestore, currentRestore, finishRestore, takeRows } from "../../../src/shared/backup/restore.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { createVault } from "../../../src/shared/runtime.ts";
import { forgetIdle } from "../restoring.ts";
import { IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";
import { BYTES } from "./backup.ts";

const Done = z.object({});

/** Pairs as a query string has them. */
const Pairs = z
  .string()
  .default("")
  .transform((text) => Object.fromEntries(new URLSearchParams(text)));

/** What `mazda restore` calls. */
export const restore = router();
export const restoredFiles = router();

restore.openapi(
  {
    method: "post",
    path: "/v1/restores",
    summary: "Begin a restore, on a server that is empty or half restored. Until it is finished, other calls get 503",
    request: { body: jsonBody(Plan) },
    responses: { 201: jsonReply(IdParam, "Begun"), ...refusals },
  },
  async (c) => {
    const id = c.var.services.newId("restore");
    await beginRestore(createVault(c.env), id, c.req.valid("json")).finally(forgetIdle);
    return c.json({ id }, 201);
  },
);

restore.openapi(
  {
    method: "post",
    path: "/v1/restores/{id}/rows",
    summary: "Put back a page of a table",
    request: { params: IdParam, body: jsonBody(Load.extend(StorePlan.pick({ store: true, schema: true }).shape)) },
    responses: { 200: jsonReply(Done, "Taken"), ...refusals },
  },
  async (c) => {
    const { store, schema, ...load } = c.req.valid("json");
    await takeRows(createVault(c.env), c.req.valid("param").id, { store, schema }, load);
    return c.json({}, 200);
  },
);

restoredFiles.openapi(
  {
    method: "post",
    path: "/v1/restores/{id}/files",
    summary: "Put back an object in R2",
    request: {
      params: IdParam,
      query: z.object({ key: StoredFile.shape.key, sha256: Sha256, http_metadata: Pairs, custom_metadata: Pairs }),
    },
    requestBody: { content: BYTES },
    responses: { 200: jsonReply(Done, "Stored"), ...refusals },
  },
  async (c) => {
    const vault = createVault(c.env);
    await currentRestore(vault, c.req.valid("param").id);
    // The body is streamed to R2, which takes only a stream of known length.
    if (!c.req.header("content-length")) throw new Refusal(422, "Send the file with a Content-Length.");
    await vault.files.put(c.req.valid("query"), c.req.raw.body);
    return c.json({}, 200);
  },
);

restore.openapi(
  {
    method: "post",
    path: "/v1/restores/{id}/finish",
    summary: "Check that every row has come, migrate, and open the server",
    request: { params: IdParam, body: jsonBody(Plan) },
    responses: { 200: jsonReply(Restored, "What is left for a person to turn on"), ...refusals },
  },
  async (c) => {
    const { services, actor } = c.var;
    return c.json(
      await finishRestore(services, createVault(c.env), c.req.valid("param").id, c.req.valid("json"), actor),
      200,
    );
  },
);
