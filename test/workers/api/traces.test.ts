import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { type Attributes, ROOT_CONTEXT, type Span, SpanStatusCode, trace } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { expect, test } from "vitest";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer();

async function register(name: string) {
  const wrapper = { system_message: "Sort the ticket.", prompt_template: "Ticket: {{input}}" };
  await server.ok("POST", "/v1/agents", { name, profile: { llm: "model", evaluation: "exact" }, wrapper });
  await server.ok("POST", `/v1/agents/${name}/cases`, {
    cases: [{ id: "c", input: "Paid twice", expected: "billing" }],
  });
  return async (): Promise<Json[]> => (await server.get(`/v1/agents/${name}/runs`)).items;
}

function tracing(service: string) {
  const exporter = new OTLPTraceExporter({
    url: `${server.url}/v1/traces`,
    headers: { authorization: `Bearer ${server.token}` },
    compression: "gzip" as Json,
  });
  const provider = new TracerProvider({
    resource: resourceFromAttributes({ "service.name": service }),
    spanProcessors: [new BatchSpanProcessor({ exporter })],
  });
  const start = (operation: string | undefined, attributes: Attributes = {}, parent?: Span) =>
    provider
      .getTracer("test")
      .startSpan(
        operation ?? "request",
        { attributes: { "gen_ai.operation.name": operation, ...attributes } },
        parent ? trace.setSpan(ROOT_CONTEXT, parent) : ROOT_CONTEXT,
      );
  return { start, flush: () => provider.forceFlush(), [Symbol.asyncDispose]: () => provider.shutdown() };
}

const text = (role: string, content: string) => ({ role, parts: [{ type: "text", content }] });
const chat = (reply: Json = text("assistant", "billing")) => ({
  "gen_ai.input.messages": JSON.stringify([text("system", "Sort the ticket."), text("user", "Ticket: Paid twice")]),
  "gen_ai.output.messages": JSON.stringify([reply]),
  "gen_ai.usage.input_tokens": 10,
});
const ASKS = { role: "assistant", parts: [{ type: "tool_call", name: "lookup" }] };
const LOOKUP = {
  "gen_ai.tool.name": "lookup",
  "gen_ai.tool.call.arguments": '{"id":4}',
  "gen_ai.tool.call.result": "ok",
};

test.each(["invoke_agent", undefined])(
  "a tool loop under %s is one run, though it is exported in pieces",
  async (kind) => {
    const runs = await register(`loop-${kind}`);
    await using otel = tracing(`loop-${kind}`);
    const parent = otel.start(kind);
    for (const [operation, attributes] of [
      ["chat", chat(ASKS)],
      ["execute_tool", LOOKUP],
      ["chat", chat()],
    ] as const) {
      otel.start(operation, attributes, parent).end();
      await otel.flush();
    }
    expect(await runs()).toEqual([]);
    parent.end();
    await otel.flush();
    expect(await runs()).toMatchObject([
      {
        input: "Paid twice",
        output: "billing",
        verdict: "pass",
        usage: { input_tokens: 20 },
        tool_calls: [{ name: "lookup", input: { id: 4 }, result: "ok" }],
      },
    ]);
  },
);

test.each(["BadRequestError", "openai.AuthenticationError", "AI_APICallError"])(
  "an invocation that reports only %s is an outage",
  async (type) => {
    const name = `alone-${type.toLowerCase()}`;
    const runs = await register(name);
    await using otel = tracing(name);
    otel.start("invoke_agent", { ...chat(), "error.type": type }).end();
    await otel.flush();
    expect(await runs()).toMatchObject([{ verdict: "needs_review", outage: { reason: type } }]);
  },
);

test("a model's call that failed is an outage of the named agent, and an error of its own is its failure", async () => {
  const runs = await register("named");
  await using otel = tracing("some-service");
  for (const type of ["BadRequestError", undefined]) {
    const parent = otel.start("invoke_agent", { "gen_ai.agent.name": "named" });
    otel.start("chat", { ...chat(), ...(type && { "error.type": type }) }, parent).end();
    parent.setStatus({ code: SpanStatusCode.ERROR }).end();
  }
  await otel.flush();
  expect((await runs()).sort((a, b) => a.verdict.localeCompare(b.verdict))).toMatchObject([
    { verdict: "fail", outage: null },
    { verdict: "needs_review", outage: { reason: "BadRequestError" } },
  ]);
});

const pairs = (attributes: Record<string, string>) =>
  Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } }));
const raw = (n: number, attributes: Record<string, string>, more = {}) => ({
  traceId: "AB".repeat(16),
  spanId: String(n).padStart(16, "0"),
  startTimeUnixNano: "1741953600000000000",
  endTimeUnixNano: "1741953600250000000",
  attributes: [...pairs(attributes), { key: "gen_ai.usage.prompt_tokens", value: { intValue: "12" } }],
  ...more,
});
const exported = (...spans: unknown[]) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

