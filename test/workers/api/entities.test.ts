import { expect, test } from "vitest";
import { useMazda } from "../../cli/mazda.ts";
import { type Json, useServer } from "../../support/server.ts";
import { csvText, receiptText } from "../../support/uploads.ts";

const server = useServer();
const mazda = useMazda({ inProcess: true });
const SEEDS = { date: "2025-03-14", amount_cents: 1250, vendor: "Orchard Feed" };

async function bare(method: string, path: string, body?: string | FormData) {
  const response = await server.sendBare(path, { method, body });
  return { status: response.status, detail: ((await response.json()) as Json).detail };
}
const keys = async () => (await server.get("/v1/entities")).items.map(({ key }: Json) => key);

async function guardedCalls(): Promise<[string, string][]> {
  const { paths } = await server.get("/openapi.json");
  return Object.entries<Json>(paths).flatMap(([path, item]) =>
    Object.entries<Json>(item).flatMap(([method, { security }]): [string, string][] =>
      security?.length === 0 ? [] : [[method.toUpperCase(), path.replace(/\{\w+\}/g, "none")]],
    ),
  );
}

test("every route and page answers an unknown entity with 404 and the known ones, and makes no books", async () => {
  await server.makeBooks("church");
  const calls = (await guardedCalls()).filter(([, path]) => !path.startsWith("/v1/entities"));
  expect(calls.length).toBeGreaterThan(150);
  for (const [method, path] of calls) {
    expect([method, path, await bare(method, `${path}?entity=chruch`)]).toEqual([
      method,
      path,
      { status: 404, detail: expect.stringContaining('"chruch". There are: church, default.') },
    ]);
  }
  expect(await keys()).toEqual(["church", "default"]);
});

test("every route and page names a query parameter that it does not take", async () => {
  for (const [method, path] of await guardedCalls()) {
    if (path === "/quickbooks/callback") continue;
    expect([method, path, await bare(method, `${path}?entiy=church`)]).toEqual([
      method,
      path,
      { status: 422, detail: expect.stringContaining('"entiy"') },
    ]);
  }
  expect((await bare("POST", "/v1/expenses?entiy=church", JSON.stringify(SEEDS))).status).toBe(422);
  expect((await server.get("/v1/expenses")).items).toEqual([]);
  expect(await server.get("/v1/status?entity=church")).toMatchObject({ pending: 0 });
});

test.each(["/v1/documents", "/v1/imports", "/v1/verify"])(
  "the fields of a form for %s are held to the same",
  async (path) => {
    const form = (field: string, value: string) => {
      const data = new FormData();
      data.set("file", new File([csvText("2025-03-14,Seeds,12.50")], "a.csv"));
      data.set(field, value);
      return data;
    };
    expect((await bare("POST", path, form("entity", "chruch"))).status).toBe(404);
    expect(await bare("POST", path, form("entiy", "church"))).toMatchObject({
      status: 422,
      detail: expect.stringContaining("entiy"),
    });
    expect((await bare("POST", `${path}?entity=default`, form("entity", "church"))).status).toBe(422);
  },
);

test("a run's input names books that exist, in any letter case, and is read with their vendors", async () => {
  const runs = "/v1/agents/mazda/runs";
  const text = receiptText("Elm Cafe", "2025-03-15", "9.00");
  await server.ok("POST", "/v1/vendors?entity=church", { name: "Elm Cafe", category: "rent" });
  expect((await bare("POST", runs, JSON.stringify({ input: { text, entity: "chruch" } }))).status).toBe(404);
  const { output } = await server.ok("POST", runs, { input: { text, entity: "Church" } });
  expect(JSON.stringify(output)).toContain("rent");
});

test("every list takes a limit", async () => {
  const { paths } = await server.get("/openapi.json");
  const lists = Object.entries<Json>(paths).filter(
    ([, { get }]) => get?.responses[200]?.content?.["application/json"]?.schema.properties?.next_cursor,
  );
  const without = lists.filter(([, { get }]) => !get.parameters?.some(({ name }: Json) => name === "limit"));
  expect(lists.length).toBeGreaterThan(20);
  // R2 chooses the size of its own pages.
  expect(without.map(([path]) => path)).toEqual(["/v1/backup/files"]);
});

