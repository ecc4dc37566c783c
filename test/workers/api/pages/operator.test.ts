import type { Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { accessibilityFaults, chromiumPath, startBrowser } from "../../../support/browser.ts";
import { ask, MANAGER, useManager } from "../../../support/manager.ts";
import type { Json } from "../../../support/server.ts";

const { server, model } = useManager();
const html = async (path: string) => (await server.send(path)).text();
const receipt = (shop: string, total: string) => `${shop}\n2026-03-14\nPaint ${total}\nTOTAL ${total}\nCASH ${total}\n`;
const note = (text: string) => ({ reason: text, commands: [{ type: "memory_note", text }] });
const alerts = async () => (await server.get("/v1/notices")).items.map(({ id }: Json) => id);

async function register(name: string) {
  const profile = { llm: "model", evaluation: "exact" };
  await server.ok("POST", "/v1/agents", { name, profile, wrapper: { system_message: "Sort." } });
  return `/v1/agents/${name}`;
}

test("a corrected reading is a failed run, a confirmed one is not, and each is in its own books", async () => {
  const misread = await server.ingest(receipt("Elm Hardware", "12.50"));
  const right = await server.ingest(receipt("Oak Paints", "40.00"));
  const other = await server.ingest(receipt("Ash Lumber", "7.00"), "entity=church");
  await server.ok("POST", `/v1/documents/${misread.id}/correction`, { total_cents: 2_150 });
  await server.ok("POST", `/v1/documents/${right.id}/correction`, {});
  await server.idle();
  const listed = async (query: string) => (await html(`/runs?${query}`)).match(/(?<=href="\/runs\/)\w+/g);
  expect(await listed("verdict=fail")).toEqual([misread.run_id]);
  expect(await listed("")).toEqual([right.run_id, misread.run_id]);
  expect(await listed("entity=church")).toEqual([other.run_id]);
  expect(await html("/improvement")).toContain("The pass rate, from 67% to 67%");
});

test.each([
  ["date_ordr: DMY", 'no kind of rule called "date_ordr"'],
  ["date_order: day first", "Write DMY for the day first"],
])("the rule %s is refused", async (line, cause) => {
  const [kind, value] = line.split(": ");
  const commands = [{ type: "context_rule_patch", op: "add", rule: { kind, value } }];
  const { status, body } = await server.call("POST", "/v1/agents/mazda/proposals", { reason: "Dates", commands });
  expect([status, body.detail]).toEqual([422, expect.stringContaining(cause)]);
});

test("a rollback says what it takes back, and the history says who made it", async () => {
  const agent = await register("historian");
  for (const text of ["Be brief.", "Be kind."]) {
    const { id } = await server.ok("POST", `${agent}/proposals`, note(text));
    await server.idle();
    await server.ok("POST", `/v1/proposals/${id}/approve`, { unproven_reason: "To try it" });
  }
  expect(await html("/improvement?agent=historian")).toContain("It takes back 2 changes: rev_2, rev_3.");
  await server.ok("POST", `${agent}/rollback`, { revision_id: "rev_1" });
  expect(await html("/improvement?agent=historian")).toMatch(/From rev_3 to rev_1.*By operator on.*Restore rev_3/s);

  await server.ok("PATCH", agent, { settings: { automation: false } });
  expect(await html("/improvement?agent=historian")).not.toContain("Study the failures now");
});

test("a budget's alert goes when the cap is raised, though no call follows", async () => {
  const agent = await register("spender");
  await server.ok("PATCH", agent, { settings: { daily_cap_cents: 0 } });
  await server.call("POST", `${agent}/runs`, { input: "a" });
  expect(await alerts()).toContain("budget:spender:live");
  await server.ok("PATCH", agent, { settings: { daily_cap_cents: 500, automation: false } });
  expect(await alerts()).not.toContain("budget:spender:live");
  expect(await html("/settings/audit")).toContain("Daily cap: 5.00");
});

test("an outage's alert goes when the agent is given another model", async () => {
  const agent = await register("stranded");
  model.script = () => ({ status: 503, headers: { "retry-after": "600" } });
  await server.call("POST", `${agent}/runs`, { input: "a" });
  expect(await alerts()).toContain("outage:stranded:model");
  await server.ok("PATCH", agent, { profile: { model: "another" }, settings: { automation: false } });
  expect(await alerts()).not.toContain("outage:stranded:model");
});

test("a visitor who is not signed in is told nothing of headers", async () => {
  const page = await (await fetch(server.url, { headers: { accept: "text/html" } })).text();
  expect(page).toContain("Sign in first.");
  expect(page).not.toContain("Authorization");
});

describe.skipIf(!chromiumPath)("in a browser", () => {
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  let page: Page;
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const sees = (text: string) => page.getByText(text).first().waitFor();
  beforeAll(async () => {
    browser = await startBrowser();
    page = await browser.signIn(server);
  });
  afterAll(async () => {
    await browser.close();
    expect(browser.faults).toEqual([]);
  });

  test("a refused field is named by its label, and has the focus", async () => {
    await page.goto("/settings/agents");
    const cap = page.getByLabel("Cap, in US dollars a day");
    await cap.fill("-5");
    await cap.press("Enter");
    await sees("“Cap, in US dollars a day” must be at least 0.00.");
    expect(await page.locator(":focus").getAttribute("aria-invalid")).toBe("true");
  });

  test("an agent is registered on the page", async () => {
    await page.getByText("Register another agent").click();
    await page.getByLabel("Its name").fill("sorter");
    await page.getByLabel("System message").fill("Sort the mail.");
    expect(await accessibilityFaults(page)).toEqual([]);
    await press("Register it");
    await page.waitForURL(/agent=sorter/);
    expect((await server.get("/v1/agents/sorter/wrapper")).system_message).toBe("Sort the mail.");
  });

  test("a new token is named beside its secret, and joins the list", async () => {
    await page.goto("/settings/access");
    await page.getByLabel("Name, or the e-mail").fill("bookkeeper");
    await press("Issue it");
    await sees("The token of bookkeeper.");
    await page.getByRole("cell", { name: "bookkeeper" }).waitFor();
  });

  test("a token is tied to one agent, and only with that role", async () => {
    await register("served");
    await page.goto("/settings/access");
    await page.getByLabel("Name, or the e-mail").fill("server");
    await page.getByLabel("the one that it acts for").selectOption("served");
    await press("Issue it");
    await sees("Only a token with the role agent");
    await page.getByLabel(/^Role/).selectOption("agent");
    await press("Issue it");
    await page.getByRole("cell", { name: "Agent for served" }).waitFor();
  });

  test("a running proposal can be cancelled, follows its test after a click, and is rejected with a reason", async () => {
    const agent = await register("tested");
    const cases = Array.from({ length: 12 }, (_, at) => ({ id: `c${at}`, input: `task ${at}`, expected: "a" }));
    await server.ok("POST", `${agent}/cases`, { cases });
    const held = Promise.withResolvers<string>();
    model.script = async ({ system }) => (system.includes("Be kind.") ? held.promise : held.promise.then(() => "b"));
    const first = await server.ok("POST", `${agent}/proposals`, note("Be brief."));
    const second = await server.ok("POST", `${agent}/proposals`, note("Be kind."));
    await page.goto(`/proposals/${first.id}`);
    await press("Cancel it");
    await sees("Its test is stopped");
    expect((await server.get(`/v1/proposals/${first.id}`)).status).toBe("rejected");

    await page.goto(`/proposals/${second.id}`);
    await page.getByText("The statistics and the exact edits").click();
    held.resolve("a");
    await page.getByLabel("Or why reject it?").fill("Too vague");
    expect(await page.getByRole("row").nth(1).innerText()).toMatch(/c\d+: task \d+\s+Right answer: a/);
    await press("Reject");
    await sees("Rejected.");
    expect((await server.get(`/v1/proposals/${second.id}`)).status_reason).toContain("Too vague");
  });

  test("a reply's Markdown is laid out, its HTML stays text, and Good reply keeps a typed comment", async () => {
    model.script = () =>
      "## Advice\n\n- Keep **every** receipt <b>safe</b>\n\n| Paper | Where |\n|---|---|\n| Bills | Drawer |\n\n[[none]]";
    const { message } = await ask(server, "Any advice?");
    await page.goto("/manager");
    expect(await page.locator(".note strong").allTextContents()).toEqual(["Advice", "every"]);
    await sees("• Keep every receipt <b>safe</b>");
    await page.getByRole("cell", { name: "Drawer" }).waitFor();
    await page.getByText("Correct or comment").click();
    await page.getByLabel("Comment", { exact: true }).fill("Clear");
    await press("Good reply");
    await sees("The rating is saved.");
    const { reply } = await server.get(`${MANAGER}/inbox/${message.id}`);
    expect(reply.rating).toMatchObject({ verdict: "good", comment: "Clear" });
  });
});
