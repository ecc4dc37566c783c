import { globSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { clock } from "../../../src/shared/evidence.ts";
import { configuredIntuit } from "../../../src/shared/quickbooks/intuit/index.ts";
import { useMazda } from "../../cli/mazda.ts";
import { RELEASES } from "../../support/backups.ts";
import { type Company, startQuickBooks } from "../../support/quickbooks.ts";
import { type Json, type Server, startServer } from "../../support/server.ts";

const intuit = await startQuickBooks();
// The old data folder is connected to the first company's id.
intuit.addCompany();
const mazda = useMazda({ inProcess: true });
const data = mkdtempSync(join(tmpdir(), "mazda-tokens-"));
const start = (variables = {}) =>
  startServer({ data, variables: { MAZDA_EXECUTOR_URL: "", ...intuit.variables, ...variables } });
/** The stand-in's tokens, and its client secret. */
const SECRET = /(access|refresh)-[0-9a-f]{8}-|stand-in-secret/;
const filesWithSecrets = () =>
  globSync(join(data, "**/*")).filter((file) => statSync(file).isFile() && SECRET.test(readFileSync(file, "latin1")));

let server: Server;
beforeAll(async () => {
  await RELEASES[0].layDown(data);
  expect(filesWithSecrets()).toHaveLength(1);
  server = await start();
});
afterAll(async () => {
  await server.close();
  intuit.close();
  rmSync(data, { recursive: true });
});

const connection = (entity: string) => server.get(`/v1/quickbooks?entity=${entity}`);
const books = (key: string) => server.ok("POST", "/v1/entities", { key, name: key }).then(() => key);

test("tokens that an earlier release kept in the clear stay connected, and leave no plain copy", async () => {
  expect((await connection("garden")).status).toBe("connected");
  expect(filesWithSecrets()).toEqual([]);
});

test("a company serves one entity, however two connect at once, until that disconnects", async () => {
  const company = intuit.addCompany();
  const entities = [await books("one"), await books("two")];
  const landings = await Promise.all(entities.map((entity) => intuit.authorise(server, entity, company)));
  const answers = await Promise.all(landings.map((path) => server.send(path, { redirect: "manual" })));
  expect(answers.map(({ status }) => status)).toContain(409);
  for (const entity of entities) await server.ok("DELETE", `/v1/quickbooks?entity=${entity}`);

  await intuit.connect(server, "one", company);
  const { refresh } = company;
  await expect(intuit.connect(server, "two", company)).rejects.toThrow("one has this one");
  expect(company.refresh).toBe(refresh);
  await server.ok("DELETE", "/v1/quickbooks?entity=one");
  await intuit.connect(server, "two", company);
  expect((await connection("two")).status).toBe("connected");
});

describe("rows that were made in one second, and come in another order each time", () => {
  let seed = 16;
  const chance = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed;
  };
  const shuffle = (rows: Json[]) =>
    rows
      .map((row) => ({ row, at: chance() }))
      .sort((a, b) => a.at - b.at)
      .map(({ row }) => row);
  async function read(entity: string, company: Company) {
    await intuit.connect(server, await books(entity), company);
    const { items } = await server.get(`/v1/quickbooks/extracts/purchases?entity=${entity}&limit=1000`);
    expect(items.map(({ id }: Json) => id).sort()).toEqual(company.tables.Purchase.map(({ Id }) => Id));
    expect(await connection(entity)).toMatchObject({ refresh_problem: null, rows: { purchases: items.length } });
  }

  test.each([
    ["across", 7],
    ["longer", 24],
  ])("are each read once (%s than a page: %i)", async (entity, tied) => {
    const company = Object.assign(intuit.addCompany(), { pageRows: 10, shuffle });
    for (let n = 0; n < 30; n++) company.addPurchase({ created: Math.floor(n / tied) });
    await read(entity, company);
  });

  test("lose no row to a deletion between two pages", async () => {
    const company = Object.assign(intuit.addCompany(), { pageRows: 10 });
    for (let n = 0; n < 25; n++) company.addPurchase({ created: 1 });
    const deleteMidway = () =>
      company.next("query", ({ query }) => {
        if (/Purchase .*startposition 6/.test(query.get("query") ?? "")) company.tables.Purchase.splice(0, 2);
        else deleteMidway();
        return undefined;
      });
    deleteMidway();
    await read("deleted", company);
    expect(company.tables.Purchase).toHaveLength(23);
  });
});

test("a real company is refused an address that Intuit would refuse, with what to do", () => {
  const real = { ...intuit.variables, MAZDA_QUICKBOOKS_API_URL: "https://quickbooks.api.intuit.com" };
  const redirect = (ours: string, variables: Json = real) =>
    (configuredIntuit(variables, clock) as Json).redirectUri(ours);
  for (const ours of ["http://localhost:8787", "https://localhost", "https://127.0.0.1", "http://books.example.org"]) {
    expect(() => redirect(ours)).toThrow(/MAZDA_QUICKBOOKS_REDIRECT_URL.*--finish/);
  }
  const ours = "https://books.example.org/";
  expect([
    redirect(ours),
    redirect("http://localhost/", { ...real, MAZDA_QUICKBOOKS_REDIRECT_URL: ours }),
    redirect("http://localhost/", intuit.variables),
  ]).toEqual([ours, ours, "http://localhost/"]);
});

test("a person finishes connecting with the address that Intuit ended on; another secret then asks to connect again", async () => {
  const restart = async (variables: Json) => {
    await server.close();
    server = await start(variables);
  };
  await restart({ MAZDA_QUICKBOOKS_REDIRECT_URL: "https://elsewhere.invalid/landing" });
  const finish = (address: string) =>
    mazda.run(["quickbooks", "--finish", address], { MAZDA_URL: server.url, MAZDA_TOKEN: server.token });
  const landed = await intuit.authorise(server, await books("laptop"), intuit.addCompany("Harbour Hall"));
  expect(landed).toMatch(/^https:\/\/elsewhere\.invalid\/landing\?code=/);
  expect((await finish("https://elsewhere.invalid/landing")).stderr).toContain("whole address");
  expect((await finish(landed)).stdout).toContain("Harbour Hall: connected.");
  await server.idle();
  expect([(await finish(landed)).code, filesWithSecrets()]).toEqual([1, []]);

  const lapses = async () => (await server.get("/v1/notices")).items.map(({ id }: Json) => id);
  await restart({ MAZDA_QUICKBOOKS_CLIENT_SECRET: "another" });
  expect(await connection("laptop")).toMatchObject({
    status: "lapsed",
    detail: expect.stringContaining("Connect again"),
  });
  expect(await lapses()).toContain("quickbooks:lapsed:laptop");
  expect((await server.call("POST", "/v1/quickbooks/refresh?entity=laptop")).body.detail).toContain("Connect again");
  await restart({});
  await server.ok("POST", "/v1/quickbooks/refresh?entity=laptop").then(server.idle);
  expect(await connection("laptop")).toMatchObject({ status: "connected", refresh_problem: null });
  expect(await lapses()).not.toContain("quickbooks:lapsed:laptop");
});
