import type { Miniflare, V4WorkerOptions } from "miniflare";
import { CoreHeaders } from "./miniflare.ts";

const NAME = "mazda-trigger";

/**
 * Calls the scheduler's `scheduled` handler. `getWorker` could too, but it starts a thread that costs half a second,
 * and blocks this one. Whoever reaches the port can name a Worker in a header, hence the secret.
 */
export const triggerWorker = (secret: string): V4WorkerOptions => ({
  name: NAME,
  modules: true,
  cacheAPI: false,
  compatibilityDate: "2026-12-01",
  compatibilityFlags: ["service_binding_extra_handlers"],
  serviceBindings: { SCHEDULER: "mazda-scheduler" },
  bindings: { SECRET: secret },
  script: `export default {
    async fetch(request, { SCHEDULER, SECRET }) {
      if (request.headers.get("authorization") !== SECRET) return new Response(null, { status: 404 });
      return new Response((await SCHEDULER.scheduled({ cron: await request.text() })).outcome);
    },
  };`,
});

export async function fireCron(miniflare: Miniflare, secret: string, cron: string): Promise<void> {
  const headers = { [CoreHeaders.ROUTE_OVERRIDE]: NAME, authorization: secret };
  const response = await miniflare.dispatchFetch("http://localhost/", { method: "POST", headers, body: cron });
  const outcome = await response.text();
  if (outcome !== "ok") throw new Error(`The scheduled work for "${cron}" ended with: ${outcome}.`);
}
