import { afterAll, beforeEach, expect, test } from "vitest";
import { CODES_FROM_SENTENCES } from "../../../src/shared/backup/upgrades.ts";
import { SWEEP } from "../../../src/shared/work/contracts/upkeep.ts";
import { useMazda } from "../../cli/mazda.ts";
import { ask, calling, MANAGER, turns, useManager } from "../../support/manager.ts";
import { ACCOUNTS, startQuickBooks } from "../../support/quickbooks.ts";
import type { Json } from "../../support/server.ts";

/** What a hardware shop is taken for until somebody decides. */
const GUESSED = "repairs_and_maintenance";
const intuit = await startQuickBooks();
afterAll(intuit.close);
const { server, model } = useManager(() => ({ ...intuit.variables, MAZDA_EXECUTOR_URL: "" }));
const mazda = useMazda({ inProcess: true });
const { uncategorised, supplies, travel } = ACCOUNTS;

const controls = (change: Json) => server.ok("PATCH", `${MANAGER}/controls`, change).then(server.idle);
beforeEach(() => controls({ mode: "live", daily_impact_cap_cents: 1e9 }));
const textOf = async (path: string) => (await server.send(path)).text();
const blockedNotices = async () =>
  (await server.get("/v1/notices")).items.filter(({ id }: Json) => id === "actions:blocked").length;

let made = 0;
/** Books with one expense of 63.00, and a company with its purchase. */
async function hall(fields: Json = {}) {
  const entity = `hall${++made}`;
  await server.ok("POST", "/v1/entities", { key: entity, name: entity });
  const call = async (method: string, path: string, body?: Json) => {
    const answer = await server.call(method, `/v1${path}?entity=${entity}`, body);
    await server.idle();
    return answer;
  };
  const company = intuit.addCompany();
  const purchase = company.addPurchase({ amount: 63 });
  const spent = { date: "2025-03-14", vendor: "Larkspur Hardware", amount_cents: 6_300, ...fields };
  const { id } = (await call("POST", "/expenses", spent)).body;
  return {
    ...{ entity, company, purchase, id, call },
    account: () => company.accountOf(purchase),
    category: async () => (await call("GET", `/expenses/${id}`)).body.category,
    edit: (change: Json) => call("PATCH", `/expenses/${id}`, change),
    async connect() {
      await intuit.connect(server, entity, company);
      const mappings = [
        { category: "equipment", account_id: supplies },
        { category: "travel", account_id: travel },
      ];
      await call("PATCH", "/quickbooks/categories", { mappings });
    },
    async undoLast() {
      const [change] = (await server.get(`/v1/history?entity=${entity}`)).items;
      expect((await call("POST", `/history/${change.id}/undo`)).status).toBe(200);
    },
    async suggest(category = "equipment", txn_id = id) {
      const input = { txn_id, entity, category, confidence: 0.95, reasoning: "It sells tools." };
      model.script = turns(calling("suggest_categorization", input), "Suggested.");
      await ask(server, "Where does it belong?");
      const action_id = (await server.get("/v1/actions")).items[0].id;
      const path = `/actions/${action_id}`;
      return {
        action_id,
        act: (verb: string) => call("POST", `${path}/${verb}`),
        read: () => server.get(`/v1${path}`),
      };
    },
  };
}

test("one approved before connecting says that it is in the books only, and can be sent later", async () => {
  const { entity, suggest, connect, account, company } = await hall();
  const { action_id, act, read } = await suggest();
  expect(await read()).toMatchObject({ books: "unchanged", quickbooks: "not_sent" });
  await act("approve");
  expect((await act("retry")).body.detail).toContain("Connect");
  await connect();
  expect(await read()).toMatchObject({ status: "done", books: "posted", quickbooks: "not_connected" });
  const page = await textOf("/manager/actions?books=posted&quickbooks=not_connected");
  expect([/In the books only/.test(page), />Posted</.test(page), /Send to QuickBooks/.test(page)]).toEqual([
    true,
    false,
    true,
  ]);
  expect(await textOf(`/manager/quickbooks?entity=${entity}`)).toContain("approved before connecting");
  const env = { MAZDA_URL: server.url, MAZDA_TOKEN: server.token };
  expect((await mazda.run(["actions", "--all"], env)).stdout).toContain("It was not sent to QuickBooks");

  await mazda.run(["actions", "--retry", action_id], env);
  await server.idle();
  expect(await read()).toMatchObject({ status: "done", books: "posted", quickbooks: "posted", reason: null });
  expect([account(), (await act("retry")).status, company.writes]).toEqual([supplies, 409, 1]);
});

