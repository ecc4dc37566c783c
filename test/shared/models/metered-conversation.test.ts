import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { createLink } from "../../../src/shared/core/platform/link.ts";
import { DEFAULT_SETTINGS } from "../../../src/shared/loop/contracts/agents.ts";
import { noWork } from "../../../src/shared/loop/work.ts";
import { meteredConversation } from "../../../src/shared/models/metered-conversation.ts";

test("at its deadline it stops waiting, gives its reservation back, and leaves the run to be joined", async () => {
  const bodies: string[] = [];
  const host = createServer(async (request, response) => {
    bodies.push((await request.toArray()).join(""));
    response.writeHead(202, { "content-type": "application/json" }).end('{"status": "running"}');
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => host.close().closeAllConnections());
  const link = createLink({ url: `http://127.0.0.1:${host.address().port}`, token: "t" });

  const settled = [];
  const budget = {
    reserve: async () => ({ result: "granted", notice: null }),
    async settle({ cost_microdollars }, downtime) {
      settled.push({ cost_microdollars, downtime });
      return { wait_seconds: 0, notice: null };
    },
  };
  const services = { now: () => new Date(0), newId: String, agents: { get: async () => null }, agent: () => budget };
  const run = meteredConversation(
    services,
    { converse: link.conversation("/claude_sdk"), start: {}, answer: async () => [] },
    {
      agent: { name: "slow", settings: DEFAULT_SETTINGS },
      tariff: { worstCost: () => 100 },
      request: { subject: "s", messages: [] },
      key: "k",
      deadline: 20,
      usage: noWork().usage,
    },
  );
  await expect(run).rejects.toMatchObject({ name: "Outage", retry_after_seconds: 1 });
  expect(settled).toEqual([{ cost_microdollars: 0, downtime: null }]);
  expect(bodies.join()).not.toContain("abort");
});

test("a run that is priced at its end, and is given up before it, is charged all that it was allowed", async () => {
  const costs = [];
  const budget = {
    reserve: async () => ({ result: "granted", notice: null }),
    async settle({ cost_microdollars }) {
      costs.push(cost_microdollars);
      return { wait_seconds: 0, notice: null };
    },
  };
  const services = { now: () => new Date(0), newId: String, agents: { get: async () => null }, agent: () => budget };
  const { usage } = noWork();
  const unpriced = { input_tokens: 0, cached_tokens: 0, output_tokens: 0, cost_microdollars: 0 };
  const run = meteredConversation(
    services,
    {
      converse: (_start, answer) => answer([{ id: "1", name: "look", input: {} }], unpriced),
      start: {},
      answer: () => Promise.reject(new Error("Too many calls.")),
    },
    {
      agent: { name: "busy", settings: DEFAULT_SETTINGS },
      tariff: { worstCost: () => 100 },
      request: { subject: "s", messages: [] },
      key: "k",
      deadline: 60_000,
      usage,
    },
  );
  await expect(run).rejects.toThrow("Too many calls.");
  expect([costs, usage.cost_microdollars]).toEqual([[100], 100]);
});
