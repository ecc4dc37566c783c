import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { accessibilityFaults, chromiumPath, startBrowser } from "../../../support/browser.ts";
import { useServer } from "../../../support/server.ts";
import { huntAfter, storeEscalation } from "../../../support/stored-hunts.ts";

const MARKUP = `<img src=x class=planted>${"long".repeat(40)}`;

describe.skipIf(!chromiumPath && !process.env.CI)("the pages of escalations, in Chromium (skipped without one)", () => {
  const server = useServer();
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  let page: Page;
  beforeAll(async () => {
    browser = await startBrowser();
    page = await browser.signIn(server, { viewport: { width: 390, height: 800 } });
  });
  afterAll(() => browser.close());
  afterEach(() => expect(browser.faults.splice(0)).toEqual([]));

  const sees = (text: string | RegExp) => page.getByText(text).filter({ visible: true }).first().waitFor();
  const press = (name: string) => page.getByRole("button", { name }).click();

  test("a running hunt's page follows it to the proof, and an unfolded output stays unfolded", async () => {
    const hunt = await storeEscalation(server, { bug_id: "live", status: "running" }, [huntAfter(3, "Done.")]);
    await page.goto(`/escalations/${hunt.id}`);
    expect(await page.locator("[id^=stage-] .heading .badge").allTextContents()).toEqual([
      ...Array(3).fill("Passed"),
      "Running",
      ...Array(8).fill("Not begun"),
    ]);
    await page.getByRole("row", { name: /Cleaner.*Running/ }).waitFor();
    await page.locator("#run-reproduce-0 summary").click();
    await page.getByRole("heading", { name: "live" }).click();

    await hunt.putHunt(huntAfter(12, "Done."));
    await hunt.progress("proven");
    await sees("git fetch /srv/scratch");
    expect(await page.locator("#run-reproduce-0 pre").isVisible()).toBe(true);
    expect(await page.locator("#proof-fails_before").textContent()).toMatch(/test_import.py Exit code 1.*KeyError/);
    expect(await page.locator("ins, del").allTextContents()).toEqual(["--- old", "+Done."]);

    expect(await page.getByLabel("Why not take this fix?").getAttribute("required")).toBe("");
    await press("I have merged it");
    await sees("It is marked as merged.");
    expect((await server.get(`/v1/escalations/${hunt.id}`)).status).toBe("merged");
  });

  test("what a report, a model or a command wrote stays text, and fits a phone", async () => {
    const fields = { bug_description: MARKUP, reason: MARKUP, repo_path: MARKUP, metadata: { [MARKUP]: MARKUP } };
    const rounds = [huntAfter(3, MARKUP), huntAfter(12, MARKUP)];
    const { id } = await storeEscalation(server, { bug_id: "markup", status: "verified", ...fields }, rounds);
    for (const address of ["/", "/escalations", `/escalations/${id}`]) {
      await page.goto(address);
      await sees("<img src=x class=planted>");
      expect(await page.locator(".planted").count()).toBe(0);
      expect(await accessibilityFaults(page)).toEqual([]);
    }
    await page.getByRole("link", { name: "Round 1" }).click();
    await sees("This is an earlier round.");
    expect(await page.locator("#stage-patch .badge").textContent()).toBe("Stopped");
  });

  test("an operator alone approves a command, exactly as it was filed and with nothing in it unseen", async () => {
    const failing_command = 'make "check"\r\n\u202eall';
    const fields = { bug_id: "command", status: "needs_approval", metadata: { failing_command } };
    const { id } = await storeEscalation(server, fields);
    const { token } = await server.ok("POST", "/v1/tokens", { name: "the treasurer", role: "treasurer" });
    const shown = await server.send(`/escalations/${id}`, { headers: { authorization: `Bearer ${token}` } });
    expect(await shown.text()).not.toContain("/v1/escalations");

    await page.goto("/escalations?status=needs_approval");
    expect(await page.locator("tbody .name").allTextContents()).toEqual(["command"]);
    await page.getByRole("link", { name: "command" }).click();
    expect(await page.locator("#decisions pre").textContent()).toBe('make "check"\\u{d}\n\\u{202e}all');
    await press("Approve this command");
    await sees("The command is approved.");
    expect((await server.get(`/v1/escalations/${id}`)).approved_command).toBe(failing_command);
  });

  test("the refactor's models and budget are set, and a model is cleared, on Suzuki's settings page", async () => {
    await server.ok("PATCH", "/v1/agents/suzuki", { settings: { cheap_model: "medium" } });
    await page.goto("/settings/agents?agent=suzuki");
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.getByLabel(/^Strong/).fill("large");
    await page.getByLabel(/^Cheap:/).fill("");
    await page.getByLabel(/^Budget for one/).fill("7.50");
    await page.keyboard.press("Enter");
    await sees("The refactor's settings are saved.");
    const { settings } = await server.get("/v1/agents/suzuki");
    expect(settings).toMatchObject({ strong_model: "large", cheap_model: null, refactor_budget_cents: 750 });
  });

  test("a dismissed defect leaves Home, and can be hunted again with another command", async () => {
    const { id } = await storeEscalation(server, { bug_id: "unproven", status: "not_proven" }, [huntAfter(1, "No.")]);
    await page.goto("/");
    await page.getByRole("link", { name: "unproven" }).click();
    await sees("I have fixed it myself");
    await press("Dismiss it");
    await sees("Dismissed.");
    expect(await (await server.send("/")).text()).not.toContain(id);
    await page.getByText("Correct it, or hunt it as it is").click();
    await page.getByLabel("Another failing command").fill("pytest -k memo");
    await press("Hand it to Suzuki");
    await sees("It is handed to Suzuki.");
    expect(await server.get(`/v1/escalations/${id}`)).toMatchObject({
      round: 2,
      metadata: { failing_command: "pytest -k memo" },
    });
  });
});