test("one is not sent later if its expense has become another purchase", async () => {
  const { suggest, connect, edit, company } = await hall();
  const { act, read } = await suggest();
  await act("approve");
  company.addPurchase({ amount: 5_000 });
  await edit({ amount_cents: 500_000 });
  await connect();
  await act("retry");
  expect(await read()).toMatchObject({ quickbooks: "not_sent", reason: expect.stringMatching(/63.00.*5000.00/) });
  expect((await act("abandon")).body).toMatchObject({ status: "done", books: "posted", owed: false });
  expect(company.writes).toBe(0);
});

test("in shadow mode it is in the books only, and a lost answer leaves it unconfirmed until it is looked up", async () => {
  const { suggest, connect, company } = await hall();
  await connect();
  await controls({ mode: "shadow" });
  const { action_id, act, read } = await suggest();
  await act("approve");
  expect(await read()).toMatchObject({ status: "approved", books: "posted", quickbooks: "not_sent" });
  company.next("update", () => "lose");
  await server.ok("PATCH", `${MANAGER}/controls`, { mode: "live" });
  await expect
    .poll(read, { timeout: 30_000 })
    .toMatchObject({ quickbooks: "unconfirmed", reason: expect.stringMatching(/did not answer/) });
  await server.ok("POST", `/v1/actions/${action_id}/retry`).then(server.idle);
  expect([(await read()).quickbooks, company.writes]).toEqual(["posted", 1]);
});

test("an undo on the expense reaches QuickBooks, and so does each undo of that", async () => {
  const { suggest, connect, account, category, undoLast } = await hall();
  await connect();
  const { act, read } = await suggest();
  await act("approve");
  const both = async () => {
    const { books, quickbooks, reversed_at, owed } = await read();
    return [await category(), account(), books, quickbooks, reversed_at !== null, owed];
  };
  const [posted, reversed] = [
    ["equipment", supplies, "posted", "posted", false, false],
    [GUESSED, uncategorised, "reversed", "reversed", true, false],
  ];
  const steps = [undoLast, undoLast, () => act("reverse"), undoLast, undoLast];
  const seen = [await both()];
  for (const step of steps) seen.push(await step().then(both));
  expect(seen).toEqual([posted, reversed, posted, reversed, posted, reversed]);
});

test("an undo that QuickBooks cannot follow says that the two differ, until it can", async () => {
  const { entity, id, suggest, connect, account, company, undoLast } = await hall();
  await connect();
  const { act, read } = await suggest();
  await act("approve");
  const shown = async () => [
    (await read()).differs,
    (await textOf("/manager/actions")).includes("QuickBooks differs"),
    (await textOf(`/expenses?entity=${entity}&expense=${id}`)).includes("its purchase in QuickBooks differ"),
    (await blockedNotices()) > 0,
  ];
  company.closed = "2025-12-31";
  await undoLast();
  expect(await read()).toMatchObject({ books: "reversed", quickbooks: "posted" });
  expect(await shown()).toEqual([true, true, true, true]);
  company.closed = "";
  await controls({ mode: "shadow" });
  await act("retry");
  expect(await shown()).toEqual([true, true, true, true]);
  await controls({ mode: "live" });
  expect([account(), ...(await shown())]).toEqual([uncategorised, false, false, false, false]);
});

test("an undo before it was sent calls it off", async () => {
  const { suggest, connect, company, undoLast } = await hall();
  await connect();
  await controls({ mode: "shadow" });
  const { act, read } = await suggest();
  await act("approve");
  await undoLast();
  await controls({ mode: "live" });
  expect(await read()).toMatchObject({ books: "reversed", quickbooks: "not_sent", differs: false, owed: false });
  expect(company.writes).toBe(0);
});

