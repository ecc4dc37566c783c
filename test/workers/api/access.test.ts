import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Json, useServer } from "../../support/server.ts";

const keys = await generateKeyPair("RS256");
const certs = JSON.stringify({ keys: [{ ...(await exportJWK(keys.publicKey)), kid: "one", alg: "RS256" }] });
const team = createServer((request, response) => response.end(request.url === "/cdn-cgi/access/certs" ? certs : ""));
await once(team.listen(0, "127.0.0.1"), "listening");
const issuer = `http://127.0.0.1:${(team.address() as AddressInfo).port}`;
afterAll(() => void team.close());

const server = useServer({
  variables: { MAZDA_EXECUTOR_URL: "", MAZDA_ACCESS_TEAM_URL: issuer, MAZDA_ACCESS_AUD: "books" },
});
const ROLES = ["uploader", "trainer", "agent", "viewer", "treasurer", "operator"];
const tokens: Record<string, string> = {};
beforeAll(async () => {
  for (const role of ROLES) tokens[role] = (await server.ok("POST", "/v1/tokens", { name: `the ${role}`, role })).token;
});

const bearer = (token?: string) => ({ authorization: `Bearer ${token}` });
const request = (path: string, headers: Record<string, string>, method = "GET", body?: string) =>
  fetch(server.url + path, { method, headers, body, redirect: "manual" });
const statusOf = async (...call: Parameters<typeof request>) => {
  const response = await request(...call);
  await response.body?.cancel();
  return response.status;
};

/** Who may call what, written apart from the rules under test. The operator may call everything. */
function allowed(role: string, call: string): boolean {
  const [method, path = ""] = call.split(" ");
  const [, first, second = ""] = path.split("/");
  if (role === "operator" || ["GET /v1/status", "GET /v1/me", "POST /sign-out"].includes(call)) return true;
  if (["tokens", "backup", "restores"].includes(second) || path === "/settings/access") return false;
  if (role === "uploader") return ["POST /v1/documents", "GET /v1/documents/{id}"].includes(call);
  if (role === "agent") {
    return [
      "GET /v1/agents/{agent}/wrapper",
      "POST /v1/agents/{agent}/runs",
      ...["lease", "{id}/renew", "{id}/result"].map((end) => `POST /v1/agents/{agent}/tasks/${end}`),
      "POST /v1/traces",
      "POST /v1/verify",
      "POST /mcp",
    ].includes(call);
  }
  if (role === "trainer") return (method === "GET" && first === "v1") || ["POST /mcp", "POST /escalate"].includes(call);
  if (method === "GET" || call === "POST /v1/sign-in-links") return true;
  if (second === "rules" || second === "library") return false;
  if (second === "blanket-rules") return false;
  if (role === "treasurer" && call === "POST /v1/agents/{agent}/inbox") return true;
  return (
    role === "treasurer" &&
    first !== "escalate" &&
    !["channels", "failures", "retention"].includes(second) &&
    !["escalations", "hunts", "fleet", "agents", "proposals", "runs", "traces", "jobs", "regressions"].includes(second)
  );
}

test("every route answers each role as it should, and nobody without a credential", async () => {
  const { paths } = await server.get("/openapi.json");
  const calls = Object.entries<Json>(paths).flatMap(([path, methods]) =>
    Object.entries<Json>(methods).map(([method, { security }]) => ({
      path,
      method: method.toUpperCase(),
      open: security?.length === 0,
    })),
  );
  expect(calls.length).toBeGreaterThan(100);
  const names = Object.values<Json>(paths).flatMap((methods) =>
    Object.values<Json>(methods).map((one) => one.operationId),
  );
  expect(new Set(names).size).toBe(calls.length);
  expect(
    calls
      .filter(({ open }) => open)
      .map(({ path }) => path)
      .sort(),
  ).toEqual(["/health", "/sign-in", "/sign-in"]);

  const wrong: string[] = [];
  for (const { path, method } of calls.filter(({ open }) => !open)) {
    // Nothing by these names exists and the entity is malformed, so a call that is let in changes little.
    const concrete = `${path.replace(/\{\w+\}/g, "none")}?entity=-`;
    const ask = (headers: Record<string, string>) =>
      statusOf(concrete, headers, method, method === "GET" ? undefined : "[]");
    const [anonymous, ...statuses] = await Promise.all([ask({}), ...ROLES.map((role) => ask(bearer(tokens[role])))]);
    if (anonymous !== 401) wrong.push(`${method} ${path} with no token: ${anonymous}`);
    for (const [at, status] of statuses.entries()) {
      const role = ROLES[at] as string;
      const right = allowed(role, `${method} ${path}`) ? ![401, 403, 500].includes(status) : status === 403;
      if (!right) wrong.push(`${method} ${path} as ${role}: ${status}`);
    }
  }
  expect(wrong).toEqual([]);
});

