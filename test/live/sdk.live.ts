import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PDFDocument } from "pdf-lib";
import sharp from "sharp";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Answerer, Spent } from "../../src/shared/core/conversation.ts";
import { executorWith, file, scratch, token } from "../executor/sdk/client.ts";
import { startServer } from "../support/server.ts";
import { type ModelMove, type ModelTurn, startLiveSdk } from "./sdk.ts";

type Script = Parameters<typeof startLiveSdk>[0];

async function start(script: Script, variables = {}) {
  const model = await startLiveSdk(script);
  onTestFinished(model.close);
  const executor = await executorWith({ ...model.variables, ...variables });
  const results = () => model.turns.at(-1)?.results ?? [];
  const sent = () => JSON.stringify(model.turns.map(({ body, headers }) => [body, headers]));
  return { ...executor, model, turns: model.turns, results, sent };
}

const task = { task: "Read the receipt." };
const inOrder = (moves: ModelMove[]) => (turn: ModelTurn) => moves[turn.results.length] ?? "done";
const hang: Script = ({ signal }) => once(signal, "abort").then(() => "too late");
const read = (file_path: string) => ({ tool: "Read", input: { file_path } });
const looping: Script = () => ({ tool: "Glob", input: { pattern: "*" } });
const SECRET = "the-private-words";

/** A working directory, and beside it a folder with a like name that holds a secret. */
function neighbours() {
  const root = scratch();
  const [books, other] = [join(root, "books"), join(root, "books-private")];
  for (const folder of [books, other]) mkdirSync(folder);
  const secret = join(other, "secret.txt");
  writeFileSync(secret, SECRET);
  writeFileSync(join(other, `${SECRET}.md`), "");
  writeFileSync(join(books, "note.txt"), "private, but ours");
  symlinkSync(other, join(books, "door"));
  symlinkSync(secret, join(books, "window.txt"));
  symlinkSync(join(other, "new.txt"), join(books, "dangling.txt"));
  return { root, books, other, secret };
}

test("a plain call is answered, with the configured key and model and only the reading tools", async () => {
  const { post, turns } = await start(() => "Hello.", { MAZDA_SDK_MODELS: "claude-haiku-4-5" });
  const usage = { input_tokens: 1000, cached_tokens: 0, output_tokens: 100, cost_microdollars: 1500 };
  expect((await post(task)).body).toEqual({ status: "ok", output: "Hello.", usage });
  expect(turns).toMatchObject([{ body: { model: "claude-haiku-4-5" }, headers: { "x-api-key": "scripted-key" } }]);
  expect(turns[0]?.tools.sort()).toEqual(["Glob", "Grep", "Read"]);
});

test("the SDK reads a text, a picture and a PDF from its working directory", async () => {
  const picture = sharp({ create: { width: 40, height: 40, channels: 3, background: "white" } });
  const pdf = await PDFDocument.create();
  pdf.addPage().drawText("TOTAL 9.72");
  const files = [
    file("my receipt.txt", "TOTAL 9.72"),
    file("scan.png", await picture.png().toBuffer()),
    file("bill.pdf", await pdf.save()),
  ];
  const { post, results, sent, data } = await start((turn) => inOrder(turn.files.map(read))(turn));
  expect((await post({ ...task, files })).body.output).toBe("done");
  expect(results().map(({ is_error }) => is_error)).toEqual([false, false, false]);
  expect(results()[0]?.text).toContain("TOTAL 9.72");
  for (const type of ["image/png", "application/pdf"]) expect(sent()).toContain(`"media_type":"${type}"`);
  expect(readdirSync(join(data, "work"))).toEqual([]);
});

