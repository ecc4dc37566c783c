import { z } from "zod";
import type { JobStep } from "../core/job.ts";
import { Refusal } from "../core/refusal.ts";
import { DAY_MS } from "../core/time.ts";
import { audit } from "../loop/agents.ts";
import type { Stage } from "../loop/contracts/runtime.ts";
import { MAX_REPLAYS } from "../loop/experiment/round.ts";
import { createWorkflow } from "../loop/families/workflow.ts";
import type { WorkDeps } from "./contracts/deps.ts";
import { type Lapse, perhapsPruned, type RetentionPolicy, WALKED } from "./contracts/retention.ts";

const Place = z.object({ after: z.int() });
type Place = z.infer<typeof Place>;

/** Null when nothing can be old enough. */
function lapseOf({ days, kept_before }: RetentionPolicy, now: Date): Lapse | null {
  if (days === null) return null;
  const lapse = { from: kept_before ?? "", before: new Date(now.getTime() - days * DAY_MS).toISOString() };
  return lapse.from < lapse.before ? lapse : null;
}

/** `step` gives where it is to go on, or null once it is through. */
const stage = (name: string, step: (after: number) => Promise<number | null>): Stage<Place> => ({
  name,
  async step(place) {
    const after = await step(place.after);
    return after === null ? { envelope: { after: 0 } } : { envelope: { after }, goto: name };
  },
});

function stagesOf(services: WorkDeps, lapse: Lapse): Stage<Place>[] {
  const { retention, documents, files, entities } = services;
  const tables = WALKED.map((table) =>
    stage(table, async (after) => {
      // Pruned, these would leave an experiment's gate fewer posted readings to replay.
      const spared = table === "traces" ? await documents.uncorrectedRuns(MAX_REPLAYS) : [];
      return retention.prune(table, lapse, after, spared);
    }),
  );
  const experiments = stage("experiments", async () => {
    const id = await retention.finishedExperiment(lapse);
    if (id === null) return null;
    // The files go first: once the rows are gone, nothing would lead to them.
    if (await files.removeUnder(`experiments/${id}/`)) await retention.dropExperiment(id);
    return 0;
  });
  const snapshots = stage("snapshots", async (at) => {
    const entity = (await entities.list())[at];
    if (!entity) return null;
    return (await services.books(entity.key).dropSnapshots(lapse)) ? at + 1 : at;
  });
  return [...tables, experiments, snapshots];
}

/** One bounded step. It reads the policy anew, so that a longer retention holds from the next step on. */
export async function advancePruning(services: WorkDeps): Promise<JobStep> {
  const { retention, checkpoints } = services;
  await retention.begin();
  if (await retention.dropExpired()) return "again";
  const lapse = lapseOf(await retention.policy(), services.now());
  if (!lapse) return "done";
  const flow = { envelope: Place, first: { after: 0 }, stages: stagesOf(services, lapse) };
  return createWorkflow(checkpoints).advance("prune", flow);
}

export async function chooseRetention(
  evidence: WorkDeps,
  days: number | null,
  actor: string,
): Promise<RetentionPolicy> {
  const was = await evidence.retention.policy();
  await evidence.retention.choose(days);
  await audit(evidence, actor, "retention.set", "retention", { days, was: was.days });
  return evidence.retention.policy();
}

/** No record is kept of a pruned run, so one that never was gets the same answer. */
export const notStored = async ({ retention }: Pick<WorkDeps, "retention">, what: string): Promise<Refusal> =>
  new Refusal(404, `There is no ${what}.${perhapsPruned(await retention.policy())}`);
