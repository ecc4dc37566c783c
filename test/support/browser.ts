import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import type { Json, Server } from "./server.ts";

const OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
/** A page lives for a moment, so what V8 optimises in it is thrown away unused. */
const NO_OPTIMISING = "--js-flags=--no-turbofan --no-maglev";

/** The headless shell is the same engine without a browser's own windows, which take more CPU than our pages. */
const PROGRAMS = ["chromium-headless-shell", "chromium"];
const FOLDERS = (process.env.PATH ?? "").split(delimiter);

/** CHROMIUM, or the one on the PATH. Tests that need it skip where there is none, except in CI. */
export const chromiumPath =
  process.env.CHROMIUM ??
  PROGRAMS.flatMap((program) => FOLDERS.map((folder) => join(folder, program))).find(existsSync);

/** Playwright turns the back-forward cache off, and people's browsers have it on. */
export async function startBrowser({ backForwardCache = false } = {}) {
  const ignoreDefaultArgs = backForwardCache ? ["--disable-back-forward-cache"] : [];
  const browser = await chromium.launch({
    executablePath: chromiumPath,
    args: [...OFFLINE, NO_OPTIMISING],
    ignoreDefaultArgs,
  });
  /** Script errors, refusals by the content security policy, and requests to any other host. */
  const faults: string[] = [];

  async function signIn(
    server: Pick<Server, "url" | "send">,
    options: BrowserContextOptions & { token?: string } = {},
  ) {
    const { token, ...context } = options;
    const headers = token ? { authorization: `Bearer ${token}` } : undefined;
    const link: Json = await (await server.send("/v1/sign-in-links", { method: "POST", headers })).json();
    const page = await browser.newPage({ baseURL: server.url, viewport: { width: 1360, height: 860 }, ...context });
    page.setDefaultTimeout(20_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
    page.on("dialog", (dialog) => dialog.accept());
    await page.goto(link.path);
    return page;
  }

  return { signIn, faults, close: () => browser.close() };
}

const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** What axe finds wrong with the page, and whether it is wider than its window. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  await page.evaluate(axe);
  const { violations } = (await page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")) as Json;
  const overflows = await page.evaluate("document.documentElement.scrollWidth > innerWidth");
  const found = violations.map(({ id, nodes }: Json) => `${id}: ${nodes[0].html.slice(0, 200)}`);
  return [...found, ...(overflows ? ["it scrolls sideways"] : [])].map((fault) => `${page.url()} ${fault}`);
}
