import { globSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import PostalMime from "postal-mime";
import { afterAll, expect, test } from "vitest";
import { MANAGER, useManager } from "../../support/manager.ts";
import type { Json } from "../../support/server.ts";
import { receiptText } from "../../support/uploads.ts";

const data = mkdtempSync(join(tmpdir(), "mazda-"));
afterAll(() => rmSync(data, { recursive: true, force: true }));
const { server } = useManager(
  () => ({
    MAZDA_EXECUTOR_URL: "",
    MAZDA_EMAIL_ADDRESS: "books@example.org",
    MAZDA_EMAIL_SENDERS: "treasurer@example.org",
  }),
  { data },
);
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
let count = 0;

const picture = (name: string) =>
  `Content-Type: image/png\nContent-Disposition: inline; filename="${name}"\nContent-Transfer-Encoding: base64\n\n${PNG}`;
const attached = (text: string) =>
  `Content-Type: text/plain\nContent-Disposition: attachment; filename="r.txt"\n\n${text}`;
const plain = (text: string) => `Content-Type: text/plain\n\n${text}`;
const message = (subject: string, ...parts: string[]) =>
  `From: Pat Treasurer <treasurer@example.org>\nSubject: ${subject}\nMessage-ID: <${++count}@example.org>\n` +
  `Date: Mon, 31 Mar 2025 10:00:00 +0000\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n${parts.map((part) => `--b\n${part}\n`).join("")}--b--\n`;

async function post(subject: string, ...parts: string[]) {
  const init = { method: "POST", body: message(subject, ...parts) };
  const receipt: Json = await (await server.send("/v1/channels/email?vouched=true", init)).json();
  await server.idle();
  const documents = await Promise.all(receipt.document_ids.map((id: string) => server.get(`/v1/documents/${id}`)));
  return { ...receipt, documents };
}
const notices = async () => JSON.stringify((await server.get("/v1/notices")).items);
const outbox = () =>
  Promise.all(globSync(join(data, "outbox/*.eml")).map((path) => PostalMime.parse(readFileSync(path))));

const FORWARD =
  "---------- Forwarded message ---------\nFrom: Orchard Feed <shop@example.com>\nDate: Sat, Mar 15, 2025 at 9:12 AM\n" +
  "Subject: Your receipt\nTo: <treasurer@example.org>\n\n";

test.each([
  ["in the text", "Lunch", plain(receiptText("Elm Cafe", "2025-03-14", "12.50")), "Elm Cafe", "2025-03-14", 1250],
  [
    "in a table",
    "Stamps",
    "Content-Type: text/html\n\n<h1>Linden Post</h1><p>2025-03-16</p><table><tr><td>Stamps<td>$8.00<tr><td>Order total<td>$8.00</table>",
    "Linden Post",
    "2025-03-16",
    800,
  ],
  [
    "in the HTML alone",
    "Twine",
    `Content-Type: multipart/alternative; boundary=a\n\n--a\n${plain("This message needs HTML.")}\n--a\n` +
      "Content-Type: text/html\n\n<h1>Heron Hardware</h1><p>2025-03-17</p><p>Twine $6.00</p><p>Total $6.00</p>\n--a--",
    "Heron Hardware",
    "2025-03-17",
    600,
  ],
  [
    "with a rule of two dashes",
    "Ink",
    plain("Osprey Print\n2025-03-12\nInk $7.00\n--\nTotal $7.00"),
    "Osprey Print",
    "2025-03-12",
    700,
  ],
  [
    "forwarded with a note",
    "WG: Your receipt",
    plain(`For the garden\n\nPat\n\n${FORWARD}${receiptText("Orchard Feed", "2025-03-14", "31.00")}`),
    "Orchard Feed",
    "2025-03-14",
    3100,
  ],
])("a receipt %s is posted", async (_, subject, part, vendor, date, total_cents) => {
  expect(await post(subject, part)).toMatchObject({
    left_out: [],
    documents: [{ status: "posted", fields: { vendor, date, total_cents } }],
  });
});

test.each([
  "Was the total $45.00?",
  "Did we pay Elm Cafe 12.50 in March?",
  "And May?\n\nOn 3 Mar 2025, Books wrote:\n> Total: $190.57",
])("a question about money is no document: %j", async (text) => {
  expect(await post("Spending", plain(text))).toMatchObject({ documents: [], left_out: [] });
});

test("a program's receipt is filed though it asks how things went", async () => {
  const sent = await post(
    "How was your trip?\nAuto-Submitted: auto-generated",
    plain(receiptText("Tern Cabs", "2025-03-11", "14.00")),
  );
  expect(sent).toMatchObject({ message_id: null, documents: [{ fields: { total_cents: 1400 } }] });
});

test("a small picture is read where it is all that a message has, sent or uploaded", async () => {
  const parts = [plain("Here it is"), picture("image001.png")];
  expect(await post("Taxi", ...parts)).toMatchObject({ documents: [{ name: "image001.png" }], left_out: [] });
  expect(await server.ingest(message("Taxi", ...parts))).toMatchObject({ reason: expect.stringContaining("OCR") });
});

test("the sender and the operator are told what was left out, and the answer is saved, not called sent", async () => {
  await server.ok("PATCH", `${MANAGER}/controls`, { mode: "live" });
  const body = plain(receiptText("Quillon Ferries", "2025-03-18", "22.00"));
  const sent = await post("Two", body, attached(receiptText("Elm Cafe", "2025-03-19", "5.00")), picture("stub.png"));
  expect(sent).toMatchObject({ documents: [{ name: "r.txt" }] });
  const [answer] = await outbox();
  for (const told of [sent.left_out.join(), await notices(), answer.text]) {
    expect(told).toMatch(/Not filed: the text of the message.*Not filed: stub.png/s);
  }
  expect((await server.get(`${MANAGER}/replies`)).items[0]).toMatchObject({
    delivery: "shadow",
    status: "saved",
    reason: expect.stringContaining(join(data, "outbox")),
  });
  expect((await post("Fwd: Thanks", plain(`${FORWARD}We took $9.00 from your card.`))).left_out).toHaveLength(1);
});

test("saved mail is still there when the server has stopped", async () => {
  await server.close();
  expect(await outbox()).toHaveLength(2);
});
