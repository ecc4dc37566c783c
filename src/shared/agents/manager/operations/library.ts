import { z } from "zod";
import { operation, READERS } from "../../../core/operation.ts";
import { PageQuery, pageOf } from "../../../core/page.ts";
import { LibraryDocument, LibraryVersion, Passage, RulesEdit, Shelved, StandingRules } from "../contracts/library.ts";

export const Named = z.object({ name: z.string("expected the document's name").trim().min(1).max(255) });
const SearchQuery = z.object({ q: z.string().max(2_000), limit: z.coerce.number().int().min(1).max(50).default(10) });

export const addLibraryFile = operation({
  route: "POST /v1/library",
  summary:
    "Add one of the organisation's own documents, or replace the one of the same name, which is kept as a version",
  roles: [],
  query: Named.partial(),
  file: true,
  output: Shelved,
  replies: { 200: "It can be searched" },
});

export const listLibrary = operation({
  route: "GET /v1/library",
  summary: "The organisation's own documents",
  roles: READERS,
  query: PageQuery,
  output: pageOf(LibraryDocument),
  replies: { 200: "A page of documents" },
});

export const searchLibrary = operation({
  route: "GET /v1/library/search",
  summary: "The passages that best fit some plain words",
  roles: READERS,
  query: SearchQuery,
  output: pageOf(Passage),
  replies: { 200: "Best first" },
});

export const removeLibraryFile = operation({
  route: "DELETE /v1/library/{id}",
  summary: "Take a document out of the library",
  roles: [],
  output: LibraryDocument,
  replies: { 200: "The document that is gone" },
});

export const listLibraryVersions = operation({
  route: "GET /v1/library/versions",
  summary: "The texts that a file of the same name has replaced",
  roles: READERS,
  query: PageQuery,
  output: pageOf(LibraryVersion),
  replies: { 200: "Newest first" },
});

export const restoreLibraryVersion = operation({
  route: "POST /v1/library/versions/{id}/restore",
  summary: "Put an earlier text back; with another `name`, beside the one that replaced it",
  roles: [],
  input: Named.partial().strict(),
  output: Shelved,
  replies: { 200: "It can be searched" },
});

export const deleteLibraryVersion = operation({
  route: "DELETE /v1/library/versions/{id}",
  summary: "Delete an earlier text for good",
  roles: [],
  output: LibraryVersion,
  replies: { 200: "The version that is gone" },
});

export const getRules = operation({
  route: "GET /v1/rules",
  summary: "The managers' standing rules",
  roles: READERS,
  query: z.object({ version: z.coerce.number().int().min(0).optional() }),
  output: StandingRules,
  replies: { 200: "The newest, unless a version is given" },
});

export const putRules = operation({
  route: "PUT /v1/rules",
  summary: "Write a new version of the standing rules",
  roles: [],
  input: RulesEdit,
  output: StandingRules,
  replies: { 200: "The newest version" },
});

export const listRuleVersions = operation({
  route: "GET /v1/rules/versions",
  summary: "Every version of the standing rules",
  roles: READERS,
  query: PageQuery,
  output: pageOf(StandingRules),
  replies: { 200: "Newest first" },
});
