import { createHmac, randomBytes } from "node:crypto";
import { beforeAll, describe, expect, test } from "vitest";
import { receipt } from "../../support/receipts.ts";
import { borrowServer, type Json, useServer } from "../../support/server.ts";

const key = randomBytes(32);
const server = useServer({ variables: { MAZDA_WEBHOOK_SECRET: `whsec_${key.toString("base64")}` } });
const post = (body: BodyInit, query = "") => server.send(`/v1/documents?${query}`, { method: "POST", body });
const json = (response: Response): Promise<Json> => response.json();

function signed(path: string, body: Uint8Array, { age = 0, sent = body, method = "POST", type = "" } = {}) {
  const timestamp = String(Math.floor(Date.now() / 1000) - age);
  const signature = createHmac("sha256", key).update(`msg_1.${timestamp}.`).update(body).digest("base64");
  const headers = {
    ...(type && { "content-type": type }),
    "webhook-id": "msg_1",
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,b2xk v1,${signature}`,
  };
  return fetch(server.url + path, { method, body: sent, headers });
}

describe("an upload", () => {
  test("is 202 once and 200 after, with one id, even when the copies arrive at once", async () => {
    const replies = await Promise.all([1, 2, 3, 4].map((n) => post(receipt(), `entity=once&name=${n}.txt`)));
    expect(replies.map((reply) => reply.status).sort()).toEqual([200, 200, 200, 202]);
    expect(new Set(await Promise.all(replies.map(async (reply) => (await json(reply)).id))).size).toBe(1);
    await server.idle();
    expect((await server.get("/v1/expenses?entity=once")).items).toHaveLength(1);
  });

  test("as a form keeps the file's name and bytes", async () => {
    const form = new FormData();
    form.set("kind", "invoice");
    form.set("file", new File([receipt()], "März 'x'.txt"));
    await server.makeBooks("form");
    const { id } = await json(await post(form, "entity=form"));
    await server.idle();
    expect(await server.get(`/v1/documents/${id}`)).toMatchObject({ name: "März 'x'.txt", kind: "invoice" });
    expect(await (await server.send(`/v1/documents/${id}/file`)).text()).toBe(receipt());
  });

  test("that is empty, too large or of an unknown kind is refused with the cause", async () => {
    const streamed = new Blob([new Uint8Array(26 * 1024 * 1024)]).stream();
    const replies = [
      await post(""),
      await post(new Uint8Array(26 * 1024 * 1024)),
      await server.send("/v1/documents", { method: "POST", body: streamed, duplex: "half" } as RequestInit),
      await post("x", "kind=poem"),
    ];
    expect(replies.map((reply) => reply.status)).toEqual([422, 413, 413, 422]);
    expect(replies[0]?.headers.get("content-type")).toBe("application/problem+json");
    const problems = await Promise.all(replies.map((reply) => json(reply)));
    expect(problems[0].title).toMatch(/^Unprocessable/);
    const details = problems.map((problem) => problem.detail);
    expect(details).toEqual([/empty/, /25 MB/, /25 MB/, /^kind/].map((cause) => expect.stringMatching(cause)));
  });

  test("that cannot be read fails with a reason, and can still be fetched", async () => {
    const bytes = new Uint8Array([0x25, 0x50, 0x44, 0x46, 0x2d, 0, 1, 2, 3]);
    const document = await server.ingest(bytes);
    expect(document).toMatchObject({ status: "failed", reason: expect.stringMatching(/PDF/) });
    expect(await (await server.send(`/v1/documents/${document.id}/file`)).bytes()).toEqual(bytes);
  });

  test("of a web page is never served as one", async () => {
    const { id } = await server.ingest("<!doctype html><html><script>alert(1)</script></html>");
    const { headers } = await server.send(`/v1/documents/${id}/file`);
    expect(headers.get("content-type")).not.toMatch(/html/);
    expect(headers.get("content-security-policy")).toMatch(/sandbox/);
  });
});

describe("a signature", () => {
  const body = new Uint8Array([0xff, 0xfe, 0x00, 0x80, 0x41]);

  beforeAll(() => server.ok("POST", "/v1/entities", { key: "signed", name: "Signed" }));

  test("over a binary body stands in for the token", async () => {
    expect((await signed("/v1/documents?name=a", body)).status).toBe(202);
  });

  test("that is stale, or over other bytes, is refused", async () => {
    expect((await signed("/v1/documents", body, { age: 600 })).status).toBe(401);
    expect((await signed("/v1/documents", body, { sent: body.toReversed() })).status).toBe(401);
  });

  test("cannot be sent again with a query that changes where or how the file is posted", async () => {
    const file = new TextEncoder().encode("A plain signed file.");
    for (const query of ["entity=signed", "kind=other", "name=a&account=savings"]) {
      const refused = await signed(`/v1/documents?${query}`, file);
      expect([refused.status, (await json(refused)).detail]).toEqual([401, expect.stringMatching(/does not cover/)]);
    }
    expect((await signed("/v1/documents?name=a.txt&entity=default", file)).status).toBe(202);
  });

  test("over a form holds its fields, whatever the query and the Content-Type say", async () => {
    const formOf = (boundary: string, entity: string, file: string) =>
      `--${boundary}\r\nContent-Disposition: form-data; name="entity"\r\n\r\n${entity}\r\n` +
      `--${boundary}\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n${file}\r\n--${boundary}--\r\n`;
    const form = new TextEncoder().encode(formOf("outer", "signed", `Text\r\n${formOf("inner", "default", "Text")}`));
    const type = "multipart/form-data; boundary=outer";
    const others = ["text/plain", "multipart/form-data; boundary=inner", `${type}; boundary=inner`];
    for (const other of others) expect((await signed("/v1/documents", form, { type: other })).status).toBe(401);
    expect((await signed("/v1/documents?entity=default", form, { type })).status).toBe(401);
    const { id } = await json(await signed("/v1/documents", form, { type }));
    expect((await server.get("/v1/documents?entity=signed")).items).toMatchObject([{ id }]);
    expect((await signed("/v1/documents?entity=signed", form, { type })).status).toBe(200);
  });

  test("over a form that fetch has made is taken", async () => {
    const form = new FormData();
    form.set("kind", "other");
    form.set("file", new File(["A form's file."], "a.txt"));
    const made = new Response(form);
    const type = made.headers.get("content-type") ?? "";
    expect((await signed("/v1/documents", await made.bytes(), { type })).status).toBe(202);
  });

  test("opens no other route", async () => {
    expect((await signed("/v1/agents/mazda/improve", body)).status).toBe(401);
  });
});

describe("the API", () => {
  test("needs a token on all but its health and its description", async () => {
    const status = async (path: string, token = "") =>
      (await fetch(server.url + path, { headers: { authorization: `Bearer ${token}` } })).status;
    expect([await status("/health"), await status("/openapi.json")]).toEqual([200, 200]);
    expect([await status("/v1/documents"), await status("/v1/documents", "wrong")]).toEqual([401, 401]);
  });

  test("refuses every request when no token is configured", async () => {
    const open = await borrowServer({ variables: { MAZDA_TOKEN: "" } });
    const reply = await open.call("GET", "/v1/documents").finally(open.close);
    expect(reply).toMatchObject({ status: 401, body: { detail: expect.stringMatching(/MAZDA_TOKEN/) } });
  });

  test("names a wrong path, method, limit or body", async () => {
    const put = async (body: string) => (await server.send("/v1/settings?entity=json", { method: "PUT", body })).status;
    expect((await server.call("GET", "/v1/nothing")).status).toBe(404);
    expect((await server.call("GET", "/v1/documents/doc_0")).status).toBe(404);
    expect((await server.call("DELETE", "/v1/documents")).status).toBe(405);
    expect((await server.call("GET", "/v1/documents?limit=1001")).status).toBe(422);
    expect([await put("{"), await put("[".repeat(100) + "]".repeat(100))]).toEqual([422, 422]);
    expect(await put('{"currency":"EUR"}')).toBe(200);
  });

  test("lists documents a page at a time", async () => {
    const ids = [];
    for (const cents of [1000, 1100, 1200]) ids.push(await server.upload(receipt({ cents }), "entity=pages"));
    const first = await server.get("/v1/documents?entity=pages&limit=2");
    const second = await server.get(`/v1/documents?entity=pages&limit=2&cursor=${first.next_cursor}`);
    expect([...first.items, ...second.items].map((document) => document.id)).toEqual(ids);
    expect(second.next_cursor).toBeNull();
  });
});
