import { Refusal } from "../../core/refusal.ts";
import { importCases, sizeOf, stampOf } from "../cases.ts";
import { experimentJob, improveJob } from "../contracts/proposal.ts";
import type { Improvement } from "../contracts/runtime.ts";
import { advanceExperiments, approveIfCurrent } from "../experiment/queue.ts";
import type { LoopRuntime } from "../experiment/state.ts";
import { budgetOf, searches } from "../propose/budget.ts";
import { progressOf } from "../propose/search.ts";
import { study } from "../propose/study.ts";

export function createImprovement(runtime: LoopRuntime): Improvement {
  const { name, profile } = runtime.package;
  const { state, cases, proposals, jobs, activeRevision } = runtime.persistence;
  return {
    importCases: (imports) => importCases(runtime, imports).then(() => jobs.add([experimentJob(name, "import")])),
    study: (calls, request) => study(runtime, calls, request),
    advance: () => advanceExperiments(runtime),
    approve: (decision) => approveIfCurrent(runtime, decision),
    reject: (decision) => state.reject(decision),

    async requestStudy(calls) {
      if (calls && !searches(runtime)) throw new Refusal(422, `search_calls: ${name} makes no search with a model.`);
      const [{ wrapper }, heads, search] = await Promise.all([
        activeRevision(),
        cases.heads(name),
        progressOf(runtime),
      ]);
      if (calls && search && calls !== search.budget) {
        throw new Refusal(
          409,
          `A search with a budget of ${search.budget} calls is under way. Ask again when it ends.`,
        );
      }
      const budget = budgetOf(runtime, wrapper, heads, search?.budget ?? calls);
      const job = improveJob(name, budget.search_calls, runtime.clock.newId("study"));
      // A job that is already waiting keeps its payload when it is added again.
      await jobs.amend(job);
      await jobs.add([job]);
      return budget;
    },

    async file(draft, actor) {
      const baseline = await activeRevision();
      const { id, created } = await state.file({ ...draft, agent: name, baseline_id: baseline.id, actor });
      const earlier = created ? null : await proposals.get(id);
      if (earlier && earlier.experiment.cases_stamp !== stampOf(await cases.heads(name))) await state.resume(id);
      return id;
    },

    async revisions() {
      await activeRevision();
      return state.revisions();
    },

    async rollback(revision_id, actor) {
      await activeRevision();
      return state.rollback({ agent: name, revision_id, actor });
    },

    async summary() {
      const [revision, heads, last_study, search] = await Promise.all([
        activeRevision(),
        cases.heads(name),
        proposals.lastStudy(name),
        progressOf(runtime),
      ]);
      const sizes = { train: sizeOf(heads, "train"), holdout: sizeOf(heads, "holdout") };
      const tries = await state.tries(sizes.holdout);
      return {
        name,
        profile,
        revision_id: revision.id,
        cases: sizes,
        tries,
        last_study,
        budget: budgetOf(runtime, revision.wrapper, heads),
        search,
      };
    },
  };
}
