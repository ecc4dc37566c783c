import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createApi } from "../../../src/cli/api.ts";
import { perMinute, RATE_LIMITS, rateLimitFaults } from "../../../src/shared/access/contracts/rate-limits.ts";
import { createAllowance } from "../../../workers/api/access/allowance.ts";
import { useServer } from "../../support/server.ts";

test("whoever waits as long as they are told is let in", async () => {
  const gaps = fc.array(fc.nat(3_000), { minLength: 1, maxLength: 200 });
  const property = fc.property(fc.integer({ min: 1, max: 40 }), gaps, (limit, pauses) => {
    const take = createAllowance(10);
    let now = 0;
    for (const pause of pauses) {
      now += pause;
      const wait = take("desk", limit, now);
      now += wait * 1_000 + 1;
      if (wait > 0) expect(take("desk", limit, now)).toBe(0);
    }
    expect(pauses.length).toBeLessThanOrEqual(limit * (1 + now / 60_000));
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("1,500 requests a second for two minutes are all allowed by default", () => {
  const take = createAllowance(10);
  const waits = Array.from({ length: 180_000 }, (_, at) => take("desk", RATE_LIMITS.MAZDA_RATE_LIMIT, at / 1.5));
  expect(waits.some(Boolean)).toBe(false);
});

test("only so many keys are remembered", () => {
  const take = createAllowance(10);
  expect([take("first", 1, 0), take("first", 1, 0)]).toEqual([0, 60]);
  for (let key = 0; key < 20; key += 1) take(String(key), 1, 0);
  expect(take("first", 1, 0)).toBe(0);
});

test("a limit is a number or off, and anything else is named and leaves the default", () => {
  const limits = ["50", "off", "0", "many"].map((text) => perMinute({ MAZDA_RATE_LIMIT: text }, "MAZDA_RATE_LIMIT"));
  expect(limits).toEqual([50, Number.POSITIVE_INFINITY, 120_000, 120_000]);
  expect(rateLimitFaults({ MAZDA_RATE_LIMIT: "many", MAZDA_RATE_LIMIT_HUNTS: "5" })).toHaveLength(1);
});

// With variables, so that no other file is given this server.
describe("with low limits", () => {
  const server = useServer({
    variables: {
      MAZDA_EXECUTOR_URL: "",
      MAZDA_WEBHOOK_SECRET: `whsec_${btoa("a secret for this test")}`,
      MAZDA_RATE_LIMIT: "60",
      MAZDA_RATE_LIMIT_HUNTS: "1",
      MAZDA_RATE_LIMIT_WRONG_TOKENS: "3",
    },
  });
  const ask = async (path: string, headers: Record<string, string>, body?: string) => {
    const response = await fetch(server.url + path, {
      method: body ? "POST" : "GET",
      headers,
      body,
      redirect: "manual",
    });
    return { status: response.status, headers: Object.fromEntries(response.headers), text: await response.text() };
  };
  const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
  const issue = async (name: string, role: string) => (await server.ok("POST", "/v1/tokens", { name, role })).token;
  const signIn = (token: string) => ask("/sign-in", { origin: server.url, accept: "text/html" }, `token=${token}`);

  test("wrong credentials of every kind share one limit, which stops no right one", async () => {
    const viewer = await issue("board", "viewer");
    const wrong = [
      () => ask("/v1/status", bearer("mistyped")),
      () => ask("/v1/documents?name=a", { "webhook-signature": "v1,AAAA" }, "text"),
      () => signIn("mistyped"),
    ];
    for (const attempt of wrong) expect((await attempt()).status).toBe(401);
    const limited = { status: 429, headers: { "retry-after": expect.stringMatching(/^[1-9]\d*$/) } };
    for (const attempt of wrong) expect(await attempt()).toMatchObject(limited);
    const elsewhere = await ask("/v1/status", { ...bearer("mistyped"), "cf-connecting-ip": "127.0.0.9" });
    expect([elsewhere.status, elsewhere.headers["content-type"]]).toEqual([429, "application/problem+json"]);

    expect((await ask("/", { cookie: "mazda_session=expired", accept: "text/html" })).text).toContain("Your token");
    const others = [ask("/v1/status", bearer(viewer)), signIn(viewer), ask("/v1/status", {})];
    expect((await Promise.all(others)).map(({ status }) => status)).toEqual([200, 303, 401]);
  });

  test("a caller over the limit holds up no other, and the command line waits its turn", async () => {
    const token = await issue("desk", "uploader");
    const burst = await Promise.all(Array.from({ length: 90 }, () => ask("/v1/me", bearer(token))));
    expect(burst.find(({ status }) => status === 429)?.text).toContain("MAZDA_RATE_LIMIT allows 60 a minute");
    const api = createApi({ url: server.url, token });
    expect(await Promise.all([server.get("/v1/status"), api.pending(), api.pending()])).toEqual([{ pending: 0 }, 0, 0]);
  });

  test("escalations have a tighter limit", async () => {
    const headers = { ...bearer(await issue("coach", "trainer")), "content-type": "text/markdown" };
    const file = async () => (await ask("/escalate?run_id=one", headers, "# All is well")).status;
    expect([await file(), await file(), (await ask("/v1/status", headers)).status]).toEqual([200, 429, 200]);
  });
});
