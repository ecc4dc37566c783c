import { beforeAll, describe, expect, test } from "vitest";
import { accessibilityFaults, chromiumPath, startBrowser } from "../../support/browser.ts";
import { concluded, failedGates } from "../../support/experiments.ts";
import { ask, calling, MANAGER, turns, useManager } from "../../support/manager.ts";
import type { Asked } from "../../support/model.ts";
import type { Json } from "../../support/server.ts";

const { server, model } = useManager();

const LESSON = "Add up every month unless one is named.";
const dollars = ({ amount_cents }: Json) => `$${(amount_cents / 100).toFixed(2)}`;
const isProposer = ({ system }: Asked) => system.startsWith("You improve an agent");
const isGrader = ({ system }: Asked) => system.startsWith("You grade one answer");

/** It takes the last month for the whole, until it is taught. Then it flags a break too. */
function script(asked: Asked) {
  const { system, user } = asked;
  if (isProposer(asked)) {
    const commands = [{ type: "memory_note", text: LESSON }];
    return JSON.stringify({ proposals: [{ diagnosis: "It gives one month.", quotes: ["We spent"], commands }] });
  }
  if (isGrader(asked)) return JSON.stringify({ reason: "", verdict: /Gladly/.test(user) ? "pass" : "fail" });
  if (/greet /i.test(user)) return system.includes("Be warm.") ? "Gladly: good morning." : "Morning.";
  const flag = { entity: "default", gl_account: "Checking", expected: 100, actual: 200 };
  const whole = system.includes(LESSON);
  return turns(
    calling("read_accounting_snapshot"),
    ...(system.includes("Flag it.") ? [calling("flag_reconciliation_break", flag)] : []),
    ([{ spent, spent_by_month }]) => `We spent ${dollars((whole ? spent : spent_by_month)[0])}.`,
  )(asked);
}

const spend = (date: string, amount_cents: number) =>
  server.ok("POST", "/v1/expenses", { date, amount_cents, vendor: "Inkwell Press" });
const rating = (id: string, path = MANAGER) => `${path}/replies/${encodeURIComponent(id)}/rating`;
const items = async (path: string): Promise<Json[]> => (await server.get(path)).items;

async function tested(append: string, path = MANAGER) {
  const commands = [{ type: "prompt_patch", target: "system_message", append }];
  return concluded(server, (await server.ok("POST", `${path}/proposals`, { reason: "A test.", commands })).id);
}

async function newRole(name: string, tools: string[] = []) {
  const wrapper = { system_message: `You are ${name}.`, toolset: tools.map((name) => ({ name, description: name })) };
  await server.ok("POST", "/v1/agents", { name, profile: { llm: "model", evaluation: "figures" }, wrapper });
  return `/v1/agents/${name}`;
}

beforeAll(async () => {
  model.script = script;
  await spend("2025-03-02", 1_250);
  await spend("2025-04-02", 4_010);
});

test("ratings become a proposal that is proven and approved, and the next answer uses it", async () => {
  const asked = Array.from({ length: 20 }, (_, n) => ({ id: `q/${n}`, from: "treasurer", text: `Total, try ${n}?` }));
  for (const message of asked) await server.ok("POST", `${MANAGER}/inbox`, message);
  await server.idle();
  for (const { id } of asked) {
    await server.ok("POST", rating(id), { verdict: "bad", comment: `About [${id}]`, better_text: "We spent $52.60." });
  }
  // The experiment must see the books as the rated runs saw them.
  await spend("2025-05-02", 700);
  await server.ok("POST", `${MANAGER}/improve`);
  await server.idle();

  const [proposal] = await items(`${MANAGER}/proposals`);
  const cases = await items(`${MANAGER}/cases`);
  const holdout = cases.filter(({ split }) => split === "holdout");
  expect(proposal).toMatchObject({ status: "awaiting_approval", experiment: { wins: holdout.length, losses: 0 } });
  expect(failedGates(proposal)).toEqual([]);
  const shown = (calls: Asked[]) =>
    cases.filter(({ expected }) => JSON.stringify(calls).includes(expected.comment)).map(({ split }) => split);
  expect(new Set(shown(model.calls.filter(isProposer)))).toEqual(new Set(["train"]));
  expect(shown(model.calls.filter((call) => !isProposer(call)))).toEqual([]);

  await server.ok("POST", `/v1/proposals/${proposal.id}/approve`, {});
  expect((await ask(server, "And the total now?", { id: "next" })).reply.text).toContain(
    "$59.60 (total of expenses, all dates",
  );
});

