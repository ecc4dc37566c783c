import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { accessibilityFaults, chromiumPath, startBrowser } from "../../../support/browser.ts";
import { csv } from "../../../support/reviews.ts";
import { type Json, useServer } from "../../../support/server.ts";

const PHONE = { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true };

describe.skipIf(!chromiumPath && !process.env.CI)("Review and Improvement, in Chromium (skipped without one)", () => {
  const server = useServer();
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  let page: Page;
  beforeAll(async () => {
    browser = await startBrowser();
    page = await browser.signIn(server, PHONE);
    const rows = csv(
      ...["03/14/2025,ATM WITHDRAWAL 0314,-60.00", "03/21/2025,ATM WITHDRAWAL 0321,-80.00"],
      ...["04/18/2025,ATM WITHDRAWAL 0418,-20.00", "04/19/2025,CHECK 1042,-30.00"],
      ...["03/20/2025,ZORVATH QUILL,-40.00", "04/20/2025,ZORVATH QUILL,-41.00", "04/22/2025,KESTREL PLUMBING,-90.00"],
    );
    await server.ingest(rows, "kind=statement");
  });
  afterAll(() => browser.close());
  afterEach(() => expect(browser.faults.splice(0)).toEqual([]));

  const sees = (text: string | RegExp) => page.getByText(text).first().waitFor();
  async function press(role: "button" | "link", name: string | RegExp): Promise<void> {
    expect(await accessibilityFaults(page)).toEqual([]);
    await Promise.all([page.waitForEvent("load"), page.getByRole(role, { name }).tap()]);
  }

  test("rows are sorted alone or together, and one undo takes the group back", async () => {
    await page.goto("/");
    await press("link", /To settle/);
    await sees("1 of 1 · Note · 3 alike · 160.00 USD");
    await page.getByLabel("Your answer is for").selectOption({ label: "Only the one of Mar 21, 2025, 80.00" });
    await press("button", /It is a transfer/);
    await sees("2 alike · 80.00 USD");
    await press("button", /It is a transfer/);
    await sees("No question waits for you.");
    await press("button", "Undo");
    await sees("2 alike · 80.00 USD");
  });

  test("a payee and a bare check get their categories, and a guess is changed", async () => {
    await press("link", "No category (2)");
    await page.getByLabel(/^Category/).selectOption("printing");
    await press("button", "Save");
    await page.getByLabel("Paid to, if you know").fill("Hall Trust");
    await page.getByLabel(/^Category/).selectOption("meals");
    await press("button", "Save");
    await sees("All spending in the open months has a category.");
    await press("link", "Guesses (1)");
    await press("link", /Kestrel Plumbing/i);
    await page.getByLabel(/^Category/).selectOption("utilities");
    await press("button", "Save");
    await sees("No category in the open months is a guess.");
    const { items } = await server.get("/v1/expenses");
    expect(Object.fromEntries(items.map((each: Json) => [each.amount_cents, each.category]))).toEqual({
      3000: "meals",
      4000: "printing",
      4100: "printing",
      9000: "utilities",
    });
  });

  test("Improvement plots the months, and marks a rollback", async () => {
    const { revision_id } = await server.get("/v1/agents/mazda/wrapper");
    const commands = [{ type: "prompt_patch", target: "system_message", append: "Read slowly." }];
    const { id } = await server.ok("POST", "/v1/agents/mazda/proposals", { reason: "A trial.", commands });
    await server.idle();
    await server.ok("POST", `/v1/proposals/${id}/approve`, { unproven_reason: "To see its mark." });
    await page.goto("/improvement");
    await press("button", `Roll back to ${revision_id}`);
    await page.getByRole("img", { name: "Touches per 100 transactions, from 100 to 50" }).waitFor();
    await sees(/rev_2 activated on .* with the books at Apr 22, 2025/);
    await sees(/Rolled back to rev_1 on/);
    expect(await accessibilityFaults(page)).toEqual([]);
  });
});