test("a category set by hand, or a void, shows as a difference, which a later action ends", async () => {
  const { id, call, suggest, connect, edit, account, undoLast } = await hall();
  await connect();
  const first = await suggest();
  await first.act("approve");
  await edit({ description: "Hinges" });
  expect(await first.read()).toMatchObject({ books: "posted", differs: false });
  await call("POST", `/expenses/${id}/void`, { reason: "Twice." });
  expect(await first.read()).toMatchObject({ books: "changed", differs: true });
  await undoLast();
  expect(await first.read()).toMatchObject({ books: "posted", differs: false, owed: false, reason: null });
  await edit({ category: "travel" });
  expect(await first.read()).toMatchObject({ books: "changed", quickbooks: "posted", differs: true });

  await (await suggest("travel")).act("approve");
  expect(await first.read()).toMatchObject({ books: "superseded", differs: false, owed: false });
  expect(account()).toBe(travel);
});

test.each([
  [{ amount_cents: 6_300_000 }, /amount was 63.00 and is now 63000.00/],
  [{ amount_cents: -6_300 }, /amount was 63.00 and is now -63.00/],
  [{ date: "2025-04-01" }, /date was 2025-03-14/],
  [{ vendor: "Quill Lane Lettings" }, /vendor was larkspur/],
  [{ description: "Pizza" }, /is now Pizza/],
])("an approval is refused once the expense has %j, and a new suggestion is a new action", async (change, cause) => {
  const { suggest, edit, category } = await hall();
  const { action_id, act, read } = await suggest();
  expect((await edit(change)).status).toBe(200);
  expect(await act("approve")).toMatchObject({ status: 409, body: { detail: expect.stringMatching(cause) } });
  expect(await read()).toMatchObject({ status: "pending", decided_by: null, books: "unchanged", owed: false });
  expect(await category()).toBe(GUESSED);
  const fresh = await suggest();
  expect([fresh.action_id === action_id, (await fresh.act("approve")).body.books]).toEqual([false, "posted"]);
});

test("an approval that waited for a closed month is not posted to an expense that was edited meanwhile", async () => {
  const { call, suggest, edit, category } = await hall();
  const { act, read } = await suggest();
  await call("POST", "/months/2025-03/close", { reason: "The audit." });
  await act("approve");
  await call("POST", "/months/2025-03/reopen", { reason: "A slip." });
  await edit({ amount_cents: 6_300_000 });
  await act("retry");
  expect([await category(), (await read()).reason]).toEqual([GUESSED, expect.stringContaining("63000.00")]);
  await act("reverse");
});

test("a blanket rule's approval covers no more than the amount that it saw", async () => {
  const { entity, call, suggest, edit, category } = await hall();
  await server.ok("POST", "/v1/blanket-rules", { name: "Small things", entity, max_amount_cents: 10_000 });
  await call("POST", "/months/2025-03/close", { reason: "The audit." });
  const { act, read } = await suggest();
  expect(await read()).toMatchObject({ status: "approved", decided_by: "rule:Small things", books: "unchanged" });
  await controls({ stopped: true });
  await call("POST", "/months/2025-03/reopen", { reason: "A slip." });
  await edit({ amount_cents: 630_000 });
  await controls({ stopped: false });
  await act("retry");
  expect([await category(), (await read()).reason]).toEqual([GUESSED, expect.stringContaining("6300.00")]);
  expect(await (await suggest()).read()).toMatchObject({ status: "pending", books: "unchanged" });
  await act("reverse");
});

test("an approval for a purchase that only QuickBooks has is refused once that has changed", async () => {
  const { call, suggest, connect, company } = await hall();
  const theirs = company.addPurchase({ amount: 9 });
  await connect();
  const { act } = await suggest("equipment", theirs);
  company.edit(theirs, { TotalAmt: 9_000 });
  await call("POST", "/quickbooks/refresh");
  expect(await act("approve")).toMatchObject({ status: 409, body: { detail: expect.stringContaining("9000.00") } });
  expect(company.writes).toBe(0);
});

