import { afterAll, expect, test } from "vitest";
import { fleetClient, TEAM } from "../support/fleet.ts";
import { huntScript } from "../support/hunts.ts";
import { type Asked, startLetta } from "../support/letta.ts";
import { BUG, makeRepository } from "../support/repositories.ts";
import { sql } from "../support/reviews.ts";
import { useServer } from "../support/server.ts";
import { useMazda } from "./mazda.ts";

const SPECIALISTS = ["router", "reproducer", "static-analysis", "patch", "test-runner", "regression"];
const HER_TEAM = ["suzuki", ...SPECIALISTS.map((name) => `suzuki-${name}`)];

const asked: Asked[] = [];
const letta = await startLetta({
  async script(call) {
    asked.push(call);
    const user = call.messages[0].content;
    const system = call.agent.name === "suzuki" ? user : `You are ${call.agent.name},`;
    const reply = await huntScript()({ system, user, body: call });
    if (typeof reply === "string") return { text: reply };
    const [{ function: wanted }] = reply.message.tool_calls;
    return { calls: [{ name: wanted.name, input: JSON.parse(wanted.arguments) }] };
  },
});
const books = makeRepository({}, { bubblewrap: "never" });
const server = useServer({ variables: { ...letta.variables, ...books.variables } });
const mazda = useMazda({ inProcess: true });
afterAll(() => letta.close().then(books.close));

const run = (...args: string[]) => mazda.run(["hunt", ...args], { MAZDA_URL: server.url, MAZDA_TOKEN: server.token });
const live = (bug: string, ...more: string[]) => run("--live", "--repo", books.path, "--bug", bug, ...more);
const filed = async () => (await server.get("/v1/escalations")).items;

test("with no model or fleet it says what to do, and files nothing", async () => {
  const [check, hunt, usage] = await Promise.all([run("--check-ready"), live("It crashes."), run("--live")]);
  for (const each of [check, hunt])
    expect(each).toMatchObject({ code: 1, stdout: expect.stringContaining("MAZDA_MODEL") });
  expect([usage.code, await filed()]).toEqual([2, []]);
});

test("setup makes or adopts her seven agents beside Mazda's six, and she is ready without the Agent SDK", async () => {
  const own = letta.addAgent({
    name: "suzuki-patch",
    system: "Patch it.",
    files: [{ name: "persona", text: "I patch." }],
  });
  const agents = await fleetClient(server).setUp({ team: undefined, adopt: { "suzuki-patch": own } });
  expect(agents.map(({ name }) => name)).toEqual([...TEAM, ...HER_TEAM]);
  expect(agents.filter(({ outcome }) => outcome !== "created")).toMatchObject([{ letta_id: own, outcome: "adopted" }]);

  const [check, dry, stranger] = await Promise.all([
    run("--check-ready"),
    run("--dry-run", "--repo", books.path, "--failing-command", "sh other.sh"),
    run("--dry-run", "--repo", "elsewhere"),
  ]);
  expect(check).toMatchObject({ code: 0, stdout: expect.stringMatching(/is ready.*not confined/s) });
  expect(dry.stdout).toMatch(/wait for an operator.*verify: suzuki-test-runner.*the executor runs sh run-tests.sh\n/s);
  expect(stranger).toMatchObject({ code: 1, stdout: expect.stringContaining(`It has: ${books.path}`) });
  expect([asked, await filed()]).toEqual([[], []]);
});

test("a defect that the rules would return is hunted through Letta, with its proof and fetch commands", async () => {
  const bug = "The total was misread on some statements.";
  const request = { repo_path: books.path, bug_description: bug, metadata: { failing_command: BUG.failing_command } };
  expect((await server.ok("POST", "/escalate", request)).escalations).toMatchObject([{ status: "returned" }]);
  const { code, stdout, stderr } = await live(
    bug,
    "--failing-command",
    BUG.failing_command,
    "--document",
    books.document,
  );
  expect([code, stdout]).toEqual([0, expect.stringMatching(/: proven\..*yes +document reprocessed.*git fetch/s)]);
  expect(stderr).toMatch(/triage: passed.*regression_check: passed.*report_and_learn: passed/s);
  expect([...new Set(asked.map(({ agent }) => agent.name))]).toEqual(expect.arrayContaining(HER_TEAM));
  const { result } = await server.get(`/v1/escalations/${(await filed())[0].id}`);
  for (const command of result.branch.fetch_commands) expect(stdout).toContain(command);
});

test("a failing command that is not the repository's own waits for an operator", async () => {
  const { code, stdout } = await live(
    "The export raises TypeError on an empty month.",
    "--failing-command",
    "sh other.sh",
  );
  expect([code, stdout]).toEqual([3, expect.stringContaining("needs approval")]);
});

test("an agent that was registered as suzuki keeps the name: setup leaves her team out, and the check says so", async () => {
  const wrapper = JSON.stringify(await server.get("/v1/agents/suzuki/wrapper"));
  await sql(server, "update agents set first_wrapper = ? where name = 'suzuki'", wrapper);
  const agents = await fleetClient(server).setUp({ team: undefined });
  expect(agents.map(({ name }) => name)).toEqual([...TEAM, "suzuki"]);
  expect(await run("--check-ready")).toMatchObject({ code: 1, stdout: expect.stringContaining("a registered agent") });
});
