import { wakeTrainerIfIdle } from "../../src/shared/agents/trainer/review.ts";
import { createApp, type Env, isRestoring } from "../../src/shared/app.ts";
import { RESTORING } from "../../src/shared/backup/contracts/backup.ts";
import { rethrowForLog } from "../../src/shared/core/platform/log.ts";
import type { Lane, Parcel } from "../../src/shared/documents/contracts/documents.ts";
import { MAZDA } from "../../src/shared/documents/contracts/reading.ts";
import { readBatch } from "../../src/shared/documents/intake/batch.ts";
import { NIGHTLY, SWEEP } from "../../src/shared/work/contracts/upkeep.ts";
import { sendNotices } from "../../src/shared/work/notices/send.ts";
import { crons } from "./crons.ts";
import { settlingWhenRoom, untilRoom } from "./full-disk.ts";
import { runJob } from "./jobs.ts";

const LANES: Record<string, Lane> = { "mazda-intake": "intake", "mazda-scans": "scans", "mazda-readings": "model" };

const handlers = {
  async queue(batch: MessageBatch<string | Parcel>, env: Env): Promise<void> {
    const services = settlingWhenRoom(createApp(env));
    await untilRoom(services.disk);
    const bodies = batch.messages.map((message) => message.body);
    const ids = bodies.filter((body) => typeof body === "string");
    if (batch.queue === "mazda-notices") return sendNotices(services, ids);
    const lane = LANES[batch.queue];
    if (lane) {
      await readBatch(services, await services.runtimeOf(MAZDA), bodies, lane);
      return wakeTrainerIfIdle(services);
    }
    await Promise.all(ids.map((id) => runJob(services, id)));
  },

  async scheduled({ cron }: ScheduledController, env: Env): Promise<void> {
    const fire = crons[cron];
    if (!fire) throw new Error(`Nothing is scheduled for "${cron}".`);
    if (await isRestoring(env)) return console.warn(RESTORING);
    const services = createApp(env);
    // A start does not wait, or nothing could be read. What it queues waits.
    if (cron === SWEEP.cron || cron === NIGHTLY.cron) await untilRoom(services.disk);
    await fire(services);
  },
};

export default {
  queue: (batch, env) => handlers.queue(batch, env).catch(rethrowForLog),
  scheduled: (controller, env) => handlers.scheduled(controller, env).catch(rethrowForLog),
} satisfies ExportedHandler<Env, string | Parcel>;
