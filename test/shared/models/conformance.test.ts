import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { builtWorker } from "../../support/built-worker.ts";
import { ANSWER, SERVICES, startProviders, THINKING_TOKENS } from "../../support/providers.ts";

const KEY = "key-for-the-stand-in";

/** Each API's stand-in: how it words a reply, and where a request carries each thing. */
const APIS = {
  openai: {
    model: "small",
    bound: 2_048,
    path: "/v1/chat/completions",
    env: (url) => ({ MAZDA_MODEL_URL: `${url}/v1`, MAZDA_MODEL_KEY: KEY }),
    auth: { authorization: `Bearer ${KEY}` },
    reply: ({ text = null, calls = [], usage, ending }) => ({
      choices: [
        {
          finish_reason: ending?.openai,
          message: {
            content: text,
            tool_calls: calls.map(({ id, name, input }) => ({
              id,
              function: { name, arguments: typeof input === "string" ? input : JSON.stringify(input) },
            })),
          },
        },
      ],
      usage: usage && {
        prompt_tokens: usage.fresh + usage.cached,
        completion_tokens: usage.output,
        prompt_tokens_details: { cached_tokens: usage.cached },
      },
    }),
    plain: {
      messages: [
        { role: "system", content: "Be brief." },
        { role: "user", content: "Hello." },
      ],
    },
    schema: (body) => body.response_format?.json_schema.schema,
    effort: (body) => body.reasoning_effort,
    toolSchema: (body) => body.tools[0].function.parameters,
    picture: { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } },
    results: (body) => body.messages.filter(({ role }) => role === "tool").map((one) => one.tool_call_id),
  },
  anthropic: {
    model: "claude-opus-5",
    bound: 16_384,
    path: "/v1/messages",
    env: (url) => ({ MAZDA_ANTHROPIC_URL: url, MAZDA_ANTHROPIC_KEY: KEY }),
    auth: { "x-api-key": KEY, "anthropic-version": "2023-06-01" },
    reply: ({ text, calls = [], usage, ending }) => ({
      stop_reason: ending?.anthropic,
      content: [...(text ? [{ type: "text", text }] : []), ...calls.map((call) => ({ type: "tool_use", ...call }))],
      usage: usage && {
        input_tokens: usage.fresh,
        output_tokens: usage.output,
        cache_read_input_tokens: usage.cached,
        cache_creation_input_tokens: usage.written ?? null,
      },
    }),
    plain: {
      system: [{ type: "text", text: "Be brief.", cache_control: { type: "ephemeral" } }],
      messages: [{ role: "user", content: [{ type: "text", text: "Hello." }] }],
    },
    schema: (body) => body.output_config?.format?.schema,
    effort: (body) => body.output_config?.effort,
    toolSchema: (body) => body.tools[0].input_schema,
    picture: { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } },
    results: (body) => body.messages.at(-1).content.map((block) => block.tool_use_id),
  },
};

let worker: Miniflare;
beforeAll(async () => {
  const strays = {
    CUSTOM_HEADERS: "x-stray: from-env",
    API_KEY: "from-env",
    BASE_URL: "from-env",
    ORG_ID: "from-env",
    AUTH_TOKEN: "from-env",
  };
  const bindings = Object.fromEntries(
    ["OPENAI", "ANTHROPIC", "GOOGLE_GENERATIVE_AI"].flatMap((maker) =>
      Object.entries(strays).map(([name, is]) => [`${maker}_${name}`, is]),
    ),
  );
  worker = new Miniflare(
    convertV4MiniflareOptions({ ...(await builtWorker("test/support/model-worker.ts")), bindings }),
  );
});
afterAll(() => worker.dispose());

const HELLO = [
  { role: "system", content: "Be brief." },
  { role: "user", content: "Hello." },
];
const SCHEMA = { type: "object", properties: { colour: { type: "string" } } };
const TOOLS = [{ name: "look", description: "Looks.", input_schema: SCHEMA }];

const failing =
  (status, message = "No.", headers = {}) =>
  (response) =>
    response
      .writeHead(status, { "content-type": "application/json", ...headers })
      .end(JSON.stringify({ error: { message } }));

