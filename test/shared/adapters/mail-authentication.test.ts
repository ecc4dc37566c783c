import { expect, test } from "vitest";
import { readMail } from "../../../src/shared/documents/mail/read.ts";

const FROM = "From: Treasurer <Treasurer@Example.org>";
const ARRIVAL = "Received: from mail.example.org (192.0.2.1)\r\n\tby cloudflare-email.net (cloudflare) id a1";
const EARLIER = "Received: by mail.example.org with SMTP id b2";
const results = (verdicts: string, by = "mx.cloudflare.net") => `Authentication-Results: ${by};\r\n\t${verdicts}`;
const PASS = results("dmarc=pass header.from=example.org");
const trusts = async (...headers: string[]) =>
  (await readMail(new TextEncoder().encode([...headers, "", "Hello"].join("\r\n")))).authenticated;

test.each([
  ["dkim=pass header.d=example.org; dmarc=pass header.from=example.org", true],
  ["dmarc=none; spf=pass (designates it; fine) smtp.mailfrom=treasurer@example.org", true],
  ["arc=none", false],
  ["dkim=none; dmarc=none; spf=temperror", false],
  ["dmarc=pass header.from=example.net", false],
  ["dkim=pass header.d=ample.org; dmarc=none; spf=softfail smtp.mailfrom=treasurer@example.org", false],
  ["dmarc=fail; spf=pass smtp.mailfrom=treasurer@example.org", false],
  ['spf=none smtp.mailfrom="a; dkim=pass header.d=example.org "@example.net', false],
  ["dmarc=none; spf=none smtp.helo=a;dmarc=pass", false],
  ["dkim=pass header.d=example.net header.s=a header.d=example.org", false],
])("Cloudflare's %s authenticates the sender: %s", async (verdicts, expected) => {
  const sealed = `ARC-Authentication-Results: i=1; mx.cloudflare.net;\r\n\t${verdicts}`;
  const added = [ARRIVAL, "ARC-Seal: i=1", sealed, "Received-SPF: none", results(verdicts)];
  expect(await trusts(...added, "ARC-Authentication-Results: i=1; mx.example.org; arc=none", EARLIER, FROM)).toBe(
    expected,
  );
});

test.each([
  ["no result", [ARRIVAL, FROM]],
  ["a pass below an earlier hop", [ARRIVAL, EARLIER, PASS, FROM]],
  ["a pass below a copy of Cloudflare's hop", [ARRIVAL, ARRIVAL, PASS, FROM]],
  ["a pass that came through another server", [EARLIER, PASS, FROM]],
  ["a pass among the author's headers", [ARRIVAL, FROM, PASS]],
  ["a pass below Cloudflare's own result", [ARRIVAL, results("arc=none"), PASS, FROM]],
  ["a pass below another server's result", [results("spf=none", "mx.example.net"), PASS, FROM]],
  ["a pass by a look-alike", [results("dmarc=pass", "mx.cloudflare.net.example.net"), FROM]],
])("a mail with %s is not authenticated", async (_, headers) => {
  expect(await trusts(...headers)).toBe(false);
});
