import { basename } from "node:path";
import type { Miniflare, V4WorkerOptions } from "miniflare";
import { CoreHeaders } from "../../src/cli/local/miniflare.ts";

/** A Worker's own module, and one more entrypoint. All its handlers and objects share the `env` that this changes. */
const entryAround = (main: string) => `
  import { WorkerEntrypoint } from "cloudflare:workers";
  export * from "./${main}";
  export { default } from "./${main}";
  export class Variables extends WorkerEntrypoint {
    set(variables) {
      for (const name of Object.keys(this.env)) if (name.startsWith("MAZDA_")) delete this.env[name];
      Object.assign(this.env, variables);
    }
  }`;

/** Only code inside workerd can delete every Durable Object. D1, R2 and the queues are exempt from that call. */
const KEEPER = `
  import unsafe from "workerd:unsafe";
  const OURS = "select name from sqlite_master where type = 'table' and name not glob 'sqlite_*' and name not glob '_*'";
  const tasks = {
    deleteObjects: () => unsafe.deleteAllDurableObjects(),
    async empty({ FILES, DB }, migrations) {
      for (let page = await FILES.list(); page.objects.length > 0; page = await FILES.list()) {
        await FILES.delete(page.objects.map(({ key }) => key));
      }
      const tables = (await DB.prepare(OURS).raw()).flat().filter((table) => table !== "d1_migrations");
      const drops = tables.map((table) => 'drop table "' + table + '"');
      await DB.prepare(["pragma defer_foreign_keys = on", ...drops].join(";")).run();
      await DB.prepare(migrations).run();
    },
    setVariables: ({ FILES, DB, ...workers }, variables) =>
      Promise.all(Object.values(workers).map((worker) => worker.set(variables))),
  };
  export default {
    async fetch(request, env) {
      const { task, input } = await request.json();
      await tasks[task](env, input);
      return new Response("done");
    },
  };`;

/** Adds a Worker that can empty the others' stores and give them other variables, without a restart. */
export function withKeeper(workers: V4WorkerOptions[]): V4WorkerOptions[] {
  const keeper = {
    name: "keeper",
    modules: true,
    script: KEEPER,
    compatibilityDate: "2026-12-01",
    compatibilityFlags: ["unsafe_module"],
    d1Databases: workers[0].d1Databases,
    r2Buckets: workers[0].r2Buckets,
    serviceBindings: Object.fromEntries(workers.map(({ name }) => [name, { name, entrypoint: "Variables" }])),
  };
  const wrapped = workers.map((worker) => {
    const { path } = worker.modules[0];
    const entry = { type: "ESModule", path: `${path}.spare.js`, contents: entryAround(basename(path)) };
    return { ...worker, modules: [entry, ...worker.modules] };
  });
  return [...wrapped, keeper];
}

export async function askKeeper(miniflare: Miniflare, task: string, input?: unknown) {
  const request = { method: "POST", headers: { [CoreHeaders.ROUTE_OVERRIDE]: "keeper" } };
  const response = await miniflare.dispatchFetch("http://localhost/", {
    ...request,
    body: JSON.stringify({ task, input }),
  });
  const said = await response.text();
  if (said !== "done") throw new Error(`The spare server's ${task} failed: ${said}`);
}