test("a token is stored only as a hash, is named in the audit, and stops working when revoked", async () => {
  const { id, token } = await server.ok("POST", "/v1/tokens", { name: "thrift shop desk", role: "treasurer" });
  expect((await server.call("POST", "/v1/tokens", { name: "Thrift Shop Desk", role: "viewer" })).status).toBe(409);
  const rows = await (await server.miniflare.getD1Database("DB")).prepare("select * from tokens").all();
  expect(JSON.stringify(rows.results)).not.toContain(token.slice(6));

  await request("/v1/vendors", bearer(token), "POST", '{"name":"Orchard Feed"}');
  expect((await server.get("/v1/audit")).items[0]).toMatchObject({ actor: "thrift shop desk", action: "vendor.added" });
  const cookie = await signIn(token);
  await server.ok("DELETE", `/v1/tokens/${id}`);
  expect([await statusOf("/v1/vendors", bearer(token)), await statusOf("/", { cookie })]).toEqual([401, 401]);
});

async function signIn(token?: string) {
  const response = await request("/sign-in", { origin: server.url }, "POST", `token=${token}`);
  expect(response.headers.get("set-cookie")).toMatch(/HttpOnly; SameSite=Lax/);
  return response.headers.get("set-cookie")?.split(";")[0] ?? "";
}

describe("a signed-in browser", () => {
  test("changes things only from our own pages", async () => {
    const cookie = await signIn(tokens.treasurer);
    await server.makeBooks("csrf");
    const put = (headers: object) => statusOf("/v1/settings?entity=csrf", { cookie, ...headers }, "PUT", "{}");
    const elsewhere = [{}, { origin: "http://127.0.0.1:1" }, { origin: server.url, "sec-fetch-site": "same-site" }];
    expect(await Promise.all(elsewhere.map(put))).toEqual([403, 403, 403]);
    expect([await put({ origin: server.url }), await put({ "sec-fetch-site": "same-origin" })]).toEqual([200, 200]);
    expect(await statusOf("/sign-in", { origin: "http://127.0.0.1:1" }, "POST", `token=${tokens.viewer}`)).toBe(403);
  });

  test("is signed out for good", async () => {
    const cookie = await signIn(tokens.viewer);
    await request("/sign-out", { cookie, origin: server.url }, "POST");
    expect(await statusOf("/", { cookie })).toBe(401);
  });

  test("cannot use a link's code as its cookie, or a program's token at all", async () => {
    const { path } = await server.ok("POST", "/v1/sign-in-links");
    expect(await statusOf("/", { cookie: `mazda_session=${path.split("=")[1]}` })).toBe(401);
    expect([await statusOf(path, {}), await statusOf("/sign-in?code=wrong", {})]).toEqual([303, 401]);
    expect(await statusOf("/sign-in", { origin: server.url }, "POST", `token=${tokens.uploader}`)).toBe(403);
  });

  test("is let in by a link once, even of two at the same moment, and may open it again while signed in", async () => {
    const { path } = await server.ok("POST", "/v1/sign-in-links");
    expect((await request(path, {}, "HEAD")).headers.has("set-cookie")).toBe(false);
    const replies = await Promise.all([request(path, {}), request(path, {})]);
    expect(replies.map(({ status }) => status).sort()).toEqual([303, 401]);
    const cookie = replies.flatMap(({ headers }) => headers.getSetCookie())[0]?.split(";")[0] ?? "";
    expect(await statusOf(path, { cookie })).toBe(303);
    await request("/sign-out", { cookie, origin: server.url }, "POST");
    const refused = await request(path, { cookie });
    expect([refused.status, await refused.text()]).toEqual([401, expect.stringContaining("mazda sign-in")]);
  });

  test("loses its earlier session when it signs in again", async () => {
    const cookie = await signIn(tokens.viewer);
    await request("/sign-in", { cookie, origin: server.url }, "POST", `token=${tokens.treasurer}`);
    expect(await statusOf("/", { cookie })).toBe(401);
  });

  test("is told to store nothing private", async () => {
    const { id } = await server.ingest("A private note.");
    const paths = [
      "/expenses",
      "/v1/audit",
      `/v1/documents/${id}/file`,
      "/v1/exports/expenses.csv",
      "/v1/agents/mazda/wrapper",
    ];
    for (const path of paths) {
      const { headers, body } = await request(path, bearer(tokens.viewer));
      await body?.cancel();
      expect(headers.get("cache-control"), path).toBe("no-store");
    }
  });

  test("gets pages that may load nothing from elsewhere and run nothing inline", async () => {
    const policy = (await request("/", bearer(tokens.viewer))).headers.get("content-security-policy");
    expect(policy).toMatch(/default-src 'none'.*frame-ancestors 'none'.*script-src 'self';/);
    expect(policy).not.toMatch(/unsafe|\*|http/);
  });
});

