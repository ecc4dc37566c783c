import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { accessibilityFaults, chromiumPath, startBrowser } from "../../../support/browser.ts";
import { receipt } from "../../../support/receipts.ts";
import { type Json, useServer } from "../../../support/server.ts";
import { huntAfter, storeEscalation } from "../../../support/stored-hunts.ts";

describe.skipIf(!chromiumPath && !process.env.CI)("the daily path, in Chromium (skipped without one)", () => {
  const server = useServer();
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  let page: Page;
  beforeAll(async () => {
    browser = await startBrowser();
    page = await browser.signIn(server);
  });
  afterAll(() => browser.close());
  afterEach(() => expect(browser.faults.splice(0)).toEqual([]));

  const sees = (text: string | RegExp, on = page) => on.getByText(text).filter({ visible: true }).first().waitFor();
  const expenses = async (entity = "default"): Promise<Json[]> =>
    (await server.get(`/v1/expenses?entity=${entity}`)).items;
  const file = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

  test("an empty dashboard says what to do, and the examples go into books of their own", async () => {
    await sees("Start here");
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.getByRole("button", { name: "Try the example documents" }).click();
    await page.getByRole("row", { name: /card-2025-03.csv.*Posted/ }).waitFor({ timeout: 90_000 });
    await server.idle();
    expect(await expenses()).toEqual([]);
  });

  test("a button that is pressed before its script has come is not lost", async () => {
    const held = Promise.withResolvers<void>();
    await page.route("**/page.asset.js", (route) => held.promise.then(() => route.continue()), { times: 1 });
    await server.makeBooks("early");
    await page.goto("/settings?entity=early", { waitUntil: "commit" });
    await page.getByLabel("Currency").fill("CAD");
    await page.getByRole("button", { name: "Save" }).click();
    held.resolve();
    await sees("Saved.");
    expect((await server.get("/v1/settings?entity=early")).currency).toBe("CAD");
  });

  test("dropped files show their steps, a refused one its reason, and a name stays text", async () => {
    await page.goto("/");
    await page
      .locator("input[type=file]")
      .setInputFiles([
        file("<img src=x>.txt", receipt({ total: 7200 })),
        file("empty.txt", ""),
        file("card.csv", "Date,Description,Amount\n03/15/2026,ORCHARD FEED,12.50\n03/16/2026,RIVER PRINT,40.00\n"),
      ]);
    await sees(/empty.txt was not taken in. The file is empty/);
    await page.getByRole("row", { name: /<img src=x>.txt.*Held/ }).waitFor();
    await server.idle();
  });

  test("review is worked from the keyboard alone", async () => {
    await page.goto("/review");
    await sees(/The total is printed as 72.00/);
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.type("22");
    await page.keyboard.press("Enter");
    await sees("Was this money spent, or received?");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await sees("It is being read with your answer.");
    await server.idle();

    await page.goto("/review");
    await sees(/Nothing waits for you/);
    expect((await expenses()).map((each) => each.amount_cents)).toEqual([2200, 1250, 4000]);
  });

  test("a category is set and undone, an expense is itemised, and several change at once", async () => {
    const categories = async () => (await expenses()).map((each) => each.category);
    const before = await categories();
    await page.goto("/expenses");
    await page.getByRole("link", { name: "Orchard Feed", exact: true }).click();
    await page.getByRole("dialog", { name: "Set Category" }).locator("select[name=category]").selectOption("meals");
    await page.getByRole("button", { name: "Set category" }).click();
    await sees("The category is set.");
    expect((await categories())[1]).toBe("meals");
    await page.getByRole("button", { name: "Undo" }).click();
    await sees("Undone.");
    expect(await categories()).toEqual(before);

    await page.getByLabel("Select all on this page").check();
    await page.getByLabel("Category for the selected expenses").selectOption("printing");
    await page.getByRole("button", { name: "Set for the selected" }).click();
    await sees("The category is set.");
    expect(await categories()).toEqual(["printing", "printing", "printing"]);

    await page.getByRole("link", { name: "Orchard Feed", exact: true }).click();
    await page.getByText("Itemise", { exact: true }).click();
    for (const [line, amount] of [
      [0, "10"],
      [2, "2.00"],
    ]) {
      await page.locator(`[name="line_items.${line}.category"]`).selectOption("meals");
      await page.locator(`[name="line_items.${line}.amount_cents"]`).fill(String(amount));
    }
    await page.getByRole("button", { name: "Save the lines" }).click();
    await sees(/0.50 less than/);
    await page.locator('[name="line_items.2.amount_cents"]').fill("2,5");
    await page.getByRole("button", { name: "Save the lines" }).click();
    await sees("The expense is itemised.");
    expect((await expenses()).filter((each) => each.role === "LINE_ITEM").map((each) => each.amount_cents)).toEqual([
      1000, 250,
    ]);
  });

  test("an expense is entered by hand, and its month is closed", async () => {
    await page.goto("/expenses?open=add");
    await page.getByLabel("Vendor", { exact: true }).fill("Hall Rental");
    await page.getByLabel("Date").fill("2026-01-09");
    await page.getByLabel(/^Amount/).fill("1,250.00");
    await page.getByRole("button", { name: "Add it" }).click();
    await page.getByRole("row", { name: /Hall Rental.*1,250.00/ }).waitFor();
    await page.getByRole("link", { name: "Close the month" }).click();
    await page.getByLabel(/Why close it/).fill("Paid in cash");
    await page.getByRole("button", { name: "Close Jan 2026" }).click();
    await sees("This month is closed");
  });

  test("each supporting document opens with that expense's row boxed in red", async () => {
    const plumber = (await expenses("examples")).find((each) => each.moms_ledger && each.receipt_url);
    const rows = {
      "View Receipt": /TOTAL.*345/,
      "View Source Document": /CHECK \d+.*345/,
      "View Scanned Statement": /CHECK \d+.*345/,
      "View Mom's Ledger": /Copperline.*345/,
    };
    for (const [action, row] of Object.entries(rows)) {
      await page.goto(`/expenses?entity=examples&expense=${plumber.id}`);
      await page.getByRole("link", { name: action }).click();
      expect(await page.locator("[data-boxed]").textContent()).toMatch(row);
    }
    expect(await page.evaluate("getComputedStyle(document.querySelector('[data-boxed]')).outlineColor")).toBe(
      "rgb(229, 22, 31)",
    );

    for (const name of ["cafe-scan.png", "printer-invoice.pdf"]) {
      const { id, expense_ids } = await server.ingest(readFileSync(`examples/receipts/${name}`), "entity=examples");
      await page.goto(`/documents/${id}?expense=${expense_ids[0]}`);
      expect(await page.evaluate("document.querySelector('.sheet img').naturalWidth")).toBeGreaterThan(100);
      const [sheet, box]: Json[] = [
        await page.locator(".sheet").boundingBox(),
        await page.locator("[data-boxed]").boundingBox(),
      ];
      const middle = (box.y + box.height / 2 - sheet.y) / sheet.height;
      const under = (await server.get(`/v1/documents/${id}/text`)).lines.filter(
        ({ box }: Json) => box.y < middle && middle < box.y + box.height,
      );
      expect(under).toMatchObject([{ text: expect.stringMatching(/total|due/i) }]);
    }
  });

  test("coming back to an expense keeps the list's tab and filter", async () => {
    await server.ingest(readFileSync("examples/receipts/printer-invoice.pdf"), "entity=back");
    await page.goto("/expenses?entity=back&month=all&q=heron");
    const follow = (name: string) => page.getByRole("link", { name }).click();
    await follow("Blue Heron Printing");
    await follow("View Source Document");
    await follow("Show the text");
    await follow("Back to the expense");
    await page.getByText("Payment, match and voiding").click();
    await follow("Find its payment");
    await page.getByLabel("Search by name or amount").fill("194.40");
    await page.getByRole("button", { name: "Search" }).click();
    await page.waitForURL(/q=194/);
    await follow("Back to the expense");
    await page.getByRole("dialog").waitFor();
    const query = Object.fromEntries(new URL(page.url()).searchParams);
    expect(query).toEqual({ entity: "back", month: "all", q: "heron", expense: (await expenses("back"))[0].id });
  });

  test("where no row is certain there is no box, and the page says so", async () => {
    const { id } = await server.ingest("A check to the hall\nfor forty dollars", "entity=check&kind=receipt");
    const { expense_ids } = await server.ok("POST", `/v1/documents/${id}/correction`, {
      date: "2026-02-01",
      total_cents: 4000,
    });
    await page.goto(`/documents/${id}?expense=${expense_ids[0]}`);
    await sees(/none is boxed/);
    expect(await page.locator("[data-boxed]").count()).toBe(0);
  });

  test("a possible duplicate is shown beside the other receipt, and Enter does not post it", async () => {
    await server.ingest(receipt({ number: null }), "entity=twins");
    const { id } = await server.ingest(receipt({ number: null, date: "03/15/2026" }), "entity=twins");
    await page.goto("/review?entity=twins");
    await page.getByRole("link", { name: "Larkspur Paper Supply, Mar 14, 2026, 22.00 USD" }).waitFor();
    await sees("The other document");
    await page.keyboard.press("Enter");
    await page.keyboard.press("d");
    await sees("It counts once.");
    await server.idle();
    expect((await server.get(`/v1/documents/${id}`)).reason).toMatch(/^Voided by operator: a duplicate of exp_/);
    expect(await expenses("twins")).toHaveLength(1);
  });

  test("a form whose next page is slow to come is not sent twice", async () => {
    await server.makeBooks("twice");
    await page.goto("/expenses?entity=twice&open=add");
    await page.getByLabel("Vendor", { exact: true }).fill("Hall Rental");
    await page.getByLabel(/^Amount/).fill("40");
    // A 204 leaves the browser on the page that it was on.
    await page.route(/shown=/, (route) => route.fulfill({ status: 204 }), { times: 1 });
    const next = page.waitForRequest(/shown=/);
    await page.keyboard.press("Enter");
    await next;
    expect(await page.locator("dialog form").getAttribute("aria-busy")).toBe("true");
    await page.keyboard.press("Enter");
    expect(await expenses("twice")).toHaveLength(1);
  });

  test("a bank row is marked as a transfer, and back as an expense", async () => {
    await server.ingest("Date,Description,Amount\n03/15/2026,ORCHARD FEED,-12.50\n", "entity=rows");
    await page.goto(`/expenses?entity=rows&expense=${(await expenses("rows"))[0].id}`);
    await page.getByText("Payment, match and voiding").click();
    await page.getByRole("button", { name: "It is a transfer, not an expense" }).click();
    await sees("It is no longer an expense.");
    expect(await expenses("rows")).toEqual([]);
    await page.goto("/rows?entity=rows&flow=transfer");
    await page.getByRole("link", { name: "ORCHARD FEED" }).click();
    await page.getByRole("button", { name: "It is an expense" }).click();
    await sees("The row is sorted.");
    expect(await expenses("rows")).toMatchObject([{ amount_cents: 1250 }]);
  });

  test("a category in no group stays there when it is renamed", async () => {
    await server.ok("POST", "/v1/categories?entity=loose", { name: "Seeds", functional_class: "program" });
    await page.goto("/settings/categories?entity=loose&edit=seeds");
    await page.getByRole("dialog").getByLabel("Name").fill("Bulbs");
    await page.keyboard.press("Enter");
    await sees("The category is changed.");
    const { items } = await server.get("/v1/category-tree?entity=loose&limit=1000");
    expect(items.find(({ key }: Json) => key === "seeds")).toMatchObject({ name: "Bulbs", parent: null });
  });

  test("an edit to the wrapper is tested, approved by an operator alone, and rolled back", async () => {
    const cases = Array.from({ length: 40 }, (_, n) => {
      const day = `0${1 + (n % 9)}`;
      return {
        id: `case-${n}`,
        input: receipt({ date: `${day}/11/2025`, cents: 1000 + 10 * n }),
        expected: { date: `2025-11-${day}` },
      };
    });
    await server.ok("POST", "/v1/agents/mazda/cases", { cases });
    await page.goto("/wrapper");
    const rules = page.getByLabel(/^Rules/);
    await rules.fill(`${await rules.inputValue()}\ndate_order: DMY`);
    await page.getByLabel("Why this edit?").fill("Our receipts are day-first");
    await page.getByRole("button", { name: "Propose and test it" }).click();
    await page.getByRole("button", { name: "Approve and activate" }).waitFor({ timeout: 60_000 });
    expect(await page.locator("ins, del").allTextContents()).toEqual(["+ date_order: DMY"]);

    const { token } = await server.ok("POST", "/v1/tokens", { name: "the treasurer", role: "treasurer" });
    const treasurer = await browser.signIn(server, { token });
    await treasurer.goto(page.url());
    await sees("Only an operator can approve or reject it.", treasurer);
    await treasurer.close();

    await page.getByRole("button", { name: "Approve and activate" }).click();
    const rollBack = page.getByRole("button", { name: "Roll back to rev_1" });
    await rollBack.waitFor();
    // The button is drawn before the script that sends its form has loaded.
    await page.waitForLoadState();
    await rollBack.click();
    await sees("rev_1 is active again.");
    expect((await server.get("/v1/agents/mazda/wrapper")).revision_id).toBe("rev_1");
  });

  test.each([
    ["on a desk, in the light", {}],
    ["on a phone, in the dark", { colorScheme: "dark" as const, viewport: { width: 390, height: 800 } }],
  ])("every page passes axe %s", { timeout: 300_000 }, async (_, options) => {
    await server.idle();
    const [[document], [proposal], [expense], [row]] = await Promise.all(
      [
        "documents?entity=examples&q=checking-2025-01.csv",
        "agents/mazda/proposals",
        "expenses?entity=examples",
        "rows?entity=examples",
      ].map(async (list) => (await server.get(`/v1/${list}`)).items),
    );
    const escalation = await storeEscalation(server, { bug_id: "memo", status: "proven" }, [huntAfter(12, "Done.")]);
    const filled: Record<string, string> = {
      "/documents/{id}": document.id,
      "/runs/{id}": document.run_id,
      "/proposals/{id}": proposal.id,
      "/escalations/{id}": escalation.id,
      "/expenses/{id}/match": expense.id,
      "/rows/{id}": row.id,
      "/months/{month}": "2025-01",
    };
    const pages = Object.entries<Json>((await server.get("/openapi.json")).paths).filter(([, { get }]) =>
      get?.tags?.includes("pages"),
    );
    const addresses = pages.map(([path]) => `${path.replace(/\{\w+\}/, filled[path] ?? "")}?entity=examples`);
    expect(addresses.length).toBeGreaterThan(15);

    const visitor = await browser.signIn(server, options);
    const faults = [];
    for (const address of [
      ...addresses,
      `/expenses?entity=examples&expense=${expense.id}`,
      `/documents/${document.id}?expense=${document.expense_ids[0]}`,
    ]) {
      expect((await visitor.goto(address))?.status(), address).toBe(200);
      faults.push(...(await accessibilityFaults(visitor)));
    }
    await visitor.close();
    expect(faults).toEqual([]);
  });
});
