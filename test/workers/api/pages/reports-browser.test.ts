import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { accessibilityFaults, chromiumPath, startBrowser } from "../../../support/browser.ts";
import { useServer } from "../../../support/server.ts";

const STATEMENT = `Date,Description,Amount,Balance
2025-01-13,QUILLON VESK #12 SALEM OR,-21.10,978.90
2025-02-14,<b>VESKLUND</b> PLUMBING,-142.00,836.90
2025-02-16,DEPOSIT,900.00,1736.90
`;
const PAGES = ["", "/cash", "/functional-expenses", "/payees", "/givers", "/packet", "/budget", "/shares"];

describe.skipIf(!chromiumPath && !process.env.CI)("reports, in Chromium (skipped without one)", () => {
  const server = useServer();
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  beforeAll(async () => {
    browser = await startBrowser();
    await server.ingest(STATEMENT);
  }, 60_000);
  afterAll(() => browser.close());

  test("a budget and shares are entered, a figure opens its rows and a row its paper", async () => {
    const page = await browser.signIn(server);
    const press = (name: string) =>
      Promise.all([page.waitForEvent("load"), page.getByRole("button", { name, exact: true }).click()]);
    const follow = (name: string) => page.getByRole("link", { name, exact: true }).first().click();
    await follow("Reports");
    await follow("Budget");
    const file = { name: "budget.csv", mimeType: "text/csv", buffer: Buffer.from("Category,Budget\nUtilities,360\n") };
    await page.getByLabel("Import a spreadsheet").setInputFiles(file);
    await press("Import");
    expect(await page.getByLabel("Budget for Utilities").inputValue()).toBe("360.00");
    await page.getByLabel("Budget for Rent", { exact: true }).fill("1,200");
    await press("Save the budget");
    await follow("Shared costs");
    await follow("Rent");
    for (const [at, share] of ["60", "30", "10"].entries()) await page.getByRole("spinbutton").nth(at).fill(share);
    expect(await accessibilityFaults(page)).toEqual([]);
    await press("Save");
    expect(await page.getByRole("row", { name: /^Rent/ }).innerText()).toMatch(/60%\s+30%\s+10%/);

    await follow("Activities");
    expect(await page.getByRole("row", { name: /^Rent/ }).innerText()).toMatch(/0.00\s+200.00\s+-200.00/);
    await follow("Feb 2025");
    await page.getByLabel("Basis").selectOption("cash");
    await press("Show");
    const csv = await page.getByRole("link", { name: "Download CSV" }).getAttribute("href");
    expect(await (await server.send(csv ?? "")).text()).toContain("2025-02-01 to 2025-02-28, cash basis");
    await page.emulateMedia({ media: "print" });
    expect(await page.locator("nav:visible, button:visible, input:visible").count()).toBe(0);
    await page.emulateMedia({ media: "screen" });
    await page
      .getByRole("row", { name: /^Total expenses/ })
      .getByRole("link", { name: "142.00" })
      .first()
      .click();
    await page.getByRole("heading", { name: "142.00 USD in all" }).waitFor();
    expect([await accessibilityFaults(page), await page.locator("main b").count()]).toEqual([[], 0]);
    await follow("test-file");
    await page.waitForURL(/\/documents\//);
    expect(browser.faults).toEqual([]);
  }, 120_000);

  test("each page is accessible and fits: full on a phone, and empty on a desk in the dark", async () => {
    await server.makeBooks("empty");
    const phone = await browser.signIn(server, { viewport: { width: 375, height: 700 } });
    const desk = await browser.signIn(server, { colorScheme: "dark" });
    for (const path of PAGES) {
      for (const [page, query] of [
        [phone, ""],
        [desk, "?entity=empty"],
      ] as const) {
        expect((await page.goto(`/reports${path}${query}`))?.status()).toBe(200);
        expect(await accessibilityFaults(page)).toEqual([]);
      }
    }
    expect(browser.faults).toEqual([]);
  }, 180_000);
});
