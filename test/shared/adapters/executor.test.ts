import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { createExecutor } from "../../../src/shared/documents/extract/executor.ts";

const bytes = Uint8Array.of(1, 2, 3);

/** Stands for whatever answers at the executor's address: a tunnel, a sign-in page, another service. */
async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

test.for([
  [202, /came from something else/],
  [429, /HTTP 429/],
  [401, /Access turned the request away/],
  [530, /HTTP 530/],
  [413, /HTTP 413/],
])("a bare %i means wait, for as long as it says", async ([status, reason]) => {
  const { url } = await listen((_, response) => response.writeHead(status, { "retry-after": "60" }).end("<html>"));
  expect(await createExecutor({ url, token: "t" }).ocr(bytes)).toEqual({
    outcome: "wait",
    code: "no_executor",
    reason: expect.stringMatching(reason),
    retry_after_seconds: 60,
  });
});

test.for([
  [202, { status: "running" }, "The executor is still reading this file."],
  [429, { detail: "Too many files." }, "The executor is busy with other files."],
])("the executor's own %i is a wait, and no outage", async ([status, body, reason]) => {
  const { url } = await listen((_, response) => response.writeHead(status).end(JSON.stringify(body)));
  expect(await createExecutor({ url, token: "t" }).ocr(bytes)).toMatchObject({ outcome: "wait", reason });
});

test("a page that is not the executor's is never taken for text or for a picture", async () => {
  const { url } = await listen((_, response) => response.end("<html>Sign in</html>"));
  expect(await createExecutor({ url, token: "t" }).render(bytes, 1)).toMatchObject({ outcome: "wait" });
  expect(await createExecutor({ url, token: "t" }).ocr(bytes)).toMatchObject({ outcome: "wait" });
});

test("a redirect is not followed", async () => {
  const paths = [];
  const { url } = await listen((request, response) => {
    paths.push(request.url);
    response.writeHead(307, { location: "/sign-in" }).end();
  });
  expect((await createExecutor({ url: `${url}/`, token: "t" }).ocr(bytes)).reason).toMatch(/redirects/);
  expect(paths).toEqual(["/ocr"]);
});

test("an executor that hangs and one that is down each say so", async () => {
  const { url, close } = await listen(() => {});
  expect((await createExecutor({ url, token: "t", timeout_ms: 20 }).ocr(bytes)).reason).toMatch(/in time/);
  close();
  expect((await createExecutor({ url, token: "t" }).ocr(bytes)).reason).toMatch(/cannot be reached/);
});
