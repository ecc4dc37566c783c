import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { useMazda } from "../../cli/mazda.ts";
import { chromiumPath, startBrowser } from "../../support/browser.ts";
import { type Json, useServer } from "../../support/server.ts";
import { csvText, uploadedBooks } from "../../support/uploads.ts";

const server = useServer();
const mazda = useMazda({ inProcess: true });
const SEEDS = { date: "2025-03-14", amount_cents: 1250, vendor: "Orchard Feed" };

async function keyed(key: string, path: string, body: Json) {
  const init = { method: "POST", body: JSON.stringify(body), headers: { "idempotency-key": key } };
  const response = await server.send(path, init);
  return { status: response.status, body: (await response.json()) as Json };
}
const expenses = async (entity: string) => (await server.get(`/v1/expenses?entity=${entity}`)).items;

test("an expense is entered once for each key, even when the repeats come at once or after an undo", async () => {
  await server.makeBooks("once");
  const enter = (key: string, body = SEEDS) => keyed(key, "/v1/expenses?entity=once", body);
  const replies = await Promise.all([1, 2, 3, 4].map(() => enter("a")));
  expect(replies).toEqual(Array(4).fill({ status: 201, body: replies[0].body }));
  expect(await enter("a", { ...SEEDS, amount_cents: 1251 })).toMatchObject({ status: 422 });
  expect(await expenses("once")).toHaveLength(1);

  const twin = await enter("b");
  expect(await expenses("once")).toHaveLength(2);
  await server.ok("POST", `/v1/history/${twin.body.change_id}/undo?entity=once`);
  await enter("b");
  expect(await expenses("once")).toHaveLength(1);
  await keyed("a", "/v1/expenses?entity=other", SEEDS);
  expect(await expenses("other")).toHaveLength(1);
});

test("a refused request leaves its key free", async () => {
  expect((await keyed("c", "/v1/expenses?entity=free", { ...SEEDS, category: "no such" })).status).toBe(422);
  expect((await keyed("c", "/v1/expenses?entity=free", SEEDS)).status).toBe(201);
  expect((await keyed("d", "/v1/vendors?entity=free", {})).status).toBe(422);
  expect((await keyed("d", "/v1/vendors?entity=free", { name: "Elm Cafe" })).status).toBeLessThan(300);
});

test("any other write is done once for each key", async () => {
  const books = uploadedBooks(server);
  const bill = await books.post("/v1/expenses", { ...SEEDS, amount_cents: 10_000 });
  await books.ingest(csvText("2025-05-20,CITY WATER,-70.00"), "statement");
  const [row] = await books.list("/v1/rows");
  const pay = (amount_cents: number) =>
    keyed("pay", `/v1/expenses/${bill.id}/pay?entity=${books.entity}`, { row_id: row.id, amount_cents });
  const [first, second] = await Promise.all([pay(2_000), pay(2_000)]);
  expect([first.status, second]).toEqual([200, first]);
  expect((await pay(3_000)).status).toBe(422);
  expect((await books.get(`/v1/expenses/${bill.id}`)).payments).toMatchObject([{ amount_cents: 2_000 }]);

  const agent = { name: "echo", profile: { llm: "model", evaluation: "exact" }, wrapper: { system_message: "Echo." } };
  await server.ok("POST", "/v1/agents", agent);
  for (const _ of [1, 2]) await keyed("run", "/v1/agents/echo/runs", { input: "a", output: "a" });
  expect((await server.get("/v1/agents/echo/runs")).items).toHaveLength(1);
});

test("a new token is not kept with its key", async () => {
  const { body } = await keyed("token", "/v1/tokens", { name: "desk", role: "viewer" });
  const kept = await (await server.miniflare.getD1Database("DB")).prepare("select * from idempotency_keys").raw();
  expect(JSON.stringify(kept)).not.toContain(body.token);
});

test("the command enters an expense once though its answer is lost, and twice when it is run twice", async () => {
  await server.makeBooks("command");
  let losses = 1;
  const relay = createServer(async (request, response) => {
    const headers = { "idempotency-key": String(request.headers["idempotency-key"]) };
    const answer = await server.send(String(request.url), { method: "POST", headers, body: await buffer(request) });
    if (losses-- > 0) request.socket.destroy();
    else response.writeHead(answer.status, { "content-type": "application/json" }).end(await answer.text());
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void relay.close());
  await once(relay, "listening");
  const env = { MAZDA_URL: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`, MAZDA_TOKEN: server.token };
  for (const count of [1, 2]) {
    const line = "add-expense --entity command --date 2025-03-14 --amount 12.50 --vendor Elm";
    expect(await mazda.run(line.split(" "), env)).toMatchObject({ code: 0 });
    expect(await expenses("command")).toHaveLength(count);
  }
});

test.skipIf(!chromiumPath)(
  "the form enters an expense once though it is pressed again after a lost answer",
  async () => {
    await server.makeBooks("form");
    const browser = await startBrowser();
    onTestFinished(() => browser.close());
    const page = await browser.signIn(server);
    async function type() {
      await page.goto("/expenses?entity=form&open=add");
      await page.getByLabel("Vendor", { exact: true }).fill("Hall Rental");
      await page.getByLabel(/^Amount/).fill("40");
      await page.keyboard.press("Enter");
    }
    await page.route(
      /\/v1\/expenses/,
      async (route) => {
        const request = route.request();
        await keyed(request.headers()["idempotency-key"], "/v1/expenses?entity=form", request.postDataJSON());
        await route.abort();
      },
      { times: 1 },
    );
    await type();
    await page.getByText("The server did not answer").waitFor();
    await page.keyboard.press("Enter");
    await page.waitForURL(/shown=/);
    expect(await expenses("form")).toHaveLength(1);
    await type();
    await page.waitForURL(/shown=/);
    expect(await expenses("form")).toHaveLength(2);
  },
);
