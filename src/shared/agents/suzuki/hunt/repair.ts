import type { Stage } from "../../../loop/contracts/runtime.ts";
import { noWork } from "../../../loop/work.ts";
import { workshopOf } from "../workshop-tools.ts";
import { LOCALIZE, REPRODUCE, TRIAGE } from "./diagnosis.ts";
import { PATCH, REGRESSION_CHECK, VERIFY } from "./remedy.ts";
import { changeOf, resultOf } from "./result.ts";
import { envelopeOf, stageOf } from "./stage.ts";
import type { HuntContext, HuntState } from "./state.ts";

export { resultOf };

export const firstState = (id: string): HuntState => ({
  hunt: { id, stages: [], report: null, refactor: [], diff: null, result: null },
  clone: null,
  work: noWork(),
});

/** Names a branch for a live hunt's verified fix, and clears away the rest. */
async function close({ services, id, setting, show }: HuntContext, before: HuntState): Promise<HuntState> {
  const state = structuredClone(before);
  const workshop = workshopOf(services);
  const [patch, last] = [changeOf(state, "patch"), envelopeOf(state, "regression_check")];
  const wanted = setting.mode === "live" && resultOf(state).fix_verified;
  if (wanted && patch && last) last.artifacts.branch = await workshop.publish(id, `suzuki/${id}`, patch.commit);
  if (state.clone) await workshop.tidy(id, { all: !wanted });
  state.hunt.result = resultOf(state);
  await show(state.hunt);
  return state;
}

/** The first six stages. When they are done, `hunt.result` is set. */
export function repairStages(context: HuntContext): Stage<HuntState>[] {
  const last = stageOf(context, REGRESSION_CHECK);
  // Closing is a step of its own, because no step could be taken again once the clone is gone.
  const closing: Stage<HuntState> = {
    name: last.name,
    step: async (state) =>
      envelopeOf(state, "regression_check")?.finished_at
        ? { envelope: await close(context, state) }
        : { ...(await last.step(state)), goto: last.name },
  };
  return [...[TRIAGE, REPRODUCE, LOCALIZE, PATCH, VERIFY].map((plan) => stageOf(context, plan)), closing];
}
