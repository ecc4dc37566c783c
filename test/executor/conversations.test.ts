import { mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createConversations, type Work } from "../../src/executor/conversations.ts";
import { NOTHING_SPENT } from "../../src/shared/core/conversation.ts";
import { Outage } from "../../src/shared/core/outage.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";

function setUp(holdMs = 60_000) {
  const root = mkdtempSync(join(tmpdir(), "mazda-conversations-"));
  const folder = join(root, "runs");
  const conversations = createConversations({ folder, holdMs });
  onTestFinished(() => {
    conversations.close();
    vi.useRealTimers();
    vi.restoreAllMocks();
    rmSync(root, { recursive: true });
  });
  return { ...conversations, folder };
}

const key = "k";
const ending = (text: string) => ({ text, spent: NOTHING_SPENT, error: null });
const call = (id: string) => [{ id, name: "look", input: {} }];
const result = (call_id: string, content = `seen ${call_id}`) => [{ call_id, content, is_error: false }];
const asking =
  (id: string): Work =>
  async (answer) =>
    ending((await answer(call(id), NOTHING_SPENT))[0].content);

test("calls made at once come one step at a time, and each gets its own result", async () => {
  const { start, next } = setUp();
  const first = await start(key, async (answer) => {
    const results = await Promise.all(["a", "b"].map((id) => answer(call(id), NOTHING_SPENT)));
    return ending(results.map(([{ content }]) => content).join());
  });
  expect(first).toMatchObject({ calls: call("a") });
  expect(await next({ key, step: 1, results: result("a") })).toMatchObject({ calls: call("b") });
  // Sent again, as after a reply that was lost on the way.
  expect(await next({ key, step: 1, results: result("a", "again") })).toMatchObject({ calls: call("b") });
  expect(await next({ key, step: 2, results: result("b") })).toMatchObject({ text: "seen a,seen b" });
});

test("two starts with one key at the same moment run the work once", async () => {
  const { start } = setUp();
  const work = vi.fn(async () => ending("once"));
  expect(await Promise.all([start(key, work), start(key, work)])).toMatchObject([{ text: "once" }, { text: "once" }]);
  expect(work).toHaveBeenCalledOnce();
});

test("results meant for an earlier attempt never reach the one that replaced it", async () => {
  const { start, next } = setUp();
  await start(key, asking("old"));
  await next({ key, step: 1, abort: true });
  await start(key, asking("new"));
  expect(await next({ key, step: 1, results: result("old") })).toBe("lost");
  expect(await next({ key, step: 1, results: result("new") })).toMatchObject({ text: "seen new" });
});

test("an outage that comes between two polls is still told, and the next start runs again", async () => {
  const { start, next } = setUp(1);
  const work = Promise.withResolvers();
  expect(await start(key, () => work.promise)).toBe("running");
  work.reject(new Outage({ reason: "No model.", retry_after_seconds: null }));
  await new Promise(setImmediate);
  expect(await next({ key, step: 0 })).toEqual({ status: "outage", reason: "No model.", retry_after_seconds: null });
  expect(await start(key, asking("a"))).toMatchObject({ calls: call("a") });
});

test("a refusal reaches the caller as a refusal", async () => {
  const refused = setUp().start(key, () => Promise.reject(new Refusal(404, "No such agent.")));
  await expect(refused).rejects.toMatchObject({ status: 404, message: "No such agent." });
});

test("a result that cannot be kept on disk is not run again for want of it", async () => {
  const { start, folder } = setUp();
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  writeFileSync(folder, "A file where the folder should be.");
  const work = vi.fn(async () => ending("paid for"));
  await start(key, work);
  expect(await start(key, work)).toMatchObject({ text: "paid for" });
  expect([work.mock.calls.length, warn.mock.calls.length]).toEqual([1, 1]);
});

test("a result that cannot be read just now is not run again", async () => {
  const { start, folder } = setUp();
  const work = vi.fn(async () => ending("paid for"));
  await start(key, work);
  const path = join(folder, readdirSync(folder)[0]);
  rmSync(path);
  mkdirSync(path);
  await expect(start(key, work)).rejects.toThrow();
  expect(work).toHaveBeenCalledOnce();
});

test("only so many run at once, and one that was given up makes room", async () => {
  const { start, next } = setUp();
  await Promise.all(Array.from({ length: 64 }, (_, index) => start(`k${index}`, asking("a"))));
  await expect(start(key, asking("a"))).rejects.toMatchObject({ status: 429 });
  await next({ key: "k0", step: 1, abort: true });
  expect(await start(key, asking("a"))).toMatchObject({ status: "tool_calls" });
});

test("work whose caller stops answering is stopped", async () => {
  const { start, next } = setUp();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  await start(key, asking("a"));
  await vi.advanceTimersByTimeAsync(5 * 60_000);
  expect(await next({ key, step: 1, results: result("a") })).toMatchObject({ reason: "Its caller stopped answering." });
});

test("results are cleared away after a week", async () => {
  const { start, folder } = setUp();
  mkdirSync(folder);
  writeFileSync(join(folder, "old.json"), "[]");
  utimesSync(join(folder, "old.json"), 0, 0);
  await start(key, async () => ending("new"));
  expect(readdirSync(folder)).toEqual([expect.stringMatching(/^[0-9a-f]{64}\.json$/)]);
});
