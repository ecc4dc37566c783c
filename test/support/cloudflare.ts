import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { DatabaseSync } from "node:sqlite";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import type { Json } from "./server.ts";

export const ACCOUNT = "0".repeat(32);

const ok = (result: unknown) => Response.json({ success: true, errors: [], messages: [], result });
const no = (status: number, code: number, message: string) =>
  Response.json({ success: false, errors: [{ code, message }], messages: [], result: null }, { status });
const noWorker = () => no(404, 10007, "This Worker does not exist on your account.");

/**
 * As much of Cloudflare's API as a deploy uses, written from wrangler's source. It refuses a second resource of one
 * name, and a binding to anything that does not exist.
 */
export async function startCloudflare() {
  const state = {
    databases: [] as Json[],
    buckets: [] as string[],
    queues: [] as Json[],
    workers: new Map<string, Json>(),
    /** What each hostname leads to: a Worker's name, or "dns" for a record of the zone's own. */
    hostnames: new Map<string, string>(),
    sql: new DatabaseSync(":memory:"),
    /** What was made or changed, in order. */
    changes: [] as string[],
    /** Requests that it has no answer for, and any for another host. */
    strays: [] as string[],
    /** Requests whose method and path match are refused. */
    refuse: null as RegExp | null,
  };
  const { databases, buckets, queues, workers, hostnames, changes } = state;

  function create(what: string, add: () => unknown) {
    if (changes.includes(what)) return no(409, 1, `${what} exists already.`);
    changes.push(what);
    return ok(add());
  }

  function isBound({ type, database_id, bucket_name, queue_name, service, script_name }: Json) {
    if (type === "d1") return databases.some((each) => each.uuid === database_id);
    if (type === "r2_bucket") return buckets.includes(bucket_name);
    if (type === "queue") return queues.some((each) => each.queue_name === queue_name);
    return !(service ?? script_name) || workers.has(service ?? script_name);
  }

  async function upload(name: string, form: FormData) {
    const metadata = JSON.parse(form.get("metadata") as string);
    const unbound = metadata.bindings.find((binding) => !isBound(binding));
    if (unbound) return no(400, 10143, `The binding ${unbound.name} names nothing.`);
    const before = workers.get(name);
    if (metadata.migrations && metadata.migrations.old_tag !== before?.migration_tag) {
      return no(412, 10079, "The migration tag does not match.");
    }
    const given = metadata.bindings.filter(({ type }) => type === "secret_text").map(({ name, text }) => [name, text]);
    const kept = metadata.keep_bindings?.includes("secret_text") && before?.secrets;
    workers.set(name, {
      ...before,
      metadata,
      files: [...form].filter(([part]) => part !== "metadata"),
      secrets: { ...kept, ...Object.fromEntries(given) },
      migration_tag: metadata.migrations?.new_tag ?? before?.migration_tag,
    });
    changes.push(`worker ${name}`);
    const id = crypto.randomUUID();
    return ok({ id, deployment_id: id, tag: name, resources: { script: { etag: id } } });
  }

  function query(sql: string) {
    if (/^\s*select/i.test(sql)) return state.sql.prepare(sql).all();
    state.sql.exec(sql);
    if (/insert into "?d1_migrations/i.test(sql)) changes.push("migration");
    return [];
  }

  function changeset(name: string, origins: Json[]) {
    const wanted = origins.map(({ hostname }) => hostname);
    const held = [...hostnames].map(([hostname, owner]) => ({
      id: hostname,
      hostname,
      owner,
      modified: owner !== name,
    }));
    const asked = held.filter(({ hostname }) => wanted.includes(hostname));
    return {
      added: origins.filter(({ hostname }) => !hostnames.has(hostname)),
      removed: held.filter(({ hostname, owner }) => owner === name && !wanted.includes(hostname)),
      updated: asked.filter(({ owner }) => owner !== "dns"),
      conflicting: asked.filter(({ owner }) => owner === "dns"),
    };
  }

  function attach(name: string, asked: Json) {
    const { removed, updated, conflicting } = changeset(name, asked.origins);
    if (conflicting.length > 0 && !asked.override_existing_dns_record) return no(409, 100117, "It has a DNS record.");
    if (updated.some(({ modified }) => modified) && !asked.override_existing_origin)
      return no(409, 100116, "It is in use.");
    if (asked.override_scope) for (const { hostname } of removed) hostnames.delete(hostname);
    for (const { hostname } of asked.origins) hostnames.set(hostname, name);
    workers.get(name).domains = asked;
    return ok(asked.origins);
  }

  const ofWorker = (answer: (worker: Json, c: Json) => unknown) => async (c: Json) => {
    const worker = workers.get(c.req.param("name"));
    return worker ? ok(await answer(worker, c)) : noWorker();
  };
  const keep = (field: string) => ofWorker(async (worker, c) => (worker[field] = await c.req.json()));

  const account = new Hono()
    .get("/d1/database", () => ok(databases))
    .post("/d1/database", async (c) => {
      const database = { name: (await c.req.json()).name, uuid: crypto.randomUUID() };
      return create(`database ${database.name}`, () => databases.push(database) && database);
    })
    .post("/d1/database/:id/query", async (c) =>
      ok([{ success: true, results: query((await c.req.json()).sql), meta: { duration: 0 } }]),
    )
    .get("/r2/buckets/:name", (c) =>
      buckets.includes(c.req.param("name")) ? ok(c.req.param()) : no(404, 10006, "The bucket does not exist."),
    )
    .post("/r2/buckets", async (c) => {
      const { name } = await c.req.json();
      return create(`bucket ${name}`, () => buckets.push(name) && { name });
    })
    .get("/queues", (c) => ok(queues.filter((each) => c.req.queries("name")?.includes(each.queue_name) ?? true)))
    .post("/queues", async (c) => {
      const { queue_name } = await c.req.json();
      const queue = { queue_name, queue_id: queue_name, producers: [], consumers: [] };
      return create(`queue ${queue_name}`, () => queues.push(queue) && queue);
    })
    .on(["POST", "PUT"], "/queues/:id/consumers/:consumer?", async (c) => {
      const queue = queues.find((each) => each.queue_id === c.req.param("id"));
      if (c.req.method === "POST" && queue.consumers.length > 0) return no(400, 11004, "It has a consumer already.");
      queue.consumers = [{ type: "worker", consumer_id: "only", script: (await c.req.json()).script_name }];
      return ok(queue.consumers[0]);
    })
    .get("/workers/subdomain", () => ok({ subdomain: "example" }))
    .get(
      "/workers/services/:name",
      ofWorker(({ migration_tag }) => ({ default_environment: { script: { tag: "tag", migration_tag } } })),
    )
    .get(
      "/workers/workers/:name",
      ofWorker(({ subdomain = {} }) => ({ subdomain })),
    )
    .put("/workers/scripts/:name", async (c) => upload(c.req.param("name"), await c.req.formData()))
    .post("/workers/scripts/:name/versions", async (c) => upload(c.req.param("name"), await c.req.formData()))
    .get(
      "/workers/scripts/:name/secrets",
      ofWorker(({ secrets }) => Object.keys(secrets).map((name) => ({ name, type: "secret_text" }))),
    )
    .get(
      "/workers/scripts/:name/settings",
      ofWorker(({ metadata }) => ({ bindings: metadata.bindings })),
    )
    .get(
      "/workers/scripts/:name/deployments",
      ofWorker(() => ({ deployments: [] })),
    )
    .post("/workers/scripts/:name/deployments", keep("deployment"))
    .patch("/workers/scripts/:name/script-settings", keep("settings"))
    .post("/workers/scripts/:name/subdomain", keep("subdomain"))
    .put("/workers/scripts/:name/schedules", keep("schedules"))
    .post(
      "/workers/scripts/:name/domains/changeset",
      ofWorker(async (_, c) => changeset(c.req.param("name"), await c.req.json())),
    )
    .put("/workers/scripts/:name/domains/records", async (c) => attach(c.req.param("name"), await c.req.json()));

  const app = new Hono()
    .use((c, next) =>
      state.refuse?.test(`${c.req.method} ${c.req.path}`) ? Promise.resolve(no(403, 1, "Not entitled.")) : next(),
    )
    // As for a token that may not read analytics, which a deploy should not need.
    .post("/graphql", (c) => c.json({ data: null, errors: [{ message: "not authorized" }] }))
    .route(`/accounts/${ACCOUNT}`, account)
    .notFound((c) => {
      state.strays.push(`${c.req.method} ${c.req.url}`);
      return no(404, 7003, "No such route.");
    });
  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  // It is also the proxy for every other host, and lets nothing through.
  server.on("connect", (request, socket) => {
    state.strays.push(`CONNECT ${request.url}`);
    socket.destroy();
  });
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  /** What sends wrangler here, and nowhere else. */
  const variables = {
    CLOUDFLARE_API_BASE_URL: url,
    CLOUDFLARE_API_TOKEN: "hush-stand-in",
    CLOUDFLARE_ACCOUNT_ID: ACCOUNT,
    ...Object.fromEntries(["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY"].map((name) => [name, url])),
    no_proxy: "127.0.0.1",
    NO_PROXY: "127.0.0.1",
  };
  return Object.assign(state, { variables, close: () => void server.close() });
}
