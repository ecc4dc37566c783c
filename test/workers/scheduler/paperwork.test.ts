import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openHeic } from "../../../src/executor/ocr/heic.ts";
import { useServer } from "../../support/server.ts";

const server = useServer();
/** An invented receipt, stored on its side with a rotation, as a phone saves it. Encoded by libheif. */
const heic = readFileSync(new URL("../../fixtures/sideways-receipt.heic", import.meta.url));

const row = (label, amount) => `<tr><td><p>${label}</p></td><td><table><tr><td>${amount}</td></tr></table></td></tr>`;
const page = (top) => `<html><head><style>p{color:red}</style></head><body><div style="display: none">Total $99.00</div>
  <script>total = "88.00"</script>${top}<table>${row("Paint", "$20.00")}${row("Subtotal", "$20.00")}
  ${row("Tax", "$1.60")}${row("Total", "$21<sup>60</sup>")}</table></body></html>`;
const part = (type, content) =>
  `--b\r\nContent-Type: ${type}\r\nContent-Transfer-Encoding: base64\r\n\r\n${Buffer.from(content).toString("base64")}\r\n`;
const message = (...parts) =>
  "From: Pike Books <shop@example.org>\r\nDate: Sun, 15 Mar 2026 23:30:00 -0800\r\nMIME-Version: 1.0\r\n" +
  `Content-Type: multipart/mixed; boundary=b\r\n\r\n${parts.join("")}--b--\r\n`;
const HEAD = "<h1>Harlow Hardware</h1><p>03/14/2026</p>";
const photo = (name) => part(`image/heic; name=${name}`, heic);

test.each([
  ["an HTML page", page(HEAD), /harlow hardware/i, "2026-03-14"],
  ["a message, by its body", message(part("text/html", page(HEAD))), /harlow hardware/i, "2026-03-14"],
  ["a message with no vendor or date", message(part("text/html", page("<p>Hi Pat,</p>"))), /Pike Books/, "2026-03-15"],
  ["a HEIC photo", heic, /harlow hardware/i, "2026-03-14"],
  ["an attached photo", message(part("text/plain", "Attached."), photo("a.heic")), /harlow hardware/i, "2026-03-14"],
])("%s is read", async (_, file, vendor, date) => {
  const { fields } = await server.ingest(file, "kind=receipt");
  expect(fields).toMatchObject({ vendor: expect.stringMatching(vendor), date, total_cents: 2160 });
});

test.each([
  ["two attachments", message(photo("a.heic"), photo("b.heic")), /a\.heic, b\.heic/],
  ["a HEIC that is cut off", heic.subarray(0, 900), /damaged/],
  ["endless tables", "<table><tr><td>".repeat(500), /nested/],
])("%s: the reason names the cause", async (_, file, reason) => {
  expect(await server.ingest(file, "kind=receipt")).toMatchObject({
    status: "failed",
    reason: expect.stringMatching(reason),
  });
});

test("a HEIC is turned as its file says", async () => {
  const opened = await openHeic(heic);
  expect(await opened.decode()).toMatchObject({ width: 640, height: 400 });
  opened.close();
});
