import { messageOf } from "../../../core/refusal.ts";
import type { Runtime } from "../../../loop/contracts/runtime.ts";
import { waitsFor } from "../../../loop/index.ts";
import { variablesFor } from "../../../models/contracts/providers.ts";
import type { SuzukiDeps } from "../contracts/deps.ts";
import type { HuntPlan, HuntQuery, PlannedStep } from "../contracts/hunt.ts";
import { LOOP_STAGES, REFACTOR_ROLES, REPAIR_STAGES, SUZUKI } from "../contracts/hunt.ts";
import type { Repository } from "../contracts/workshop.ts";
import { nameClash } from "../package.ts";
import { PATCHER, REGRESSION, REPRODUCER, ROUTER, STATIC_ANALYSIS, TEST_RUNNER } from "../specialists.ts";
import { READING, workshopOf } from "../workshop-tools.ts";
import { NEEDS_A_MODEL } from "./consult.ts";
import { ACTIONS, ROLES } from "./refactor.ts";

const STAFF = {
  triage: ROUTER,
  reproduce: REPRODUCER,
  localize: STATIC_ANALYSIS,
  patch: PATCHER,
  verify: TEST_RUNNER,
  regression_check: REGRESSION,
};
const UNCONFINED =
  'With "bubblewrap": "never", commands are not confined: code that a model wrote can reach whatever the executor can.';

type Findings<Facts extends keyof HuntPlan> = Pick<HuntPlan, Facts | "problems" | "notes">;

async function surveyTeam(services: SuzukiDeps, suzuki: Runtime): Promise<Findings<"model">> {
  const { profile } = suzuki.package;
  const unable = (await nameClash(services)) ?? waitsFor(suzuki);
  const problems = unable ? [`${SUZUKI}: ${unable}`] : profile.llm === "rules" ? [NEEDS_A_MODEL] : [];
  if (unable || profile.llm !== "letta") return { model: suzuki.modelName, problems, notes: [] };
  const health = await services.teamwork.health(SUZUKI);
  const hop = suzuki.hasModel ? [] : [`A second hop would wait for a model: set ${variablesFor(profile)}.`];
  return {
    model: health.last_check?.server?.model ?? null,
    problems: health.problems,
    notes: [...health.notes, ...hop],
  };
}

async function surveyWorkshop(services: SuzukiDeps, query: HuntQuery): Promise<Findings<"confined" | "repositories">> {
  const { repo_path, failing_command } = query;
  const workshop = workshopOf(services);
  const { repositories: all, confined } = await workshop.state();
  const repositories = repo_path === undefined ? all : [(await workshop.find(repo_path)) ?? []].flat();
  const problems = repositories.flatMap(({ path, problems }) => problems.map((problem) => `${path}: ${problem}`));
  if (repositories.length === 0) {
    const known = all.map(({ path }) => path).join(", ") || "none";
    problems.push(
      `Add ${repo_path ?? "a repository"} to the executor's repositories (docs/guide/suzuki.md). It has: ${known}.`,
    );
  }
  const notes = confined || problems.length > 0 ? [] : [UNCONFINED];
  for (const { path, reprocess_command } of repositories) {
    if (!reprocess_command) notes.push(`${path} has no reprocess_command, so a fix can be verified and not proven.`);
    if (failing_command && !(await workshop.allows(path, failing_command))) {
      notes.push(
        `The failing command is not one of ${path}'s own, so the hunt would wait for an operator to allow it.`,
      );
    }
  }
  return { confined, repositories, problems, notes };
}

function stagesOf(model: string | null, repository: Repository | undefined, query: HuntQuery): PlannedStep[] {
  const failing = query.failing_command ?? "the reproducer's failing test";
  const reprocess = repository ? repository.reprocess_command : "the repository's reprocess command";
  const commands: Record<string, string[]> = {
    reproduce: [failing],
    verify: [failing, repository?.test_command ?? "the repository's test command"],
    regression_check: reprocess ? [reprocess] : [],
  };
  const report = { name: "localize (the report)", agent: SUZUKI, model, tools: READING, commands: [] };
  const repair = REPAIR_STAGES.flatMap((name): PlannedStep[] => [
    { name, agent: STAFF[name].name, model, tools: STAFF[name].actions, commands: commands[name] ?? [] },
    ...(name === "localize" ? [report] : []),
  ]);
  return [...repair, ...LOOP_STAGES.map((name) => ({ name, agent: SUZUKI, model: null, tools: [], commands: [] }))];
}

/** It asks the executor and Letta how they are. It calls no model, runs no command and stores nothing. */
export async function planHunt(services: SuzukiDeps, query: HuntQuery): Promise<HuntPlan> {
  const suzuki = await services.runtimeOf(SUZUKI);
  const { package: agent, persistence, settings } = suzuki;
  const [team, workshop, revisions] = await Promise.all([
    surveyTeam(services, suzuki),
    surveyWorkshop(services, query).catch((error) => ({
      confined: null,
      repositories: [],
      problems: [messageOf(error)],
      notes: [],
    })),
    persistence.state.revisions(),
  ]);
  // Asking for the active revision would write the first one.
  const wrapper = revisions.length > 0 ? (await persistence.activeRevision()).wrapper : agent.firstWrapper;
  const broke =
    settings.daily_cap_cents === 0 ? [`${SUZUKI}: its daily cap is 0. Raise it under Settings, Agents.`] : [];
  return {
    llm: agent.profile.llm,
    model: team.model,
    confined: workshop.confined,
    repositories: workshop.repositories,
    lessons: suzuki.context.notes(wrapper).map(({ text }) => text),
    stages: stagesOf(team.model, workshop.repositories.length === 1 ? workshop.repositories[0] : undefined, query),
    second_hop: REFACTOR_ROLES.map((role) => {
      const model = suzuki.hasModel ? (settings[`${ROLES[role].tier}_model`] ?? suzuki.modelName) : null;
      return { name: "patch", agent: role, model, tools: ACTIONS, commands: [] };
    }),
    problems: [...new Set([...team.problems, ...broke, ...workshop.problems])],
    notes: [...team.notes, ...workshop.notes],
  };
}
