import type { V4WorkerOptions } from "miniflare";
import type { Instance } from "../../src/cli/local/instance.ts";

export const FLOOR_PATH = "/floor";

/** The least that a durable upload can cost here. Its queue has no consumer, so nothing is spent on reading. */
export const FLOOR: V4WorkerOptions = {
  name: "floor",
  routes: [`*${FLOOR_PATH}`],
  compatibilityDate: "2026-12-01",
  modules: true,
  script: `export default {
    async fetch(request, env) {
      const id = crypto.randomUUID();
      await env.BUCKET.put(id, await request.arrayBuffer());
      await env.ROWS.prepare("insert into uploads (id) values (?)").bind(id).run();
      await env.QUEUE.send(id);
      return Response.json({ id }, { status: 202 });
    },
  };`,
  r2Buckets: { BUCKET: "floor-files" },
  d1Databases: { ROWS: "floor-rows" },
  queueProducers: { QUEUE: "floor-queue" },
};

export async function prepareFloor({ miniflare }: Instance): Promise<void> {
  await (await miniflare.getD1Database("ROWS", FLOOR.name)).exec("create table uploads (id text primary key)");
}
