import type { z } from "zod";
import { type Handler, handlerFor } from "../../core/handler.ts";
import { slicePage } from "../../core/page.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import type { Runtime } from "../contracts/runtime.ts";
import type { Revision } from "../contracts/wrapper.ts";
import type { ActiveWrapper } from "../operations/wrappers.ts";
import * as ops from "../operations/wrappers.ts";
import { countNotes } from "../propose/notes.ts";
import { toDraft } from "../propose/wrapper-edit.ts";

const toActiveWrapper = (
  { prompt, context }: Runtime,
  { id, versions, wrapper }: Revision,
): z.infer<typeof ActiveWrapper> => ({
  revision_id: id,
  versions,
  ...wrapper,
  system_prompt: prompt.system(wrapper, context.notes(wrapper)).content,
});

const handle = handlerFor<LoopDeps>();

export const handlers: Handler<LoopDeps>[] = [
  handle(ops.listMemoryNotes, async (services, { params, query }) => {
    const runtime = await services.runtimeOf(params.agent);
    const { wrapper } = await runtime.persistence.activeRevision();
    return slicePage(await countNotes(runtime, wrapper), query);
  }),
  handle(ops.proposeWrapperEdit, async (services, { actor, params, input }) => {
    const { improvement, persistence } = await services.runtimeOf(params.agent);
    const draft = toDraft(await persistence.activeRevision(), input);
    return { id: await improvement.file(draft, actor) };
  }),
  handle(ops.getWrapper, async (services, { params }) => {
    const runtime = await services.runtimeOf(params.agent);
    return toActiveWrapper(runtime, await runtime.persistence.activeRevision());
  }),
  handle(ops.listRevisions, async (services, { params, query }) =>
    slicePage(await (await services.runtimeOf(params.agent)).improvement.revisions(), query),
  ),
  handle(ops.rollBack, async (services, { actor, params, input }) => {
    const runtime = await services.runtimeOf(params.agent);
    return toActiveWrapper(runtime, await runtime.improvement.rollback(input.revision_id, actor));
  }),
];
