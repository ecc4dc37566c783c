import type { Answerer } from "../core/conversation.ts";
import { sha256 } from "../core/digest.ts";
import { asOutage, Outage } from "../core/outage.ts";
import { STOPPED } from "../loop/contracts/controls.ts";
import { purposeOf } from "../loop/contracts/model.ts";
import { answerer, createDispatcher } from "../loop/index.ts";
import type { Tariff } from "../models/contracts/providers.ts";
import { clip, controlledConversation } from "../models/index.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import { NO_EXECUTOR } from "./contracts/letta.ts";
import type { Caller, SdkOrder } from "./contracts/teamwork.ts";

export const SDK_MODEL = "claude-agent-sdk";
const MAX_COST_MICRODOLLARS = 500_000;
const MAX_CALLS = 20;
/** A delegation's every run shares one row of the evidence. */
const OUTPUT_CHARACTERS = 8_000;

/** A run of the Claude Agent SDK on behalf of a tool: metered, and nested in the trace under that tool's call. */
export async function runSdk(
  services: FleetDeps,
  { agent: name, start, tools }: SdkOrder,
  { task, setting, scope }: Caller,
): Promise<string> {
  const agent = await services.agents.get(name).catch(asOutage);
  if (!agent) throw new Error(`There is no agent called ${name}.`);
  if (!services.sdk) throw new Outage({ reason: NO_EXECUTOR, code: "no_executor", retry_after_seconds: null });
  const key = await sha256(scope.keyFor(SDK_MODEL));
  const { deadline } = scope;
  const work = scope.begin({ agent: SDK_MODEL, revision_id: null });
  const toolset = tools.map(({ name, description, input_schema }) => ({ name, description, input_schema }));
  const offering = { ...setting, wrapper: { ...setting.wrapper, toolset } };
  const tool = createDispatcher(tools, () => services.agent(name));
  const bench = { tool, task, setting: offering, work, key, deadline };
  const answerCalls = answerer(bench, MAX_CALLS);
  // Its next step needs no reservation. Merely refused, it would answer without the tool, and that answer be kept.
  const answer: Answerer = async (calls, spent) => {
    const results = await answerCalls(calls, spent);
    if (!(await services.agent(name).controls().catch(asOutage)).stopped) return results;
    throw new Outage({ reason: STOPPED, retry_after_seconds: null });
  };
  const tariff: Tariff = {
    ...services.tariff(SDK_MODEL),
    worstCost: () => Math.max(MAX_COST_MICRODOLLARS - work.usage.cost_microdollars, 0),
  };
  const content = [start.task, start.context].filter(Boolean).join("\n\n");
  const text = await controlledConversation(
    services,
    {
      converse: services.sdk,
      start: { ...start, tools: toolset, max_cost_microdollars: MAX_COST_MICRODOLLARS },
      answer,
      control: (task) => ({ task, max_cost_microdollars: MAX_COST_MICRODOLLARS }),
    },
    {
      agent,
      purpose: purposeOf(setting.mode),
      model: SDK_MODEL,
      tariff,
      request: { subject: task.subject, messages: [{ role: "user", content }], tools: toolset },
      key,
      deadline,
      usage: work.usage,
    },
  );
  return clip(text, OUTPUT_CHARACTERS);
}
