import { z } from "@hono/zod-openapi";
import {
  LibraryDocument,
  LibraryVersion,
  Passage,
  RulesEdit,
  Shelved,
  StandingRules,
} from "../../../src/shared/agents/manager/contracts/library.ts";
import { shelveFile } from "../../../src/shared/agents/manager/shelve.ts";
import { PageQuery, pageOf } from "../../../src/shared/core/page.ts";
import { sentWithOptions } from "../query.ts";
import { IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";
import { requestBody } from "./uploads.ts";

export const libraryUploads = router();
export const library = router();

const Named = z.object({ name: z.string("expected the document's name").trim().min(1).max(255) });
const SearchQuery = z.object({ q: z.string().max(2_000), limit: z.coerce.number().int().min(1).max(50).default(10) });

libraryUploads.openapi(
  {
    method: "post",
    path: "/v1/library",
    summary:
      "Add one of the organisation's own documents, or replace the one of the same name, which is kept as a version",
    request: { query: Named.partial() },
    requestBody,
    responses: { 200: jsonReply(Shelved, "It can be searched"), ...refusals },
  },
  async (c) => {
    return c.json(await shelveFile(c.var.services, await sentWithOptions(c, Named), c.var.actor), 200);
  },
);

library.openapi(
  {
    method: "get",
    path: "/v1/library",
    summary: "The organisation's own documents",
    request: { query: PageQuery },
    responses: { 200: jsonReply(pageOf(LibraryDocument), "A page of documents"), ...refusals },
  },
  async (c) => c.json(await c.var.services.library().documents(c.req.valid("query")), 200),
);

library.openapi(
  {
    method: "get",
    path: "/v1/library/search",
    summary: "The passages that best fit some plain words",
    request: { query: SearchQuery },
    responses: { 200: jsonReply(pageOf(Passage), "Best first"), ...refusals },
  },
  async (c) => {
    const { q, limit } = c.req.valid("query");
    return c.json({ items: await c.var.services.library().search(q, limit), next_cursor: null }, 200);
  },
);

library.openapi(
  {
    method: "delete",
    path: "/v1/library/{id}",
    summary: "Take a document out of the library",
    request: { params: IdParam },
    responses: { 200: jsonReply(LibraryDocument, "The document that is gone"), ...refusals },
  },
  async (c) => c.json(await c.var.services.library().remove(c.req.valid("param").id, c.var.actor), 200),
);

library.openapi(
  {
    method: "get",
    path: "/v1/library/versions",
    summary: "The texts that a file of the same name has replaced",
    request: { query: PageQuery },
    responses: { 200: jsonReply(pageOf(LibraryVersion), "Newest first"), ...refusals },
  },
  async (c) => c.json(await c.var.services.library().versions(c.req.valid("query")), 200),
);

library.openapi(
  {
    method: "post",
    path: "/v1/library/versions/{id}/restore",
    summary: "Put an earlier text back; with another `name`, beside the one that replaced it",
    request: { params: IdParam, body: jsonBody(Named.partial().strict()) },
    responses: { 200: jsonReply(Shelved, "It can be searched"), ...refusals },
  },
  async (c) =>
    c.json(await c.var.services.library().restore(c.req.valid("param").id, c.req.valid("json").name, c.var.actor), 200),
);

library.openapi(
  {
    method: "delete",
    path: "/v1/library/versions/{id}",
    summary: "Delete an earlier text for good",
    request: { params: IdParam },
    responses: { 200: jsonReply(LibraryVersion, "The version that is gone"), ...refusals },
  },
  async (c) => c.json(await c.var.services.library().removeVersion(c.req.valid("param").id, c.var.actor), 200),
);

library.openapi(
  {
    method: "get",
    path: "/v1/rules",
    summary: "The managers' standing rules",
    request: { query: z.object({ version: z.coerce.number().int().min(0).optional() }) },
    responses: { 200: jsonReply(StandingRules, "The newest, unless a version is given"), ...refusals },
  },
  async (c) => c.json(await c.var.services.library().rules(c.req.valid("query").version), 200),
);

library.openapi(
  {
    method: "put",
    path: "/v1/rules",
    summary: "Write a new version of the standing rules",
    request: { body: jsonBody(RulesEdit) },
    responses: { 200: jsonReply(StandingRules, "The newest version"), ...refusals },
  },
  async (c) => c.json(await c.var.services.library().editRules(c.req.valid("json"), c.var.actor), 200),
);

library.openapi(
  {
    method: "get",
    path: "/v1/rules/versions",
    summary: "Every version of the standing rules",
    request: { query: PageQuery },
    responses: { 200: jsonReply(pageOf(StandingRules), "Newest first"), ...refusals },
  },
  async (c) => c.json(await c.var.services.library().ruleVersions(c.req.valid("query")), 200),
);
