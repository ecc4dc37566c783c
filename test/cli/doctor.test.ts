import { once } from "node:events";
import { chmodSync, globSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, onTestFinished, test, vi } from "vitest";
import { lockPath, writeNote } from "../../src/cli/data-folder.ts";
import { databaseFile } from "../../src/cli/doctor/data.ts";
import { checkSetUp } from "../../src/cli/doctor/run.ts";
import { KNOWN } from "../../src/cli/doctor/variables.ts";
import { takeLock } from "../../src/cli/local/lock.ts";
import { migrate } from "../../src/cli/local/migrate.ts";
import { startExecutor } from "../../src/executor/server.ts";
import { startLettaRest } from "../support/letta-rest.ts";
import { startMattermost } from "../support/mattermost.ts";
import { useServer } from "../support/server.ts";
import { useMazda } from "./mazda.ts";

const mazda = useMazda();
const server = useServer();

/** Each line that is not ok, and all the lines. */
async function doctor(variables = {}, options = {}) {
  vi.unstubAllEnvs();
  for (const name of KNOWN) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const found = await checkSetUp({ data: join(mazda.cwd, "absent"), port: 0, ...options });
  const all = found.map(({ status, check, detail, advice }) => `${status} ${check}: ${detail} ${advice ?? ""}`.trim());
  expect(all.join()).not.toContain("hush");
  return { all: all.join("\n"), faults: all.filter((line) => !line.startsWith("ok") && !line.includes(" is free")) };
}

const lines = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

function folder(name: string) {
  const data = join(mazda.cwd, name);
  mkdirSync(data, { mode: 0o700 });
  return data;
}

async function listening(answer) {
  const listener = createServer(answer).listen(0, "127.0.0.1");
  onTestFinished(() => void listener.close());
  await once(listener, "listening");
  const { port } = listener.address();
  return { port, url: `http://127.0.0.1:${port}` };
}

test("the command passes a machine with nothing configured, and makes no folder", async () => {
  const { code, body } = await mazda.json(["doctor", "--port", "0", "--data", "new"]);
  expect([code, body.problems]).toEqual([0, 0]);
  expect(body.items.map(({ check }) => check)).toEqual(expect.arrayContaining(["Node", "workerd", "OCR", "Model"]));
  expect(globSync("new", { cwd: mazda.cwd })).toEqual([]);
  const broken = await mazda.run(["doctor", "--port", "0"], { MINIFLARE_WORKERD_PATH: join(mazda.cwd, "absent") });
  expect(broken).toMatchObject({ code: 1, stdout: expect.stringMatching(/problem +workerd .*\n +Run `npm ci`/) });
});

test("what is not configured is said so, and is no fault", async () => {
  const { all, faults } = await doctor();
  expect(faults).toEqual([]);
  expect(all).toContain("ok Model: Not configured");
});

test("it knows every variable that the product reads", () => {
  const sources = globSync("{src,workers,durable-objects}/**/*.{ts,tsx}").map((file) => readFileSync(file, "utf8"));
  const named = new Set(sources.flatMap((source) => source.match(/\bMAZDA_[A-Z_]*[A-Z]\b/g) ?? []));
  // That one is what the workshop sets for a command.
  expect([...named].filter((name) => !KNOWN.includes(name))).toEqual(["MAZDA_DOCUMENT"]);
});

test.each([
  [{ MAZDA_MODEL_ULR: "hush-hush" }, /^problem .*Did you mean MAZDA_MODEL_URL/],
  [{ madza_token: "hush-hush" }, /^warning .*Did you mean MAZDA_TOKEN/],
  [{ MAZDA_FAVOURITE_COLOUR: "hush" }, /^warning .*does not read/],
  [{ MAZDA_MODEL_KEY: "hush" }, /^problem .*without MAZDA_MODEL_URL/],
  [{ MAZDA_MODEL_URL: "localhost:1/hush" }, /^problem .*must be an address/],
  [{ MAZDA_URL: "http://me:hush@127.0.0.1:1" }, /^problem .*must not hold a user name/],
  [{ MAZDA_TOKEN: "hush hush hush hush" }, /^problem .*holds a space/],
  [{ MAZDA_WEBHOOK_SECRET: "hush!" }, /^problem .*whsec_/],
  [{ MAZDA_RATE_LIMIT: "plenty" }, /^problem .*requests allowed/],
  [{ MAZDA_SDK_TIMEOUT: "soon" }, /^problem .*MAZDA_SDK_TIMEOUT: expected a number/],
  [{ MAZDA_SDK_PATH: mazda.cwd }, /^problem .*is not installed/],
  [{ MAZDA_REPOSITORIES: join(mazda.cwd, "absent.json") }, /^problem Repositories/],
  [{ MAZDA_QUICKBOOKS_CLIENT_ID: "hush" }, /^problem .*Set MAZDA_QUICKBOOKS_CLIENT_SECRET/],
])("%j gets one line", async (variables, expected) => {
  expect((await doctor(variables)).faults).toEqual(lines(expected));
});

test("a file in the folder's place, an open folder and a taken port are named", async () => {
  const data = folder("open");
  mkdirSync(join(data, "state"));
  for (const path of [data, join(data, "state")]) chmodSync(path, 0o755);
  writeFileSync(join(data, "file"), "");
  const { port } = await listening(() => expect.unreachable());
  expect((await doctor({}, { data, port })).faults).toEqual(lines(/^warning .*chmod 700/, /^problem Port.*in use/));
  expect((await doctor({}, { data: join(data, "file/below") })).faults).toEqual(lines(/^problem .*not a folder/));
});

