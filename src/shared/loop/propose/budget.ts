// What a search may spend: model calls, and tokens in the wrapper.
import { sizeOf } from "../cases.ts";
import { MOST_SEARCH_CALLS } from "../contracts/agents.ts";
import type { CaseHead } from "../contracts/case.ts";
import type { SearchBudget } from "../contracts/proposal.ts";
import type { Trace } from "../contracts/trace.ts";
import type { Wrapper } from "../contracts/wrapper.ts";
import { wrapperTokens } from "../experiment/gates.ts";
import { runsFor } from "../experiment/repeats.ts";
import { type LoopRuntime, limitsOf } from "../experiment/state.ts";
import { MAX_TURNS } from "../kernel.ts";
import { studiedIds } from "./lessons.ts";

/** The default budget, in runs. */
const RUNS = { flat: 100, per_case: 4 };

const judgeCalls = ({ package: { profile } }: LoopRuntime): number => Number(profile.evaluation === "model_judge");

/** The most calls that a run of this wrapper can be counted as. */
export const callsPerRun = (runtime: LoopRuntime, { toolset }: Wrapper): number =>
  (toolset.length > 0 ? (runtime.package.max_turns ?? MAX_TURNS) : 1) + judgeCalls(runtime);

/** Each tool call is taken to need a turn of its own. */
export const callsOf = (runtime: LoopRuntime, wrapper: Wrapper, { tool_calls }: Trace): number =>
  Math.min(1 + tool_calls.length + judgeCalls(runtime), callsPerRun(runtime, wrapper));

/** Whether its study is a search with a model. The rules cost nothing, and some agents study in their own way. */
export const searches = ({ package: { profile, learning } }: LoopRuntime): boolean =>
  profile.llm !== "rules" && !learning?.study;

export function budgetOf(runtime: LoopRuntime, wrapper: Wrapper, heads: CaseHead[], asked?: number): SearchBudget {
  const { settings } = runtime;
  const usualCalls = 1 + Number(wrapper.toolset.length > 0) + judgeCalls(runtime);
  const usual = Math.min(MOST_SEARCH_CALLS, usualCalls * (RUNS.flat + RUNS.per_case * studiedIds(heads).length));
  const holdout = heads.filter(({ split }) => split === "holdout").length;
  const repeats = settings.repeats === false || !searches(runtime) ? 0 : holdout * (runsFor(holdout) - 1);
  return {
    search_calls: searches(runtime) && sizeOf(heads, "train") > 0 ? (asked ?? settings.search_calls ?? usual) : 0,
    proof_runs: 2 * (heads.length + repeats),
  };
}

/** The largest wrapper that the cost gate will pass, going by these runs of the active one. */
export async function mostTokens(runtime: LoopRuntime, baseline: Wrapper, runs: Trace[]): Promise<number> {
  const { growth, token_allowance, wrapper_tokens } = await limitsOf(runtime);
  const size = wrapperTokens(baseline);
  const mean = (measure: (trace: Trace) => number): number =>
    runs.reduce((sum, trace) => sum + measure(trace), 0) / Math.max(1, runs.length);
  const perCase = mean(({ usage }) => usage.input_tokens + usage.output_tokens);
  // The wrapper is sent again with every turn.
  const turns = 1 + mean(({ tool_calls }) => tool_calls.length);
  return Math.min(Math.max(size, wrapper_tokens), size + Math.floor((perCase * growth + token_allowance) / turns));
}
