import { randomUUID } from "node:crypto";
import { globSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { formatCents, parseAmount } from "../../../src/shared/core/money.ts";
import { configuredIntuit } from "../../../src/shared/quickbooks/intuit/index.ts";

import { useMazda } from "../../cli/mazda.ts";
import { accessibilityFaults, chromiumPath, startBrowser } from "../../support/browser.ts";
import { ask, calling, MANAGER, turns } from "../../support/manager.ts";
import { startModel } from "../../support/model.ts";
import { ACCOUNTS, fault, startQuickBooks, THROTTLED } from "../../support/quickbooks.ts";
import { type Json, type Server, startServer } from "../../support/server.ts";

/** Stops every Durable Object where it stands, as a crash would. What they have stored stays. */
const CRASHER = {
  name: "crasher",
  modules: true,
  compatibilityDate: "2026-12-01",
  compatibilityFlags: ["unsafe_module"],
  script: `
    import unsafe from "workerd:unsafe";
    export default { fetch: () => unsafe.abortAllDurableObjects().then(() => new Response("crashed")) };`,
};

const intuit = await startQuickBooks();
let script = turns("Noted.");
const model = await startModel((asked) => script(asked));
const mazda = useMazda({ inProcess: true });
let server: Server;
beforeAll(async () => {
  const variables = { MAZDA_EXECUTOR_URL: "", ...model.variables, ...intuit.variables };
  server = await startServer({ variables, data: mazda.cwd, beside: [CRASHER] });
});
afterAll(async () => {
  await server.close();
  intuit.close();
  model.close();
});

const { uncategorised, supplies, travel } = ACCOUNTS;
const [SUPPLIES, TRAVEL] = ["office_supplies", "travel"];
const statusOf = async (path: string, token = server.token) =>
  (await server.send(path, { redirect: "manual", headers: { authorization: `Bearer ${token}` } })).status;
const crash = async () => (await (await server.miniflare.getWorker(CRASHER.name)).fetch("http://crasher/")).text();
const openNotices = async () => (await server.get("/v1/notices")).items.map(({ id }: Json) => id);

function books(entity: string, company = intuit.addCompany()) {
  const at = (path: string) => `/v1/quickbooks${path}?entity=${entity}`;
  async function rpc(method: string, ...args: unknown[]) {
    const stub: Json = (await server.miniflare.getDurableObjectNamespace("QUICKBOOKS")).getByName(entity);
    return JSON.parse(JSON.stringify(await stub[method](...args)));
  }
  const map = (category: string, account_id: string | null) =>
    server.call("PATCH", at("/categories"), { mappings: [{ category, account_id }] });
  return {
    entity,
    company,
    at,
    rpc,
    map,
    async connect() {
      await intuit.connect(server, entity, company);
      expect([(await map(SUPPLIES, supplies)).status, (await map(TRAVEL, travel)).status]).toEqual([200, 200]);
    },
    refresh: () => server.ok("POST", at("/refresh")).then(server.idle),
    rows: async (table: string) => (await server.get(at(`/extracts/${table}`))).items,
    post: (txn_id: string, action_id = `act-${txn_id}`, category = SUPPLIES) =>
      rpc("post", { action_id, txn_id, category }),
    reverse: (txn_id: string) => rpc("reverse", `act-${txn_id}`),
    async spend(amount_cents: number, fields: Json = {}): Promise<string> {
      const expense = { date: "2025-03-14", vendor: "Larkspur Hardware", amount_cents, currency: "USD", ...fields };
      return (await server.ok("POST", `/v1/expenses?entity=${entity}`, expense)).id;
    },
  };
}

test("an amount becomes its exact cents, and a third decimal is never rounded", async () => {
  const exact = fc.property(
    fc.integer({ min: -1e12, max: 1e12 }),
    (n) => parseAmount(JSON.parse(formatCents(n))) === n,
  );
  await fc.assert(exact, { seed: 8 });
  expect([1.005, 1e21, ""].map((amount) => parseAmount(amount))).toEqual([null, null, null]);
});

test("no address has a default, and only loopback may go without TLS", () => {
  const clock = { now: () => new Date(), newId: randomUUID } as Json;
  expect(configuredIntuit({}, clock)).toMatch(/CLIENT_ID.*CLIENT_SECRET.*API_URL.*AUTHORIZE_URL.*TOKEN_URL/);
  const plain = { ...intuit.variables, MAZDA_QUICKBOOKS_TOKEN_URL: "http://tokens.invalid/" };
  expect(configuredIntuit(plain, clock)).toMatch(/Set MAZDA_QUICKBOOKS_TOKEN_URL\. An address must begin https/);
});

describe("connecting", () => {
  test("unconnected, there are no tables and nothing to post to", async () => {
    const { rpc, post, reverse, at } = books("unconnected");
    const nothing = { result: "not_connected" };
    expect([await rpc("tables"), await post("1"), await reverse("1")]).toEqual([[], nothing, nothing]);
    expect((await server.call("POST", at("/refresh"))).status).toBe(409);
  });

  test("a state works once, for the person who began, and for the company that granted it", async () => {
    const { entity, company, at } = books("state");
    const { token } = await server.ok("POST", "/v1/tokens", { name: "another", role: "treasurer" });
    const mixed = (await intuit.authorise(server, entity, intuit.addCompany())).replace(/\d+$/, company.id);
    const declined = (await intuit.authorise(server, entity, company)).replace(/code=[^&]+/, "error=access_denied");
    const back = await intuit.authorise(server, entity, company);
    const refused = [statusOf(mixed), statusOf(declined), statusOf(back, token), statusOf(back.replace(".a_", ".x"))];
    expect(await Promise.all(refused)).toEqual([409, 409, 409, 409]);
    expect(await server.get(at(""))).toMatchObject({ status: "not_connected", company: null });
    expect([await statusOf(back), await statusOf(back)]).toEqual([303, 409]);
  });

  test("a state is refused after ten minutes", async () => {
    const back = await intuit.authorise(server, "late", intuit.addCompany());
    await server.idle();
    await crash();
    const id = (await server.miniflare.getDurableObjectNamespace("QUICKBOOKS")).idFromName("late");
    const [file = ""] = globSync(join(mazda.cwd, `state/do/*/${id}.sqlite`));
    const stored = new DatabaseSync(file);
    expect(stored.prepare("update authorisations set expires_at = expires_at - 600000").run().changes).toBe(1);
    stored.close();
    expect(await statusOf(back)).toBe(409);
  });

  test("disconnecting revokes the tokens, and another company gets in only when it is asked for", async () => {
    const { entity, company, at, connect, post, reverse, rows } = books("replaced");
    const id = company.addPurchase();
    await connect();
    await post(id);
    expect([await server.ok("DELETE", at("")), company.refresh]).toEqual([{ revoked: true }, ""]);
    expect([(await post(id, "later")).result, (await reverse(id)).result]).toEqual(["not_connected", "blocked"]);

    const other = intuit.addCompany();
    const mapped = async () =>
      (await server.get(at("/categories"))).items.filter(({ account }: Json) => account).length;
    expect(other.addPurchase({ accounts: [supplies], amount: 3 })).toBe(id);
    await expect(intuit.connect(server, entity, other)).rejects.toThrow(`those of ${company.name}`);
    expect(await mapped()).toBe(2);
    await intuit.connect(server, entity, other, { replace: true });
    expect([await mapped(), (await rows("purchases"))[0].amount_cents]).toEqual([0, 300]);
    expect([(await reverse(id)).reason, other.writes]).toEqual([expect.stringContaining("before this one"), 0]);
  });

  test("many calls on a dead access token renew it once, and a lost grant asks for a person", async () => {
    const { entity, company, at, connect, post } = books("tokens");
    const [last, ...ids] = [1, 2, 3, 4, 5].map(() => company.addPurchase());
    await connect();
    const renewals = company.seen("token").length;
    company.access.clear();
    const outcomes = await Promise.all(ids.map((id) => post(id)));
    expect(outcomes.map(({ result }) => result)).toEqual(["posted", "posted", "posted", "posted"]);
    expect(company.seen("token")).toHaveLength(renewals + 1);

    for (const _ of [1, 2]) company.next("read", () => ({ status: 401 }));
    expect([(await post(last)).result, company.seen("token").length]).toEqual(["blocked", renewals + 2]);

    Object.assign(company, { refresh: "revoked", access: new Set() });
    expect(await post(last)).toEqual({ result: "blocked", reason: expect.stringContaining("connects again") });
    expect((await server.get(at(""))).status).toBe("lapsed");
    expect(await openNotices()).toContain("quickbooks:lapsed:tokens");
    await intuit.connect(server, entity, company);
    expect((await post(last)).result).toBe("posted");
    expect(await openNotices()).not.toContain("quickbooks:lapsed:tokens");
  });
});

describe("extracts and mappings", () => {
  const { company, at, connect, refresh, rows, map, spend, post } = books("extracts");
  const ids = async () => (await rows("purchases")).map(({ id }: Json) => id);
  const stored = () => company.tables.Purchase.map(({ Id }) => Id);

  test("every page is read, with inactive accounts, credits as negative, and no tax id", async () => {
    for (const amount of [19.99, 1.1, 4.35, 8]) company.addPurchase({ amount });
    company.addPurchase({ amount: 0.07, Credit: true, accounts: [supplies, travel] });
    company.pageRows = 3;
    await connect();
    expect((await server.get(at(""))).rows).toEqual({ accounts: 5, vendors: 1, purchases: 5 });
    const purchases = await rows("purchases");
    expect(purchases.map(({ amount_cents }: Json) => amount_cents)).toEqual([1999, 110, 435, 800, -7]);
    expect([purchases[0].account, purchases[4].account]).toEqual(["Uncategorized Expense", null]);
    expect(await rows("vendors")).toEqual([{ id: "1", name: "Larkspur Hardware", active: true, balance_cents: 0 }]);
  });

  /** Acts just before the second page of purchases. */
  function midway(act: () => Json) {
    company.next("query", ({ query }) =>
      /Purchase .*startposition 3/.test(query.get("query") ?? "") ? act() : void midway(act),
    );
  }

  test("a refresh that fails midway leaves the old extracts whole, and says so", async () => {
    const before = await ids();
    company.addPurchase();
    midway(() => ({ status: 200, body: { QueryResponse: fault("4001", "Invalid query").body } }));
    await refresh();
    expect([await ids(), (await server.get(at(""))).refresh_problem]).toEqual([before, expect.stringMatching(/4001/)]);
    expect(await openNotices()).toContain("quickbooks:extracts:extracts");
  });

  test("a 429 is waited out, and a deletion between two pages hides no other row", async () => {
    midway(() => {
      company.tables.Purchase.splice(1, 1);
      return { ...THROTTLED, headers: { "retry-after": "1" } };
    });
    await refresh();
    expect([await ids(), company.hooks]).toEqual([stored(), []]);
    expect(await openNotices()).not.toContain("quickbooks:extracts:extracts");
    company.pageRows = 1_000;
  });

  test("an account is offered by name, and used only once a person has set it", async () => {
    await map(SUPPLIES, null);
    const { items } = await server.get(at("/categories"));
    const mapping = items.find(({ category }: Json) => category === SUPPLIES);
    expect(mapping).toMatchObject({ account: null, offered: { id: supplies } });
    expect((await post("101")).reason).toContain("not mapped to an active account");
    const wrong = [
      map(SUPPLIES, ACCOUNTS.bank),
      map(SUPPLIES, ACCOUNTS.retired),
      map(SUPPLIES, "77"),
      map("no", travel),
    ];
    expect((await Promise.all(wrong)).map(({ status }) => status)).toEqual([422, 422, 422, 422]);
    await map(SUPPLIES, supplies);
    expect((await post("101")).result).toBe("posted");
  });

  test("an expense is matched only when each side has one candidate, and otherwise by a person", async () => {
    const [single, first, second] = [31, 32, 32, 33, 34].map((amount) => company.addPurchase({ amount }));
    company.addPurchase({ amount: 35, date: "2025-03-15" });
    await refresh();
    const [alone, torn] = [await spend(3100), await spend(3200)];
    const others = [await spend(3300), await spend(3300), await spend(3400, { currency: "EUR" }), await spend(3500)];
    const { items } = await server.get(at("/expenses"));
    const mapped = items.filter(({ mapped_by }: Json) => mapped_by);
    expect([items.length, mapped]).toMatchObject([6, [{ expense: { id: alone }, purchase: { id: single } }]]);
    expect((await post(torn)).reason).toContain("not mapped to a purchase");

    const choose = (id: string, purchase_id: string | null) =>
      server.call("PUT", at(`/expenses/${id}`), { purchase_id });
    await choose(torn, second);
    expect([(await choose(alone, second)).status, (await choose(alone, "999")).status]).toEqual([409, 422]);
    await post(torn);
    expect([first, second].map(company.accountOf)).toEqual([uncategorised, supplies]);
    await choose(others[2], null);
    expect(await post(others[2])).toEqual({ result: "not_there" });
    expect((await server.ok("DELETE", at(`/expenses/${torn}`))).mapped_by).toBeNull();
  });

  test("the command maps, and refreshes", async () => {
    const run = (...args: string[]) =>
      mazda.run(["quickbooks", "--entity", "extracts", ...args], { MAZDA_URL: server.url, MAZDA_TOKEN: server.token });
    company.addPurchase();
    const [refreshed, mapped] = await Promise.all([run("--refresh"), run("--category", TRAVEL, "--to", supplies)]);
    expect(refreshed).toMatchObject({ code: 0, stdout: expect.stringContaining(`purchases: ${stored().length}`) });
    expect(mapped.stdout).toBe("travel is mapped to account 3.\n");
  });
});

describe("posting", () => {
  const { company, connect, refresh, post, reverse, map } = books("posting");
  const fresh: string[] = [];
  const special: Record<string, string> = {};
  beforeAll(async () => {
    fresh.push(...Array.from({ length: 20 }, () => company.addPurchase()));
    special.lines = company.addPurchase({ accounts: [uncategorised, uncategorised] });
    special.split = company.addPurchase({ accounts: [uncategorised, travel] });
    special.there = company.addPurchase({ accounts: [supplies] });
    special.old = company.addPurchase({ date: "2024-12-30" });
    await connect();
  });
  const take = () => String(fresh.pop());
  const updates = (id: string) => company.seen("update").filter(({ body }) => JSON.parse(body).Id === id);
  const requestIds = (id: string) => updates(id).map(({ query }) => query.get("requestid"));
  /** The account, and how often the purchase has been saved. */
  const state = (id: string) => [company.accountOf(id), Number(company.purchase(id).SyncToken)];

  test("only the account changes, once however often it is asked, and reversing puts all back", async () => {
    const id = special.lines;
    const before = structuredClone(company.purchase(id));
    const [one, ...others] = await Promise.all([post(id), post(id), post(id)]);
    expect(one.detail).toBe(`QuickBooks purchase ${id} was moved from Uncategorized Expense to Office Supplies.`);
    expect(others).toEqual([one, one]);
    const moved = JSON.stringify(before).replaceAll(
      '"2","name":"Uncategorized Expense"',
      '"3","name":"Office Supplies"',
    );
    expect(company.purchase(id)).toEqual({ ...JSON.parse(moved), SyncToken: "1" });
    await Promise.all([reverse(id), reverse(id)]);
    await post(id);
    expect([company.purchase(id), updates(id).length]).toEqual([{ ...before, SyncToken: "2" }, 2]);
  });

  test("a split purchase is blocked, and one that is there already is not written or reversed", async () => {
    expect((await post(special.split)).reason).toContain("split over several accounts");
    expect((await post(special.there)).detail).toContain("already");
    expect(await reverse(special.there)).toEqual({ result: "not_connected" });
    expect([...updates(special.split), ...updates(special.there)]).toEqual([]);
  });

  test("a stale token is read again, and the other person's edit is kept under a new request id", async () => {
    const id = take();
    company.next("update", () => company.edit(id, { PrivateNote: "For the porch" }));
    expect((await post(id)).result).toBe("posted");
    expect([company.accountOf(id), company.purchase(id).PrivateNote]).toEqual([supplies, "For the porch"]);
    expect(new Set(requestIds(id)).size).toBe(2);
  });

  test("a category or amount that someone changed meanwhile is never overwritten, even after a refresh", async () => {
    const [raced, earlier, repriced, posted] = [take(), take(), take(), take()];
    await post(posted);
    company.edit(posted, { account: travel });
    company.edit(earlier, { account: travel });
    company.edit(repriced, { TotalAmt: 125 });
    company.next("update", () => company.edit(raced, { account: travel }));
    const all = async () => [await post(raced), await post(earlier), await post(repriced), await reverse(posted)];
    const blocked = Array(4).fill({ result: "blocked", reason: expect.stringContaining("meanwhile") });
    expect(await all()).toEqual(blocked);
    await refresh();
    expect(await all()).toEqual(blocked);
    expect([raced, earlier, repriced, posted].map(company.accountOf)).toEqual([travel, travel, uncategorised, travel]);
    expect((await post(earlier, "decided again")).result).toBe("posted");
  });

  test("an answer that is lost after the write posts nothing twice, in either direction", async () => {
    const id = take();
    for (const go of [post, reverse]) {
      company.next("update", () => "lose");
      expect((await go(id)).result).toBe("wait");
      company.answered.clear();
      expect((await go(id)).detail).toContain("was moved");
    }
    expect([state(id), updates(id).length]).toEqual([[uncategorised, 2], 2]);
  });

  test("a lost write is reversed without being asked for again, and is not repeated once a person has undone it", async () => {
    const [reversed, undone] = [take(), take()];
    for (const id of [reversed, undone]) {
      company.next("update", () => "lose");
      await post(id);
    }
    company.edit(undone, { account: uncategorised });
    expect([(await reverse(reversed)).result, (await post(undone)).result]).toEqual(["posted", "blocked"]);
    expect([reversed, undone].map(state)).toEqual(Array(2).fill([uncategorised, 2]));
  });

  test("a request that did not arrive is sent again under its id, unless its body has changed", async () => {
    const id = take();
    for (const answer of ["drop", THROTTLED, fault("10000", "Application error", 200, "SystemFault")] as const) {
      company.next("update", () => answer);
      expect(await post(id)).toMatchObject({ result: "wait", retry_after_seconds: answer === THROTTLED ? 60 : 30 });
    }
    await map(SUPPLIES, travel);
    await post(id);
    await map(SUPPLIES, supplies);
    const [first, ...later] = requestIds(id);
    expect([later.map((each) => each === first), state(id)]).toEqual([
      [true, true, false],
      [travel, 1],
    ]);
  });

  test("a crash while the request is on its way posts nothing twice", async () => {
    const id = take();
    company.next("update", async () => {
      await crash();
      return undefined;
    });
    await expect(post(id)).rejects.toThrow();
    await expect.poll(() => company.accountOf(id)).toBe(supplies);
    expect((await post(id)).detail).toContain("was moved");
    expect([state(id), updates(id).length]).toEqual([[supplies, 1], 1]);
  });

  test("a closed period is blocked until it is opened, and a fault with HTTP 200 is no success", async () => {
    company.closed = "2024-12-31";
    expect(await post(special.old)).toEqual({ result: "blocked", reason: expect.stringContaining("period is closed") });
    company.closed = "";
    company.next("update", () => fault("6000", "Business Validation Error", 200));
    expect(await post(special.old)).toEqual({ result: "blocked", reason: expect.stringContaining("6000") });
    expect([(await post(special.old)).result, state(special.old)]).toEqual(["posted", [supplies, 1]]);
  });
});

test.skipIf(!chromiumPath && !process.env.CI)(
  "a person connects and maps in Chromium (skipped without one)",
  async () => {
    const { company, spend, at } = books("browser", intuit.addCompany("Harbour Hall Trust"));
    const [, second] = [40, 40, 7.25].map((amount) => company.addPurchase({ amount }));
    await spend(4000, { vendor: "Hinges" });
    await spend(725, { vendor: "Screws" });
    const browser = await startBrowser();
    try {
      const page = await browser.signIn(server);
      const check = async () => expect(await accessibilityFaults(page)).toEqual([]);
      await server.makeBooks("browser");
      await page.goto("/manager/quickbooks?entity=browser");
      await page.getByRole("button", { name: "Connect to QuickBooks" }).click();
      await page.getByRole("link", { name: company.name }).click();
      await page.getByRole("button", { name: "Accept the offered accounts" }).click();
      await page.getByText("The offered accounts are set.").waitFor();
      await check();
      await page.getByRole("link", { name: "Travel and lodging" }).click();
      await page.getByRole("combobox").selectOption(uncategorised);
      await page.getByRole("button", { name: "Save" }).click();
      await page.getByRole("cell", { name: "Uncategorized Expense" }).waitFor();
      await page.getByRole("link", { name: "Expenses to purchases" }).click();
      await page.getByRole("link", { name: "Hinges" }).click();
      await page.getByRole("combobox").selectOption(second);
      await page.getByRole("checkbox").check();
      await check();
      await page.getByRole("button", { name: "Save" }).click();
      await page.getByText("Set by a person").waitFor();
      expect((await server.get(at("/expenses"))).items[1].purchase.id).toBe(second);
      expect(browser.faults.filter((each) => !each.startsWith("http://localhost:"))).toEqual([]);
    } finally {
      await browser.close();
    }
  },
);

async function suggest(txn_id: string) {
  await server.ok("PATCH", `${MANAGER}/controls`, { mode: "live" });
  const suggestion = { txn_id, category: TRAVEL, confidence: 0.9, reasoning: "A fare." };
  script = turns(calling("suggest_categorization", suggestion), "Suggested.");
  await ask(server, "Where does the latest expense belong?");
  return (await server.get("/v1/actions")).items[0];
}

test("a change in QuickBooks while a suggestion waited is kept, although a refresh has seen it", async () => {
  const { company, connect, refresh, spend } = books("waited");
  const id = company.addPurchase();
  await connect();
  const action = await suggest(await spend(1250));
  company.edit(id, { account: supplies });
  await refresh();
  await server.ok("POST", `/v1/actions/${action.id}/approve`).then(server.idle);
  expect((await server.get(`/v1/actions/${action.id}`)).reason).toContain("moved to Office Supplies in QuickBooks");
  expect(company.writes).toBe(0);
});

test("the kill switch stops a posting whose purchase is being read, and it is made once afterwards", async () => {
  const { company, connect, spend } = books("stopped");
  const stop = (stopped: boolean) => server.ok("PATCH", `${MANAGER}/controls`, { stopped });
  company.addPurchase();
  await connect();
  const action = await suggest(await spend(1250));
  company.next("read", () => stop(true).then(() => undefined));
  await server.ok("POST", `/v1/actions/${action.id}/approve`).then(server.idle);
  const { writes } = company;
  await stop(false).then(server.idle);
  expect([writes, company.writes]).toEqual([0, 1]);
});

test("a person can abandon a reversal that QuickBooks refuses, and nothing else", async () => {
  const { company, connect, spend } = books("abandoned");
  company.addPurchase();
  await connect();
  const path = `/v1/actions/${(await suggest(await spend(1250))).id}`;
  await server.ok("POST", `${path}/approve`).then(server.idle);
  expect((await server.call("POST", `${path}/abandon`)).status).toBe(409);
  company.closed = "2025-12-31";
  await server.ok("POST", `${path}/reverse`).then(server.idle);
  expect(await server.ok("POST", `${path}/abandon`)).toMatchObject({
    owed: false,
    reason: expect.stringMatching(/abandoned.*period is closed/),
  });
  company.closed = "";
  await server.ok("PATCH", `${MANAGER}/controls`, { stopped: false }).then(server.idle);
  expect([company.writes, (await server.call("POST", `${path}/retry`)).status]).toEqual([1, 409]);
  expect(JSON.stringify(await server.get("/v1/audit"))).toContain("action.abandoned");
});

test("an approved suggestion reaches QuickBooks and is reversed, after a night that renews the token", async () => {
  const { company, connect, spend } = books("default");
  await connect();
  const id = company.addPurchase({ amount: 88.2 });
  const txn_id = await spend(8820);
  const token = company.refresh;
  await server.fire("0 8 * * *");
  await server.idle();
  expect(company.refresh).not.toBe(token);

  const action = await suggest(txn_id);
  expect([action.status, company.writes]).toEqual(["pending", 0]);
  await server.ok("POST", `/v1/actions/${action.id}/approve`).then(server.idle);
  expect([(await server.get(`/v1/actions/${action.id}`)).status, company.accountOf(id)]).toEqual(["done", travel]);
  await server.ok("POST", `/v1/actions/${action.id}/reverse`).then(server.idle);
  expect([company.accountOf(id), company.writes]).toEqual([uncategorised, 2]);

  const shown = JSON.stringify(
    await Promise.all(["/v1/audit?limit=1000", "/v1/notices", "/v1/quickbooks"].map(server.get)),
  );
  expect(shown).toContain("quickbooks.reversed");
  expect(intuit.secrets.filter((secret) => shown.includes(secret))).toEqual([]);
});

test("the warehouse sums an extract across its pages, apart from the books", async () => {
  const { entity, company, connect, spend } = books("summed");
  for (let n = 0; n < 1_001; n++) company.addPurchase({ amount: 1.01 });
  company.addPurchase({ amount: 20, accounts: [travel], CurrencyRef: { value: "EUR" } });
  await spend(700);
  await connect();
  const read = (table: string, query = "") => server.get(`/v1/warehouse/${table}?entity=${entity}&${query}`);
  const euros = { currency: "EUR", count: 1, amount_cents: 2_000 };
  expect(await read("Purchases", "vendor=larkspur")).toMatchObject({
    table: "quickbooks_purchases",
    totals: [{ currency: "USD", count: 1_001, amount_cents: 101_101 }, euros],
  });
  expect((await read("quickbooks_purchases", "category=travel")).totals).toEqual([euros]);
  expect(await read("quickbooks_accounts")).not.toHaveProperty("totals");
  expect((await read("vendors")).totals).toMatchObject([{ amount_cents: 700 }]);
});
