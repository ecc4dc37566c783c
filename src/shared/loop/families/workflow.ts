import type { Checkpoints, Workflow } from "../contracts/runtime.ts";

export const createWorkflow = (checkpoints: Checkpoints): Workflow => ({
  async advance(id, { envelope: schema, first, stages }) {
    const saved = await checkpoints.get(id);
    const index = saved?.stage ? stages.findIndex((stage) => stage.name === saved.stage) : 0;
    const stage = stages[index];
    if (!stage) throw new Error(`${id} stopped at the stage "${saved?.stage}", which its flow does not have.`);
    const { envelope, goto } = await stage.step(saved ? schema.parse(saved.envelope) : first);
    const next = goto ?? stages[index + 1]?.name ?? null;
    await checkpoints.put({ id, step: (saved?.step ?? 0) + 1, stage: next, envelope });
    return next === null ? "done" : "again";
  },
  async underWay(id, schema) {
    const saved = await checkpoints.get(id);
    return saved?.stage ? schema.parse(saved.envelope) : null;
  },
});