/** Makes `times` calls to a stand-in that gives these answers in turn, and the last one from then on. */
async function call(provider, answers, { env = {}, times = 1, ...request } = {}) {
  const seen = [];
  const server = createServer(async (incoming, response) => {
    if (incoming.method === "HEAD") return response.writeHead(404).end();
    seen.push({ path: incoming.url, headers: incoming.headers, at: Date.now(), body: await json(incoming) });
    const answer = answers[seen.length - 1] ?? answers.at(-1);
    if (typeof answer === "function") return answer(response, seen.at(-1).body);
    response.setHeader("content-type", "application/json").end(JSON.stringify(APIS[provider].reply(answer)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const body = JSON.stringify({
    provider,
    env: {
      ...APIS[provider].env(`http://127.0.0.1:${server.address().port}`),
      MAZDA_MODEL: APIS[provider].model,
      ...env,
    },
    request: { subject: "test", messages: HELLO, ...request },
  });
  let result = null;
  for (let made = 0; made < times; made++) {
    result = await (await worker.dispatchFetch("http://localhost/", { method: "POST", body })).json();
  }
  server.closeAllConnections();
  server.close();
  return { result, seen };
}

describe.concurrent.each(Object.entries(APIS))("%s", (provider, api) => {
  const ask = (answers, more?) => call(provider, answers, more);

  test("a plain request carries its messages, a bound and the key, and nothing from the environment", async () => {
    const { result, seen } = await ask([{ text: "Hi." }], { tools: [] });
    expect(result).toMatchObject({ text: "Hi.", tool_calls: [] });
    expect(seen).toMatchObject([{ path: api.path, headers: api.auth }]);
    expect(seen[0].body).toEqual({ model: api.model, max_tokens: api.bound, ...api.plain });
    expect(JSON.stringify(seen[0].headers)).not.toContain("from-env");
  });

  test("with no address there is no model", async () => {
    const { result } = await ask([], { env: { MAZDA_MODEL_URL: "", MAZDA_ANTHROPIC_URL: "" } });
    expect(result).toBeNull();
  });

  test("tool calls come out, broken ones are marked, and their results go back", async () => {
    const calls = [
      { id: "a", name: "look", input: { colour: "red" } },
      { id: "b", name: "look", input: '{"colour": ' },
    ];
    const first = await ask([{ calls }], { tools: TOOLS });
    expect(api.toolSchema(first.seen[0].body)).toEqual(SCHEMA);
    const { tool_calls } = first.result;
    expect(tool_calls).toEqual([calls[0], { ...calls[1], malformed: true }]);

    const results = calls.map(({ id }) => ({ role: "tool", call_id: id, content: "{}" }));
    const messages = [...HELLO, { role: "assistant", content: "", tool_calls }, ...results];
    const { seen } = await ask([{ text: "Red." }], { tools: TOOLS, messages });
    expect(api.results(seen[0].body)).toEqual(["a", "b"]);
  });

  test("a picture goes with its message, and is in the worst case", async () => {
    const messages = [{ ...HELLO[1], pictures: [{ media_type: "image/png", base64: "AAAA" }] }];
    const { result, seen } = await ask([{ text: "A cat." }], { messages });
    expect(seen[0].body.messages[0].content).toContainEqual(api.picture);
    expect(result.worst).toBeGreaterThan((await ask([{ text: "" }])).result.worst);
  });

  test.each([400, 422])("a schema refused with %i is put in words, for that call alone", async (status) => {
    const { result, seen } = await ask([failing(status), { text: "{}" }], { output_schema: SCHEMA, times: 2 });
    expect(result.text).toBe("{}");
    expect(seen.map(({ body }) => api.schema(body))).toMatchObject([SCHEMA, undefined, SCHEMA]);
    expect(JSON.stringify(seen[1].body)).toContain("colour");
  });

  test("an effort is sent, and left out for a model that refuses it", async () => {
    const refusal = failing(400);
    const { result, seen } = await ask([refusal, { text: "Hi." }], { effort: "high", tools: TOOLS });
    expect(result.text).toBe("Hi.");
    expect(seen.map(({ body }) => api.effort(body))).toEqual(["high", undefined]);
    expect(api.toolSchema(seen[1].body)).toEqual(SCHEMA);
  });

  test("a refusal of tools is told, and the model is never asked without them", async () => {
    const refusal = failing(400, "small does not support tools");
    const { result, seen } = await ask([refusal], { tools: TOOLS, effort: "low", times: 2 });
    expect(result).toMatchObject({ error: "Error", message: expect.stringContaining("does not support tools") });
    expect(seen.map(({ body }) => api.toolSchema(body))).toEqual([SCHEMA, SCHEMA, SCHEMA, SCHEMA]);
  });

  test.each([
    [{ openai: "length", anthropic: "max_tokens" }, "tokens"],
    [{ openai: "model_length", anthropic: "model_context_window_exceeded" }, "tokens"],
    [{ openai: "content_filter", anthropic: "refusal" }, "content filter"],
  ])("a reply that ends in %j is marked as cut off", async (ending, cause) => {
    const { result } = await ask([{ text: "It is fine to pay that invoice, unless", ending }]);
    expect(result.cut_off.reason).toContain(cause);
  });

  test("a reply that fills its bound and gives no reason for ending is marked as cut off", async () => {
    const { result } = await ask([{ text: "It is fine, unless", usage: { fresh: 9, cached: 0, output: api.bound } }]);
    expect(result.cut_off.reason).toContain(`${api.bound} tokens`);
  });

  test("a reply that the service broke off is no reply, and may have been billed", async () => {
    const { result } = await ask([{ text: "It is fine to", ending: { openai: "error", anthropic: "aborted" } }]);
    expect(result).toMatchObject({
      error: "Outage",
      message: expect.stringContaining("broke off"),
      maybe_billed: true,
    });
  });

  test.each([408, 504, 520, 524])("%i may have been billed, and is not tried again unpaid", async (status) => {
    const { result, seen } = await ask([failing(status)]);
    expect(result).toMatchObject({
      error: "Outage",
      message: expect.stringContaining(`${status}`),
      maybe_billed: true,
    });
    expect(seen).toHaveLength(1);
  });

  test("a bound that the operator set is sent as it is, and is the last", async () => {
    const ending = { openai: "length", anthropic: "max_tokens" };
    const { result, seen } = await ask([{ text: "It", ending }], { env: { MAZDA_MODEL_MAX_TOKENS: "256" } });
    expect([seen[0].body.max_tokens, result.cut_off.larger_bound]).toEqual([256, undefined]);
  });

  test("with no key, none is sent", async () => {
    const { seen } = await ask([{ text: "Hi." }], { env: { MAZDA_MODEL_KEY: "", MAZDA_ANTHROPIC_KEY: "" } });
    expect([seen[0].headers.authorization, seen[0].headers["x-api-key"]]).toEqual([undefined, undefined]);
  });

  test("cached tokens are counted, and priced at their own rate", async () => {
    const env = { MAZDA_MODEL_PRICES: JSON.stringify({ [api.model]: { input: 2, cached_input: 0.5, output: 10 } }) };
    const { result } = await ask([{ text: "Hi.", usage: { fresh: 100, cached: 800, output: 7 } }], { env });
    expect(result).toMatchObject({
      usage: { input_tokens: 900, output_tokens: 7, cost_microdollars: 200 + 400 + 70 },
      cached_tokens: 800,
      estimated: false,
    });
  });

  test("a reply with no usage and no price still costs something", async () => {
    const { result } = await ask([{ text: "Hi." }]);
    expect(result.estimated).toBe(true);
    expect(result.usage.cost_microdollars).toBeGreaterThan(0);
    expect(result.usage.cost_microdollars).toBeLessThan(result.worst);
  });

  test("prices that cannot be read stop the call, and are named", async () => {
    const { result, seen } = await ask([], { env: { MAZDA_MODEL_PRICES: "3/15" } });
    expect(result).toMatchObject({ error: "Outage", retry_after_seconds: null });
    expect(result.message).toContain("MAZDA_MODEL_PRICES");
    expect(seen).toEqual([]);
  });

  test("a model that says nothing has answered", async () => {
    expect((await ask([{}])).result).toMatchObject({ text: "", tool_calls: [] });
  });

  test.each([
    ["", false],
    ["<html>Welcome</html>", false],
    ["{}", false],
    ['{"error": "No such endpoint."}', false],
    ['{"choices": [', true],
  ])("a body of %j is an outage, and whether it may have been billed is %s", async (body, maybe_billed) => {
    expect((await ask([(response) => response.end(body)])).result).toMatchObject({ error: "Outage", maybe_billed });
  });

  test.each([400, 413, 422])("%i is the request's fault, and is not tried again", async (status) => {
    const { result, seen } = await ask([failing(status, "Too long.")]);
    expect(result).toMatchObject({ error: "Error", message: expect.stringContaining("Too long.") });
    expect(seen).toHaveLength(1);
  });

  test.each([
    [401, 1, "_KEY"],
    [403, 1, "_KEY"],
    [404, 1, `no model ${api.model}`],
    [502, 3, "502"],
    [429, 3, "rate"],
    [529, 3, "529"],
  ])("%i is an outage after %i attempts, and the key stays out of it", async (status, attempts, cause) => {
    const { result, seen } = await ask([failing(status, `Not for ${KEY}.`)]);
    expect(result).toMatchObject({ error: "Outage", message: expect.stringContaining(cause), maybe_billed: false });
    expect(result.message).not.toContain(KEY);
    expect(seen).toHaveLength(attempts);
  });

  test.each([
    ["before its answer", (response) => response.destroy()],
    ["in its answer", (response) => response.write("{", () => response.destroy())],
    ["with its server", (response) => response.write("{", () => response.socket.server.close().closeAllConnections())],
  ])("a connection that is lost %s may have been billed, and is not tried again unpaid", async (_, answer) => {
    const { result, seen } = await ask([answer]);
    expect(result).toMatchObject({ error: "Outage", message: expect.stringContaining("was lost"), maybe_billed: true });
    expect(seen).toHaveLength(1);
  });

  test("a service that has gone away costs nothing", async () => {
    const { result } = await ask([(response) => response.socket.server.close().closeAllConnections()]);
    const message = expect.stringContaining("could not be reached");
    expect(result).toMatchObject({ error: "Outage", message, maybe_billed: false });
  });

  test("a redirect is not followed", async () => {
    const { result, seen } = await ask([failing(307, "", { location: "/elsewhere" }), { text: "Hi." }]);
    expect(result).toMatchObject({ error: "Outage", message: expect.stringContaining("redirect") });
    expect(seen).toHaveLength(1);
  });

  test.each([
    ["never answers", () => {}],
    ["stalls in its reply", (response) => response.write("{")],
  ])("a service that %s times out", async (_, answer) => {
    const { result } = await ask([answer], { env: { MAZDA_MODEL_TIMEOUT: "0.5" } });
    expect(result).toMatchObject({ error: "Outage", message: expect.stringContaining("timed"), maybe_billed: true });
  });

  test("a short Retry-After is waited out within the call", async () => {
    const { result, seen } = await ask([failing(429, "", { "retry-after": "1" }), { text: "Hi." }]);
    expect(result.text).toBe("Hi.");
    expect(seen[1].at - seen[0].at).toBeGreaterThanOrEqual(1_000);
  });

  test.each(["3600", new Date(Date.now() + 3_600_000).toUTCString()])("a long one is handed on", async (wait) => {
    const { result, seen } = await ask([failing(503, "", { "retry-after": wait })]);
    expect(result.retry_after_seconds).toBeGreaterThan(3_400);
    expect(result.retry_after_seconds).toBeLessThanOrEqual(3_600);
    expect(seen).toHaveLength(1);
  });
});

test.each(["small", "gpt-5.6"])("%s may give only a message, with arguments as an object", async (model) => {
  const message = { tool_calls: [{ function: { name: "look", arguments: { colour: "red" } } }] };
  const bare = (response) => response.end(JSON.stringify({ choices: [{ message }] }));
  const { result } = await call("openai", [bare], { tools: TOOLS, env: { MAZDA_MODEL: model } });
  expect(result.tool_calls).toEqual([{ id: expect.stringMatching(/./), name: "look", input: { colour: "red" } }]);
});

test.each([
  ["<think>\nShould I say no?\n</think>\n\nYes.", "Yes."],
  ["The tags are <think> and </think>.", "The tags are <think> and </think>."],
])("thinking that opens an answer is no part of it: %j", async (text, answer) => {
  expect((await call("openai", [{ text }])).result.text).toBe(answer);
});

describe("on Ollama, with a context of 4,096 tokens", () => {
  const CONTEXT = 4_096;
  const words = (count) => Array(count).fill("word").join(" ");
  const countOf = (messages) => messages.flatMap(({ content }) => (content ?? "").split(/\s+/)).length;
  /** As its server/prompt.go does, it drops the oldest messages. What is still too long is cut to `cutTo`. */
  const ollama = (cutTo) => (response, body) => {
    const [system, ...rest] = body.messages;
    while (rest.length > 1 && countOf([system, ...rest]) > CONTEXT) rest.shift();
    const count = countOf([system, ...rest]);
    const reply = APIS.openai.reply({
      text: "Yes.",
      usage: { fresh: count > CONTEXT ? cutTo : count, cached: 0, output: 1 },
    });
    response.end(JSON.stringify({ ...reply, system_fingerprint: "fp_ollama" }));
  };
  const question = (count) => [HELLO[0], { role: "user", content: words(count) }];
  const afterTool = (count) => [
    ...question(50),
    { role: "assistant", content: "", tool_calls: [{ id: "a", name: "look", input: {} }] },
    { role: "tool", call_id: "a", content: words(count) },
  ];

  test.each([
    ["a short question", question(20), 1],
    ["a question that just fits", question(4_080), 2],
    ["a tool's result that just fits", afterTool(4_030), 2],
  ])("%s is answered", async (_, messages, requests) => {
    const { result, seen } = await call("openai", [ollama(CONTEXT)], { messages });
    expect(result.text).toBe("Yes.");
    expect(seen.map(({ body }) => body.max_tokens)).toEqual([2_048, 1].slice(0, requests));
  });

  test.each([
    ["a question that is cut to the context", question(4_100), CONTEXT],
    ["a question that is cut to half of it", question(20_000), 2_051],
    ["a question that a tool's result pushed out", afterTool(4_060), CONTEXT],
  ])("the answer to %s is not used", async (_, messages, cutTo) => {
    const { result } = await call("openai", [ollama(cutTo)], { messages });
    expect(result).toMatchObject({ error: "Error", message: expect.stringContaining("OLLAMA_CONTEXT_LENGTH") });
  });
});

describe.concurrent.each(Object.entries(SERVICES))("%s", (_, { provider, model }) => {
  test.each([undefined, "high"])(
    "thinks, sees and calls tools in a stored conversation, at effort %s",
    async (effort) => {
      const service = await startProviders();
      const pictures = [{ media_type: "image/png", base64: "AAAA" }];
      const messages = [HELLO[0], { ...HELLO[1], content: "See http://127.0.0.1:1/a.png", pictures }];
      async function ask() {
        const request = {
          subject: "test",
          messages,
          tools: TOOLS,
          output_schema: SCHEMA,
          effort,
          max_output_tokens: 16_384,
        };
        const env = { ...service.variables, MAZDA_MODEL_PRICES: '{"*": {"input": 0, "output": 1}}' };
        const body = JSON.stringify({ provider, model, env, request });
        return (await worker.dispatchFetch("http://localhost/", { method: "POST", body })).json();
      }
      const first = await ask();
      expect(first).toMatchObject({ tool_calls: [{ name: "look" }, { name: "look" }], worst: 16_384 });
      const { tool_calls } = first;
      const results = tool_calls.map(({ id }) => ({ role: "tool", call_id: id, content: "{}" }));
      messages.push({ role: "assistant", content: first.text, tool_calls }, ...results);
      const second = await ask();
      service.close();
      expect(second).toMatchObject({ text: ANSWER, tool_calls: [] });
      const { body } = service.seen.at(-1);
      expect(JSON.stringify(body)).toMatch(/AAAA/);
      const bound = body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens;
      expect(bound ?? body.generationConfig.maxOutputTokens).toBe(16_384);
      expect(second.usage.cost_microdollars).toBe(body.reasoning_effort === "none" ? 10 : THINKING_TOKENS + 10);
    },
  );
});

test("a paid model behind a local address is not priced as a local one", async () => {
  const usage = { fresh: 100, cached: 0, output: 0 };
  const costOf = async (MAZDA_MODEL) =>
    (await call("openai", [{ text: "Hi.", usage }], { env: { MAZDA_MODEL } })).result.usage.cost_microdollars;
  expect([await costOf("small"), await costOf("gpt-4o"), await costOf("google/gemini-3")]).toEqual([50, 500, 500]);
});

test("writing Anthropic's cache costs a quarter more than input", async () => {
  const env = { MAZDA_MODEL_PRICES: '{"*": {"input": 4, "output": 0}}' };
  const { result } = await call("anthropic", [{ usage: { fresh: 0, cached: 0, written: 100, output: 1 } }], { env });
  expect(result.usage).toMatchObject({ input_tokens: 100, cost_microdollars: 500 });
});
