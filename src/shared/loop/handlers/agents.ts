import type { z } from "zod";
import { type Handler, handlerFor } from "../../core/handler.ts";
import { slicePage } from "../../core/page.ts";
import { configureAgent, registerAgent, waitsFor } from "../agents.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import type { Runtime } from "../contracts/runtime.ts";
import type { AgentDetail } from "../operations/agents.ts";
import * as ops from "../operations/agents.ts";

const detailOf = async (services: LoopDeps, runtime: Runtime): Promise<z.infer<typeof AgentDetail>> => ({
  ...(await runtime.improvement.summary()),
  settings: runtime.settings,
  waits_for: waitsFor(services, runtime),
});

const handle = handlerFor<LoopDeps>();

export const handlers: Handler<LoopDeps>[] = [
  handle(ops.listAgents, async (services, { query }) => {
    const page = slicePage(await services.agentNames(), query);
    const summaries = page.items.map(async (name) => detailOf(services, await services.runtimeOf(name)));
    return { ...page, items: await Promise.all(summaries) };
  }),
  handle(ops.addAgent, async (services, { actor, input: registration }) => {
    await registerAgent(services, registration, { taken: await services.agentNames(), actor });
    return detailOf(services, await services.runtimeOf(registration.name));
  }),
  handle(ops.configureAgent, async (services, { actor, params, input }) => {
    await configureAgent(services, await services.runtimeOf(params.agent), input, actor);
    return detailOf(services, await services.runtimeOf(params.agent));
  }),
  handle(
    ops.getAgent,
    async (services, { params }) => await detailOf(services, await services.runtimeOf(params.agent)),
  ),
  handle(ops.improveAgent, async (services, { params }) => {
    await (await services.runtimeOf(params.agent)).improvement.requestStudy();
    return { status: "queued" };
  }),
];