test("a newer release's data is seen, even in a log that a kill left, and no file is touched", async () => {
  const data = folder("newer #1");
  const stamps = () => globSync("**", { cwd: data }).map((path) => [path, statSync(join(data, path)).mtimeMs]);
  async function faults() {
    const before = stamps();
    const found = await doctor({}, { data });
    expect(stamps()).toEqual(before);
    return found.faults;
  }
  await migrate({ resourcePersistencePath: join(data, "state") });
  const file = databaseFile(data);
  expect(await faults()).toEqual([]);
  const database = new DatabaseSync(file);
  database.exec("insert into d1_migrations (name) values ('9999_later.sql')");
  expect(await faults()).toEqual(lines(/^problem .*newer Mazda.*Upgrade/));
  database.close();
  writeFileSync(file, "not a database".repeat(100));
  expect(await faults()).toEqual(lines(/^problem .*cannot be read/));
});

test("a model's service is asked for its list, and never for a completion", async () => {
  const asked = new Set();
  const { url } = await listening((request, response) => {
    asked.add(request.method);
    const keyed = request.headers.authorization === "Bearer hush-right";
    response.statusCode = request.url !== "/v1/models" ? 404 : keyed ? 200 : 401;
    response.end(JSON.stringify(response.statusCode === 200 ? { data: [{ id: "small" }, { id: "large" }] } : {}));
  });
  const right = { MAZDA_MODEL_URL: `${url}/v1`, MAZDA_MODEL_KEY: "hush-right", MAZDA_MODEL: "small" };
  const faults = async (changed) => (await doctor({ ...right, ...changed })).faults;
  expect(await faults({})).toEqual([]);
  expect(await faults({ MAZDA_MODEL_KEY: "hush-wrong" })).toEqual(lines(/^problem .*refused MAZDA_MODEL_KEY/));
  expect(await faults({ MAZDA_MODEL_URL: url })).toEqual(lines(/^problem .*should end in \/v1/));
  expect(await faults({ MAZDA_MODEL: "smal" })).toEqual(lines(/^warning .*small, large/));
  expect(await faults({ MAZDA_MODEL_PRICES: "{" })).toEqual(lines(/^problem .*MAZDA_MODEL_PRICES/));
  expect([...asked]).toEqual(["GET"]);
});

test("the executor, Letta behind it, and Mattermost are each asked with their tokens", async () => {
  const [letta, mattermost] = await Promise.all([startLettaRest(), startMattermost()]);
  const executor = await startExecutor({ port: 0, token: "hush-executor", variables: letta.variables });
  onTestFinished(() => Promise.all([letta, mattermost, executor].map((each) => each.close())));
  mattermost.user("bookkeeper", "hush-bot");
  const addresses = {
    MAZDA_EXECUTOR_URL: executor.url,
    MAZDA_MATTERMOST_URL: mattermost.url,
    MAZDA_MATTERMOST_USERS: "chair",
  };
  const right = await doctor({
    ...addresses,
    MAZDA_EXECUTOR_TOKEN: "hush-executor",
    MAZDA_MATTERMOST_TOKEN: "hush-bot",
  });
  expect(right.faults).toEqual([]);
  expect(right.all).toMatch(/takes the token.*through the executor.*@bookkeeper/s);
  const tokens = { MAZDA_EXECUTOR_TOKEN: "hush", MAZDA_MATTERMOST_TOKEN: "hush", MAZDA_LETTA_TOKEN: "hush" };
  expect((await doctor({ ...addresses, ...letta.variables, ...tokens })).faults).toEqual(
    lines(/^problem Executor.*refused the token/, /^problem Letta.*refuses/, /^problem Mattermost.*refuses/),
  );
});

test("the server on the data folder is named, and asked about its token, its work and its crons", async () => {
  const data = folder("served");
  onTestFinished(takeLock(lockPath(data), 0));
  expect((await doctor({}, { data })).faults).toEqual(lines(/^warning .*still starting/));
  writeNote(data, "server.json", JSON.stringify({ url: server.url, pid: 4242 }));
  writeNote(data, "token", server.token);
  const healthy = await doctor({}, { data });
  expect(healthy.faults).toEqual([]);
  expect(healthy.all).toMatch(/process id 4242.*is up.*role operator.*None has failed/s);

  await server.ingest(new Uint8Array([0, 1, 2, 3]));
  const database = await server.miniflare.getD1Database("DB");
  const then = Date.now() - 600_000;
  await database.prepare("replace into cron_firings (cron, last_at) values ('* * * * *', ?)").bind(then).run();
  expect((await doctor({}, { data })).faults).toEqual(lines(/^warning Work: 1 piece/, /^problem Crons.*minute sweep/));
});

test("a named server that refuses the token, or is not Mazda, is a problem", async () => {
  const MAZDA_TOKEN = "hush-not-the-right-one";
  expect((await doctor({ MAZDA_URL: server.url, MAZDA_TOKEN })).faults).toEqual(lines(/^problem Token/));
  expect((await doctor({ MAZDA_URL: server.url })).faults).toEqual(lines(/^problem Server: Set MAZDA_TOKEN/));
  const { url } = await listening((request, response) => {
    response.writeHead(500, { "content-type": "application/json" });
    response.end(JSON.stringify({ detail: request.headers.authorization }));
  });
  expect((await doctor({ MAZDA_TOKEN }, { url })).faults).toEqual(lines(/^problem Server: Bearer \[secret\]/));
});

test("without PP-OCR's models, the command names Tesseract and says how to get them", async () => {
  const { code, stdout } = await mazda.run(["doctor", "--port", "0"], { MAZDA_OCR_MODELS: folder("no-models") });
  expect(code).toBe(0);
  expect(stdout).toMatch(/warning +OCR +Tesseract read an example picture\..*Unset MAZDA_OCR_MODELS/s);
});
