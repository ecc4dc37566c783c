import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { afterAll, afterEach, expect, onTestFinished, test, vi } from "vitest";
import { buildWorkers, CONFIGS, ROOT } from "../../src/cli/local/build.ts";
import { example, useMazda } from "../cli/mazda.ts";
import { startCloudflare } from "../support/cloudflare.ts";
import { migrations } from "../support/migrations.ts";

const cloudflare = await startCloudflare();
const mazda = useMazda();
afterAll(cloudflare.close);
afterEach(() => expect(cloudflare.strays.splice(0)).toEqual([]));

const ORDER = ["mazda-objects", "mazda-reader", "mazda-judge", "mazda-scheduler", "mazda-api"].map(
  (name) => `worker ${name}`,
);
const MIGRATIONS = readdirSync(join(ROOT, "d1/migrations")).filter((name) => name.endsWith(".sql"));
const SECRETS = { MAZDA_TOKEN: "hush-operator", MAZDA_EXECUTOR_TOKEN: "hush-'$x\"#", MAZDA_LETTA_TOKEN: "hush-letta" };
const FIRST = { ...SECRETS, MAZDA_EXECUTOR_URL: "https://executor.invalid" };
const SHAPED = { MAZDA_DOMAIN: "books.example.org", MAZDA_VPC_SERVICE_ID: "0a1b2c3d-0000-4000-8000-000000000000" };
const worker = (name: string) => cloudflare.workers.get(`mazda-${name}`);

