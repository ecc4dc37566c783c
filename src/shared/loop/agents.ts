import { messageOf, Refusal } from "../core/refusal.ts";
import { audit } from "../work/contracts/audit.ts";
import type { AgentPackage } from "./contracts/agent-package.ts";
import {
  type AgentChange,
  type AgentRecord,
  bearsOnEvidence,
  DEFAULT_SETTINGS,
  Profile,
  type Registration,
} from "./contracts/agents.ts";
import type { LoopDeps } from "./contracts/deps.ts";
import type { Runtime } from "./contracts/runtime.ts";
import { budgetNoticeId, outageNoticeId } from "./contracts/spend.ts";
import type { Wrapper } from "./contracts/wrapper.ts";
import { eraseJob } from "./deletion.ts";
import { validatorOf } from "./evaluators/scorecard.ts";
import { variablesOf } from "./template.ts";

const refuse = (field: string, message: string): never => {
  throw Object.assign(new Refusal(422, `${field}: ${message}`), { errors: [{ field, message }] });
};

/** `own` is a built-in agent's present profile; null for a registered one. */
function checkProfile(profile: Profile, own: Profile | null): void {
  if (own && profile.evaluation !== own.evaluation) {
    refuse("profile.evaluation", `a built-in agent keeps its own, which is ${own.evaluation}.`);
  }
  if (!own && profile.llm === "rules")
    refuse("profile.llm", 'a registered agent has no rules of its own. Use "model".');
  if (profile.llm === "process" && (own || profile.evaluation === "figures")) {
    refuse("profile.llm", "a built-in agent or a manager runs on the server, and not in a process of yours.");
  }
  if (!own && profile.model_for === "held") refuse("profile.model_for", "a registered agent has no rules to go first.");
  if (profile.evaluation === "model_judge" && !profile.rubric?.trim()) {
    refuse("profile.rubric", "a model judge needs a rubric to grade by.");
  }
  if (profile.temperature !== undefined && profile.llm !== "model" && profile.llm !== "rules") {
    refuse(`profile.temperature`, `with llm ${profile.llm} the model is called elsewhere, so set it there.`);
  }
  if (profile.judge_model && profile.evaluation !== "model_judge" && profile.evaluation !== "figures") {
    refuse(`profile.judge_model`, `the evaluation ${profile.evaluation} asks no model.`);
  }
  for (const role of ["judge", "proposer"] as const) {
    if (profile[`${role}_provider`] && !profile[`${role}_model`]) {
      refuse(`profile.${role}_provider`, `name the ${role}_model too.`);
    }
  }
  try {
    if (profile.output_schema) validatorOf(profile.output_schema);
  } catch (error) {
    refuse("profile.output_schema", `it is not a JSON Schema that can be checked: ${messageOf(error)}`);
  }
}

const BUILT_IN_SETTINGS = [
  "ask_about_payees",
  "strong_model",
  "cheap_model",
  "cheapest_model",
  "refactor_budget_cents",
] as const;

/** Refuses a choice that nothing would read. One that was stored earlier may stay. */
function checkUsed(profile: Profile, given: AgentChange, builtIn: boolean): void {
  const unused: Partial<Record<keyof Profile, string | false>> = {
    rubric: profile.evaluation !== "model_judge" && 'only the evaluation "model_judge" reads it.',
    pictures: !builtIn && "a registered agent is sent no pictures.",
    plain: (builtIn || profile.evaluation === "figures") && "a built-in agent or a manager takes no variables anyway.",
    tools: profile.llm === "process" && "your own process decides which tools its model is offered.",
  };
  for (const field of Profile.keyof().options) {
    if (unused[field] && (given.profile?.[field] ?? null) !== null) refuse(`profile.${field}`, `${unused[field]}`);
  }
  const setting = BUILT_IN_SETTINGS.find((name) => (given.settings?.[name] ?? null) !== null);
  if (setting && !builtIn) refuse(`settings.${setting}`, `only a built-in agent reads it.`);
}

function checkTemplate({ evaluation, plain }: Profile, { prompt_template }: Wrapper): void {
  const variables = variablesOf(prompt_template);
  // A manager's task is a message, and has no fields.
  const whole = evaluation === "figures" || plain;
  if (whole ? !variables.includes("input") : variables.length === 0) {
    refuse(
      `wrapper.prompt_template`,
      `it has no {{input}}${whole ? "" : " or variable"}, so the model would never see the task.`,
    );
  }
}

