import { interruptionOf, Outage } from "../../core/outage.ts";
import { PARKED_SECONDS } from "../../work/contracts/lease.ts";
import { sizeOf } from "../cases.ts";
import { frozenWorldOf } from "../contracts/agent-package.ts";
import type { CaseHead } from "../contracts/case.ts";
import type { Command } from "../contracts/command.ts";
import type { Revision } from "../contracts/wrapper.ts";
import type { LoopRuntime } from "../experiment/state.ts";
import { searches } from "./budget.ts";
import { closeStudy, noteStudy } from "./close.ts";
import { awaitsNews, rejections } from "./history.ts";
import { type Run, runCases, studiedIds } from "./lessons.ts";
import { advanceSearch, progressOf } from "./search.ts";

const CASES_PER_BATCH = 100;

const ideaOf = (commands: Command[]): string => String(commands.map((command) => JSON.stringify(command)).sort());

/** Rules cost nothing to run again, so their study is one step. */
async function studyRules(runtime: LoopRuntime, revision: Revision, heads: CaseHead[]): Promise<"again" | "done"> {
  const { package: agent, persistence } = runtime;
  const rejected = (await rejections(runtime, sizeOf(heads, "train"))).map(({ commands }) => commands);
  const world = await frozenWorldOf(agent);
  const ids = studiedIds(heads);
  const runs: Run[] = [];
  for (let start = 0; start < ids.length; start += CASES_PER_BATCH) {
    runs.push(...(await runCases(runtime, revision, world, ids.slice(start, start + CASES_PER_BATCH))));
  }
  const outage = runs.find(({ trace }) => trace.outage)?.trace.outage;
  if (outage) throw new Outage(outage);

  const seen = { wrapper: revision.wrapper, world, runs: runs.reverse(), rejected };
  const found = runs.length > 0 ? (agent.rules?.propose?.(seen) ?? []) : [];
  if ((await persistence.activeRevision()).id !== revision.id) return "again";
  const known = new Set(rejected.map(ideaOf));
  const drafts = found.filter((draft) => !known.has(ideaOf(draft.commands)));
  await closeStudy(runtime, { revision, heads, seen, drafts, remarks: [] });
  return "done";
}

function obstacle({ settings, hasModel, package: { profile } }: LoopRuntime): string | null {
  if (!settings.automation) return "Automation is off for this agent, so nothing was studied or proposed.";
  return profile.llm !== "rules" && !hasModel
    ? "No model is configured, so nothing was studied or proposed. Set MAZDA_MODEL_URL and MAZDA_MODEL."
    : null;
}

/**
 * Runs the active wrapper afresh on train, files what the proposer makes of it, and notes the outcome. `calls` is the
 * budget of a study that a person asked for; the night's has none. One `request` has one search.
 */
export async function study(runtime: LoopRuntime, calls?: number, request?: string): Promise<"again" | "done"> {
  const { package: agent, persistence } = runtime;
  if (agent.learning?.study && runtime.settings.automation) return agent.learning.study().then(() => "done");
  const stopped = obstacle(runtime);
  if (stopped) {
    await noteStudy(runtime, stopped);
    return "done";
  }
  const revision = await persistence.activeRevision();
  const heads = await persistence.cases.heads(agent.name);
  try {
    if (!searches(runtime)) return await studyRules(runtime, revision, heads);
    // The same cases would give much the same bundle each night, and each would spend a try.
    if (calls === undefined && (await awaitsNews(runtime, heads)) && !(await progressOf(runtime))) return "done";
    return await advanceSearch({ runtime, revision, heads, calls: calls || undefined, request });
  } catch (error) {
    const down = interruptionOf(error);
    // Callers take a new outcome for the study's end, so a short wait passes in silence.
    if (down && (down.retry_after_seconds ?? PARKED_SECONDS) > PARKED_SECONDS / 2) {
      await noteStudy(runtime, `The study is waiting, and will carry on where it stopped. ${down.reason}`);
    }
    throw error;
  }
}
