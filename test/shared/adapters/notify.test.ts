import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { chatText, webhookNotifier } from "../../../src/shared/work/notices/webhook.ts";
import { startReceiver } from "../../support/receiver.ts";

const notice = (detail: string, title = "Held") => ({ title, detail, path: "/documents/doc_1" }) as never;
const clock = { now: () => new Date("2026-03-01T08:00:00Z"), newId: () => "" };

test("ordinary words, ids, amounts and times reach the chat unchanged", () => {
  expect(chatText(notice("rev_2 read 12.50 at 08:00: no total.\nCafé (2)"), "https://books.example/")).toBe(
    "Mazda: Held\n> rev_2 read 12.50 at 08:00: no total.\n> Café (2)\n\nhttps://books.example/documents/doc_1",
  );
});

test("users' text makes no mention, link or markup", async () => {
  const pieces =
    "@channel <!here> [a](b) https://a.example www.a.example *b* _c_ `d` ~town #e &lt; :smile: x 1 \n \r -".split(" ");
  const text = fc.array(fc.constantFrom(...pieces, " ")).map((parts) => parts.join(""));
  await fc.assert(
    fc.property(text, text, (title, detail) => {
      const [first, ...rest] = chatText(notice(detail, title), undefined).split("\n");
      expect(rest.every((line) => line.startsWith("> "))).toBe(true);
      for (const line of [first, ...rest.map((quoted) => quoted.slice(2))]) {
        expect(line).not.toMatch(/[@<>[\]*`~#&\r]|:\/|\.[a-z]|:smile|(^| )_|^-/);
      }
    }),
    { seed: 4 },
  );
});

test("a receiver's refusals and bad configuration each give their cause, and never the address", async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const send = (env = {}) =>
    webhookNotifier({ MAZDA_NOTIFY_URL: receiver.url, ...env }, clock)?.send({ message_id: "m", notice: notice("") });
  receiver.answers.push([410], [503, { "retry-after": "Sun, 01 Mar 2026 08:02:00 GMT" }]);
  expect(await send()).toMatchObject({ sent: false, final: true });
  expect(await send()).toMatchObject({ final: false, wait_seconds: 120 });
  expect(await send()).toEqual({ sent: true });
  expect(await send({ MAZDA_NOTIFY_SECRET: "not base64!" })).toMatchObject({
    reason: expect.stringContaining("whsec_"),
  });
  expect(await send({ MAZDA_NOTIFY_URL: "hooks/key" })).toMatchObject({
    reason: expect.stringContaining("not an http"),
  });
  expect(receiver.received).toHaveLength(3);
  receiver.close();
  expect(await send()).toMatchObject({ reason: "The receiver cannot be reached." });
});
