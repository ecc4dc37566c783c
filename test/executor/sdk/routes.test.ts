import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { sdkSettings } from "../../../src/executor/config.ts";
import { SDK_PACKAGE } from "../../../src/executor/sdk/load.ts";
import { optionsOf } from "../../../src/executor/sdk/options.ts";
import type { Answerer, Spent } from "../../../src/shared/core/conversation.ts";
import { MAX_OCR_BYTES } from "../../../src/shared/documents/contracts/executor.ts";
import { type SdkScript, startSdk } from "../../support/sdk.ts";
import { borrowServer } from "../../support/server.ts";
import { executorWith, file, scratch } from "./client.ts";

async function start(script: SdkScript = () => "done", variables = {}) {
  const sdk = await startSdk(script);
  onTestFinished(sdk.close);
  return { ...(await executorWith({ ...sdk.variables, ...variables })), sdk, runs: sdk.runs };
}

const task = { task: "Read it." };
const tools = [{ name: "add", description: "Adds.", input_schema: { type: "object" } }];
const usage = { input_tokens: 1000, cached_tokens: 0, output_tokens: 100, cost_microdollars: 4500 };
const silent: Answerer = async () => [];
const hang: SdkScript = ({ signal }) => once(signal, "abort");

test("without the SDK, the token, the method and the body are still checked, and a task is told what to install", async () => {
  const { url, post } = await executorWith({ MAZDA_SDK_PATH: scratch() });
  expect((await post(task, { headers: { authorization: "" } })).status).toBe(401);
  for (const empty of [undefined, {}, { task: " " }]) expect((await post(empty)).status).toBe(422);
  for (const get of [await fetch(`${url}/claude_sdk?x=1`), await post(undefined, { method: "GET" })]) {
    expect([get.status, get.headers.get("allow")]).toEqual([405, "POST"]);
  }
  const { status, headers, body } = await post(task);
  expect([status, headers.get("retry-after")]).toEqual([503, null]);
  expect(body.detail).toMatch(/npm install .*claude-agent-sdk.*MAZDA_ANTHROPIC_URL/);
  expect((await post({}, { path: "/probe" })).body).toEqual({ sdk: { ready: false, reason: body.detail } });
});

test("a probe finds a configured SDK ready without running it", async () => {
  const { post, runs } = await start();
  expect((await post({}, { path: "/probe" })).body).toEqual({ sdk: { ready: true, reason: null } });
  expect(runs).toEqual([]);
});

test("an SDK that was installed without its program is not ready", async () => {
  const { post, sdk } = await start();
  const manifest = { main: "sdk.mjs", optionalDependencies: { [`${SDK_PACKAGE}-absent`]: "1" } };
  writeFileSync(
    join(sdk.variables.MAZDA_SDK_PATH, "node_modules", SDK_PACKAGE, "package.json"),
    JSON.stringify(manifest),
  );
  expect((await post({}, { path: "/probe" })).body.sdk.reason).toMatch(/optional dependencies/);
});

test("a plain call answers with the output, and no field of it loosens the run", async () => {
  const { post, runs } = await start(undefined, { MAZDA_SDK_MODELS: "small, large" });
  const loose = { permissionMode: "bypassPermissions", allowedTools: ["Bash"], max_cost_microdollars: 9e9 };
  const { body } = await post({ ...task, context: "March", working_dir: "", ...loose });
  expect(body).toEqual({ status: "ok", output: "done", usage });
  expect(runs[0]?.prompt).toMatch(/^Read it\.\s+Context:\nMarch/);
  const strict = { permissionMode: "dontAsk", tools: ["Read", "Glob", "Grep"], maxBudgetUsd: 1, model: "small" };
  expect(runs[0]?.options).toMatchObject(strict);
  await post({ ...task, model: "large", max_cost_microdollars: 50_000 });
  expect(runs[1]?.options).toMatchObject({ model: "large", maxBudgetUsd: 0.05 });
  expect((await post({ ...task, model: "other" })).status).toBe(403);
});

test("a call of a shell, or of any tool that was not listed, is denied even if the SDK offers it", async () => {
  const { sdk } = await start();
  const settings = { ...sdkSettings(sdk.variables), api: { url: "http://127.0.0.1:1", secret: "key" } };
  const { hooks } = optionsOf(settings, { cwd: scratch(), home: scratch() } as never, null as never);
  const decide = async (tool_name: string, tool_input: object) =>
    (await hooks.PreToolUse[0].hooks[0]({ tool_name, tool_input })).hookSpecificOutput?.permissionDecision;
  const calls = [
    decide("Bash", { command: "true" }),
    decide("Write", { file_path: "a" }),
    decide("Read", { file_path: "a" }),
  ];
  expect(await Promise.all(calls)).toEqual(["deny", "deny", undefined]);
});

