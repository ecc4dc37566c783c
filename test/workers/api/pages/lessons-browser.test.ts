import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { accessibilityFaults, chromiumPath, startBrowser } from "../../../support/browser.ts";
import { type Json, useServer } from "../../../support/server.ts";

const STATEMENT = `Date,Description,Amount
2025-01-13,QUILLON VESK #12 SALEM OR,-21.10
2025-01-14,QUILLON VESK #12 SALEM OR,-32.20
2025-01-15,SQ *VESKLUND PLUMBING SALEM OR,-142.00
2025-01-16,PAYROLL DEPOSIT,900.00
`;

describe.skipIf(!chromiumPath && !process.env.CI)("lessons, in Chromium (skipped without one)", () => {
  const server = useServer();
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  beforeAll(async () => {
    browser = await startBrowser();
  });
  afterAll(() => browser.close());

  test("a guess shows its reason, and a lesson is taught, changed, applied and forgotten", async () => {
    await server.ingest(STATEMENT);
    const page = await browser.signIn(server);
    async function press(name: string): Promise<void> {
      // Or the load that is awaited could be that of the page with the button.
      await page.waitForLoadState();
      await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name, exact: true }).click()]);
    }
    const categories = async () =>
      (await server.get("/v1/expenses")).items.slice(0, 2).map((each: Json) => each.category);

    await page.goto("/expenses?show=guess");
    expect(await page.getByRole("row", { name: /Vesklund/ }).innerText()).toMatch(/Guessed because .*plumbing/i);
    await page.goto("/expenses");
    await page.getByRole("link", { name: "Quillon Vesk" }).first().click();
    await page.getByRole("dialog").getByLabel("Category").first().selectOption("printing");
    await press("Set category");
    expect(await page.locator("#toast").innerText()).toContain("Payments to Quillon Vesk go in Printing and copying.");
    expect(await categories()).toEqual(["printing", "printing"]);

    await page.goto("/lessons");
    await page.getByRole("link", { name: /Quillon Vesk/ }).click();
    await page.getByRole("dialog").getByLabel("Category").selectOption("travel");
    expect(await accessibilityFaults(page)).toEqual([]);
    await press("Save");
    await press("Change 1 earlier too");
    expect(await categories()).toEqual(["travel", "printing"]);

    await page.getByRole("link", { name: /Quillon Vesk/ }).click();
    await press("Forget it, and take it off the open months");
    expect([await categories(), (await server.get("/v1/lessons")).items]).toEqual([[null, "printing"], []]);
    expect(browser.faults).toEqual([]);
  }, 60_000);
});
