import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { startTimeLimit } from "../../../src/executor/sdk/run.ts";
import { Outage } from "../../../src/shared/core/outage.ts";
import { startSdk } from "../../support/sdk.ts";
import { executorWith } from "./client.ts";

const tools = [{ name: "add", description: "Adds.", input_schema: { type: "object" } }];
const task = { task: "Add.", tools, max_cost_microdollars: 70_000 };
const key = { key: "k" };
const tunnelDown = () => Promise.reject(new Outage({ reason: "The Tunnel is down.", retry_after_seconds: 1 }));

async function setUp(variables = {}) {
  const sdk = await startSdk(async ({ call }) => (await call("add", {})).text);
  onTestFinished(sdk.close);
  const costs = [];
  async function answer(calls, { cost_microdollars }) {
    costs.push(cost_microdollars);
    return calls.map(({ id }) => ({ call_id: id, content: "3", is_error: false }));
  }
  return { sdk, costs, answer, ...(await executorWith({ ...sdk.variables, ...variables })) };
}

test("the time limit counts what lies between waits, and no wait, however they overlap", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const late = vi.fn();
  using limit = startTimeLimit(10, late);
  await vi.advanceTimersByTimeAsync(6_000);
  for (const ms of [30_000, 60_000]) limit.excusing(new Promise((resolve) => setTimeout(resolve, ms)));
  await vi.advanceTimersByTimeAsync(63_999);
  expect(late).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(late).toHaveBeenCalledOnce();
});

test("a run whose caller is away for longer than its time limit is joined, and costs what it used", async () => {
  const { converse, answer, sdk } = await setUp({ MAZDA_SDK_TIMEOUT: "3" });
  await expect(converse(task, tunnelDown, key)).rejects.toThrow("Tunnel");
  await sleep(3_100);
  expect(await converse(task, answer, key)).toMatchObject({ text: "3", spent: { cost_microdollars: 4500 } });
  expect(sdk.runs).toHaveLength(1);
});

test("a run that is dropped between steps is charged once, before its key runs again", async () => {
  const { converse, answer, costs, sdk, close, data } = await setUp();
  await expect(converse(task, tunnelDown, key)).rejects.toThrow("Tunnel");
  await close();
  const restarted = await executorWith(sdk.variables, data);
  await expect(restarted.converse(task, answer, key)).rejects.toMatchObject({ name: "Outage" });
  expect([costs, sdk.runs.length]).toEqual([[70_000], 1]);
  expect((await restarted.converse(task, answer, key)).text).toBe("3");
  expect(costs).toEqual([70_000, 0]);
});

test("a run that its caller gave up, and so paid for, is not charged again", async () => {
  const { converse, answer, costs, sdk, close, data } = await setUp();
  await expect(converse(task, () => Promise.reject(new Error("Enough.")), key)).rejects.toThrow("Enough.");
  await close();
  await (await executorWith(sdk.variables, data)).converse(task, answer, key);
  expect(costs).toEqual([0]);
});
