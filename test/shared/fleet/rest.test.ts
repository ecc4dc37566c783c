import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { expect, onTestFinished, test, vi } from "vitest";
import { unfinished } from "../../../src/shared/fleet/letta/faults.ts";
import { restLetta } from "../../../src/shared/fleet/letta/rest.ts";
import { builtWorker } from "../../support/built-worker.ts";
import { listening, startLettaRest } from "../../support/letta-rest.ts";
import { conformsOverRest } from "../../support/letta-rest-conformance.ts";

const server = conformsOverRest(startLettaRest);

const BARE = { name: "clerk", tags: ["many"], system: "Brief.", files: [] };
const FILE = { name: "persona", description: "", text: "Careful." };

/** The adapter, at a server that gives every request the same answer. */
async function answering(answer: () => Response) {
  const seen: Request[] = [];
  const app = new Hono().all("*", (c) => {
    seen.push(c.req.raw);
    return answer();
  });
  const { url, close } = await listening(app);
  onTestFinished(close);
  return { seen, letta: restLetta({ url, token: "", model: "any" }) };
}

/** How a conversation ends when its stream holds these chunks. */
async function endingAfter(...chunks: object[]) {
  const stream = chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("");
  const letta = restLetta({
    ...server(),
    fetch: async (url, init) => (String(url).endsWith("/messages") ? new Response(stream) : fetch(url, init)),
  });
  const agent_id = await letta.create({ ...BARE, tags: [] });
  return letta.converse({ agent_id, text: "Hello.", tools: [] }, async () => [], { key: "one" });
}

test("a list longer than a page is whole", async () => {
  const letta = restLetta(server());
  const ids = await Promise.all(Array.from({ length: 120 }, () => letta.create(BARE)));
  expect((await letta.list("many")).map(({ id }) => id).sort()).toEqual(ids.sort());
});

test.for([307, 404, 409, 429, 500, 503])(
  "HTTP %i is an outage, and is neither retried nor followed",
  async (status) => {
    const { letta, seen } = await answering(() => new Response("No.", { status, headers: { location: "/elsewhere" } }));
    await expect(letta.create(BARE)).rejects.toMatchObject({
      name: "Outage",
      message: expect.stringMatching(`${status}`),
    });
    expect(seen).toHaveLength(1);
  },
);

test("a page that is not Letta's is an outage, and no empty fleet", async () => {
  const { letta } = await answering(() => new Response("<p>Sign in", { headers: { "content-type": "text/html" } }));
  for (const call of [letta.server, () => letta.list("any"), () => letta.read(`agent-${randomUUID()}`)]) {
    await expect(call()).rejects.toMatchObject({ name: "Outage" });
  }
});

test("a connection that fails is an outage worth trying again", async () => {
  const letta = restLetta({ ...server(), fetch: () => Promise.reject(new TypeError("fetch failed")) });
  await expect(letta.server()).rejects.toMatchObject({ name: "Outage", retry_after_seconds: 15 });
});

test("nothing is taken from the client's environment, and with no address nothing is sent", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("LETTA_BASE_URL", server().url);
  vi.stubEnv("LETTA_API_KEY", "from-env");
  vi.stubEnv("LETTA_CUSTOM_HEADERS", "x-stray: from-env");
  const { letta, seen } = await answering(() => Response.json([]));
  await letta.server();
  expect([...seen[0].headers.values()].join()).not.toContain("from-env");

  const send = vi.fn();
  await expect(restLetta({ url: "", token: "", model: null, fetch: send }).server()).rejects.toThrow("not configured");
  expect(send).not.toHaveBeenCalled();
});

test("what the server would lose or choke on is refused before it is sent", async () => {
  const { letta, seen } = await answering(() => Response.json({}));
  for (const change of [{ name: "a/b" }, { files: [FILE, FILE] }, { files: [{ ...FILE, text: "a\0" }] }]) {
    await expect(letta.create({ ...BARE, ...change })).rejects.toMatchObject({ name: "Refusal", status: 422 });
  }
  expect(await letta.read("agent-local-1")).toBeNull();
  await letta.remove("");
  expect(seen).toEqual([]);
});

test("text is an answer only when the turn ends with end_turn", async () => {
  const said = { message_type: "assistant_message", content: "The total is 1" };
  const stop = (stop_reason: string) => ({ message_type: "stop_reason", stop_reason });
  expect(await endingAfter(said, stop("end_turn"))).toMatchObject({ text: said.content, error: null });
  expect(await endingAfter(said, stop("max_tokens_exceeded"))).toMatchObject({
    text: "",
    error: expect.stringContaining("max_tokens"),
  });
  await expect(endingAfter(said, stop("cancelled"))).rejects.toMatchObject({ name: "Outage" });
  await expect(endingAfter(said)).rejects.toThrow("cut short");
});

test.each([
  ["Error code: 504 - timeout", true],
  ["Provider finish_reason: content_filter", true],
  ["Error code: 503 - down", false],
])("whether a turn that failed with %j may have been billed is %s", (cause, maybe_billed) => {
  expect(unfinished(cause)).toMatchObject({ name: "Outage", maybe_billed });
});

test("a whole conversation runs inside workerd", async () => {
  const { url, token, model, close } = await startLettaRest({
    script: ({ messages }) => (messages[2] ? { text: messages[2].content } : { calls: [{ name: "look", input: {} }] }),
  });
  onTestFinished(close);
  const worker = new Miniflare(convertV4MiniflareOptions(await builtWorker("test/support/letta-rest-worker.ts")));
  onTestFinished(() => worker.dispose());
  const response = await fetch(await worker.ready, { method: "POST", body: JSON.stringify({ url, token, model }) });
  expect(await response.json()).toMatchObject({ text: expect.stringContaining("A receipt."), error: null });
});
