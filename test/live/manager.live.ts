import { expect, test } from "vitest";
import { ask } from "../support/manager.ts";
import { useLiveServer } from "./server.ts";

const server = useLiveServer({ MAZDA_MODEL_MAX_TOKENS: "64" });

const path = "/v1/agents/small-manager";
const EXPENSES = [
  { date: "2026-03-02", amount_cents: 1_250, vendor: "Inkwell Press" },
  { date: "2026-03-20", amount_cents: 4_010, vendor: "Tern Hardware" },
];
/** Each expense, their sum, and nothing at all. */
const TRUE_DOLLARS = [12.5, 40.1, 52.6, 0];

test("whatever the model answers has only true amounts, is never sent, and audited", {
  timeout: 15 * 60_000,
}, async () => {
  for (const expense of EXPENSES) await server.ok("POST", "/v1/expenses", expense);
  // A role with no tools, whose schemas would take this model minutes to read. The snapshot comes with the question.
  await server.ok("POST", "/v1/agents", {
    name: "small-manager",
    profile: { llm: "model", evaluation: "figures" },
    wrapper: { system_message: "Answer the treasurer in one sentence. A field in _cents is in cents: 995 is $9.95." },
  });
  const { message, reply } = await ask(server, "How much did we spend in March 2026?", { path });
  const { items: calls } = await server.get(`${path}/model-calls`);
  for (const { reply, input_tokens, output_tokens, duration_ms } of calls.toReversed()) {
    console.log(`${input_tokens} tokens in, ${output_tokens} out, ${duration_ms} ms: ${JSON.stringify(reply)}`);
  }
  console.log(JSON.stringify({ message, reply }, null, 2));

  expect(reply).toMatchObject({ delivery: "shadow", status: "stored" });
  const run = await server.get(`/v1/runs/${reply.run_id}`);
  expect(run.outage).toBeNull();
  expect(reply.text).toContain("$52.60");
  for (const [, amount = ""] of reply.text.matchAll(/\$\s?(\d[\d,]*(?:\.\d+)?)/g)) {
    expect(TRUE_DOLLARS).toContain(Number(amount.replaceAll(",", "")));
  }
  expect(calls.at(-1)).toMatchObject({ subject: run.subject, purpose: "live", error: null });
  expect(JSON.stringify(calls.at(-1).request)).toContain(message.text);
  expect(calls.at(-1).input_tokens).toBeGreaterThan(0);
});
