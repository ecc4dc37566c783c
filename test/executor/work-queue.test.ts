import { expect, test } from "vitest";
import { createWorkQueue } from "../../src/executor/work-queue.ts";

const limits = { concurrency: 1, maxPending: 4, maxResults: 2 };

test("the same bytes are worked on once, until newer results push theirs out", async () => {
  const runs = [];
  const queue = createWorkQueue(async (bytes) => runs.push(bytes[0]), limits);
  const submit = (byte: number) => queue.submit(Uint8Array.of(byte), 60_000);
  await Promise.all([submit(1), submit(1)]);
  for (const byte of [2, 1, 3, 1]) await submit(byte);
  expect(runs).toEqual([1, 2, 3, 1]);
});

test("a failure is not remembered", async () => {
  const outcomes = [() => Promise.reject(new Error("out of memory")), () => Promise.resolve("read")];
  const queue = createWorkQueue(() => outcomes.shift()(), limits);
  await expect(queue.submit(Uint8Array.of(1), 60_000)).rejects.toThrow("out of memory");
  expect(await queue.submit(Uint8Array.of(1), 60_000)).toBe("read");
});
