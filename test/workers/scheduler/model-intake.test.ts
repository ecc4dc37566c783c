import sharp from "sharp";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { startModel } from "../../support/model.ts";
import { drawReceipt } from "../../support/pictures.ts";
import { receipt } from "../../support/receipts.ts";
import { borrowServer, type Server, useServer } from "../../support/server.ts";

let server: Server;
let model: Awaited<ReturnType<typeof startModel>>;
let entity = "";
let count = 0;
const bare = useServer({ variables: { MAZDA_EXECUTOR_URL: "" } });

beforeAll(async () => {
  model = await startModel();
  server = await borrowServer({ variables: model.variables });
});
afterAll(async () => {
  await server.close();
  model.close();
});
beforeEach(() => {
  entity = `entity=model-${++count}`;
  model.calls.length = 0;
  model.script = () => reading();
});

const PATIENT = { timeout: 30_000 };
const EXPORT = "Date,Description,Amount\n03/13/2026,QUARRY FUEL,-41.20\n03/16/2026,FERNHILL BOOKS,-12.00\n";

const reading = (changes = {}) =>
  JSON.stringify({ vendor: "Larkspur Paper Supply", date: "2026-03-14", total_cents: 2200, ...changes });
const onModel = (model_for, more = {}, on = server) =>
  on.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "model", model_for, ...more } });
const show = (id, on = server) => on.get(`/v1/documents/${id}`);
const runOf = ({ run_id }) => server.get(`/v1/runs/${run_id}`);
const isAdvice = ({ system }) => system.startsWith("You advise");

test("merely configuring a model leaves Mazda on its rules", async () => {
  expect((await server.ingest(receipt(), entity)).status).toBe("posted");
  expect(model.calls).toEqual([]);
});

test("the model is given the categories and the document as data, and its reading is posted", async () => {
  await onModel("all");
  const [{ key }] = (await server.get(`/v1/categories?${entity}`)).items;
  model.script = () => `\`\`\`json\n${reading({ total_cents: "22.00", category: key })}\n\`\`\``;
  expect(await server.ingest(receipt(), entity)).toMatchObject({
    status: "posted",
    fields: { total_cents: 2200, currency: "USD", category: key },
  });
  expect(model.calls).toHaveLength(1);
  expect(model.calls[0].system).toContain(`- ${key} (`);
  expect(model.calls[0].user).toContain(`<document>\n${receipt()}\n</document>`);
});

test.each([
  ["prose", "I like receipts."],
  ["nothing", ""],
  ["the subtotal", reading({ total_cents: 2000 })],
  ["another date", reading({ date: "2026-03-15" })],
  ["a refusal of the request", { status: 400 }],
])("%s from the model is a held document", async (_, reply) => {
  model.script = ({ user }) => (user.includes("<document>") ? reply : "OK");
  expect(await server.ingest(receipt(), entity)).toMatchObject({ status: "held", expense_ids: [] });
});

test("a tool reads the task's own books, and broken arguments are an error that the model reads", async () => {
  const { vendor_key } = await server.ok("POST", `/v1/vendors?${entity}`, { name: "Larkspur Paper Supply" });
  const tool_calls = ['{"description": "Larkspur Paper Supply", "entity": "default"}', '{"descr'].map((given, id) => ({
    id: String(id),
    function: { name: "check_vendor_key", arguments: given },
  }));
  model.script = () => (model.calls.length === 1 ? { message: { tool_calls } } : reading());
  expect((await server.ingest(receipt(), entity)).verdict).toBe("pass");
  expect(model.calls[1].body.messages.slice(-2).map(({ content }) => JSON.parse(content))).toMatchObject([
    { vendor_key },
    { error: expect.stringContaining("JSON") },
  ]);
});

test("a bank export never reaches the model, even when it is called a receipt", async () => {
  const { id, status } = await server.ingest(EXPORT, entity);
  expect(status).toBe("posted");
  await server.ok("POST", `/v1/documents/${id}/reclassify`, { kind: "receipt" });
  await server.idle();
  expect(await show(id)).toMatchObject({ kind: "receipt", run_id: expect.any(String) });
  expect(model.calls).toEqual([]);
});

test("a statement is posted while the model is still reading", async () => {
  const { promise, resolve } = Promise.withResolvers();
  model.script = () => promise;
  await server.upload(receipt(), entity);
  await expect.poll(() => model.calls.length, PATIENT).toBe(1);
  const statement = await server.upload(EXPORT, entity);
  await expect.poll(async () => (await show(statement)).status, PATIENT).toBe("posted");
  resolve(reading());
  await server.idle();
});

test("an outage leaves the document queued with its reason, until the service is back", async () => {
  model.script = () => ({ status: 401 });
  const id = await server.upload(receipt(), entity);
  await expect
    .poll(() => show(id), PATIENT)
    .toMatchObject({ status: "queued", reason: expect.stringContaining("MAZDA_MODEL_KEY") });
  const db = await server.miniflare.getD1Database("DB");
  const { attempts, status } = await db.prepare("select * from documents where id = ?").bind(id).first();
  expect(attempts).toBe(status === "running" ? 1 : 0);
  model.script = () => reading();
  await server.idle();
  expect((await show(id)).status).toBe("posted");
});

test("with no model configured a receipt waits and says so", async () => {
  await onModel("all", {}, bare);
  expect(await bare.ingest(receipt())).toMatchObject({
    status: "queued",
    reason: expect.stringContaining("MAZDA_MODEL_URL"),
  });
  expect((await bare.ingest(EXPORT)).status).toBe("posted");
});

