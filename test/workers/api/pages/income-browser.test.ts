import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { accessibilityFaults, chromiumPath, startBrowser } from "../../../support/browser.ts";
import { type Json, useServer } from "../../../support/server.ts";
import { csvText } from "../../../support/uploads.ts";

const COUNT = `Offering Count Sheet
Date: March 16, 2025
Name          Fund       Amount
Orla Tenney   Roof       300.00
Pim Vesk      General    150.00
Loose cash                50.00
Total                    500.00`;

describe.skipIf(!chromiumPath && !process.env.CI)("income, in Chromium (skipped without one)", () => {
  const server = useServer();
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  beforeAll(async () => {
    browser = await startBrowser();
  });
  afterAll(() => browser.close());

  test("a treasurer places a count sheet, files a gift, splits a deposit and marks an expense with a fund", async () => {
    await server.ingest(COUNT);
    const rows = ["17/2025,DEPOSIT,500.00", "19/2025,DEPOSIT,500.00", "20/2025,ZELLE FROM LEE AMSEL,80.00"];
    await server.ingest(csvText(...[...rows, "21/2025,VESKLUND ROOFING,-120.00"].map((row) => `03/${row}`)));
    const page = await browser.signIn(server);
    const faults: string[] = [];
    const check = async () => {
      faults.push(...(await accessibilityFaults(page)));
    };
    const press = async (name: string, done: string) => {
      await page.getByRole("button", { name, exact: true }).click();
      await page.locator("#toast").getByText(done).waitFor();
    };
    const open = async (name: string) => {
      await page.goto("/income");
      await page.getByRole("link", { name, exact: true }).first().click();
      await page.getByText("Its income").waitFor();
    };

    await page.goto("/review");
    await check();
    await press("It is the deposit of Mar 17, 2025", "It supports that deposit.");

    await open("Lee Amsel");
    await page.getByLabel("Category").first().selectOption("Rent received");
    await press("Save", "Income from Lee Amsel goes in Rent received.");
    await check();

    await open("DEPOSIT");
    await page.getByText("Split it by giver").click();
    await page.getByLabel("Giver 1").fill("Dana Reyes");
    await page.locator("[name='parts.0.amount_cents']").first().fill("320.01");
    await page.locator("[name='parts.1.category']").selectOption("Sales of goods");
    await page.locator("[name='parts.1.amount_cents']").first().fill("179.99");
    await press("Save the parts", "The deposit is split.");

    await page.goto("/expenses");
    await page.getByRole("link", { name: "Vesklund Roofing" }).click();
    await page.getByRole("dialog").getByLabel("Fund or program").first().selectOption("Roof");
    await check();
    await press("Set fund", "The fund is set.");

    await page.goto("/funds?edit=roof");
    await page.getByRole("dialog").getByLabel("Opening balance").fill("1,000");
    await press("Save", "It is changed.");
    await page.getByText("1,180.00 USD").waitFor();
    await check();
    for (const width of [1360, 375]) {
      await page.setViewportSize({ width, height: 800 });
      await page.goto("/income");
      await check();
      await open("Orla Tenney");
      await page.getByText("Change the parts").click();
      await check();
    }
    await page.goto("/income/categories");
    await check();

    const { items } = await server.get("/v1/income");
    expect(items.map((line: Json) => [line.amount_cents, line.giver, line.category, line.fund])).toEqual([
      [8000, "Lee Amsel", "rental_income", null],
      [32001, "Dana Reyes", null, null],
      [17999, null, "sales", null],
      [30000, "Orla Tenney", "donations", "roof"],
      [15000, "Pim Vesk", "donations", null],
      [5000, null, "donations", null],
    ]);
    expect([...faults, ...browser.faults]).toEqual([]);
  }, 180_000);
});
