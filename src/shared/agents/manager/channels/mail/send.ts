import { Buffer } from "node:buffer";
import { createMimeMessage } from "mimetext/browser";
import { Outage } from "../../../../core/outage.ts";
import { messageOf } from "../../../../core/refusal.ts";
import { messageIds } from "../../../../documents/contracts/reader.ts";
import type { Dispatch, Origin } from "../../contracts/mailbox.ts";

export type MailBindings = { EMAIL?: SendEmail; LOCAL_MAIL?: Fetcher };
type MailOrigin = Extract<Origin, { channel: "email" }>;

/** With these codes Cloudflare turned the message away, so it may be sent later. Null waits for configuration. */
const TURNED_AWAY = new Map<unknown, number | null>([
  ["E_RATE_LIMIT_EXCEEDED", 60],
  ["E_DAILY_LIMIT_EXCEEDED", 3_600],
  ["E_SENDER_NOT_VERIFIED", null],
  ["E_SENDER_DOMAIN_NOT_AVAILABLE", null],
  ["E_RECIPIENT_NOT_ALLOWED", null],
]);

/** The library encodes the subject, and writes every other header, and the body, as it is given. */
function compose({ mailbox, reply_to, subject, references }: MailOrigin, text: string): string {
  const mail = createMimeMessage();
  mail.setSender({ addr: mailbox });
  mail.setRecipient({ addr: reply_to });
  mail.setSubject(/^re:/i.test(subject) ? subject : `Re: ${subject || "your message"}`);
  mail.setHeader("Auto-Submitted", "auto-replied");
  const ids = references.flatMap((reference) => messageIds(reference));
  const answered = ids.at(-1);
  if (answered) mail.setHeaders({ "In-Reply-To": answered, References: ids.join("\r\n ") });
  const data = Buffer.from(text).toString("base64").replace(/.{76}/g, "$&\r\n");
  mail.addMessage({ contentType: "text/plain", encoding: "base64", data });
  return mail.asRaw();
}

async function save(local: Fetcher, body: string): Promise<Dispatch> {
  const response = await local.fetch("http://localhost/", { method: "POST", body });
  const said = await response.text();
  if (response.ok) return { saved_as: said };
  throw new Outage({ reason: `The e-mail could not be saved: ${said}`, retry_after_seconds: 60 });
}

/** Sent mail cannot be looked for, so after an attempt that may have gone through nothing is sent again. */
export async function sendMail(
  { EMAIL: binding, LOCAL_MAIL: local }: MailBindings,
  senders: string[],
  origin: MailOrigin,
  text: string,
  { again }: { again: boolean },
): Promise<Dispatch> {
  if (again) return "unknown";
  if (!binding || !senders.includes(origin.reply_to)) {
    const reason = binding
      ? `${origin.reply_to} is no longer in MAZDA_EMAIL_SENDERS.`
      : "This Worker has no send_email binding. Deploy again with MAZDA_EMAIL_ADDRESS set.";
    throw new Outage({ reason, retry_after_seconds: null });
  }
  if (local) return save(local, compose(origin, text));
  const { EmailMessage } = await import("cloudflare:email");
  const message = new EmailMessage(origin.mailbox, origin.reply_to, compose(origin, text));
  try {
    await binding.send(message);
    return "sent";
  } catch (error) {
    const retry_after_seconds = TURNED_AWAY.get(error instanceof Error && "code" in error ? error.code : null);
    if (retry_after_seconds !== undefined) {
      throw new Outage({ reason: `Cloudflare would not send the e-mail: ${messageOf(error)}`, retry_after_seconds });
    }
    console.error("An e-mail may not have been sent.", error);
    return "unknown";
  }
}
