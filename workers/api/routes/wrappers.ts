import { z } from "@hono/zod-openapi";
import { etag } from "hono/etag";
import { PageQuery, pageOf, slicePage } from "../../../src/shared/core/page.ts";
import { RevisionRecord } from "../../../src/shared/loop/contracts/agent-state.ts";
import type { Runtime } from "../../../src/shared/loop/contracts/runtime.ts";
import { PartVersions, type Revision, Wrapper } from "../../../src/shared/loop/contracts/wrapper.ts";
import { jsonBody, jsonReply, refusals, router } from "../router.ts";

import { AgentParam, runtimeOf } from "./agents.ts";

export const wrappers = router();

const ActiveWrapper = z.object({
  revision_id: z.string(),
  versions: PartVersions,
  ...Wrapper.shape,
  system_prompt: z.string().describe("The system message with its rules and notes, just as the model is given it"),
});

const toActiveWrapper = (
  { prompt, context }: Runtime,
  { id, versions, wrapper }: Revision,
): z.infer<typeof ActiveWrapper> => ({
  revision_id: id,
  versions,
  ...wrapper,
  system_prompt: prompt.system(wrapper, context.notes(wrapper)).content,
});

wrappers.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/wrapper",
    summary: "The active wrapper, with an ETag",
    middleware: [etag()],
    request: { params: AgentParam },
    responses: {
      200: jsonReply(ActiveWrapper, "The wrapper and its revision"),
      304: { description: "It is the one that If-None-Match names" },
      ...refusals,
    },
  },
  async (c) => {
    const runtime = await runtimeOf(c);
    return c.json(toActiveWrapper(runtime, await runtime.persistence.activeRevision()), 200);
  },
);

wrappers.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/revisions",
    summary: "Every revision that has been active, oldest first",
    request: { params: AgentParam, query: PageQuery },
    responses: { 200: jsonReply(pageOf(RevisionRecord), "A page of revisions"), ...refusals },
  },
  async (c) => c.json(slicePage(await (await runtimeOf(c)).improvement.revisions(), c.req.valid("query")), 200),
);

wrappers.openapi(
  {
    method: "post",
    path: "/v1/agents/{agent}/rollback",
    summary: "Make an earlier revision the active one again",
    request: { params: AgentParam, body: jsonBody(z.object({ revision_id: z.string().min(1).max(100) })) },
    responses: { 200: jsonReply(ActiveWrapper, "The wrapper that is now active"), ...refusals },
  },
  async (c) => {
    const runtime = await runtimeOf(c);
    return c.json(
      toActiveWrapper(runtime, await runtime.improvement.rollback(c.req.valid("json").revision_id, c.var.actor)),
      200,
    );
  },
);
