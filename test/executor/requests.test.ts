import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { executorWith, scratch, token } from "./sdk/client.ts";

const withoutSdk = () => executorWith({ MAZDA_SDK_PATH: scratch() });

test("a POST with no body and no length, as curl sends it, is 422", async () => {
  const { url } = await withoutSdk();
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  socket.write(`POST /claude_sdk HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${token}\r\nConnection: close\r\n\r\n`);
  expect(await text(socket)).toMatch(/^HTTP\/1.1 422/);
});

test("a body that comes in chunks is read, up to its limit", async () => {
  const { post } = await withoutSdk();
  const inChunks = (body: string) => post(null, { path: "/steps", body: new Blob([body]).stream(), duplex: "half" });
  expect((await inChunks('{"key": "none", "step": 0}')).status).toBe(410);
  expect((await inChunks(" ".repeat(8_000_001))).status).toBe(413);
});

test("any GET is 405", async () => {
  const { url } = await withoutSdk();
  for (const path of ["/", "/ocr", "/claude_sdk/"]) expect((await fetch(url + path)).status, path).toBe(405);
});

test("a working directory outside the executor's is refused even without the SDK", async () => {
  const { post } = await withoutSdk();
  expect((await post({ task: "Read it.", working_dir: scratch() })).status).toBe(403);
});