test("a Cloudflare Access assertion is taken only if its key, issuer, audience and expiry hold", async () => {
  await server.ok("POST", "/v1/tokens", { name: "books@example.org", role: "viewer" });
  const me = async (claims: object, key = keys.privateKey) => {
    const payload = {
      email: "Books@example.org",
      iss: issuer,
      aud: ["books"],
      exp: Date.now() / 1000 + 600,
      ...claims,
    };
    const assertion = await new SignJWT(payload).setProtectedHeader({ alg: "RS256", kid: "one" }).sign(key);
    return statusOf("/v1/me", { "cf-access-jwt-assertion": assertion });
  };
  expect(await me({})).toBe(200);
  expect(
    await Promise.all([{ aud: "other" }, { iss: "http://127.0.0.1:1" }, { exp: 1 }].map((claims) => me(claims))),
  ).toEqual([401, 401, 401]);
  expect(await me({}, (await generateKeyPair("RS256")).privateKey)).toBe(401);
  expect(await me({ email: "stranger@example.org" })).toBe(403);
});

describe("on a path that bypasses Access, its cookie", () => {
  const email = "chair@example.org";
  beforeAll(() => server.ok("POST", "/v1/tokens", { name: email, role: "treasurer" }));
  const assertion = (claims: object = {}) =>
    new SignJWT({
      email,
      iss: issuer,
      aud: ["books"],
      exp: Date.now() / 1000 + 600,
      jti: crypto.randomUUID(),
      ...claims,
    })
      .setProtectedHeader({ alg: "RS256", kid: "one" })
      .sign(keys.privateKey);
  const put = (token: string, site = "same-origin") =>
    statusOf("/v1/settings", { cookie: `CF_Authorization=${token}`, "sec-fetch-site": site }, "PUT", "{}");

  test("changes things, only from our own pages and only while it is valid", async () => {
    const token = await assertion();
    expect([await put(token), await put(token, "cross-site"), await put(token, "same-site")]).toEqual([200, 403, 403]);
    expect([await put(await assertion({ aud: "other" })), await put(await assertion({ exp: 1 }))]).toEqual([401, 401]);
  });

  test("stops working at Sign out, which goes on to end the session at Access", async () => {
    const token = await assertion();
    const out = await request("/sign-out", { "cf-access-jwt-assertion": token, origin: server.url }, "POST");
    expect(await out.json()).toEqual({ next: "/cdn-cgi/access/logout" });
    expect([await put(token), await put(await assertion())]).toEqual([401, 200]);
  });
});
