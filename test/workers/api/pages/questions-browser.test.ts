import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { accessibilityFaults, chromiumPath, startBrowser } from "../../../support/browser.ts";
import { receipt } from "../../../support/receipts.ts";
import { type Json, useServer } from "../../../support/server.ts";

const PHONE = { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true };

describe.skipIf(!chromiumPath && !process.env.CI)("uploading and answering, in Chromium (skipped without one)", () => {
  const server = useServer();
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  let phone: Page;
  beforeAll(async () => {
    browser = await startBrowser();
    phone = await browser.signIn(server, PHONE);
  });
  afterAll(() => browser.close());
  afterEach(() => expect(browser.faults.splice(0)).toEqual([]));

  async function press(name: RegExp, entity: string): Promise<string[]> {
    expect(await accessibilityFaults(phone)).toEqual([]);
    await Promise.all([phone.waitForEvent("load"), phone.getByRole("button", { name }).tap()]);
    await server.idle();
    const { items } = await server.get(`/v1/expenses?entity=${entity}`);
    return items.map(({ date, amount_cents }: Json) => `${date} ${amount_cents}`).sort();
  }

  test.each(["click", "tap"] as const)("a %s anywhere on the upload box opens the file chooser", async (touch) => {
    const page = touch === "tap" ? phone : await browser.signIn(server);
    await server.makeBooks(String(touch));
    await page.goto(`/?entity=${touch}`);
    const box = page.locator(".drop");
    await Promise.all([page.waitForEvent("filechooser"), box[touch]({ position: { x: 8, y: 8 } })]);
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), box.getByText("choose files")[touch]()]);
    await chooser.setFiles({ name: "chosen.txt", mimeType: "text/plain", buffer: Buffer.from(receipt()) });
    await page.getByRole("row", { name: /chosen.txt.*Posted/ }).waitFor();
  });

  test("a receipt's date is chosen from its two readings, which releases the other receipt", async () => {
    await server.ingest(receipt({ date: "03/04/2025" }), "entity=till");
    await server.ingest(receipt({ date: "05/06/2025", cents: 3000, total: 3300 }), "entity=till");
    await phone.goto("/review?entity=till");
    await phone.getByRole("button", { name: /4 March 2025.*month comes first/ }).waitFor();
    expect(await press(/3 April 2025/, "till")).toEqual(["2025-04-03 2200", "2025-06-05 3300"]);
  });

  test("a statement's questions show its own row, and an answer is changed on its page", async () => {
    const rows = "Date,Description,Amount\n02/05/2025,ORCHARD FEED,12.50\n03/05/2025,RIVER PRINT,40.00\n";
    const { id } = await server.ingest(rows, "entity=card");
    await phone.goto("/review?entity=card");
    expect(await press(/5 February 2025/, "card")).toEqual([]);
    await phone.goto("/review?entity=card");
    expect(await press(/12.50 was spent/, "card")).toEqual(["2025-02-05 1250", "2025-03-05 4000"]);

    await phone.goto(`/documents/${id}`);
    await phone.getByText("Its dates or amounts were read the wrong way").tap();
    expect(await phone.getByRole("button", { name: /5 February 2025.*As it is in the books/ }).isDisabled()).toBe(true);
    expect(await press(/2 May 2025/, "card")).toEqual(["2025-05-02 1250", "2025-05-03 4000"]);
  });
});
