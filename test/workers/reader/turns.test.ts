import { afterEach, expect, test, vi } from "vitest";
import { decode, encode } from "../../../src/shared/documents/reader/wire.ts";
import { Reader } from "../../../workers/reader/index.ts";

afterEach(() => vi.useRealTimers());

test("a caller that stops reading holds up the next for a minute, and still gets its answer", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const reader = new Reader();
  const ask = (text: string) => {
    const body = encode({ name: "extractText", input: [new TextEncoder().encode(text)] });
    return reader.fetch({ body } as Request);
  };
  const read = (response: Response) => decode(response.body as ReadableStream<Uint8Array>);

  const stalled = await ask("first");
  const answered = vi.fn(read);
  const next = ask("second").then(answered);
  await vi.advanceTimersByTimeAsync(59_000);
  expect(answered).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1_000);
  expect(await next).toMatchObject({ result: { text: { lines: [{ text: "second" }] } } });
  expect(await read(stalled)).toMatchObject({ result: { text: { lines: [{ text: "first" }] } } });
  expect(vi.getTimerCount()).toBe(0);
});