async function deploy(variables: Record<string, string>, ...flags: string[]) {
  const before = cloudflare.changes.length;
  const { code, stdout, stderr } = await mazda.run(["deploy", ...flags], {
    ...variables,
    ...cloudflare.variables,
    XDG_CONFIG_HOME: mazda.cwd,
    TMPDIR: mazda.cwd,
  });
  const files = readdirSync(mazda.cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const left = files.map((file) => readFileSync(join(file.parentPath, file.name), "utf8"));
  expect([stdout, stderr, ...left].filter((text) => text.includes("hush"))).toEqual([]);
  return { code, stdout, stderr, changes: cloudflare.changes.slice(before) };
}

test("a first deploy with no MAZDA_TOKEN changes nothing", async () => {
  expect(await deploy({})).toMatchObject({ code: 1, stderr: expect.stringContaining("Set MAZDA_TOKEN"), changes: [] });
});

test("npm's own --dry-run is a dry run, and asks the account nothing", async () => {
  cloudflare.refuse = /./;
  const { code, stdout, stderr, changes } = await deploy({ ...FIRST, ...SHAPED, npm_config_dry_run: "true" });
  expect([code, changes], stderr).toEqual([0, []]);
  expect(stdout.match(/gzip/g)).toHaveLength(CONFIGS.length);
});

test("it stops at the first failure, and says what to do", async () => {
  cloudflare.refuse = /^POST .*queues$/;
  const { code, stderr, changes } = await deploy(FIRST);
  expect(stderr).toMatch(/queue mazda-intake failed.*Not entitled.*Workers Paid plan.*run this again/s);
  expect([code, changes]).toEqual([1, ["database mazda", "bucket mazda-files"]]);
});

test("run again, it makes the rest, migrates, and deploys in order", async () => {
  cloudflare.refuse = null;
  const { code, stdout, stderr, changes } = await deploy(FIRST);
  expect(code, stderr).toBe(0);
  const queues = cloudflare.queues.map(({ queue_name }) => `queue ${queue_name}`);
  expect(changes).toEqual([...queues, ...MIGRATIONS.map(() => "migration"), ...ORDER]);
  expect(stdout).toContain("mazda sign-in --url https://mazda-api.example.workers.dev");
  expect(cloudflare.queues.filter(({ consumers }) => consumers[0]?.script !== "mazda-scheduler")).toEqual([]);
  expect(worker("scheduler").schedules).toContainEqual({ cron: "* * * * *" });
  const { MAZDA_LETTA_TOKEN: _, MAZDA_TOKEN, ...shared } = FIRST;
  expect(["objects", "judge", "scheduler", "api"].map((name) => worker(name).secrets)).toEqual([
    {},
    {},
    shared,
    { ...shared, MAZDA_TOKEN },
  ]);
  expect([...cloudflare.workers].filter(([, { subdomain }]) => subdomain.enabled)).toEqual([
    ["mazda-api", worker("api")],
  ]);
});

test("an upgrade needs no secret again, and can add a VPC binding and, when asked, take over a domain", async () => {
  cloudflare.hostnames.set(SHAPED.MAZDA_DOMAIN, "dns");
  expect(await deploy(SHAPED)).toMatchObject({ code: 1, stderr: expect.stringContaining("DNS record"), changes: [] });
  const { code, stderr, changes } = await deploy(SHAPED, "--replace", SHAPED.MAZDA_DOMAIN);
  expect([code, changes], stderr).toEqual([0, ORDER]);
  expect(worker("api")).toMatchObject({
    secrets: { MAZDA_TOKEN: SECRETS.MAZDA_TOKEN },
    subdomain: { enabled: false, previews_enabled: false },
    domains: { origins: [{ hostname: SHAPED.MAZDA_DOMAIN }] },
  });
  const binding = { name: "PRIVATE_HOST", type: "vpc_service", service_id: SHAPED.MAZDA_VPC_SERVICE_ID };
  for (const name of ["api", "scheduler"]) expect(worker(name).metadata.bindings).toContainEqual(binding);
});

test("an upgrade that forgets the domain does not open workers.dev again", async () => {
  expect(await deploy({})).toMatchObject({ code: 1, stderr: expect.stringContaining("had MAZDA_DOMAIN"), changes: [] });
});

test("what was uploaded is the tests' own build, byte for byte", async () => {
  for (const { name, modules } of await buildWorkers()) {
    const files = new Map<string, File>(cloudflare.workers.get(name).files);
    expect([...files.keys()].sort()).toEqual(modules.map((path) => basename(path)).sort());
    for (const path of modules) {
      expect(readFileSync(join(ROOT, path)).equals(await files.get(basename(path)).bytes()), path).toBe(true);
    }
  }
});

test("the uploaded bundles, with only their own secrets, post a receipt and use the VPC binding", async () => {
  const asked: string[] = [];
  function privateHost(request) {
    asked.push(`${request.url} ${request.headers.get("authorization")}`);
    return new Response(null, { status: 502 });
  }
  const uploaded = (await buildWorkers()).map(async ({ name, options: { modulesRules: _, ...options } }) => {
    const { files, secrets } = cloudflare.workers.get(name);
    const modules = files.map(async ([path, file]) => ({
      type: "ESModule",
      path: join(ROOT, path),
      contents: await file.bytes(),
    }));
    const serviceBindings = { ...options.serviceBindings, PRIVATE_HOST: privateHost };
    return {
      ...options,
      name,
      modulesRoot: ROOT,
      modules: await Promise.all(modules),
      bindings: secrets,
      serviceBindings,
    };
  });
  const workers = await Promise.all(uploaded);
  const miniflare = new Miniflare(convertV4MiniflareOptions({ host: "127.0.0.1", port: 0, cf: false, workers }));
  onTestFinished(() => miniflare.dispose());
  await (await miniflare.getD1Database("DB")).prepare(migrations()).run();
  const { origin } = await miniflare.ready;
  const send = (path, init = {}) =>
    fetch(origin + path, { ...init, headers: { authorization: `Bearer ${SECRETS.MAZDA_TOKEN}` } });

  for (const [name, state] of [
    ["receipts/grocery.txt", { status: "posted" }],
    ["receipts/printer-invoice.pdf", { status: "posted" }],
    ["bank_statements/checking-june.csv", { status: "posted" }],
    ["receipts/cafe-scan.png", { status: "queued", reason: expect.stringContaining("HTTP 502") }],
  ]) {
    const body = readFileSync(example(name));
    const { id } = await (await send(`/v1/documents?name=${name}`, { method: "POST", body })).json();
    const check = async () => expect(await (await send(`/v1/documents/${id}`)).json()).toMatchObject(state);
    await vi.waitFor(check, { timeout: 60_000, interval: 200 });
  }
  expect(asked[0]).toBe(`https://executor.invalid/ocr Bearer ${SECRETS.MAZDA_EXECUTOR_TOKEN}`);
  expect(await (await send("/expenses")).text()).toContain("<table");
});
