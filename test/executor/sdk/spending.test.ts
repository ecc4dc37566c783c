import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { createDailyCap } from "../../../src/executor/sdk/runner.ts";
import { type SdkScript, startSdk } from "../../support/sdk.ts";
import { executorWith, scratch } from "./client.ts";

const task = { task: "Read it." };

async function listening(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function start(script: SdkScript, variables = {}, messages?: RequestListener) {
  const sdk = await startSdk(script, messages);
  onTestFinished(sdk.close);
  return { sdk, ...(await executorWith({ ...sdk.variables, ...variables })) };
}

/** Calls the model as the SDK does, following redirects, until a reply is not cut off. */
const calling: SdkScript = async ({ options: { env } }) => {
  for (;;) {
    const init = { method: "POST", headers: { "x-api-key": env.ANTHROPIC_API_KEY }, body: "{}" };
    const response = await fetch(`${env.ANTHROPIC_BASE_URL}/v1/messages`, init);
    if (!response.ok) return { is_error: true, api_error_status: response.status, total_cost_usd: 0 };
    const { text, stop_reason } = await response.json();
    if (stop_reason !== "max_tokens") return text;
  }
};

test("the SDK never has the key, and a redirect takes it nowhere", async () => {
  const [keys, strays] = [[], []];
  const location = await listening((request, response) => response.end(`${strays.push(request.url)}`));
  const { post, sdk } = await start(calling, {}, (request, response) => {
    keys.push(request.headers["x-api-key"]);
    response.writeHead(307, { location }).end();
  });
  expect(await post(task)).toMatchObject({ status: 503, body: { detail: expect.stringContaining("redirects") } });
  expect([keys, strays]).toEqual([["stand-in-key"], []]);
  expect(JSON.stringify(sdk.runs[0].options)).not.toContain("stand-in-key");
});

test("the forwarder serves only its own run", async () => {
  const { post } = await start(
    async ({ options }) => {
      const { status } = await fetch(new URL("/v1/messages", options.env.ANTHROPIC_BASE_URL), { method: "POST" });
      return `${status}`;
    },
    {},
    (_, response) => response.end(),
  );
  expect((await post(task)).body.output).toBe("404");
});

test.each([
  [["max_tokens", "end_turn"], 422],
  [["refusal"], 422],
  [["max_tokens", "tool_use"], 200],
])("after replies that end in %j the status is %i", async (reasons, status) => {
  const next = reasons.values();
  const { post } = await start(calling, {}, (_, response) =>
    response.end(JSON.stringify({ text: " pay it.", stop_reason: next.next().value })),
  );
  expect((await post(task)).status).toBe(status);
});

test.each([
  ["a 504", (_, response) => response.writeHead(504).end(), [70_000], true],
  ["a lost connection", (_, response) => response.destroy(), [70_000], true],
  ["a 503", (_, response) => response.writeHead(503).end(), [], false],
])("%s is charged and counted only if the work may have been done", async (_, messages, charged, maybe_billed) => {
  const { converse } = await start(calling, {}, messages);
  const costs = [];
  async function answer(_calls, { cost_microdollars }) {
    costs.push(cost_microdollars);
    return [];
  }
  const run = converse({ ...task, max_cost_microdollars: 70_000 }, answer, { key: "k" });
  await expect(run).rejects.toMatchObject({ name: "Outage", maybe_billed });
  expect(costs).toEqual(charged);
});

test("plain calls stop at their daily cap, and a restart does not lift it", async () => {
  const variables = { MAZDA_SDK_DAILY_CAP: "0.015", MAZDA_SDK_MAX_COST: "0.01" };
  const { post, sdk, close, data } = await start(() => "done", variables);
  expect([(await post(task)).status, (await post(task)).status]).toEqual([200, 200]);
  await close();
  const { status, headers, body } = await (await executorWith({ ...sdk.variables, ...variables }, data)).post(task);
  expect([status, sdk.runs.length]).toEqual([429, 2]);
  expect([body.detail, headers.get("retry-after")]).toEqual([expect.stringContaining("DAILY_CAP"), expect.any(String)]);
});

test("a plain call that crashes is charged its whole limit", async () => {
  const { post } = await start(() => Promise.reject(new Error("Crash.")), { MAZDA_SDK_DAILY_CAP: "1.5" });
  expect([(await post(task)).status, (await post(task)).status]).toEqual([503, 429]);
});

test("what is reserved counts until it is settled, and the next day starts anew", () => {
  let now = "2026-03-01T23:00:00Z";
  const reserve = createDailyCap(scratch(), 100, () => new Date(now));
  const settle = reserve(60);
  expect(() => reserve(60)).toThrow("daily cap");
  settle(40);
  const late = reserve(60);
  now = "2026-03-02T00:00:00Z";
  reserve(100);
  late(0);
  expect(() => reserve(1)).toThrow("daily cap");
});
