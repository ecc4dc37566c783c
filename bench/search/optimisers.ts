import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { cacheFolder } from "../../bin/launch.js";
import type { Api } from "../../src/cli/api.ts";
import { runImprovement } from "../../src/cli/commands/loop/improvement.ts";
import { addAgent, addCases, approveProposal, getWrapper } from "../../src/shared/loop/operations.ts";
import type { Trial } from "./model.ts";
import { drawCases, TASKS } from "./tasks.ts";

const run = promisify(execFile);

/** Gives the system message that it ends with. `model` names the trial's own simulated model. */
export type Optimiser = (trial: Trial, model: string) => Promise<string>;

/** One `improve` at the default settings, and one approval if anything awaits it. */
export const mazda =
  (api: Api): Optimiser =>
  async (trial, agent) => {
    const task = TASKS[trial.task];
    const profile = { llm: "model", evaluation: task.evaluation, model: agent } as const;
    await api.call(addAgent, {}, { name: agent, profile, wrapper: { system_message: task.system } });
    const cases = drawCases(task, trial.cases, trial.seed).map((example, id) => ({ id: String(id), ...example }));
    await api.call(addCases, { agent }, { cases });
    const { proposals } = await runImprovement(api, agent);
    await api.idle();
    const proven = proposals.find(({ status }) => status === "awaiting_approval");
    if (proven) await api.call(approveProposal, { id: proven.id }, {});
    return (await api.call(getWrapper, { agent })).system_prompt;
  };

export const GEPA_VERSION = "0.1.4";

/** It is installed without LiteLLM or any tracker, so it has nothing that could report home. Throws if it cannot be. */
export async function gepa(url: string): Promise<Optimiser> {
  const folder = join(cacheFolder(), `gepa-${GEPA_VERSION}`);
  const options = { env: { ...process.env, PYTHONPATH: folder } };
  if (!existsSync(join(folder, "gepa"))) {
    const only = ["--no-deps", "--only-binary", ":all:", "--disable-pip-version-check"];
    await run("python3", ["-m", "pip", "install", "--quiet", ...only, "--target", folder, `gepa==${GEPA_VERSION}`]);
  }
  await run("python3", ["-c", "import gepa"], options);
  return async (trial, model) => {
    const task = TASKS[trial.task];
    const cases = drawCases(task, trial.cases, trial.seed);
    const running = run("python3", [join(import.meta.dirname, "run_gepa.py")], options);
    const { system, evaluation } = task;
    running.child.stdin?.end(JSON.stringify({ url, model, system, evaluation, cases, seed: trial.seed }));
    return JSON.parse((await running).stdout);
  };
}