function checkWrapper({ profile, firstWrapper: { toolset, memory_files }, tools }: AgentPackage): void {
  if (memory_files?.length && ["model", "process"].includes(profile.llm))
    refuse("wrapper.memory_files", "only a hosted agent has them. Use memory.");
  for (const [at, { name }] of toolset.entries()) {
    if (toolset.findIndex((tool) => tool.name === name) < at) refuse(`wrapper.toolset`, `it has ${name} twice.`);
    if (profile.llm !== "process" && !tools.some((tool) => tool.name === name)) {
      refuse(`wrapper.toolset`, `the server has no tool called ${name}. For tools of your own, use the llm "process".`);
    }
  }
}

export async function registerAgent(
  evidence: LoopDeps,
  { name, profile, wrapper, settings: chosen }: Registration,
  { taken, actor }: { taken: string[]; actor: string },
): Promise<void> {
  checkProfile(profile, null);
  checkUsed(profile, { profile, settings: chosen }, false);
  checkTemplate(profile, wrapper);
  if (await evidence.jobs.has(eraseJob(name).id)) {
    throw new Refusal(409, `The agent that was called ${name} is still being deleted. Try again shortly.`);
  }
  const settings = { ...DEFAULT_SETTINGS, ...chosen };
  const record = { name, profile, settings, first_wrapper: wrapper };
  checkWrapper(evidence.packageOf(name, record) as AgentPackage);
  if (taken.includes(name) || !(await evidence.agents.add(record))) {
    throw new Refusal(409, `There is already an agent called ${name}. PATCH /v1/agents/${name} changes it.`);
  }
  await audit(evidence, actor, "agent.registered", name, { profile, settings });
}

/** A null takes a field back to its default. */
const merged = (old: object, change: object = {}): Record<string, unknown> =>
  Object.fromEntries(Object.entries({ ...old, ...change }).filter(([, value]) => value !== null));

/** Changes an agent's profile and settings, and wakes whatever waited for them. */
export async function configureAgent(
  evidence: LoopDeps,
  { package: agent, settings: old, persistence }: Runtime,
  change: AgentChange,
  actor: string,
): Promise<void> {
  const { name } = agent;
  const first_wrapper = (await evidence.agents.get(name))?.first_wrapper ?? null;
  const profile = Profile.parse(merged(agent.profile, change.profile));
  checkProfile(profile, first_wrapper ? null : agent.profile);
  checkUsed(profile, change, !first_wrapper);
  if (first_wrapper && profile.plain) checkTemplate(profile, first_wrapper);
  if (agent.onHost?.only && (profile.llm !== agent.profile.llm || profile.model_for === "held")) {
    refuse("profile", `${name} has no rules or model of its own, so its llm stays ${agent.profile.llm}.`);
  }
  const settings = { ...old, ...change.settings, limits: merged(old.limits, change.settings?.limits) };
  const record: AgentRecord = { name, profile, settings, first_wrapper };
  const changed = Profile.keyof().options.filter(
    (field) => bearsOnEvidence(field) && JSON.stringify(profile[field]) !== JSON.stringify(agent.profile[field]),
  );
  const supersede = async (): Promise<void> => {
    const reason = `It was tested before ${actor} changed the agent's ${changed.join(", ")}. File it again.`;
    if (changed.length > 0) await persistence.state.supersedeOpen(actor, reason);
  };
  // Before, so that a crash leaves no old proof standing; and after, for a proposal that was filed in between.
  await supersede();
  await evidence.agents.put(record);
  await supersede();
  const before = { profile: agent.profile, settings: old };
  await audit(evidence, actor, "agent.configured", name, { before, after: { profile, settings } });
  // Closed before the work wakes. If a cause remains, the next call raises its alert again.
  if (settings.daily_cap_cents !== old.daily_cap_cents || settings.experiment_share !== old.experiment_share) {
    await evidence.notices.close([budgetNoticeId(name, "live"), budgetNoticeId(name, "experiment")]);
  }
  if (changed.some((field) => field === "llm" || field === "model" || field === "provider")) {
    await persistence.state.forgetOutage();
    await evidence.notices.close([outageNoticeId(name)]);
  }
  await evidence.jobs.wake(name);
  await evidence.onConfigured();
}

/** What keeps the agent from running, that a person can change. */
export function waitsFor({ package: { profile }, settings, hasModel, modelVariables, llm }: Runtime): string | null {
  if (!settings.automation) return "Its automation is off. Turn it on under Settings, Agents.";
  if (llm.missing) return `${llm.missing} Until then its runs and experiments wait.`;
  if (hasModel || (profile.llm !== "model" && profile.evaluation !== "model_judge")) return null;
  return `No model is configured for it. Set ${modelVariables}; until then its runs and experiments wait.`;
}