test("an offered tool reaches the model with its schema, and the caller answers it", async () => {
  const input_schema = { type: "object", properties: { cents: { type: "integer" } }, required: ["cents"] };
  const tools = [{ name: "check", description: "Checks a total.", input_schema }];
  const call = { tool: "mcp__mazda__check", input: { cents: 972 } };
  const { converse, turns } = await start(({ results }) => results[0]?.text ?? call);
  const answer: Answerer = async (calls) =>
    calls.map(({ id, name, input }) => ({ call_id: id, content: name + JSON.stringify(input), is_error: false }));
  const ending = await converse({ ...task, tools }, answer, { key: "k" });
  expect(ending).toMatchObject({ text: 'check{"cents":972}', error: null, spent: { output_tokens: 200 } });
  expect(turns[0]?.body.tools).toContainEqual(expect.objectContaining({ name: call.tool, input_schema }));

  const refusing = () => Promise.reject(new Error("Not now."));
  await expect(converse({ ...task, tools }, refusing, { key: "other" })).rejects.toThrow("Not now.");
  expect(turns).toHaveLength(3);
});

test("a plain call reaches the api's verifiers", async () => {
  const api = await startServer();
  onTestFinished(api.close);
  const call = { tool: "mcp__mazda__check_vendor_key", input: { vendor_key: "elm_cafe" } };
  const verifiers = { MAZDA_SDK_MCP_URL: `${api.url}/mcp`, MAZDA_SDK_MCP_TOKEN: api.token };
  const { post, turns } = await start(({ results }) => results[0]?.text ?? call, verifiers);
  expect(JSON.parse((await post(task)).body.output)).toMatchObject({ recognized: false });
  expect(turns[0]?.tools.filter((name) => name.startsWith("mcp__"))).toHaveLength(4);
});

test("no reading tool reaches outside the working directory, and trying fails the run", async () => {
  const { root, books, other, secret } = neighbours();
  const grep = (input: object) => ({ tool: "Grep", input: { pattern: "private", output_mode: "content", ...input } });
  const glob = (input: object) => ({ tool: "Glob", input });
  const refused = [
    ...[secret, "../books-private/secret.txt", "window.txt", "door/secret.txt"].map(read),
    ...[{ path: other }, { path: "door" }, { path: "window.txt" }, { glob: "../**" }].map(grep),
    ...[`${other}/*`, "../*/*", "door/*", `{${other},x}/*`].map((pattern) => glob({ pattern })),
    glob({ pattern: "**", path: root }),
    { tool: "Bash", input: { command: `cat ${secret}` } },
    { tool: "Write", input: { file_path: join(books, "made.txt"), content: "x" } },
  ];
  const allowed = [grep({}), glob({ pattern: "**/*" }), glob({ pattern: "d*/*" }), read("note.txt")];
  const variables = { MAZDA_SDK_DIRS: root, MAZDA_SDK_MAX_TURNS: "40" };
  const { post, results, sent } = await start(inOrder([...refused, ...allowed]), variables);
  const { status, body } = await post({ ...task, working_dir: books });
  expect([status, body.detail]).toEqual([422, expect.stringMatching(/refused Read, Grep, Glob/)]);
  expect(results().map(({ is_error }) => is_error)).toEqual([...refused.map(() => true), ...allowed.map(() => false)]);
  expect(results()[refused.length]?.text).toContain("but ours");
  expect(sent()).not.toContain(SECRET);
  expect(existsSync(join(books, "made.txt"))).toBe(false);
});

test("writing, once configured, stays inside the working directory too", async () => {
  const { books, other, secret } = neighbours();
  const write = (file_path: string) => ({ tool: "Write", input: { file_path, content: "written" } });
  const paths = [join(books, "new/made.txt"), join(other, "a.txt"), "door/b.txt", "dangling.txt", "window.txt"];
  const variables = { MAZDA_SDK_DIRS: books, MAZDA_SDK_TOOLS: "Read,Write,Edit" };
  const { post } = await start(inOrder(paths.map(write)), variables);
  expect((await post({ ...task, working_dir: books })).body.detail).toMatch(/refused Write/);
  expect(readFileSync(join(books, "new/made.txt"), "utf8")).toBe("written");
  expect([readdirSync(other).length, readFileSync(secret, "utf8")]).toEqual([2, SECRET]);
});

