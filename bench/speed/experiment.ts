import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Api } from "../../src/cli/api.ts";
import { DEFAULT_SETTINGS } from "../../src/shared/loop/contracts/agents.ts";
import { addAgent, addCases, addProposal, getProposal } from "../../src/shared/loop/operations.ts";
import { stopwatch } from "./load.ts";

export const CALL_MS = 50;
export const CASES = 200;
const POLL_MS = 100;
export const HINT = "Answer in capitals.";

export interface SlowModel {
  variables: Record<string, string>;
  calls: number;
  /** The most calls that were ever open at once. */
  peak: number;
  close(): void;
}

/** Takes so long, and is right when its system message holds the hint. To a manager it gives a reply with no figure. */
export async function startSlowModel(ms = CALL_MS): Promise<SlowModel> {
  let open = 0;
  const server = createServer(async (request, response) => {
    model.calls += 1;
    open += 1;
    model.peak = Math.max(model.peak, open);
    const [body] = await Promise.all([text(request), ms > 0 && sleep(ms)]);
    const answer = body.includes(HINT) ? "YES" : "yes";
    const message = { role: "assistant", content: body.includes("<message") ? "Noted. [[none]]" : answer };
    const usage = { prompt_tokens: 200, completion_tokens: 1 };
    open -= 1;
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ index: 0, message, finish_reason: "stop" }], usage }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const model: SlowModel = {
    variables: { MAZDA_MODEL_URL: url, MAZDA_MODEL_KEY: "bench", MAZDA_MODEL: "slow" },
    calls: 0,
    peak: 0,
    close: () => void server.close().closeAllConnections(),
  };
  return model;
}

/** The time from filing a proposal to its verdict, over the time that its calls alone need. */
export async function experimentRatio(api: Api, model: SlowModel, name: string): Promise<number> {
  const wrapper = { system_message: "Say whether the shop is open. ".repeat(20) };
  await api.call(addAgent, {}, { name, profile: { llm: "model", evaluation: "exact" }, wrapper });
  const cases = Array.from({ length: CASES }, (_, at) => ({ id: `c${at}`, input: `Day ${at}`, expected: "YES" }));
  await api.call(addCases, { agent: name }, { cases });
  await api.idle();
  model.calls = 0;

  const elapsed = stopwatch();
  const commands = [{ type: "prompt_patch", target: "system_message", append: HINT }];
  const { id } = await api.call(addProposal, { agent: name }, { reason: "A benchmark.", commands });
  let status = "testing";
  while (status === "testing") {
    await sleep(POLL_MS);
    ({ status } = await api.call(getProposal, { id }));
  }
  const seconds = elapsed();

  const { concurrency } = DEFAULT_SETTINGS;
  if (status !== "awaiting_approval") throw new Error(`The experiment ended as ${status}.`);
  if (model.calls !== 2 * CASES) throw new Error(`${CASES} cases took ${model.calls} calls.`);
  if (model.peak > concurrency) throw new Error(`${model.peak} calls were open at once.`);
  return seconds / ((model.calls * CALL_MS) / 1_000 / concurrency);
}
