import { afterAll, beforeAll, expect, test } from "vitest";
import { type Scripted, startModel } from "../../../support/model.ts";
import { receipt } from "../../../support/receipts.ts";
import { reviewLate, reviewsOf, sql } from "../../../support/reviews.ts";
import { type Json, useServer } from "../../../support/server.ts";

const model = await startModel();
const server = useServer({ variables: { ...model.variables, MAZDA_EXECUTOR_URL: "" } });
const readWith = (llm: string) => server.ok("PATCH", "/v1/agents/mazda", { profile: { llm } });
beforeAll(() => readWith("model"));
afterAll(() => model.close());

const RIGHT = 2200;
const reading = (total_cents: number) =>
  JSON.stringify({
    vendor: "Larkspur Paper Supply",
    vendor_key: null,
    date: "2026-03-14",
    total_cents,
    currency: "USD",
    category: null,
  });

/** Sends one receipt to a model that gives these answers in turn, and then the last for ever. */
async function read(entity: string, ...answers: Scripted[]) {
  const asked: string[] = [];
  model.script = ({ user }) => {
    // The judge asks about the unknown vendor too.
    if (!user.includes("Sundries")) return "";
    return answers[Math.min(asked.push(user), answers.length) - 1];
  };
  const document = await server.ingest(receipt(), `entity=${entity}`);
  const reviews = await reviewsOf(server, document);
  const expenses = (await server.get(`/v1/expenses?entity=${entity}`)).items;
  return { document, reviews, asked, expenses, verdicts: reviews.map(({ verdict }: Json) => verdict) };
}

test("a model that comes right on the second coaching is corrected, and was never told the answer", async () => {
  const { document, reviews, verdicts, asked, expenses } = await read("second", ...[2000, 1700, RIGHT].map(reading));

  expect(verdicts).toEqual(["FAIL", "FAIL", "CORRECTED"]);
  expect(reviews.at(-1)).toMatchObject({ run_id: document.run_id, attempt: 2, outcome: "A" });
  expect(expenses).toMatchObject([{ amount_cents: RIGHT }]);
  const coaching = asked[1].slice(asked[0].length);
  expect(coaching).toContain("TOTAL __.__");
  expect(coaching).not.toMatch(/\d/);
  const trace = await server.get(`/v1/runs/${document.run_id}`);
  expect(trace.tool_calls.map(({ name }: Json) => name)).toEqual(["trainer.coach", "books.post"]);
  expect(JSON.stringify(trace.input)).not.toContain("__.__");
});

test("a model that never comes right is coached exactly three times, and nothing is posted", async () => {
  const { document, verdicts, asked, expenses } = await read("never", ...[2000, 1700, 300, 200].map(reading));
  expect(verdicts).toEqual(["FAIL", "FAIL", "FAIL", "FAIL"]);
  expect([asked.length, document.status, expenses]).toEqual([4, "held", []]);

  await reviewLate(server, document);
  await server.ok("POST", `/v1/documents/${document.id}/retry`);
  await server.idle();
  expect(asked).toHaveLength(5);
  expect(asked[4]).toBe(asked[0]);
});

test("coaching that changes nothing stalls, and a model's nonsense is never a defect", async () => {
  const { reviews, verdicts } = await read("same", "I cannot help with that.");
  expect(verdicts).toEqual(["FAIL", "FAIL", "FAIL", "STALLED"]);
  expect(reviews.map(({ outcome }: Json) => outcome)).toEqual(["B", "B", "B", "B"]);
});

test("an outage is no attempt", async () => {
  const outage = { status: 429, headers: { "retry-after": "1" } };
  const { reviews } = await read("outage", reading(2000), outage, reading(RIGHT));
  expect(reviews).toMatchObject([
    { verdict: "FAIL", attempt: 0 },
    { verdict: "CORRECTED", attempt: 1 },
  ]);
});

test("on the rules a misreading is not tried again, and a crash is reported against the wrapper", async () => {
  const { document } = await read("rules", reading(2000));
  await readWith("rules");
  await sql(server, "delete from reviews where subject = ?", document.id);
  await sql(server, "update traces set tool_calls = '[]' where id = ?", document.run_id);
  const review = await reviewLate(server, document);
  expect(review).toMatchObject({ outcome: "B", next_attempt: null, coaching: [expect.stringContaining("The total")] });
  expect((await server.get(`/v1/documents/${document.id}`)).run_id).toBe(document.run_id);

  const crash = "update traces set judgement = json_set(judgement, '$.scorecard[0].name', 'run') where id = ?";
  await sql(server, crash, document.run_id);
  expect(await reviewLate(server, document)).toMatchObject({ outcome: "C", coaching: [] });
  const db = await server.miniflare.getD1Database("DB");
  expect(await db.prepare("select kind from notices where id like 'invariant:%'").first()).toEqual({ kind: "failed" });
});