test("an attribute that is a map where text belongs is read as its JSON", async () => {
  const runs = await register("mapped");
  const span = raw(1, { "gen_ai.prompt": "Paid twice", "gen_ai.completion": "billing" }, { traceId: "CD".repeat(16) });
  const type = { key: "error.type", value: { kvlistValue: { values: pairs({ toString: "429" }) } } };
  await server.ok("POST", "/v1/traces?agent=mapped", exported({ ...span, attributes: [...span.attributes, type] }));
  expect(await runs()).toMatchObject([{ outage: { reason: '{"toString":"429"}' } }]);
});

test("the older conventions give the same run, and sending it again adds none", async () => {
  const runs = await register("older");
  const event = (name: string, attributes: Record<string, string>) => ({ name, attributes: pairs(attributes) });
  const body = exported(
    raw(1, { "gen_ai.prompt": '[{"role":"user","content":"Paid twice"}]', "gen_ai.completion": "billing" }),
    raw(2, {
      "gen_ai.prompt.0.role": "user",
      "gen_ai.prompt.0.content": "Paid twice",
      "gen_ai.completion.0.content": "billing",
    }),
    raw(
      3,
      {},
      {
        events: [
          event("gen_ai.content.prompt", { "gen_ai.prompt": "Paid twice" }),
          event("gen_ai.content.completion", { "gen_ai.completion": "billing" }),
        ],
      },
    ),
    raw(
      4,
      {},
      {
        events: [
          event("gen_ai.user.message", { content: "Paid twice" }),
          event("gen_ai.choice", { message: '{"content":"billing"}' }),
        ],
      },
    ),
  );
  for (const _ of [1, 2]) expect(await server.ok("POST", "/v1/traces?agent=older", body)).toEqual({});
  const run = {
    verdict: "pass",
    duration_ms: 250,
    started_at: "2025-03-14T12:00:00.000Z",
    usage: { input_tokens: 12 },
  };
  expect(await runs()).toMatchObject([run, run, run, run]);
});

test("spans that make no run are counted with their causes, and the rest are kept", async () => {
  const runs = await register("partial");
  const said = { "gen_ai.prompt": "Paid twice", "gen_ai.completion": '{"content":"x"}' };
  const body = exported(
    raw(11, { ...said, "gen_ai.agent.name": "partial" }),
    raw(12, { ...said, "gen_ai.agent.name": "stranger" }),
    raw(13, { "gen_ai.operation.name": "chat", "gen_ai.agent.name": "partial" }),
    raw(14, {}, { spanId: "base64==" }),
    raw(15, { "http.route": "/" }),
  );
  const { partialSuccess } = await server.ok("POST", "/v1/traces", body);
  expect(partialSuccess.rejectedSpans).toBe("3");
  for (const cause of ["stranger", "capture", "spanId"]) expect(partialSuccess.errorMessage).toContain(cause);
  expect(await runs()).toMatchObject([{ output: '{"content":"x"}', verdict: "fail" }]);
});

const PYTHON = process.env.OTEL_PYTHON ?? "python3";
const hasExporter = spawnSync(PYTHON, ["-c", "import opentelemetry.exporter.otlp.proto.http"]).status === 0;

test.skipIf(!hasExporter).each(["none", "gzip"])(
  "Python's exporter is read and answered in protobuf, with compression %s (set OTEL_PYTHON to run it)",
  async (compression) => {
    const runs = await register(`python-${compression}`);
    const env = {
      OTEL_SERVICE_NAME: `python-${compression}`,
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${server.url}/v1/traces`,
      OTEL_EXPORTER_OTLP_TRACES_HEADERS: `Authorization=Bearer%20${server.token}`,
      OTEL_EXPORTER_OTLP_TRACES_COMPRESSION: compression,
      PATH: process.env.PATH,
    };
    const { stdout } = await promisify(execFile)(PYTHON, ["test/support/export_spans.py"], { env });
    expect(JSON.parse(stdout)).toEqual([200, "application/x-protobuf", 1, expect.stringContaining("capture")]);
    expect(await runs()).toMatchObject([
      { subject: "c", verdict: "pass", usage: { input_tokens: 10 }, tool_calls: [{ name: "café", result: false }] },
    ]);
  },
);

test.each([
  [415, { "content-type": "application/grpc" }, new Uint8Array([10, 0])],
  [422, { "content-type": "application/x-protobuf" }, new Uint8Array([10, 9, 1])],
  [422, { "content-encoding": "gzip" }, "{}"],
  [413, { "content-encoding": "gzip" }, gzipSync(" ".repeat(30_000_000))],
  [422, {}, '{"resourceSpans": [{"scopeSpans": 3}]}'],
])("a body that cannot be read gets %i", async (status, headers, body) => {
  expect((await server.send("/v1/traces", { method: "POST", headers, body })).status).toBe(status);
});
