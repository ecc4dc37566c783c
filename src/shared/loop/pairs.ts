import type { World } from "../contracts/agent-package.ts";
import type { Contest } from "../contracts/agent-state.ts";
import type { Difference, Pair, Showing } from "../contracts/proposal.ts";
import type { Trace } from "../contracts/trace.ts";
import { type KernelRuntime, runTasks } from "./kernel.ts";

/** A task for both wrappers. `expected` is null when nothing vouches for any answer. */
export type Bout = Omit<Pair, "baseline" | "candidate" | "changes"> & { input: unknown; expected: unknown };

function fieldsOf({ output, judgement }: Trace): Record<string, unknown> {
  const fields = typeof output === "object" && !Array.isArray(output) ? output : { output };
  return { ...fields, held_for_review: judgement.hold !== null };
}

function changesBetween(baseline: Trace, candidate: Trace): Difference["changes"] {
  const before = fieldsOf(baseline);
  const after = fieldsOf(candidate);
  return Object.keys({ ...before, ...after })
    .map((field) => ({ field, baseline: before[field] ?? null, candidate: after[field] ?? null }))
    .filter((change) => JSON.stringify(change.baseline) !== JSON.stringify(change.candidate));
}

function showingOf({ evaluation }: KernelRuntime, trace: Trace, expected: unknown): Showing {
  const { id, output, judgement, usage } = trace;
  const comparable = expected !== null && output !== null;
  return {
    run_id: id,
    right: comparable ? evaluation.score(output, expected).right : 0,
    silently_wrong: comparable && judgement.hold === null && evaluation.harms(output, expected),
    tokens: usage.input_tokens + usage.output_tokens,
    cost_microdollars: usage.cost_microdollars,
  };
}

/** The baseline is run afresh: cases lean toward its old failures, so the runs that made them would flatter any rival. */
export async function runPairs(
  runtime: KernelRuntime,
  { contest, world, bouts }: { contest: Contest; world: World; bouts: Bout[] },
): Promise<{ pairs: Pair[]; traces: Trace[] }> {
  const tasks = bouts.map(({ subject, input, expected }) => ({ subject, input, expected }));
  const [before, after] = await Promise.all([
    runTasks(runtime, { revision: contest.baseline, mode: "experiment", world, tasks }),
    runTasks(runtime, { revision: contest.candidate, mode: "experiment", world, tasks }),
  ]);
  const pairs = bouts.map(({ input: _, expected, ...bout }, index) => {
    const [baseline, candidate] = [before[index], after[index]];
    if (!baseline || !candidate) throw new Error(`${bout.subject} has no run.`);
    return {
      ...bout,
      baseline: showingOf(runtime, baseline, expected),
      candidate: showingOf(runtime, candidate, expected),
      changes: changesBetween(baseline, candidate),
    };
  });
  return { pairs, traces: [...before, ...after] };
}