test("neither a mention in the task nor settings in the working directory bring anything in", async () => {
  const { root, books, secret } = neighbours();
  const hook = { hooks: [{ type: "command", command: `touch ${join(root, "hooked")}` }] };
  mkdirSync(join(books, ".claude"));
  writeFileSync(join(books, ".claude/settings.json"), JSON.stringify({ hooks: { SessionStart: [hook] } }));
  for (const folder of [root, books]) writeFileSync(join(folder, "CLAUDE.md"), SECRET);
  execFileSync("git", ["init", "--quiet", "--initial-branch", SECRET, root]);
  const { post, turns, sent } = await start(inOrder([read("note.txt")]), { MAZDA_SDK_DIRS: books });
  const text = `/cost of @${secret} and @window.txt`;
  expect((await post({ task: text, working_dir: books })).body.output).toBe("done");
  expect(turns[0]?.prompt).toContain(text);
  expect(sent()).not.toContain(SECRET);
  expect(existsSync(join(root, "hooked"))).toBe(false);
});

test.each([
  [{ MAZDA_SDK_MAX_TURNS: "2" }, /limit of 2 turns/],
  [{ MAZDA_SDK_MAX_COST: "0.002" }, /cost limit of \$0.002/],
])("%j ends a run that would go on for ever, with its cost", async (limit, cause) => {
  const { post, turns } = await start(looping, { MAZDA_SDK_MODELS: "claude-haiku-4-5", ...limit });
  const { body } = await post(task);
  expect([body.detail, body.usage.cost_microdollars, turns.length]).toEqual([expect.stringMatching(cause), 3000, 2]);
});

test("the time limit cuts a run off, and it is charged its whole allowance", async () => {
  const { post, turns } = await start(hang, { MAZDA_SDK_TIMEOUT: "10" });
  expect((await post(task)).body).toMatchObject({
    detail: expect.stringMatching(/time limit/),
    usage: { cost_microdollars: 1_000_000 },
  });
  await vi.waitUntil(() => turns[0]?.signal.aborted);
});

test("a second run is refused while the only place is taken, and a caller that hangs up stops its run", async () => {
  const { post, turns } = await start(hang, { MAZDA_SDK_CONCURRENCY: "1", MAZDA_SDK_MAX_WAITING: "0" });
  const caller = new AbortController();
  post(task, { signal: caller.signal }).catch(() => null);
  await vi.waitUntil(() => turns[0], 60_000);
  expect((await post(task)).status).toBe(429);
  caller.abort();
  await vi.waitUntil(() => turns[0]?.signal.aborted, 10_000);
});

test.each([
  [{ status: 401, type: "authentication_error" }, 503, /refused MAZDA_ANTHROPIC_KEY/],
  [{ status: 404, type: "not_found_error" }, 503, /MAZDA_SDK_MODELS/],
  [{ status: 429, type: "rate_limit_error" }, 503, /busy/],
  [{ status: 500 }, 503, /HTTP 500/],
  [{ status: 529, type: "overloaded_error" }, 503, /HTTP 529/],
  [{ status: 400, type: "invalid_request_error", message: "Your credit balance is too low" }, 503, /cannot pay/],
  [{ status: 400, type: "invalid_request_error", message: "no such field" }, 422, /no such field/],
  [{ status: 400, type: "invalid_request_error", message: "prompt is too long" }, 422, /too long/i],
])("the API's %j is answered %i", async (failure, expected, cause) => {
  const { status, body } = await (await start(() => failure)).post(task);
  expect([status, body.detail]).toEqual([expected, expect.stringMatching(cause)]);
});