test("a purchase of another amount, currency, date or payee is not mapped, and an edit ends a mapping", async () => {
  const { id, call, connect, company, edit, purchase } = await hall();
  const odd = [{ amount: 5_000 }, { CurrencyRef: { value: "EUR" } }, { date: "2025-06-14" }, { payee: "Quill Lane" }];
  const ids = odd.map((fields) => company.addPurchase({ amount: 63, ...fields }));
  await connect();
  const map = (purchase_id: string, rest = {}) => call("PUT", `/quickbooks/expenses/${id}`, { purchase_id, ...rest });
  const causes = [];
  for (const each of ids) causes.push(/another (\w+)/.exec((await map(each)).body.detail)?.[1]);
  expect(causes).toEqual(["amount", "amount", "date", "payee"]);
  expect((await map(ids[0], { same_payee: true })).status).toBe(422);
  expect((await map(ids[3], { same_payee: true })).body.purchase.id).toBe(ids[3]);
  expect((await map(purchase)).body.mapped_by).toBe("person");
  await edit({ amount_cents: 6_400 });
  expect((await call("GET", "/quickbooks/expenses")).body.items).toMatchObject([{ mapped_by: null, purchase: null }]);
});

test("the same amount on the same day to another payee is no match", async () => {
  const { call, connect, purchase } = await hall({ vendor: "Quill Lane Lettings" });
  await connect();
  const { items } = (await call("GET", "/quickbooks/expenses")).body;
  expect(items).toMatchObject([{ mapped_by: null, candidates: [{ id: purchase }] }]);
});

test("actions that were stored with no codes and no amount get them from the books and QuickBooks", async () => {
  const [sent, waiting] = [await hall(), await hall({ amount_cents: -6_300 })];
  await sent.connect();
  const [posted, pending] = [await sent.suggest(), await waiting.suggest()];
  await posted.act("approve");
  const db = await server.miniflare.getD1Database("DB");
  const strip = `update actions set books = null, quickbooks = null,
    posting = json_remove(posting, '$.amount_cents', '$.description') where id in (?, ?)`;
  await db.prepare(strip).bind(posted.action_id, pending.action_id).run();
  await db.batch(CODES_FROM_SENTENCES.map((sql) => db.prepare(sql)));
  await server.fire(SWEEP.cron).then(server.idle);
  expect(await posted.read()).toMatchObject({ status: "done", books: "posted", quickbooks: "posted", owed: false });
  await waiting.edit({ amount_cents: 6_300 });
  expect((await pending.act("approve")).status).toBe(409);
  await waiting.undoLast();
  expect([(await pending.act("approve")).body.books, sent.company.writes]).toEqual(["posted", 1]);
});

test("a break or a settlement shows what the records said, and is refused once they say otherwise", async () => {
  const { entity, call, edit } = await hall({ category: "equipment" });
  const file = async (tool: string, input: Json) => {
    model.script = turns(calling(tool, input), "Filed.");
    await ask(server, "Is something amiss?");
    return (await server.get("/v1/actions")).items[0].id;
  };
  const flag = (gl_account: string) =>
    file("flag_reconciliation_break", { entity, gl_account, expected: "70.00", actual: "63.00" });
  const settle = () =>
    file("draft_intercompany_settlement", { from_entity: entity, to_entity: "default", amount_cents: 6_300 });
  const ids = [await flag("equipment"), await flag("travel"), await settle()];
  expect(await textOf("/manager/actions")).toContain(`${entity} has spent 63.00 USD on equipment`);
  await edit({ amount_cents: 7_000 });
  const answers = [];
  for (const id of [...ids, await settle()]) answers.push(await call("POST", `/actions/${id}/approve`));
  expect(answers.map(({ status }) => status)).toEqual([409, 200, 409, 200]);
  expect(answers[0].body.detail).toMatch(/Then: .*63.00.* Now: .*70.00/);
});
