import { afterEach, expect, test, vi } from "vitest";
import { sharedWrite } from "../../../src/shared/core/platform/shared-write.ts";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer();
afterEach(() => vi.useRealTimers());

function recording() {
  const writes: number[][] = [];
  async function write(items: number[]) {
    writes.push(items);
    if (items.includes(13)) throw new Error("Unlucky.");
    return items.map((item) => item * 2);
  }
  return { writes, write };
}

test("those who arrive during a write share the next one, and each gets its own result", async () => {
  const [add, { writes, write }] = [sharedWrite<number, number>(), recording()];
  expect(await Promise.all([1, 2, 3, 4].map((item) => add(item, write)))).toEqual([2, 4, 6, 8]);
  expect(writes).toEqual([[1], [2, 3, 4]]);
});

test("an item that cannot be written fails alone", async () => {
  const [add, { write }] = [sharedWrite<number, number>(), recording()];
  const results = await Promise.all([1, 2, 13, 4].map((item) => add(item, write).catch(() => "failed")));
  expect(results).toEqual([2, 4, "failed", 8]);
});

test("a writer that never reports back holds nobody up for good", async () => {
  vi.useFakeTimers();
  const [add, { write }] = [sharedWrite<number, number>(), recording()];
  void add(1, () => new Promise(() => {}));
  const waiting = add(2, write);
  await vi.advanceTimersByTimeAsync(2_000);
  expect(await waiting).toBe(4);
  expect(await add(3, write)).toBe(6);
});

test("an item in a slow write is still new, and one whose writer never reports back is still answered", async () => {
  vi.useFakeTimers();
  const add = sharedWrite<number, boolean>((isNew) => !isNew);
  const stored = new Set<number>();
  const taking = (ms: number) => async (items: number[]) => {
    const results = items.map((item) => !stored.has(item) && !!stored.add(item));
    await new Promise((resolve) => setTimeout(resolve, ms));
    return results;
  };
  const slow = Promise.all([add(1, taking(1)), add(2, taking(3_000)), add(3, taking(1))]);
  await vi.advanceTimersByTimeAsync(5_000);
  expect(await slow).toEqual([true, true, true]);

  const [, , abandoned] = [add(4, taking(1)), add(5, taking(60_000)), add(6, taking(1))];
  await vi.advanceTimersByTimeAsync(5_000);
  expect(await abandoned).toBe(false);
});

test("of uploads at once, each file is new exactly once and is read, though some senders hang up", async () => {
  const note = (number: number) => `Minutes of meeting ${number}\n${"Agreed. ".repeat(number * 60)}`;
  const send = (body: string, signal?: AbortSignal) =>
    server.send("/v1/documents?name=minutes.txt&kind=other", { method: "POST", body, signal });
  const numbers = Array.from({ length: 40 }, (_, at) => at);
  const hungUp = numbers.map((at) => send(note(at), AbortSignal.timeout(at * 5)).catch(() => null));
  const replies = await Promise.all(numbers.flatMap((at) => [send(note(at + 40)), send(note(at + 40))]));
  await Promise.all(hungUp);
  for (const at of numbers) expect([replies[2 * at].status, replies[2 * at + 1].status].sort()).toEqual([200, 202]);

  for (const reply of replies) {
    const { id } = (await reply.json()) as Json;
    await vi.waitFor(async () => expect((await server.get(`/v1/documents/${id}`)).status).toBe("posted"), 30_000);
  }
  // One who hung up may have left a row whose message was never sent.
  await server.fire("@reboot");
  await server.idle();
});