test("files get safe names, replace nothing, and are gone afterwards", async () => {
  const root = scratch();
  writeFileSync(join(root, "a.txt"), "mine");
  const { post, runs, data } = await start(undefined, { MAZDA_SDK_DIRS: root });
  const names = ["a.txt", "../../b.txt", "C:\\scans\\März 1.pdf", ".mcp.json", "..", `${"領".repeat(190)}.png`];
  await post({ ...task, working_dir: root, files: names.map((name) => file(name, name)) });
  const safe = ["a.txt", "a-2.txt", "b.txt", "März_1.pdf", "mcp.json", "document", `${"領".repeat(56)}.png`];
  expect(Object.keys(runs[0]?.files ?? {}).sort()).toEqual(safe.sort());
  expect([readdirSync(root), readFileSync(join(root, "a.txt"), "utf8")]).toEqual([["a.txt"], "mine"]);
  expect(readdirSync(join(data, "work"))).toEqual([]);
});

test("a document of 25 MB arrives whole in a fresh folder, and a larger one is refused", async () => {
  const { post, runs, data } = await start();
  const scan = Buffer.alloc(MAX_OCR_BYTES, "scan");
  expect((await post({ ...task, files: [file("scan.pdf", scan)] })).status).toBe(200);
  expect(runs[0]?.files["scan.pdf"]?.equals(scan)).toBe(true);
  expect([runs[0]?.cwd.startsWith(data), existsSync(runs[0]?.cwd ?? data)]).toEqual([true, false]);
  expect((await post({ ...task, files: [file("scan.pdf", scan), file("more", "x")] })).status).toBe(413);
});

test("a working directory must really be inside the configured ones", async () => {
  const root = scratch();
  const books = join(root, "books");
  for (const folder of ["books/2026", "books/..old", "books-private"])
    mkdirSync(join(root, folder), { recursive: true });
  symlinkSync(`${books}-private`, join(books, "link"));
  const { post, runs, sdk } = await start(undefined, { MAZDA_SDK_DIRS: books });
  const statusIn = async (working_dir: string) => (await post({ ...task, working_dir })).status;
  for (const outside of [root, `${books}-private`, `${books}/../books-private`, "link", "link/none", "../none"]) {
    expect(await statusIn(outside), outside).toBe(403);
  }
  for (const absent of ["none", "a\0b"]) expect(await statusIn(absent)).toBe(422);
  expect(runs).toEqual([]);
  for (const inside of [books, "2026/", "..old"]) expect(await statusIn(inside), inside).toBe(200);
  const unconfigured = await executorWith(sdk.variables);
  expect((await unconfigured.post({ ...task, working_dir: books })).status).toBe(403);
  const holding = await executorWith({ ...sdk.variables, MAZDA_SDK_DIRS: books }, join(books, "data"));
  expect((await holding.post({ ...task, working_dir: books })).body.detail).toMatch(/data folder/);
});

test("a keyed call has its tools answered by the caller, runs once, and is never given another task's answer", async () => {
  const { converse, post, runs, sdk, data } = await start(async ({ call }) => (await call("add", { a: 1 })).text);
  const answer: Answerer = async (calls) =>
    calls.map(({ id, name, input }) => ({ call_id: id, content: name + JSON.stringify(input), is_error: false }));
  const ending = { text: 'add{"a":1}', spent: usage, error: null };
  expect(await converse({ ...task, tools }, answer, { key: "k" })).toEqual(ending);
  const restarted = await executorWith(sdk.variables, data);
  expect(await restarted.converse({ ...task, tools, max_cost_microdollars: 9 }, answer, { key: "k" })).toEqual(ending);
  await expect(restarted.converse({ task: "Other.", tools }, answer, { key: "k" })).rejects.toThrow(/different task/);
  expect(runs).toHaveLength(1);
  expect((await post({ ...task, tools })).status).toBe(422);
});

