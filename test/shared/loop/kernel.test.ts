import { describe, expect, test } from "vitest";
import { z } from "zod";
import { FIRST_VERSIONS } from "../../../durable-objects/agent/revisions.ts";
import { Wrapper } from "../../../src/shared/loop/contracts/wrapper.ts";
import { createContext } from "../../../src/shared/loop/families/context.ts";
import { createRulesLlm } from "../../../src/shared/loop/families/llm.ts";
import { createPrompt } from "../../../src/shared/loop/families/prompt.ts";
import { createDispatcher } from "../../../src/shared/loop/families/tool.ts";
import { createWorkflow } from "../../../src/shared/loop/families/workflow.ts";
import { MAX_TURNS, runTasks } from "../../../src/shared/loop/kernel.ts";

const running = () => ({ controls: async () => ({ stopped: false }) }) as never;

const tools = Object.entries({
  look: "PURE",
  draft: "EXTERNAL_REVERSIBLE",
  pay: "EXTERNAL_IRREVERSIBLE",
  hidden: "PURE",
}).map(([name, kind]) => ({ name, class: kind, input: z.string(), run: async () => "done" }));
const wrapper = Wrapper.parse({
  system_message: "Halve it.",
  toolset: ["look", "draft", "pay"].map((name) => ({ name, description: "" })),
});
const agent = {
  name: "halver",
  describe: String,
  rules: {
    answer(input) {
      if (input % 2) throw new Error("That is odd.");
      return input / 2;
    },
  },
};

function run(inputs, overrides = {}) {
  const judge = async (answers) =>
    answers.map(({ output }) => ({
      scorecard: [],
      verdict: "pass",
      failure_type: null,
      hold: `${output} of ${answers.length}`,
    }));
  const runtime = {
    package: agent,
    settings: { concurrency: 2 },
    clock: { now: () => new Date(0), newId: String },
    llm: createRulesLlm(agent),
    prompt: createPrompt(agent),
    tool: createDispatcher(tools, running),
    context: createContext(),
    evaluation: { judge },
    ...overrides,
  };
  const tasks = inputs.map((input) => ({ subject: String(input), input }));
  return runTasks(runtime, {
    revision: { id: "rev_1", wrapper, versions: FIRST_VERSIONS },
    mode: "live",
    world: null,
    tasks,
  });
}

test("a task that throws is held, and the rest of its batch is judged together", async () => {
  const traces = await run([2, 3, 8]);
  expect(traces.map(({ output, judgement }) => [output, judgement.verdict, judgement.hold])).toEqual([
    [1, "pass", "1 of 2"],
    [null, "fail", expect.stringContaining("That is odd.")],
    [4, "pass", "4 of 2"],
  ]);
});

test("an unreachable judge fails the batch", async () => {
  await expect(run([2], { evaluation: { judge: () => Promise.reject(new Error("down")) } })).rejects.toThrow("down");
});

test("an agent that only calls tools is stopped, and its calls and cost are kept", async () => {
  const usage = { input_tokens: 1, output_tokens: 0, cost_microdollars: 0 };
  const turn = async () => ({ output: null, usage, tool_calls: [{ id: "1", name: "look", input: "x" }] });
  const [trace] = await run([2], { llm: { turn } });
  expect(trace.tool_calls).toHaveLength(MAX_TURNS);
  expect(trace).toMatchObject({ usage: { input_tokens: MAX_TURNS }, judgement: { verdict: "fail" } });
});

test.each([
  ["look", "experiment", "x", "ran"],
  ["draft", "live", "x", "ran"],
  ["draft", "experiment", "x", "held"],
  ["draft", "shadow", "x", "held"],
  ["pay", "live", "x", "held"],
  ["hidden", "live", "x", "refused"],
  ["look", "live", 1, "refused"],
])("%s in %s mode with %j is %s", async (name, mode, input, decision) => {
  expect(
    await createDispatcher(tools, running).dispatch({ name, input }, { mode, wrapper, world: null }),
  ).toMatchObject({
    decision,
  });
});

test("a document's text goes into the prompt as it is", () => {
  expect(createPrompt(agent).task(wrapper, { subject: "", input: "$& {{input}}" }).content).toBe("$& {{input}}");
});

test("notes past the token budget are left out", () => {
  const memory = ["a", "b"].map((id) => ({ id, text: id.repeat(40) }));
  expect(createContext().notes({ ...wrapper, memory, context_strategy: { rules: [], token_budget: 15 } })).toEqual([
    memory[0],
  ]);
});

test("a flow that crashes resumes at the step that it had reached", async () => {
  const saved = new Map();
  const workflow = createWorkflow({
    get: async (id) => saved.get(id) ?? null,
    put: async (at) => void saved.set(at.id, at),
  });
  let crashes = 1;
  const count = async (n) => ({ envelope: n + 1, goto: n < 1 ? "count" : undefined });
  const scale = async (n) => (crashes-- > 0 ? Promise.reject(new Error("crash")) : { envelope: n * 10 });
  const flow = { envelope: z.int(), first: 0, stages: [count, scale].map((step) => ({ name: step.name, step })) };
  const steps = [];
  for (let step = 0; step < 4; step++) steps.push(await workflow.advance("flow", flow).catch(() => "crashed"));
  expect(steps).toEqual(["again", "again", "crashed", "done"]);
  expect(saved.get("flow").envelope).toBe(20);
});

describe("on a slow model", () => {
  const usage = { input_tokens: 0, output_tokens: 0, cost_microdollars: 0 };
  function taking(minutes, tool_calls = []) {
    let now = 0;
    async function turn() {
      now += minutes * 60_000;
      return { output: 1, tool_calls, usage };
    }
    return { settings: { concurrency: 1 }, clock: { now: () => new Date(now), newId: String }, llm: { turn } };
  }

  test("a batch leaves what it has no time to begin for the next step, and keeps what it finished", async () => {
    const traces = await run([2, 4, 6, 8], taking(1.5));
    const waiting = { code: "out_of_time", reason: expect.stringContaining("make way"), retry_after_seconds: 1 };
    expect(traces.map(({ outage }) => outage)).toEqual([null, null, waiting, waiting]);
  });

  test("a task whose turns outlast a step has timed out", async () => {
    const [trace] = await run([2], taking(4, [{ id: "a", name: "look", input: "" }]));
    expect([trace.outage?.timeouts, trace.tool_calls.length]).toEqual([1, 3]);
  });
});
