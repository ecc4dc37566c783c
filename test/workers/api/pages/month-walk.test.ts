import type { BrowserContextOptions, Locator } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { accessibilityFaults, chromiumPath, startBrowser } from "../../../support/browser.ts";
import { receipt } from "../../../support/receipts.ts";
import { type Json, useServer } from "../../../support/server.ts";

const file = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

const STATEMENT = file(
  "march.csv",
  [
    "Date,Description,Amount,Balance",
    "01/03/2025,DEPOSIT,500.00,1500.00",
    "05/03/2025,LARKSPUR PAPER SUPPLY,-22.00,1478.00",
    "14/03/2025,ORCHARD FEED,-44.00,1434.00",
    "20/03/2025,ATM WITHDRAWAL 0320,-60.00,1374.00",
    "31/03/2025,ZORVATH QUILL,-40.00,1334.00",
  ].join("\n"),
);
const RECEIPTS = [
  // Only the country says that this is 4 March.
  file("paper.txt", receipt({ date: "04/03/2025" })),
  file(
    "smudged.txt",
    receipt({ vendor: "Orchard Feed", date: "14/03/2025", cents: 4000, total: 9400 }).replace(
      / (?=94.00)/g,
      " ".repeat(80),
    ),
  ),
];

const DEVICES: [name: string, entity: string, options: BrowserContextOptions][] = [
  ["a desk, by keys", "default", {}],
  ["a phone, by taps", "phone", { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true }],
];

describe.skipIf(!chromiumPath && !process.env.CI)("a first month, in Chromium (skipped without one)", () => {
  const server = useServer();
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  beforeAll(async () => {
    browser = await startBrowser();
    await server.makeBooks("phone");
  });
  afterAll(() => browser.close());

  test.each(DEVICES)("it goes from the empty dashboard to the closed month on %s", async (_, entity, options) => {
    const page = await browser.signIn(server, options);
    const sees = (text: string | RegExp) => page.getByText(text).filter({ visible: true }).first().waitFor();
    const named = (role: "button" | "link", name: string | RegExp) =>
      page.getByRole(role, { name, exact: true }).first();
    const use = (control: Locator) => (options.hasTouch ? control.tap() : control.press("Enter"));
    const press = (role: "button" | "link", name: string | RegExp) =>
      Promise.all([page.waitForEvent("load"), use(named(role, name))]);
    const isSound = async () => expect(await accessibilityFaults(page)).toEqual([]);
    async function choose(...files: ReturnType<typeof file>[]): Promise<void> {
      const opened = page.waitForEvent("filechooser");
      await (options.hasTouch ? page.getByText(/^Drop receipts/).tap() : page.getByLabel(/^Drop/).press("Space"));
      await (await opened).setFiles(files);
    }
    if (entity !== "default") {
      await use(page.locator(".books summary"));
      await press("link", entity);
    }

    await isSound();
    await page.getByLabel("Organisation's name").pressSequentially("Elm Aid");
    await page.getByLabel("Country").selectOption({ label: "Ireland" });
    await press("button", "Save and go on");
    await sees("amounts are in EUR, and dates are day first");

    await choose(STATEMENT, ...RECEIPTS);
    await sees("Mazda has 2 questions");
    await choose(STATEMENT);
    await sees("march.csv is already here");
    await press("link", "Answer them");
    // The amount that is in question stands at the end of a line that is wider than the card.
    expect(await page.locator(".viewer").evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
    await page.getByLabel("Total").fill("44.00");
    await press("button", "Confirm and post");
    await press("button", /It is a transfer/);
    await press("link", /^Next: .* with no category/);
    await page.getByLabel(/^Category/).selectOption("printing");
    await press("button", "Save");
    await sees("All spending in the open months has a category.");
    await press("link", "Back to Home");

    expect(await (await server.send(`/months/2025-03?entity=${entity}`)).text()).toContain(
      "1 deposit with no category",
    );
    await press("link", "Say what the income is");
    await isSound();
    if (options.hasTouch) await press("link", "DEPOSIT");
    await page
      .getByLabel(options.hasTouch ? "Category" : /^What the 500.00/)
      .first()
      .selectOption("Membership dues");
    await press("button", options.hasTouch ? "Save" : "Set");
    await press("link", "Home");

    await press("link", "Check and close Mar 2025");
    await isSound();
    await press("link", /^1 With no receipt/);
    await press("link", /^Zorvath Quill/i);
    await use(page.getByText("Payment, match and voiding"));
    await press("button", "This payee needs no receipt");
    await press("link", "Close the month");
    await sees("Nothing is open.");
    await press("button", "Close Mar 2025");
    await sees("This month is closed");

    await press("link", "Months");
    await page.getByRole("row", { name: /Mar 2025 Closed 3 expenses, 106.00 EUR/ }).waitFor();
    await press("link", "Home");
    expect(await page.getByText("Start here").count()).toBe(0);
    const month = await server.get(`/v1/months/2025-03?entity=${entity}`);
    expect(month).toMatchObject({ reconciled: true, closed: { reason: null } });
    const { items } = await server.get(`/v1/expenses?entity=${entity}`);
    expect(items.find((each: Json) => each.amount_cents === 2200).date).toBe("2025-03-04");
    expect(browser.faults).toEqual([]);
  });

  test("Settings refuses a name in use, and adds and renames a group", async () => {
    const page = await browser.signIn(server);
    const fill = (label: string, text: string) => page.getByLabel(label, { exact: true }).last().fill(text);
    const click = (name: string) => page.getByRole("button", { name, exact: true }).click();
    await server.ok("POST", "/v1/vendors", { name: "Quill Co" });
    await page.goto("/settings/vendors");
    await fill("Name", "Quill Co");
    await click("Add it");
    await page.getByText("There is already a vendor Quill Co").waitFor();
    await page.goto("/settings");
    await fill("Name", "Another");
    await page.getByLabel(/short key/).fill("phone");
    await click("Add it");
    await page.getByText("There are already books").waitFor();
    await page.goto("/settings/categories");
    await fill("The group's name", "Youth");
    await click("Add the group");
    await page.getByRole("link", { name: "Change the group Youth" }).click();
    await page.getByRole("dialog").getByLabel("Name").fill("Youth club");
    await page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
    await page.getByRole("heading", { name: "Youth club" }).waitFor();
  });
});