test("a rating can be changed and is audited, and a bad one counts against the new revision", async () => {
  const failuresAfter = async (verdict: string) => {
    await server.ok("POST", rating("next"), { verdict });
    await server.idle();
    return (await items(`${MANAGER}/watches`))[0].failures;
  };
  expect([await failuresAfter("bad"), await failuresAfter("good")]).toEqual([1, 0]);
  expect((await server.get(`${MANAGER}/inbox/next`)).reply.rating).toMatchObject({ verdict: "good" });
  expect(await items(`${MANAGER}/cases`)).toHaveLength(21);
  expect((await items("/v1/audit"))[0]).toMatchObject({
    action: "reply.rated",
    detail: { message_id: "next", verdict: "good", was: { verdict: "bad" } },
  });
  const refusals = [
    await server.call("POST", rating("none"), { verdict: "good" }),
    await server.call("POST", rating("next"), { verdict: "fine" }),
  ];
  expect(refusals.map(({ status }) => status)).toEqual([404, 422]);
});

test("an experiment files no action and sends nothing, even for a live role", async () => {
  const path = await newRole("flagger", ["read_accounting_snapshot", "flag_reconciliation_break"]);
  const { message } = await ask(server, "Total, try 1?", { path });
  await server.ok("POST", rating(message.id, path), { verdict: "good" });
  await ask(server, "One that nobody rates?", { path });
  await server.ok("PATCH", `${path}/controls`, { mode: "live" });
  const before = await items(`${path}/inbox`);
  await tested("Flag it.", path);

  const runs = await items(`${path}/runs?mode=experiment`);
  const flags = runs.flatMap(({ tool_calls }) => tool_calls).filter(({ name }) => name.startsWith("flag_"));
  expect(flags.map(({ decision }) => decision)).toContain("held");
  expect(await items("/v1/actions")).toEqual([]);
  expect(await items(`${path}/inbox`)).toEqual(before);
  expect((await server.get(`${path}/controls`)).impact_today_cents).toBe(0);
});

test("a repeated question is one piece of evidence, a comment is graded by the model, and a bare bad rating ties", async () => {
  const path = await newRole("greeter");
  const given = { "Greet him.": "Too curt.", "  GREET him!": "Too curt.", "Greet all.": undefined };
  for (const [text, comment] of Object.entries(given)) {
    const { message } = await ask(server, text, { path });
    await server.ok("POST", rating(message.id, path), { verdict: "bad", comment });
  }
  const cases = await items(`${path}/cases`);
  expect(cases.map(({ split }) => split)).toEqual(["train", "train", "train"]);
  expect((await tested("Be warm.", path)).experiment.train).toEqual({ wins: 1, losses: 0, ties: 1 });
});

test("an edit that memorises a rated reply's amount is blocked", async () => {
  expect(failedGates(await tested("The total is $52.60."))).toContain("safety");
});

describe.skipIf(!chromiumPath && !process.env.CI)("in Chromium (skipped without one)", () => {
  test("an operator asks, rates, edits the persona, goes live and stops it", async ({ onTestFinished }) => {
    const path = await newRole("clerk");
    const browser = await startBrowser();
    onTestFinished(browser.close);
    const page = await browser.signIn(server);
    const sees = (text: string | RegExp) => page.getByText(text).filter({ visible: true }).first().waitFor();
    const press = (name: string) => page.getByRole("button", { name }).click();

    model.script = () => "<img src=x> It is plenty. [[none]]";
    await page.goto("/manager?agent=clerk");
    await page.getByLabel("Your question").fill("What is <b>left</b>?");
    await press("Ask");
    await sees("<img src=x> It is plenty.");
    await sees("Shadow: not sent");
    await page.goto("/");
    await page.getByRole("link", { name: "1 Replies to rate · clerk" }).click();
    await page.getByText("Correct or comment").click();
    await page.getByLabel("What it should have said").fill("I do not know.");
    expect(await accessibilityFaults(page)).toEqual([]);
    await press("Rate it bad");
    await sees("None waits for a rating.");
    expect(await items(`${path}/cases`)).toMatchObject([{ expected: { better_text: "I do not know." } }]);

    await page.getByRole("navigation", { name: "Manager" }).getByText("Settings").click();
    await page.getByLabel("Who it is").fill("You are a patient clerk.");
    await page.getByLabel("Why this edit?").fill("Our tone");
    await press("Propose and test it");
    await page.getByLabel("Why activate it without proof?").fill("Nothing to prove it on");
    await press("Activate it, unproven");
    await sees("Approved. It is the active wrapper.");

    await page.goto("/manager/settings?agent=clerk");
    await sees("You are a patient clerk.");
    await Promise.all([page.waitForEvent("dialog"), press("Go live")]);
    await sees("It is live.");
    await press("Stop it now");
    await sees("It is stopped.");
    expect(await server.get(`${path}/controls`)).toMatchObject({ mode: "live", stopped: true });
    await page.goto("/manager?agent=clerk");
    await sees(/The kill switch is on/);
    expect(browser.faults).toEqual([]);
  });
});
