import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { afterAll, beforeEach, expect, test } from "vitest";
import { z } from "zod";
import { createApp } from "../../../src/executor/app.ts";
import { createConversations } from "../../../src/executor/conversations.ts";
import { problem, stepResponse } from "../../../src/executor/respond.ts";
import { keyOf, stepRoutes } from "../../../src/executor/steps.ts";
import { NOTHING_SPENT } from "../../../src/shared/core/conversation.ts";
import { createLink } from "../../../src/shared/core/platform/link.ts";
import { FAULTS, SERVICE_TOKEN, startTunnel } from "../../support/tunnel.ts";

const folder = mkdtempSync(join(tmpdir(), "mazda-tunnel-"));
const conversations = createConversations({ folder, holdMs: 5_000 });
let runs = 0;

async function askTwice(answer) {
  runs += 1;
  const ask = async (id) => (await answer([{ id, name: "echo", input: id }], NOTHING_SPENT))[0].content;
  return { text: `${await ask("one")} ${await ask("two")}`, spent: NOTHING_SPENT, error: null };
}
const routes = new Hono()
  .post("/talk", async (c) => stepResponse(await conversations.start(keyOf(c), askTwice)))
  .post("/number", (c) => c.json(7))
  .post("/refuse", () => problem(422, "No such agent."));
const app = createApp({ token: "t", holdMs: 0, routes: [routes, stepRoutes(conversations)] });
const origin = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
await once(origin, "listening");
const tunnel = await startTunnel(`http://127.0.0.1:${origin.address().port}`);

beforeEach(() => {
  Object.assign(tunnel, { down: null, spoil: [], requests: [] });
  runs = 0;
});
afterAll(() => {
  tunnel.close();
  conversations.close();
  origin.close();
  rmSync(folder, { recursive: true });
});

const link = (more = {}) => createLink({ url: tunnel.url, token: "t", ...SERVICE_TOKEN, pauses_ms: [0, 0], ...more });
const failure = (more = {}, schema = z.number()) =>
  link(more)
    .call("/number", {}, schema)
    .catch((error) => error);
const outage = (advice) => ({
  name: "Outage",
  message: expect.stringMatching(`^The executor is not working: .*${advice}`),
});

function talk(key, answered = []) {
  async function answer([{ id }]) {
    answered.push(id);
    return [{ call_id: id, content: id.toUpperCase(), is_error: false }];
  }
  return link().conversation("/talk")({}, answer, { key });
}

test.for([
  ["redirect", "redirects.*MAZDA_TUNNEL_CLIENT_ID"],
  ["sign_in_page", "sign-in page"],
  ["access", "Access turned the request away"],
  ["origin_down", "502.*Start the executor"],
  ["slow", "524.*overloaded"],
  ["tunnel_down", "1033.*start cloudflared"],
  ["dropped", "cannot be reached"],
  ["cut_short", "cut short"],
])("%s is an outage that says what to do, and a plain call is not sent twice", async ([fault, advice]) => {
  tunnel.down = fault;
  expect(await failure()).toMatchObject(outage(advice));
  expect(tunnel.requests).toEqual(["/number"]);
});

test("a wrong service token and a wrong executor token are told apart", async () => {
  expect(await link().call("/number", {}, z.number())).toBe(7);
  expect(await failure({ client_secret: "wrong" })).toMatchObject(outage("MAZDA_TUNNEL_CLIENT_SECRET"));
  expect(await failure({ token: "wrong" })).toMatchObject(outage("MAZDA_EXECUTOR_TOKEN"));
});

test("an answer of the wrong shape is an outage, and only the executor's own refusal is the task's", async () => {
  expect(await failure({}, z.string())).toMatchObject(outage("something else"));
  await expect(link().call("/refuse", {}, z.null())).rejects.toMatchObject({
    name: "Error",
    message: "No such agent.",
  });
  const body = { type: "https://example.org/error-1020", detail: "Blocked." };
  const vpc = { fetch: async () => Response.json(body, { status: 403 }) };
  expect(await failure({ vpc })).toMatchObject(outage("HTTP 403"));
});

test("a VPC binding carries the request, and says so when it throws", async () => {
  expect(await failure({ vpc: { fetch: async () => Response.json(8) } })).toBe(8);
  const vpc = { fetch: () => Promise.reject(new Error("connection_refused")) };
  expect(await failure({ vpc })).toMatchObject(outage("VPC binding"));
  expect(tunnel.requests).toEqual([]);
});

test.for(Object.keys(FAULTS).filter((fault) => fault !== "access"))(
  "a conversation outlives %s at every step, and nothing in it is done twice",
  async (fault) => {
    tunnel.spoil = [fault, null, fault, fault, null, fault];
    const answered = [];
    expect((await talk(fault, answered)).text).toBe("ONE TWO");
    expect([runs, answered, tunnel.spoil]).toEqual([1, ["one", "two"], []]);
  },
);

test("a fault that lasts is an outage, and the next attempt joins the same conversation", async () => {
  tunnel.spoil = [null, "slow", "slow", "slow"];
  await expect(talk("lasting")).rejects.toMatchObject(outage("524"));
  expect([(await talk("lasting")).text, runs]).toEqual(["ONE TWO", 1]);
});

test("refused credentials are not tried again", async () => {
  tunnel.down = "access";
  await expect(talk("refused")).rejects.toMatchObject(outage("Access"));
  expect(tunnel.requests).toHaveLength(1);
});