test("a receipt that waits for the cap is read as soon as the cap is raised", async () => {
  const cap = (daily_cap_cents) => server.ok("PATCH", "/v1/agents/mazda", { settings: { daily_cap_cents } });
  await cap(0);
  const { id, status, reason } = await server.ingest(receipt(), entity);
  expect([status, reason]).toEqual(["queued", expect.stringContaining("daily cap")]);
  await cap(2_000);
  await server.idle();
  expect((await show(id)).status).toBe("posted");
});

test("a scan's picture goes along only when the profile says so, and stays out of the audit", async () => {
  const picture = await drawReceipt();
  await onModel("all");
  await server.ingest(picture, entity);
  await onModel("all", { pictures: true });
  const { id } = await server.ingest(picture, `${entity}-again`);
  // The calls between the two are the coached attempts.
  const [without, sent] = [model.calls[0], model.calls.at(-1)].map(({ body }) => body.messages[1].content);
  expect(without).toBeTypeOf("string");
  expect(sent[1].image_url.url).toContain(Buffer.from(picture).toString("base64"));
  const [{ request }] = (await server.get(`/v1/agents/mazda/model-calls?subject=${id}`)).items;
  expect(request.messages[1]).toEqual({ role: "user", content: sent[0].text, pictures: 1 });
}, 60_000);

test("a photo that is too large for a model goes as a drawn JPEG, and the sums still decide", async () => {
  const photo = await sharp(await drawReceipt())
    .resize({ width: 1_400 })
    .ensureAlpha()
    .png({ compressionLevel: 0 })
    .toBuffer();
  expect(photo.length).toBeGreaterThan(3_000_000);
  await onModel("all", { pictures: true });
  model.script = () => reading({ total_cents: 123 });
  expect(await server.ingest(photo, entity)).toMatchObject({ status: "held", expense_ids: [] });
  const [, picture] = model.calls[0].body.messages[1].content;
  const [kind, base64] = picture.image_url.url.split(",");
  expect(kind).toBe("data:image/jpeg;base64");
  expect(await sharp(Buffer.from(base64, "base64")).metadata()).toMatchObject({ format: "jpeg" });
}, 60_000);

test("a model is told the order that the document shows, and cannot settle one that nothing does", async () => {
  await onModel("all");
  model.script = () => reading({ date: "2026-03-04" });
  const open = await server.ingest(receipt({ date: "03/04/2026" }), entity);
  expect(open).toMatchObject({ status: "held", reason: expect.stringContaining("4 March 2026 or 3 April 2026") });

  model.calls.length = 0;
  const abroad = await server.ingest(`${receipt({ date: "03/04/2026" })}\n14 High Street, Leeds LS1 4AB`, entity);
  expect(model.calls[0].system).toContain("either way is DMY");
  expect(abroad).toMatchObject({ status: "held", failure_type: "wrong_date" });

  await onModel("held");
  model.calls.length = 0;
  expect((await server.ingest(receipt({ date: "05/06/2026" }), entity)).status).toBe("held");
  expect(model.calls).toEqual([]);
});

test("advice on an unknown vendor is on the scorecard, and names no vendor in the books", async () => {
  await onModel("all");
  const { vendor_key } = await server.ok("POST", `/v1/vendors?${entity}`, { name: "LPS Trading" });
  model.script = (asked) => (isAdvice(asked) ? JSON.stringify({ vendor_key, why: "Its initials." }) : reading());
  const document = await server.ingest(receipt(), entity);
  expect(document).toMatchObject({ status: "posted", verdict: "needs_review", fields: { vendor_key: null } });
  expect((await runOf(document)).judgement.scorecard.at(-1)).toMatchObject({ name: "advice", evidence: [vendor_key] });
});

test("for held documents only: the model never sees what the rules post, and nonsense leaves their reading", async () => {
  await onModel("held");
  expect((await server.ingest(receipt(), entity)).status).toBe("posted");
  expect(model.calls).toEqual([]);
  model.script = () => "No idea.";
  expect(await server.ingest(receipt({ cents: 3000, total: 3900 }), entity)).toMatchObject({
    status: "held",
    reason: expect.stringContaining("did no better"),
    fields: { total_cents: 3900 },
  });
  expect(model.calls).toHaveLength(1);
});

test.each([
  [JSON.stringify({ same_purchase: false, why: "Other goods." }), true],
  [{ status: 401 }, false],
])("a possible duplicate stays held when the advice is %j", async (reply, advised) => {
  model.script = () => reply;
  await server.ingest(receipt({ number: null }), entity);
  const second = await server.ingest(receipt({ number: null, date: "03/15/2026" }), entity);
  expect(second).toMatchObject({ status: "held", expense_ids: [], reason: expect.stringContaining("duplicate") });
  expect(second.reason.includes("Other goods.")).toBe(advised);
  expect(model.calls.map(isAdvice)).toEqual([true]);
});

test("an experiment takes the same two steps, on its own share of the cap", async () => {
  const cases = Array.from({ length: 12 }, (_, at) => {
    const cents = 1_000 * (at + 1);
    const input = at % 2 ? receipt({ cents }) : receipt({ cents, total: 77, vendor: "Smudged Stores" });
    return { id: `case-${at}`, input, expected: { total_cents: cents + cents / 10 } };
  });
  await server.ok("POST", "/v1/agents/mazda/cases", { cases });
  const commands = [{ type: "prompt_patch", target: "system_message", append: "Read slowly." }];
  await server.ok("POST", "/v1/agents/mazda/proposals", { reason: "To try it.", commands });
  await server.idle();
  expect(model.calls.length).toBeGreaterThan(0);
  expect(model.calls.filter(({ user }) => !user.includes("Smudged Stores"))).toEqual([]);
  expect((await server.get("/v1/agents/mazda/spend")).experiment_microdollars).toBeGreaterThan(0);
});
