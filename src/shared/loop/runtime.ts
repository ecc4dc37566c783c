// Turns an agent's profile into its runtime: its package, and one choice from each of the nine families.

import { Refusal } from "../core/refusal.ts";
import { DEFAULT_SETTINGS, profileFor } from "./contracts/agents.ts";
import type { LoopDeps } from "./contracts/deps.ts";
import type { Choosing, Runtime } from "./contracts/runtime.ts";
import { createContext } from "./families/context.ts";
import { createEvaluation } from "./families/evaluation.ts";
import { createImprovement } from "./families/improvement.ts";
import { createLlm, createRulesLlm } from "./families/llm.ts";
import { createPersistence } from "./families/persistence.ts";
import { createPrompt } from "./families/prompt.ts";
import { createReporting } from "./families/reporting.ts";
import { createDispatcher } from "./families/tool.ts";
import { createWorkflow } from "./families/workflow.ts";

export async function createRuntime(deps: LoopDeps, name: string): Promise<Runtime> {
  const record = await deps.agents.get(name);
  const found = deps.packageOf(name, record);
  if (!found) throw new Refusal(404, `There is no agent called ${name}. GET /v1/agents lists them.`);
  const profile = record?.profile ?? found.profile;
  const settings = { ...DEFAULT_SETTINGS, ...found.settings, ...record?.settings };
  const agent = { ...found, profile };
  const modelName = deps.models.nameFor(profile);
  const choosing: Choosing = {
    package: agent,
    settings,
    model: (purpose, role) => deps.models.open({ name, profile: profileFor(profile, role), settings }, purpose),
  };
  const runtime = {
    ...choosing,
    clock: deps,
    hasModel: modelName !== null,
    modelName,
    modelVariables: deps.models.variablesFor(profile),
    firstLlm: profile.llm !== "rules" && profile.model_for === "held" ? createRulesLlm(agent) : null,

    persistence: createPersistence(deps, agent),
    llm: createLlm(deps, choosing),
    prompt: createPrompt(agent),
    tool: createDispatcher(agent.tools, () => deps.agent(name)),
    context: createContext(),
    workflow: createWorkflow(deps.checkpoints),
    evaluation: createEvaluation(deps, choosing),
    reporting: createReporting(agent),
  };
  return { ...runtime, improvement: createImprovement(runtime) };
}
