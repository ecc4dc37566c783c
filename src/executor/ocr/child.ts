import { messageOf } from "../../shared/core/refusal.ts";
import { type Budget, serveTasks } from "../budgeted.ts";
import { type Engine, startEngine } from "./engine.ts";
import { type ChildReply, type ChildTask, drawingBudget, RECOGNISING } from "./pool.ts";

/** The models may arrive while this process lives. */
const engines = new Map<boolean, Engine>();

/** Loads all that the task needs. A failure here is the executor's, and says nothing of the file. */
async function prepare(task: ChildTask, within: (budget: Budget) => void): Promise<() => Promise<ChildReply>> {
  if ("page" in task) {
    const { renderPage } = await import("./preview.ts");
    return () => renderPage(task.bytes, task.page);
  }
  const { readDocument } = await import("./document.ts");
  const engine = engines.get(task.models !== null) ?? (await startEngine(task.models));
  engines.set(task.models !== null, engine);
  const read: Engine["read"] = (picture, place) => {
    within(RECOGNISING);
    return engine.read(picture, place).finally(() => within(drawingBudget(task.bytes)));
  };
  return () => readDocument(task.bytes, { name: engine.name, read });
}

serveTasks(async (task: ChildTask, within): Promise<ChildReply> => {
  const work = await prepare(task, within).catch(messageOf);
  if (typeof work === "string") return { outcome: "not_started", message: work };
  within(drawingBudget(task.bytes));
  return work();
});
