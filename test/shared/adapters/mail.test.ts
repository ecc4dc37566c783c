import { expect, test } from "vitest";
import { readMail } from "../../../src/shared/documents/mail/read.ts";

const read = (body: string, ...headers: string[]) =>
  readMail(new TextEncoder().encode(["From: Treasurer <Treasurer@Example.org>", ...headers, "", body].join("\r\n")));

test.each([
  ["a quoted reply", "And May?\n\nOn Tue, 3 Mar 2026 at 10:00, Books <books@example.org>\nwrote:\n> April: $10.00"],
  [
    "Outlook's history",
    "And May?\n\n________________________________\nFrom: Books\nSent: Tuesday\nSubject: x\n\nApril",
  ],
  ["a signature", "And May?\n-- \nThe Treasurer\nAny questions?"],
  ["a closing", "And May?\n\nKind regards,\nThe Treasurer\n555 0100\n\nSent from my iPhone"],
  ["a reply under the quotation", "On 3 Mar 2026, Books wrote:\n> April: $10.00\n\nAnd May?"],
])("only what the sender wrote is kept of %s", async (_, body) => {
  expect((await read(body)).written).toBe("And May?");
});

test.each(["Thanks,\nP.S. also June", "From: March\nTo: May", "List those\n>$500", "On the cheque she wrote:\nrent"])(
  "what only looks like a signature or a quotation stays: %j",
  async (body) => {
    expect((await read(body)).written).toBe(body);
  },
);

test("a mail with only HTML is read without its quotation", async () => {
  const html = '<div>Food &amp; drink?</div><div class="gmail_signature">T</div><blockquote>April</blockquote>';
  expect((await read(html, "Content-Type: text/html")).written).toBe("Food & drink?");
});

test.each([
  ["Auto-Submitted: no", "person"],
  ["Auto-Submitted: auto-replied", "automatic"],
  ["List-Id: <board.example.org>", "automatic"],
  ["Precedence: bulk", "automatic"],
  ["Subject: Automatic reply: totals", "automatic"],
  ["Content-Type: multipart/report; boundary=b", "bounce"],
])("%s is from: %s", async (header, origin) => {
  expect((await read("Hello", header)).origin).toBe(origin);
});

test("a mail with two From headers has no sender", async () => {
  expect((await read("Hello", "From: other@example.org")).from).toBeNull();
});
