import { canonicalJson } from "../core/digest.ts";
import type { Replay } from "./contracts/agent-package.ts";
import type { LoopDeps } from "./contracts/deps.ts";
import { wasRefused } from "./kernel.ts";

/** Each costs two model calls in every experiment that gets that far. */
const MAX_REPLAYS = 10;
const RUNS_READ = 50;

/** Recent live inputs that no case has: a train case is run anyway, and a holdout case must not be seen for free. */
export async function recentReplays(
  { traces, cases }: Pick<LoopDeps, "traces" | "cases">,
  agent: string,
  limit: number,
): Promise<Replay[]> {
  const { items } = await traces.list(agent, { mode: "live", limit: RUNS_READ });
  // A rated reply's case has its run's id, and more in its input than the run had.
  const ids = items.map(({ id }) => id);
  const rated = new Set((await cases.get(agent, ids)).map(({ id }) => id));
  const answered = items.filter(
    (run) => !run.outage && !wasRefused(run) && run.judgement.verdict !== "fail" && !rated.has(run.id),
  );
  const byInput = new Map(answered.map((run) => [canonicalJson(run.input), run]));
  const inputs = answered.map((run) => run.input);
  for (const { input } of await cases.withInputs(agent, inputs)) byInput.delete(canonicalJson(input));
  return [...byInput.values()]
    .slice(0, Math.min(limit, MAX_REPLAYS))
    .map(({ id, input }) => ({ subject: id, input, confirmed: null }));
}
