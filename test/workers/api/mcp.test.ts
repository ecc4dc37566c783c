import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../../src/cli/local/build.ts";
import { useMazda } from "../../cli/mazda.ts";
import { useServer } from "../../support/server.ts";

const server = useServer();
const { cwd } = useMazda();
let id: string;
let euros: string;

beforeAll(async () => {
  await server.ok("POST", "/v1/vendors?entity=club", { name: "Harlow Hardware" });
  const receipt =
    "Harlow Hardware\n03/14/2026 09:15\nReceipt #48213\nPaint 20.00\nSubtotal 20.00\nTax 1.60\nTotal 21.60";
  await server.upload(receipt, "entity=club&kind=receipt");
  await server.idle();
  id = (await server.get("/v1/expenses?entity=club")).items[0].id;
  const abroad = { date: "2026-02-02", amount_cents: 900, currency: "EUR", vendor: "Cafe Roma" };
  euros = (await server.ok("POST", "/v1/expenses?entity=club", abroad)).id;
});

const stdio = (env) =>
  new StdioClientTransport({
    command: process.execPath,
    args: [join(ROOT, "bin/mazda.js"), "mcp", "--entity", "club"],
    cwd,
    env,
  });
const transports = {
  http: () =>
    new StreamableHTTPClientTransport(new URL(`${server.url}/mcp?entity=club`), {
      requestInit: { headers: { authorization: `Bearer ${server.token}` } },
    }),
  stdio: () => stdio({ MAZDA_URL: server.url, MAZDA_TOKEN: server.token }),
};

async function open(transport) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  async function call(name, input) {
    const { structuredContent, content, isError } = await client.callTool({ name, arguments: input });
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    expect(isError).toBe("error" in structuredContent);
    return structuredContent;
  }
  return { client, call };
}

describe.each(Object.entries(transports))("over %s", (_, transport) => {
  test("the four tools answer from the entity's books, and bad input is an error", async () => {
    const { client, call } = await open(transport());
    expect((await client.listTools()).tools).toHaveLength(4);
    const totals = (input) => call("verify_statement_totals", input);
    expect(await totals({ items: [0.1, "0.20", { amount_cents: 5 }], total: 0.35 })).toMatchObject({ adds_up: true });
    expect(await totals({ rows: [{ amount: "-10.00" }], opening_balance: 50, closing_cents: 3997 })).toMatchObject({
      adds_up: false,
      difference_cents: 3,
    });
    expect(await call("check_vendor_key", { description: "SQ *HARLOW HARDWARE EASTPORT ME" })).toMatchObject({
      recognized: true,
      vendor_key: "harlow_hardware",
    });
    expect(await call("check_category", { category: "yachts" })).toMatchObject({ exists: false });

    const purchase = { expense_date: "2026-03-14", amount: "21.60", description: "POS HARLOW HARDWARE #12" };
    const found = async (input) => Object.values(await call("check_duplicates", input));
    expect(await found(purchase)).toEqual([true, id, null]);
    expect(await found({ id_light: "harlow_hardware_03_14_26_21_60" })).toEqual([true, id, null]);
    expect(await found({ ...purchase, expense_date: "2026-03-16" })).toEqual([false, null, id]);
    expect(await found({ ...purchase, expense_date: "2026-03-12" })).toEqual([false, null, id]);
    for (const same of [{ receipt_number: "#048213" }, { time: "09:15" }, { currency: "USD" }]) {
      expect(await found({ ...purchase, ...same })).toEqual([true, id, null]);
    }
    const coffee = { expense_date: "2026-02-02", amount: 9, description: "Cafe Roma" };
    expect(await found(coffee)).toEqual([false, null, euros]);
    expect(await found({ ...coffee, currency: "EUR" })).toEqual([true, euros, null]);
    const apart = [{ receipt_number: "48977" }, { time: "16:40" }, { currency: "EUR" }];
    for (const other of [...apart, { amount: 21.61 }, { description: "Pike Books" }, { expense_date: "2026-03-21" }]) {
      expect(await found({ ...purchase, ...other })).toEqual([false, null, null]);
    }
    for (const bad of [{ amount: "lots" }, { expense_date: "2026-02-30" }, { amount: null }]) {
      expect(await call("check_duplicates", { ...purchase, ...bad })).toEqual({ error: expect.any(String) });
    }
    expect(await totals({ rows: [1] })).toEqual({ error: expect.stringContaining("nothing to check against") });
  });
});

test("with no server, a tool over stdio says so", async () => {
  const { call } = await open(stdio({}));
  expect(await call("check_vendor_key", { vendor_key: "x" })).toEqual({ error: expect.stringContaining("No server") });
});

test("/mcp takes only a POST with the token, and is documented", async () => {
  expect((await fetch(`${server.url}/mcp`, { method: "POST", body: "{}" })).status).toBe(401);
  for (const method of ["GET", "DELETE"]) expect((await server.send("/mcp", { method })).status).toBe(405);
  expect((await server.get("/openapi.json")).paths["/mcp"].post.requestBody).toBeDefined();
});
