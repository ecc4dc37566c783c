import { z } from "zod";
import { IdParam, operation } from "../../core/operation.ts";
import { Load, Plan, Restored, Sha256, StoredFile, StorePlan } from "../contracts/backup.ts";
import { BYTES } from "./backup.ts";

const Done = z.object({});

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
