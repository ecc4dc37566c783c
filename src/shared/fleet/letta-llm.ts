import { jsonDigest } from "../core/digest.ts";
import { asOutage, Outage } from "../core/outage.ts";
import type { AgentPackage, Setting, Task } from "../loop/contracts/agent-package.ts";
import type { AgentSettings } from "../loop/contracts/agents.ts";
import { type Message, purposeOf } from "../loop/contracts/model.ts";
import type { Llm } from "../loop/contracts/runtime.ts";
import type { ToolDescription, Wrapper } from "../loop/contracts/wrapper.ts";
import {
  answerer,
  createDispatcher,
  createPrompt,
  createRulesLlm,
  describeRule,
  LAST_STEP_MS,
  noWork,
  offered,
  outOfTime,
  section,
} from "../loop/index.ts";
import { requireAutomation } from "../models/contracts/providers.ts";
import { controlledConversation } from "../models/index.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import { fleetCheckJob } from "./contracts/fleet.ts";
import { type Letta, type LettaServer, NO_EXECUTOR } from "./contracts/letta.ts";
import { projectionOf } from "./projection.ts";
import { lettaAgentFor } from "./resolve.ts";

const MAX_CALLS = 12;
/** Counted from when the runtime was made, which is once for each delivery of a queue. */
const LAST_CONVERSATION_MS = 5 * 60_000;

/** The package may choose other tools for Letta than the wrapper names. The wrapper's words for them still count. */
const toolsetOf = ({ onHost }: AgentPackage, { toolset }: Wrapper): ToolDescription[] =>
  onHost?.toolset.map((own) => toolset.find(({ name }) => name === own.name) ?? own) ?? toolset;

/** All that Letta does not hold already: see `projectionOf`. */
function messageOf(agent: AgentPackage, task: Task, setting: Setting): string {
  const schema = agent.onModel?.output_schema ?? agent.profile.output_schema;
  const parts = [
    section("Rules", setting.wrapper.context_strategy.rules.map(describeRule)).trim(),
    agent.onModel?.briefing(task.input, setting),
    schema && `Your final answer is JSON of this schema: ${JSON.stringify(schema)}`,
    createPrompt(agent).task(setting.wrapper, task).content,
  ];
  return parts.filter(Boolean).join("\n\n");
}

/** One conversation for a task. Letta runs the loop, and calls back for our tools. */
export function createLettaLlm(services: FleetDeps, agent: AgentPackage, settings: AgentSettings): Llm {
  const { name, profile, onModel, onHost } = agent;
  const made = services.now().getTime();
  let server: LettaServer | undefined;

  async function connected(): Promise<{ letta: Letta; server: LettaServer }> {
    const { letta } = services;
    if (!letta)
      throw new Outage({
        reason: `It waits for Letta. ${NO_EXECUTOR}`,
        code: "no_executor",
        retry_after_seconds: null,
      });
    server ??= await letta
      .server()
      .catch(async (error) => {
        // The last check may be ten minutes old, and would go on saying that the fleet is ready.
        if ((await services.fleet.lastCheck())?.server) await services.jobs.add([fleetCheckJob()]);
        throw error;
      })
      .catch(asOutage);
    return { letta, server };
  }

  return {
    missing: services.letta ? undefined : NO_EXECUTOR,
    modelName: async () => (await connected()).server.model,

    async turn(request) {
      const { task, work } = request;
      if (onModel && !onModel.admits(task.input)) return createRulesLlm(agent).turn(request);
      requireAutomation({ name, settings });
      if (task.deadline === undefined && services.now().getTime() > made + LAST_CONVERSATION_MS) throw outOfTime();
      const deadline = task.deadline ?? made + LAST_STEP_MS;
      const { letta, server } = await connected();
      const agent_id = await lettaAgentFor(services, agent, request.setting).catch(asOutage);

      const { wrapper, mode } = request.setting;
      const setting = { ...request.setting, wrapper: { ...wrapper, toolset: toolsetOf(agent, wrapper) } };
      const start = { agent_id, text: messageOf(agent, task, setting), tools: offered(agent, setting.wrapper.toolset) };
      const { system, files } = projectionOf(agent, wrapper, server);
      const messages: Message[] = [
        { role: "system", content: [system, ...files.map(({ text }) => text)].join("\n\n") },
        { role: "user", content: start.text },
      ];
      // No word of a model goes into a key. So an agent that has to start over, and words its requests anew, is
      // given what its tools had finished, and nothing is run or paid for again.
      const key = await jsonDigest([task.key ?? services.newId("run"), agent_id]);
      const tool = createDispatcher(agent.tools, () => services.agent(name));
      const bench = { tool, task, setting, work, key, deadline };
      const model = server.model ?? "letta";
      const text = await controlledConversation(
        services,
        {
          converse: letta.converse,
          start,
          answer: answerer(bench, onHost?.max_calls ?? MAX_CALLS),
          control: (text) => ({ ...start, text }),
        },
        {
          agent: { name, profile, settings },
          purpose: purposeOf(mode),
          model,
          tariff: services.tariff(model),
          request: { subject: task.subject, messages, tools: start.tools },
          key: await jsonDigest([key, wrapper, task.coaching]),
          deadline,
          usage: work.usage,
        },
      );
      return {
        output: onModel ? onModel.parse(text, task.input, setting) : text,
        tool_calls: [],
        usage: noWork().usage,
      };
    },
  };
}