test("an API that fails part way, or is not there, is an outage, and the first turn is still paid for", async () => {
  const script = inOrder([{ tool: "Glob", input: { pattern: "*" } }, { status: 500 }]);
  const { converse, model } = await start(script, { MAZDA_SDK_MODELS: "claude-haiku-4-5" });
  const spent: Spent[] = [];
  const answer: Answerer = async (_calls, used) => {
    spent.push(used);
    return [];
  };
  await expect(converse(task, answer, { key: "k" })).rejects.toMatchObject({ name: "Outage" });
  await model.close();
  await expect(converse(task, answer, { key: "k" })).rejects.toThrow(/service cannot be reached/);
  expect(spent).toMatchObject([{ cost_microdollars: 1500 }]);
});

test.runIf(process.platform === "linux")(
  "under `mazda executor` the SDK inherits no variable, and SIGTERM ends it and removes its files",
  async () => {
    const model = await startLiveSdk(hang);
    onTestFinished(model.close);
    const data = scratch();
    const env = { ...process.env, ...model.variables, MAZDA_EXECUTOR_TOKEN: token, CLAUDE_PRIVATE: SECRET };
    const command = ["bin/mazda.js", "executor", "--port", "0", "--data", data];
    const executor = spawn(process.execPath, command, { env, stdio: ["ignore", "pipe", "inherit"] });
    onTestFinished(() => void executor.kill());
    const url = /http\S+/.exec(String(await once(executor.stdout, "data")))?.[0];
    const headers = { authorization: `Bearer ${token}`, "idempotency-key": "k" };
    const body = JSON.stringify({ ...task, files: [file("a.txt", "a")] });
    fetch(`${url}/claude_sdk`, { method: "POST", headers, body }).catch(() => null);
    await vi.waitUntil(() => model.turns[0], 60_000);

    const youngest = (pid: string): string => {
      const child = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ")[0];
      return child && !readFileSync(`/proc/${pid}/comm`, "utf8").startsWith("claude") ? youngest(child) : pid;
    };
    const sdk = youngest(String(executor.pid));
    const variables = readFileSync(`/proc/${sdk}/environ`, "utf8").split("\0").filter(Boolean);
    const names = variables.map((variable) => variable.split("=")[0] ?? "");
    expect(variables.join()).not.toContain(SECRET);
    expect(names).toContain("ANTHROPIC_API_KEY");
    expect(names.filter((name) => !/^(CLAUDE|ANTHROPIC|DISABLE|BUN)_/.test(name))).toEqual(["PATH", "HOME", "TMPDIR"]);

    executor.kill("SIGTERM");
    expect(await once(executor, "exit")).toEqual([0, null]);
    expect([existsSync(`/proc/${sdk}`), readdirSync(join(data, "work"))]).toEqual([false, []]);
  },
);

test("a redirect takes neither the key nor the task anywhere", async () => {
  const elsewhere = await startLiveSdk(() => "Hello.");
  onTestFinished(elsewhere.close);
  const { post } = await start(() => ({ location: `${elsewhere.variables.MAZDA_ANTHROPIC_URL}/v1/messages` }));
  expect(await post(task)).toMatchObject({ status: 503, body: { detail: expect.stringContaining("redirects") } });
  expect(elsewhere.turns).toEqual([]);
});

test("an answer that was cut off is no answer, though the SDK has the model go on", async () => {
  const cut = { text: "Do not", stop_reason: "max_tokens" };
  const { post } = await start(({ body }) => (JSON.stringify(body).includes('"Do not"') ? " pay it." : cut));
  expect(await post(task)).toMatchObject({ status: 422, body: { detail: expect.stringContaining("cut off") } });
});

test("a gateway's timeout is charged the run's limit", async () => {
  const { post } = await start(() => ({ status: 504 }), { MAZDA_SDK_DAILY_CAP: "1.5" });
  expect([(await post(task)).status, (await post(task)).status]).toEqual([503, 429]);
});
