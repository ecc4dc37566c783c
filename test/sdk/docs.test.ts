import { execFile, spawn, spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { ROOT } from "../../src/cli/local/build.ts";
import { buildSdk } from "../../src/cli/local/build-sdk.ts";
import { useMazda } from "../cli/mazda.ts";
import { frontDesk } from "../support/front-desk.ts";
import { startModel } from "../support/model.ts";
import { useServer } from "../support/server.ts";

const model = await startModel(frontDesk);
const server = useServer({ variables: model.variables });
const mazda = useMazda({ inProcess: true });
beforeAll(buildSdk);
afterAll(() => model.close());

const cwd = join(ROOT, "docs/own-agent");
const connection = () => ({ MAZDA_URL: server.url, MAZDA_TOKEN: server.token });

test("the built SDK and its declarations import nothing from outside their folder", () => {
  for (const file of ["index.js", "index.d.ts", "types.d.ts", "error.d.ts"]) {
    expect(readFileSync(join(ROOT, "dist/sdk", file), "utf8")).not.toMatch(/(from |import\()"(?!\.\/(types|error))/);
  }
});

test("the example goes from an agent to an approved revision, and says what it needs when it has no model", async () => {
  const env = { ...connection(), ...model.variables };
  const node = (args: string[], given: object = env) =>
    promisify(execFile)(process.execPath, args, { cwd, env: given });
  await expect(node(["register.mjs"], connection())).rejects.toThrow("Set MAZDA_MODEL_URL");
  await node(["register.mjs"]);
  const ask = async () => (await node(["ask.mjs", "I left my scarf in the hall"])).stdout;
  expect(await ask()).toMatch(/^office/);

  const serving = spawn(process.execPath, ["serve.mjs"], { cwd, env });
  onTestFinished(() => void serving.kill());
  const { stdout } = await mazda.run(["improve", "--agent", "front-desk"], connection());
  const id = /mazda approve (\w+)/.exec(stdout)?.[1];
  expect(id, stdout).toBeDefined();
  expect(stdout).toMatch(/reads differently:\n +I left my scarf in the hall: /);
  await mazda.run(["approve", id], connection());
  expect(await ask()).toMatch(/^works/);
});

test.skipIf(spawnSync("python3", ["--version"]).status !== 0)("the Python in the docs serves tasks", async () => {
  copyFileSync(join(cwd, "serve.py"), join(mazda.cwd, "serve.py"));
  writeFileSync(
    join(mazda.cwd, "my_agent.py"),
    'def answer(messages, tools): return str(8 // int(messages[-1]["content"]))',
  );
  await mazda.run(["add-agent", "support", "--process", "--system", "Divide."], connection());
  const python = spawn("python3", ["serve.py"], { cwd: mazda.cwd, env: { ...process.env, ...connection() } });
  onTestFinished(() => void python.kill());
  await vi.waitFor(async () => expect((await server.get("/v1/agents/support")).waits_for).toBeNull(), 20_000);
  const run = (input: string) => server.ok("POST", "/v1/agents/support/runs", { input, expected: "4" });
  expect(await run("2")).toMatchObject({ output: "4", score: 1 });
  expect(await run("4")).toMatchObject({ output: "2", score: 0 });
  expect(await run("0")).toMatchObject({ status: "waiting", reason: expect.stringContaining("ZeroDivisionError") });
});