test("an MCP tool that is asked about other books does not answer from its own", async () => {
  const params = { name: "check_vendor_key", arguments: { description: "Elm Cafe", entity: "chruch" } };
  const { result } = await server.ok("POST", "/mcp", { jsonrpc: "2.0", id: 1, method: "tools/call", params });
  expect(result.structuredContent.error).toContain("the books of default");
});

test("an uploader is not told which books there are", async () => {
  const { token } = await server.ok("POST", "/v1/tokens", { name: "scanner", role: "uploader" });
  const headers = { authorization: `Bearer ${token}` };
  const response = await server.sendBare("/v1/documents?entity=chruch", { method: "POST", body: "x", headers });
  expect(response.status).toBe(404);
  expect(await response.text()).not.toContain("church");
});

test("a command names the books that there are", async () => {
  const env = { MAZDA_URL: server.url, MAZDA_TOKEN: server.token };
  expect(await mazda.run(["report", "--entity", "chruch"], env)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("church, default"),
  });
  await mazda.run(["entities", "spare", "Spare"], env);
  expect((await mazda.run(["entities", "spare", "--delete"], env)).stdout).not.toContain("spare");
});

test("books are deleted only once all that they hold is voided, and their key then starts afresh", async () => {
  const remove = async (key: string) => (await bare("DELETE", `/v1/entities/${key}`)).status;
  const typed = await server.ok("POST", "/v1/expenses?entity=slip", SEEDS);
  expect(await remove("slip")).toBe(409);
  await server.ok("POST", `/v1/expenses/${typed.id}/void?entity=slip`);
  const files = [receiptText("Elm Cafe", "2025-03-15", "9.00"), csvText("2025-03-20,ORCHARD FEED,-5.00"), "\0\x01\0"];
  for (const file of files) {
    const { id } = await server.ingest(file, "entity=slip");
    expect(await remove("slip")).toBe(409);
    await server.ok("POST", `/v1/documents/${id}/void`);
  }
  await server.idle();
  expect([await remove("slip"), await remove("slip"), await remove("default")]).toEqual([200, 404, 409]);
  expect((await bare("GET", "/v1/expenses?entity=slip")).status).toBe(404);

  await server.makeBooks("slip");
  expect((await server.get("/v1/vendors?entity=slip")).items).toEqual([]);
  const { change_id } = await server.ok("POST", "/v1/expenses?entity=slip", { ...SEEDS, category: "rent" });
  await server.ok("POST", `/v1/history/${change_id}/undo?entity=slip`);
  expect((await server.ingest(files[0] ?? "", "entity=slip")).status).toBe("posted");
});

test("no link or filter on the pages uses a parameter that its target does not take", async () => {
  await server.ok("POST", "/v1/examples");
  await server.idle();
  const shapeOf = (url: URL) => `${url.pathname.replace(/[^/]*\d[^/]*/g, "")} ${[...url.searchParams.keys()].sort()}`;
  const found = new Map([["start", "/?entity=examples"]]);
  const refused: string[] = [];
  for (const path of found.values()) {
    const response = await server.sendBare(path);
    const html = await response.text();
    if (html.includes("There is no query parameter")) refused.push(path);
    const links = Array.from(html.matchAll(/href="(\/[^"]*)"/g), ([, to]) => to.replaceAll("&amp;", "&"));
    const filters = Array.from(html.matchAll(/<form[^>]* action="(\/[^"]*)"(.*?)<\/form>/gs), ([, to, fields]) => {
      return `${to}?${Array.from(fields.matchAll(/ name="(\w+)"/g), ([, name]) => `${name}=`).join("&")}`;
    });
    for (const to of [...links, ...filters]) {
      const shape = shapeOf(new URL(to, server.url));
      if (!found.has(shape)) found.set(shape, to);
    }
  }
  expect(found.size).toBeGreaterThan(50);
  expect(refused).toEqual([]);
});
