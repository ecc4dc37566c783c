import { ACCOUNTS } from "../test/support/quickbooks.ts";
import type { Caps } from "./operations/caps.ts";
import { CHAPTER } from "./operations/chapter.ts";
import { KINDS } from "./operations/loop.ts";
import { VENDORS } from "./operations/paperwork.ts";
import { connectQuickBooks } from "./operations/quickbooks.ts";
import type { Stage } from "./operations/stage.ts";
import { MANAGER, SERVED, SORTERS } from "./script.ts";

/** The first sorter has enough to prove an edit. The others' experiments are quick, and end inconclusive. */
const casesOf = (sorter: string): number => (sorter === SORTERS[0] ? 15 : 6);

async function addSorter({ client }: Stage, name: string): Promise<void> {
  const profile = { llm: name === SERVED ? "process" : "model", evaluation: "exact", model: name };
  await client.must("POST", "/v1/agents", { name, profile, wrapper: { system_message: `You are ${name}.` } });
  const cases = Array.from({ length: casesOf(name) }, (_, at) => ({
    id: `case-${at}`,
    input: `${KINDS[at % KINDS.length]} item ${at}`,
    expected: "right",
  }));
  await client.must("POST", `/v1/agents/${name}/cases`, { cases });
}

/** What an operator does once, before any fault. `idle` waits until nothing is pending. */
export async function setUp(stage: Stage, caps: Caps, idle: () => Promise<unknown>): Promise<void> {
  const { client } = stage;
  for (const name of VENDORS) await client.must("POST", "/v1/vendors", { name, category: "office_supplies" });
  for (const name of SORTERS) await addSorter(stage, name);
  await client.must("PATCH", "/v1/agents/mazda", { profile: { llm: "model", model_for: "held", model: "mazda" } });
  for (const model of [MANAGER, "suzuki"])
    await client.must("PATCH", `/v1/agents/${model}`, { profile: { llm: "model", model } });
  await client.must("PATCH", `/v1/agents/${MANAGER}/controls`, { mode: "live" });
  await caps.reset();
  await client.must("POST", "/v1/entities", { key: CHAPTER, name: "Eastern Chapter" });
  await connectQuickBooks(stage);
  // Past a sweep too, since the bot skips whatever was posted before its first poll.
  await idle();
  await client.must("PATCH", "/v1/quickbooks/categories", {
    mappings: [{ category: "printing", account_id: ACCOUNTS.supplies }],
  });
}
