import { type Handler, handlerFor } from "../../core/handler.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import * as ops from "../operations/traces.ts";
import { takeSpans } from "../spans/record.ts";
import { someOf } from "../wording.ts";

const handle = handlerFor<LoopDeps>();

export const handlers: Handler<LoopDeps>[] = [
  handle(ops.addTraces, async (services, { query: { agent }, input }) => {
    const recorder = await services.recorder();
    if (agent !== undefined) await recorder.runtimeOf(agent);
    const { spans, rejections } = services.readSpans(input, agent, services.now());
    const reasons = [...rejections, ...(await takeSpans(recorder, spans))];
    const partialSuccess = { rejectedSpans: String(reasons.length), errorMessage: someOf([...new Set(reasons)]) };
    return reasons.length > 0 ? { partialSuccess } : {};
  }),
];
