import type { Controls } from "../../loop/contracts/controls.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { answerJob } from "./contracts/mailbox.ts";

const NEWEST_MESSAGES = 50;

/** Changes an agent's controls, and wakes whatever waited for them. */
export async function changeControls(
  services: ManagerDeps,
  agent: string,
  change: Partial<Controls>,
  actor: string,
): Promise<void> {
  await services.agent(agent).changeControls(agent, change, actor);
  await services.jobs.wake(agent);
  await services.documents.wake();
  // A job that is just about to wait is missed by `wake`. Added again, it looks once more.
  const { items } = await services.mailboxes.list(agent, { limit: NEWEST_MESSAGES });
  const waiting = items.filter(({ message, reply }) => message.status === "queued" || reply?.status === "owed");
  await services.jobs.add(waiting.map(({ message }) => answerJob(message)));
}
