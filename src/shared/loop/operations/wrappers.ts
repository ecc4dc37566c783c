import { z } from "zod";
import { operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { RevisionRecord } from "../contracts/agent-state.ts";
import { CountedNote, PartVersions, Wrapper } from "../contracts/wrapper.ts";
import { WrapperEdit } from "../propose/wrapper-edit.ts";
import { AgentParam } from "./agents.ts";

export const listMemoryNotes = operation({
  route: "GET /v1/agents/{agent}/notes",
  summary: "The active wrapper's notes, with how many train cases each helped and hurt",
  roles: READERS,
  params: AgentParam,
  query: PageQuery,
  output: pageOf(CountedNote),
  replies: { 200: "A page of notes" },
});

export const proposeWrapperEdit = operation({
  route: "POST /v1/agents/{agent}/wrapper-edits",
  summary: "File an edited wrapper as a proposal",
  roles: [],
  params: z.object({ agent: z.string() }),
  input: WrapperEdit,
  output: z.object({ id: z.string() }),
  replies: { 202: "The proposal, being tested" },
});

export const ActiveWrapper = z.object({
  revision_id: z.string(),
  versions: PartVersions,
  ...Wrapper.shape,
  system_prompt: z.string().describe("The system message with its rules and notes, just as the model is given it"),
});

export const getWrapper = operation({
  route: "GET /v1/agents/{agent}/wrapper",
  summary: "The active wrapper, with an ETag",
  roles: ["agent", "trainer", "viewer", "treasurer"],
  params: AgentParam,
  output: ActiveWrapper,
  replies: { 200: "The wrapper and its revision", 304: { description: "It is the one that If-None-Match names" } },
  etag: true,
});

export const listRevisions = operation({
  route: "GET /v1/agents/{agent}/revisions",
  summary: "Every revision that has been active, oldest first",
  roles: READERS,
  params: AgentParam,
  query: PageQuery,
  output: pageOf(RevisionRecord),
  replies: { 200: "A page of revisions" },
});

export const rollBack = operation({
  route: "POST /v1/agents/{agent}/rollback",
  summary: "Make an earlier revision the active one again",
  roles: [],
  params: AgentParam,
  input: z.object({ revision_id: z.string().min(1).max(100) }),
  output: ActiveWrapper,
  replies: { 200: "The wrapper that is now active" },
});
