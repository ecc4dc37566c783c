import type { Study, World } from "../contracts/agent-package.ts";
import type { CaseHead } from "../contracts/case.ts";
import type { KeptRun } from "../contracts/proposal.ts";
import { saidSomething, sideRunOf } from "./pairs.ts";
import { methodOf } from "./queue.ts";
import { conditionsOf, nameOfCandidate, runName } from "./round.ts";
import { caseKey, type LoopRuntime } from "./state.ts";

/**
 * Keeps a search's runs of an edited wrapper, so that an experiment on that wrapper need not make them again. They may
 * flatter it, which is harmless on train, where nothing is proven. A critical case is still run afresh.
 */
export async function keepSearchRuns(
  runtime: LoopRuntime,
  { wrapper, world, runs }: Pick<Study, "wrapper" | "runs"> & { world: World },
  heads: CaseHead[],
): Promise<void> {
  const method = await methodOf(runtime);
  if (method === null) return;
  const [conditions, owner] = await Promise.all([conditionsOf(runtime, method, world), nameOfCandidate(wrapper)]);
  const at = runtime.clock.now().getTime();
  const kept = runs.flatMap(({ case: { id, expected }, trace }): KeptRun[] => {
    const head = heads.find((one) => one.id === id);
    if (head?.split !== "train" || head.critical || !saidSomething(trace)) return [];
    return [{ name: runName(conditions, owner, caseKey(head)), at, run: sideRunOf(runtime, trace, expected) }];
  });
  await runtime.persistence.proposals.keepRuns(kept);
}
