import { createHash } from "node:crypto";
import { globSync, mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { afterAll, afterEach, expect, test } from "vitest";
import { readConfigs } from "../../../src/cli/deploy/plan.ts";
import { buildWorkers, CONFIGS, ROOT } from "../../../src/cli/local/build.ts";
import { startCloudflare } from "../../support/cloudflare.ts";
import { wrangler } from "../../support/wrangler.ts";

const cloudflare = await startCloudflare();
const env = { ...cloudflare.variables, XDG_CONFIG_HOME: mkdtempSync(join(tmpdir(), "wrangler-")) };
afterAll(cloudflare.close);
afterEach(() => expect([cloudflare.strays, cloudflare.changes]).toEqual([[], []]));

const digests = (paths: string[]) =>
  Object.fromEntries(
    paths.map((path) => [basename(path), createHash("sha256").update(readFileSync(path)).digest("hex")]),
  );

test.for(CONFIGS)("wrangler would upload the very modules that the tests run, for %s", async (config) => {
  const outdir = mkdtempSync(join(tmpdir(), "upload-"));
  // From the config's own folder, where the build step has to find the project.
  const { code, said } = await wrangler(["deploy", "--dry-run", "--outdir", outdir], env, join(ROOT, dirname(config)));
  expect(code, said).toBe(0);
  const uploaded = globSync(join(outdir, "**/*")).filter((path) => basename(path) !== "README.md");
  const { modules } = (await buildWorkers())[CONFIGS.indexOf(config)];
  expect(digests(uploaded)).toEqual(digests(modules.map((path) => join(ROOT, path))));
});

test("the api's main module leaves the large libraries for later", async () => {
  const [{ modules }] = await buildWorkers();
  const sizes = modules.map((path) => readFileSync(join(ROOT, path)).length);
  expect(sizes[0]).toBeLessThan(2_100_000);
  expect(sizes.slice(1).reduce((sum, size) => sum + size)).toBeGreaterThan(sizes[0]);
});

test.for([
  [["dev", "--ip", "127.0.0.1", "--port", "0"], "Run `npm start`"],
  [["deploy"], "Run `npm run deploy`"],
  [["deploy", "--dry-run=false", "--config", "durable-objects/wrangler.toml"], "Run `npm run deploy`"],
  [["versions", "upload", "--config", "workers/scheduler/wrangler.toml"], "Run `npm run deploy`"],
] as [string[], string][])("wrangler %s stops, and says what to run", async ([args, advice]) => {
  expect(await wrangler(args, env)).toEqual({ code: 1, said: expect.stringContaining(advice) });
});

test("every Worker has that build step, keeps its own logs and no request's, and sends no telemetry", () => {
  for (const config of CONFIGS) expect(readFileSync(join(ROOT, config), "utf8")).toContain("before-wrangler -- $PPID");
  for (const config of readConfigs()) {
    expect(config).toMatchObject({
      send_metrics: false,
      observability: { enabled: true, redact_query_string: true, logs: { enabled: true, invocation_logs: false } },
    });
  }
});
