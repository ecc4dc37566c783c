import { createServices, type Env } from "../../src/shared/runtime.ts";
import { crons } from "./crons.ts";
import { runJob } from "./jobs.ts";

export default {
  async queue(batch: MessageBatch<string>, env: Env): Promise<void> {
    const services = createServices(env);
    const ids = batch.messages.map((message) => message.body);
    for (const id of ids) await runJob(services, id);
  },

  async scheduled({ cron }: ScheduledController, env: Env): Promise<void> {
    const fire = crons[cron];
    if (!fire) throw new Error(`Nothing is scheduled for "${cron}".`);
    await fire(createServices(env));
  },
} satisfies ExportedHandler<Env, string>;
