import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { chromiumPath, startBrowser } from "../../../support/browser.ts";
import { useServer } from "../../../support/server.ts";

const PRIVATE = "Quillon Ferries";
const server = useServer();

describe.skipIf(!chromiumPath && !process.env.CI).for([false, true])("with the back-forward cache %s", (cached) => {
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  beforeAll(async () => {
    browser = await startBrowser({ backForwardCache: cached });
    await server.send("/v1/imports", { method: "POST", body: `date,amount,vendor\n2025-01-02,5.00,${PRIVATE}` });
  });
  afterAll(() => browser.close());

  test("after Sign out neither Back nor another tab shows anything private", async () => {
    const page = await browser.signIn(server);
    const visited = ["/expenses", "/v1/expenses", "/expenses?q=quillon"];
    for (const path of visited) {
      await page.goto(path);
      expect(await page.content()).toContain(PRIVATE);
    }
    const [tab] = await Promise.all([page.waitForEvent("popup"), page.evaluate("void open('/expenses')")]);
    await tab.waitForLoadState();
    await page.getByRole("button", { name: "Sign out" }).click();
    await Promise.all([page.waitForURL("/sign-in"), tab.waitForURL("/sign-in")]);

    // Playwright's own goBack waits for a load, which a restored page never fires.
    const shown = () => page.evaluate("[location.href, document.body.textContent]").catch(() => null);
    for (const path of visited.toReversed()) {
      await page.evaluate("history.back()");
      await expect.poll(shown, { timeout: 20_000 }).toEqual([server.url + path, expect.stringMatching(/sign in/i)]);
      expect(String(await shown())).not.toContain(PRIVATE);
    }
  });

  test("Sign out leaves the page even when the session has already ended", async () => {
    const page = await browser.signIn(server);
    await page.context().clearCookies();
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.waitForURL("/sign-in");
    expect(browser.faults).toEqual([]);
  });
});
