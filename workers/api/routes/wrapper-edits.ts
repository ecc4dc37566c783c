import { z } from "@hono/zod-openapi";
import { toDraft, WrapperEdit } from "../../../src/shared/loop/propose/wrapper-edit.ts";
import { createRuntime } from "../../../src/shared/runtime.ts";
import { jsonBody, jsonReply, refusals, router } from "../router.ts";

export const wrapperEdits = router();

wrapperEdits.openapi(
  {
    method: "post",
    path: "/v1/agents/{agent}/wrapper-edits",
    summary: "File an edited wrapper as a proposal",
    request: { params: z.object({ agent: z.string() }), body: jsonBody(WrapperEdit) },
    responses: { 202: jsonReply(z.object({ id: z.string() }), "The proposal, being tested"), ...refusals },
  },
  async (c) => {
    const { improvement, persistence } = await createRuntime(c.var.services, c.req.valid("param").agent);
    const draft = toDraft(await persistence.activeRevision(), c.req.valid("json"));
    return c.json({ id: await improvement.file(draft, c.var.actor) }, 202);
  },
);
