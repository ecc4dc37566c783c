import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { startModel } from "../../support/model.ts";
import { borrowServer, type Server } from "../../support/server.ts";

let server: Server;
let model: Awaited<ReturnType<typeof startModel>>;
let entity = "";
let count = 0;

beforeAll(async () => {
  model = await startModel();
  server = await borrowServer({ variables: model.variables });
});
afterAll(async () => {
  await server.close();
  model.close();
});
beforeEach(() => {
  entity = `entity=payees-${++count}`;
  model.calls.length = 0;
  model.script = () => JSON.stringify({ "Quorvex Labs": "software", Zentrik: "yachts" });
});

const statement = (month: string, ...texts: string[]) =>
  `Date,Description,Amount\n${texts.map((text, at) => `2026-${month}-14,${text},-${41 + at}.27\n`).join("")}`;
const expenses = async () => (await server.get(`/v1/expenses?${entity}&limit=1000`)).items;
const namesIn = ({ user }) => JSON.parse(user.split("\n")[1]);

test("a model is sent the names of unknown businesses alone, once, and its answer is a guess", async () => {
  const persons = ["ZELLE TO ODALYS VRABEL", "BILL PAY ODALYS OKONJO", "MARY VRABEL", "CHECK 1041"];
  persons.push(
    "STIPEND ODALYS NAIR",
    "APPLE CASH SENT PRIYA VRABEL",
    "QUILLON FOR ODALYS QUIST",
    "LISA CHURCH",
    "BILL PAY ODALYS CHURCH",
  );
  await server.ingest(
    statement("03", "CHECKCARD 0312 QUORVEX LABS #88 DAYTON OH", "ZENTRIK", "KROGER #12", ...persons),
    entity,
  );
  await server.ingest(statement("04", "QUORVEX LABS 937-555-0101 OH", "ZENTRIK"), entity);

  expect(model.calls.map(namesIn)).toEqual([["Quorvex Labs", "Zentrik"]]);
  expect(JSON.stringify(model.calls[0].body.messages)).not.toMatch(/dayton|checkcard|vrabel|2026|\.27/i);
  const all = await expenses();
  const guessed = {
    category: "software",
    category_source: { by: "guess", reason: { code: "model", evidence: "scripted" } },
  };
  expect(all.filter(({ description }) => /quorvex/i.test(description))).toMatchObject([guessed, guessed]);
  expect(all.filter(({ description }) => /zentrik/i.test(description))).toMatchObject([
    { category: null },
    { category: null },
  ]);
  const { items } = await server.get("/v1/agents/mazda/model-calls");
  expect(items.map(({ subject }) => subject)).toContain(`payees:payees-${count}`);
});

test("many payees go in batches, and a reply that is no answer is not asked for again", async () => {
  model.script = () => "I cannot say.";
  const names = Array.from({ length: 45 }, (_, at) => `QUOR${"BCDFGHJKL"[at % 9]}${"AEIOU"[Math.floor(at / 9)]}X`);
  await server.ingest(statement("03", ...names), entity);
  expect(model.calls.map((call) => namesIn(call).length)).toEqual([40, 5]);
});

test("what a person says while the model thinks stays", async () => {
  model.script = async () => {
    const [{ id }] = await expenses();
    await server.ok("PATCH", `/v1/expenses/${id}?${entity}`, { category: "rent", remember: false });
    return JSON.stringify({ "Quorvex Labs": "software" });
  };
  await server.ingest(statement("03", "QUORVEX LABS"), entity);
  expect(await expenses()).toMatchObject([{ category: "rent" }]);
  expect(model.calls).toHaveLength(1);
});

test("a bank's merchant code reaches the books, and spares the call", async () => {
  await server.ingest("Date,Description,MCC,Amount\n2026-03-14,ZENTRIK,5812,-4.00\n", entity);
  expect([await expenses(), model.calls]).toMatchObject([[{ category: "meals" }], []]);
});

test("nothing is sent once that is turned off", async () => {
  await server.ok("PATCH", "/v1/agents/mazda", { settings: { ask_about_payees: false } });
  await server.ingest(statement("03", "QUORVEX LABS"), entity);
  expect(model.calls).toEqual([]);
});
