import { execSync } from "node:child_process";
import { globSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { REFACTOR_ROLES } from "../../../../src/shared/agents/suzuki/contracts/hunt.ts";
import { advanceRefactor } from "../../../../src/shared/agents/suzuki/hunt/refactor.ts";
import { DEFAULT_SETTINGS } from "../../../../src/shared/loop/contracts/agents.ts";
import { noWork } from "../../../../src/shared/loop/work.ts";
import { configuredModel } from "../../../../src/shared/models/providers/index.ts";
import { escalate, huntScript, type Lines, type Play, REPORT, resultsOf } from "../../../support/hunts.ts";
import { type Asked, type Scripted, startModel } from "../../../support/model.ts";
import { BUG, CARELESS_FIX, FIX, makeRepository } from "../../../support/repositories.ts";
import { type Json, useServer } from "../../../support/server.ts";

const repository = makeRepository();
const model = await startModel();
const data = join(repository.folder, "data");
const MAZDA_MODEL_PRICES = JSON.stringify({ "*": { input: 0, output: 0 }, dear: { input: 0, output: 1_000 } });
afterAll(() => [model.close(), repository.close()]);
const server = useServer({
  data,
  variables: { ...model.variables, ...repository.variables, MAZDA_MODEL_PRICES, MAZDA_MODEL_MAX_TOKENS: "100" },
});

const configure = (settings: object) => server.ok("PATCH", "/v1/agents/suzuki", { settings });
beforeAll(() => configure({ strong_model: "large", cheap_model: "medium" }));

type Calls = NonNullable<Lines["calls"]>;
type Roles = Record<string, Calls | ((asked: Asked) => Calls | Scripted)>;

const write = (path: string, content: string): Calls[number] => ["write_file", { path, content }];
const roleOf = ({ system }: Asked) => /^You are the (\w+) of a six-role/.exec(system)?.[1] ?? "";
const callsOf = (role: string) => model.calls.filter((asked) => roleOf(asked) === role);
const SECOND_HOP: Play = { report: { answer: { ...REPORT, split: { second_hop: true, how: "It crosses both." } } } };

/** Hunts the planted bug by way of the refactor. The coder fixes it, and every role says that all is well. */
async function hunt(bug_id: string, roles: Roles) {
  model.calls.length = 0;
  model.script = huntScript({ [bug_id]: SECOND_HOP }, (asked) => {
    const given = { coder: [["edit_file", FIX]] as Calls, ...roles }[roleOf(asked)] ?? [];
    const calls = typeof given === "function" ? given(asked) : given;
    if (!Array.isArray(calls)) return calls;
    const [name, input] = calls[resultsOf(asked).length] ?? [];
    if (!name) return `All is well, says the ${roleOf(asked)}.`;
    return { message: { tool_calls: [{ id: "call", function: { name, arguments: JSON.stringify(input) } }] } };
  });
  const id = await escalate(server, repository.path, bug_id);
  const show = () => server.get(`/v1/escalations/${id}`);
  await expect.poll(async () => (await show()).status, { timeout: 100_000, interval: 250 }).toMatch(/proven|verified/);
  return show();
}

const endingsOf = ({ refactor }: Json) => refactor.map(({ role, status }: Json) => `${role} ${status}`);

test("six roles, each in its own worktree and on its own tier, make a fix that is proven", async () => {
  let worktrees: string[] = [];
  const hunted = await hunt("hop", {
    specifier: [write("tests/spec.sh", "printf 'cents\\n7\\n' | awk -f src/total.awk | grep -x 7\n")],
    cleaner: [["read_file", { path: join(repository.path, BUG.source) }], write("src/cleaned.txt", "Yes.\n")],
    architect: [write("src/layers.txt", "One.\n")],
    hardener: [write("tests/empty.sh", "echo cents | awk -f src/total.awk\n")],
    qa() {
      worktrees = globSync(join(data, "executor/**/trees/*")).map((path) => basename(path));
      return [["run_command", { command: BUG.test_command }]];
    },
  });

  expect(hunted).toMatchObject({ status: "proven", result: { proven: true } });
  expect(endingsOf(hunted)).toEqual(REFACTOR_ROLES.map((role) => `${role} passed`));
  expect(worktrees).toEqual(expect.arrayContaining([...REFACTOR_ROLES]));
  const sent = REFACTOR_ROLES.map((role) => [
    ...new Set(callsOf(role).map(({ body }) => `${body.model} ${body.reasoning_effort ?? ""}`.trim())),
  ]);
  expect(sent).toEqual([["large"], ["large"], ["medium high"], ["large"], ["scripted"], ["scripted"]]);
  expect(resultsOf(callsOf("cleaner")[1])[0].error).toMatch(/outside|live checkout/);
  expect(resultsOf(callsOf("qa")[1])[0].text).toMatch(/ok tests\/empty.sh.*ok tests\/spec.sh/s);

  expect(repository.git("status", "--porcelain")).toBe("");
  const { name, commit, fetch_commands } = hunted.result.branch;
  expect(commit).toBe(hunted.refactor.at(-1).commit);
  execSync(fetch_commands[0], { cwd: repository.path, stdio: "pipe" });
  expect(repository.git("log", "--reverse", "--format=%s", `main..${name}`).split("\n")).toEqual(
    REFACTOR_ROLES.slice(0, 5).map((role) => `Refactor for hop: ${role}`),
  );
  expect(await (await server.send(`/escalations/${hunted.id}`)).text()).toContain("All is well, says the hardener.");
});

test.each([
  ["breaks the suite", ["edit_file", { ...CARELESS_FIX, find: FIX.replace }], /The suite fails.*FAIL tests\/memo.sh/s],
  ["deletes a test", ["delete_file", { path: BUG.other_test }], /tests\/memo.sh was deleted/],
])("a role that %s passes nothing on, whatever it says", async (what, call, reason) => {
  const hunted = await hunt(what.replaceAll(" ", "-"), { cleaner: [call] as Calls });
  expect(endingsOf(hunted)).toEqual(["specifier passed", "coder passed", "cleaner failed"]);
  expect(hunted.refactor[2]).toMatchObject({ commit: null, summary: expect.stringMatching(reason) });
  expect(hunted).toMatchObject({ status: "not_proven", result: { patch_produced: false, branch: null } });
  expect(callsOf("architect")).toEqual([]);
});

test("one budget is shared by the roles, and stops the one whose next call could pass it", async () => {
  // A call can cost 10 cents, and one that only ends a role costs about 2.
  await configure({ strong_model: "dear", refactor_budget_cents: 11 });
  const hunted = await hunt("budget", {});
  expect(endingsOf(hunted)).toEqual(["specifier passed", "coder failed"]);
  expect(callsOf("coder")).toEqual([]);
  expect(hunted).toMatchObject({ status: "not_proven", reason: expect.stringContaining("budget of $0.11") });
  expect(hunted.result.usage.cost_microdollars).toBe(hunted.refactor[0].usage.cost_microdollars);
});

test("a role that an outage interrupts begins again in a clean worktree, and what it spent still counts", async () => {
  await configure({ strong_model: "dear", refactor_budget_cents: 18 });
  let interrupted = false;
  const hunted = await hunt("interrupted", {
    specifier(asked) {
      if (interrupted) return [["read_file", { path: "left.txt" }]];
      interrupted = resultsOf(asked).length > 0;
      return interrupted ? { status: 401 } : [write("left.txt", "Half done.")];
    },
  });
  expect(resultsOf(callsOf("specifier").at(-1))).toEqual([{ error: expect.stringContaining("left.txt") }]);
  // By the specifier's record alone there would be room for the coder's 10 cents.
  expect(hunted.refactor[0].usage.cost_microdollars).toBeLessThan(80_000);
  expect(endingsOf(hunted)).toEqual(["specifier passed", "coder failed"]);
  expect(callsOf("coder")).toEqual([]);
});

test("on Letta with no model configured, the refactor says what it waits for before any role begins", async () => {
  const services = { workshop: {}, model: (profile: Json) => configuredModel({}, profile, { now: () => new Date() }) };
  const suzuki = { package: { profile: { llm: "letta" } }, settings: DEFAULT_SETTINGS };
  const context: Json = { services: { ...services, runtimeOf: async () => suzuki } };
  await expect(advanceRefactor(context, {} as Json, [], noWork())).rejects.toMatchObject({
    name: "Outage",
    message: expect.stringMatching(/second hop waits for a model.*MAZDA_MODEL_URL/),
    retry_after_seconds: null,
  });
});
