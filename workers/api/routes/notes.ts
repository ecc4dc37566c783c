import { PageQuery, pageOf, slicePage } from "../../../src/shared/core/page.ts";
import { CountedNote } from "../../../src/shared/loop/contracts/wrapper.ts";
import { countNotes } from "../../../src/shared/loop/propose/notes.ts";
import { jsonReply, refusals, router } from "../router.ts";
import { AgentParam, runtimeOf } from "./agents.ts";

export const notes = router();

notes.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/notes",
    summary: "The active wrapper's notes, with how many train cases each helped and hurt",
    request: { params: AgentParam, query: PageQuery },
    responses: { 200: jsonReply(pageOf(CountedNote), "A page of notes"), ...refusals },
  },
  async (c) => {
    const runtime = await runtimeOf(c);
    const { wrapper } = await runtime.persistence.activeRevision();
    return c.json(slicePage(await countNotes(runtime, wrapper), c.req.valid("query")), 200);
  },
);
