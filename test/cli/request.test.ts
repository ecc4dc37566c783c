import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { createApi, NoAnswer } from "../../src/cli/api.ts";
import { getStatus } from "../../src/shared/work/operations.ts";

const JSON_TYPE = { "content-type": "application/json" };

async function apiOf(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return createApi({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, token: "secret" });
}

test("a compressed answer is read, and calls share a connection", async () => {
  const sockets = new Set();
  const api = await apiOf(({ socket }, response) => {
    sockets.add(socket);
    response.writeHead(200, { ...JSON_TYPE, "content-encoding": "gzip" }).end(gzipSync('{"pending":7}'));
  });
  expect([await api.pending(), await api.pending()]).toEqual([7, 7]);
  expect(sockets.size).toBe(1);
});

test("a redirect is not followed", async () => {
  const asked: unknown[] = [];
  const api = await apiOf(({ url }, response) => {
    asked.push(url);
    response.writeHead(307, { location: "/elsewhere" }).end();
  });
  await expect(api.pending()).rejects.toThrow("unexpected redirect");
  expect(asked).toEqual(["/v1/status"]);
});

test.each([
  ["plain", {}, Buffer.from("123456789")],
  ["compressed", { "content-encoding": "gzip" }, gzipSync("123456789")],
])("a %s answer that is cut short is not taken for a whole one", async (_, headers, bytes) => {
  const api = await apiOf((_request, response) => {
    response.writeHead(200, { ...JSON_TYPE, ...headers }).write(bytes.subarray(0, -4), () => response.destroy());
  });
  await expect(api.pending()).rejects.toThrow(NoAnswer);
  await expect(api.download(getStatus).then(buffer)).rejects.toThrow();
});