test("a key is replayed for the same document in other words, and refused for another document", async () => {
  const { converse, runs } = await start();
  const ask = (words: string, text: string) =>
    converse({ task: words, files: [file("a", text)] }, silent, { key: "k" });
  expect(await ask("Read it.", "one")).toEqual(await ask("Please read it.", "one"));
  await expect(ask("Read it.", "two")).rejects.toThrow(/different task/);
  expect(runs).toHaveLength(1);
});

test("a plain call is offered the api's verifiers, and fails when they refuse the token", async () => {
  const api = await borrowServer();
  onTestFinished(api.close);
  const script: SdkScript = async ({ call }) => (await call("check_vendor_key", { vendor_key: "elm_cafe" })).text;
  const verifiers = { MAZDA_SDK_MCP_URL: `${api.url}/mcp`, MAZDA_SDK_MCP_TOKEN: api.token };
  const { post, runs } = await start(script, verifiers);
  expect(JSON.parse((await post(task)).body.output)).toMatchObject({ recognized: false });
  expect(runs[0]?.tools).toHaveLength(4);
  expect(JSON.stringify(runs[0]?.options)).not.toContain(api.token);
  const refused = await (await start(script, { ...verifiers, MAZDA_SDK_MCP_TOKEN: "wrong" })).post(task);
  expect([refused.status, refused.body.detail]).toEqual([503, expect.stringContaining("MAZDA_SDK_MCP_URL")]);
});

test.each([
  [{ subtype: "error_max_turns", is_error: true }, /20 turns/],
  [{ subtype: "error_max_budget_usd", is_error: true }, /cost limit of \$1/],
  [{ is_error: true, api_error_status: 400, result: "Prompt is too long" }, /too long/],
  [{ result: "A guess.", permission_denials: [{ tool_name: "Read" }] }, /refused Read/],
])("%j is a failure that names its cause and its cost", async (result, cause) => {
  const { status, body } = await (await start(() => result)).post(task);
  expect([status, body.detail, body.usage]).toEqual([422, expect.stringMatching(cause), usage]);
});

test.each([
  ["an API error", () => ({ is_error: true, api_error_status: 529 }), 4500],
  ["a crash", () => Promise.reject(new Error("killed")), 1_000_000],
])("%s is an outage, and what was spent before it is still reported", async (_, script, cost) => {
  const { converse } = await start(script);
  const spent: Spent[] = [];
  const answer: Answerer = async (_calls, used) => {
    spent.push(used);
    return [];
  };
  await expect(converse(task, answer, { key: "k" })).rejects.toMatchObject({ name: "Outage" });
  expect(spent).toMatchObject([{ cost_microdollars: cost }]);
});

test("a run that is cut off by the time limit is charged all that it was allowed", async () => {
  const { converse } = await start(hang, { MAZDA_SDK_TIMEOUT: "0.5" });
  const ending = await converse({ ...task, max_cost_microdollars: 70_000 }, silent, { key: "k" });
  expect(ending).toMatchObject({ error: expect.stringMatching(/time limit/), spent: { cost_microdollars: 70_000 } });
});

test("runs past the limit wait, then are refused, and a caller that hangs up frees its place", async () => {
  const script: SdkScript = (run) => (run.prompt.startsWith("Hang") ? hang(run) : "done");
  const { post, runs } = await start(script, { MAZDA_SDK_CONCURRENCY: "1", MAZDA_SDK_MAX_WAITING: "1" });
  const caller = new AbortController();
  post({ task: "Hang." }, { signal: caller.signal }).catch(() => null);
  await vi.waitUntil(() => runs.length === 1, 20_000);
  const others = [post(task), post(task)];
  const refused = await Promise.race(others);
  expect([refused.status, refused.headers.get("retry-after"), runs.length]).toEqual([429, "10", 1]);
  caller.abort();
  expect((await Promise.all(others)).map(({ status }) => status).sort()).toEqual([200, 429]);
  expect(runs[0]?.signal.aborted).toBe(true);
});

test.each([
  ["MAZDA_SDK_TOOLS", "Read,Bash"],
  ["MAZDA_SDK_TIMEOUT", "5m"],
  ["MAZDA_SDK_MAX_COST", "0"],
  ["MAZDA_SDK_DIRS", join(import.meta.dirname, "absent")],
  ["MAZDA_SDK_MCP_URL", "http://127.0.0.1:8787/mcp"],
])("a bad %s is named at the start", async (name, value) => {
  await expect(executorWith({ [name]: value })).rejects.toThrow(`${name}: `);
});
