import { sha256 } from "../../../core/digest.ts";
import { Refusal } from "../../../core/refusal.ts";
import { type Channels, MAX_MAIL_ATTACHMENTS, type Mail, type MailReceipt } from "../contracts/channels.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import { MAX_MESSAGE_CHARACTERS } from "../contracts/mailbox.ts";
import { filePapers, type Papers } from "./mail-papers.ts";
import { roleFault } from "./roles.ts";

/** References grows with each reply, and Cloudflare limits the size of headers. The first id is kept too. */
const LATEST_REFERENCES = 6;
const CUT = "\n[The rest of this message was too long to keep.]";
const UNAUTHENTICATED =
  "Cloudflare did not report that the message passed SPF, DKIM or DMARC for its From domain. " +
  "An operator who knows that it is genuine can post it to /v1/channels/email?vouched=true.";

/** `from` and `to` are the SMTP envelope's. Without one, the From header and the only address stand in. */
export interface Delivery {
  raw: Uint8Array;
  from?: string | undefined;
  to?: string | undefined;
  /** An operator hands it in, and answers for its sender. */
  vouched?: boolean | undefined;
}

const keyOf = async (...parts: string[]): Promise<string> => `email-${(await sha256(parts.join("\n"))).slice(0, 24)}`;

function mailboxOf({ addresses }: Channels, to: string | undefined): [agent: string, address: string] {
  if (addresses.size === 0) throw new Refusal(409, "E-mail is not configured. Set MAZDA_EMAIL_ADDRESS.");
  if (!to && addresses.size > 1) throw new Refusal(422, "There are several mailboxes. Name one with `to`.");
  const found = [...addresses].find(([, address]) => !to || address === to.toLowerCase());
  if (!found) throw new Refusal(404, "There is no mailbox at this address.");
  return found;
}

function allowedSender({ senders }: Channels, mail: Mail, { from: envelope, vouched }: Omit<Delivery, "raw">): string {
  const { from } = mail;
  if (!from) throw new Refusal(422, "The message needs exactly one From address.");
  if (![from, envelope?.toLowerCase() ?? from].every((address) => senders.includes(address))) {
    throw new Refusal(403, "This mailbox takes mail only from the senders that its operator has allowed.");
  }
  if (!mail.authenticated && !vouched) throw new Refusal(403, UNAUTHENTICATED);
  if (mail.attachments.length > MAX_MAIL_ATTACHMENTS) {
    throw new Refusal(413, `The message has over ${MAX_MAIL_ATTACHMENTS} attachments. Send them in several messages.`);
  }
  return from;
}

function textOf({ subject, written, forwarded }: Mail, { filed, left_out }: Papers): string {
  const attached = filed.map(({ name, id }) => `[Attached, and sent to be read as ${id}: ${name}]`);
  const text = [
    subject && `Subject: ${subject}`,
    written,
    [...attached, ...left_out.map((each) => `[${each}]`)].join("\n"),
    forwarded,
  ]
    .filter(Boolean)
    .join("\n\n");
  return text.length > MAX_MESSAGE_CHARACTERS ? text.slice(0, MAX_MESSAGE_CHARACTERS - CUT.length) + CUT : text;
}

function whyUnanswered({ origin, subject, written, forwarded, body }: Mail, papers: Papers): string | null {
  if (origin === "automatic") return "A program or a mailing list sent it.";
  if (papers.mayBeMissed || `${subject}${written}`.includes("?")) return null;
  if (body === "receipt" && !forwarded) return "It is only a receipt.";
  if (written) return null;
  if (papers.filed.length > 0) return "It has only documents.";
  return subject || forwarded ? null : "It is empty.";
}

/** Each step can be repeated, so a message that is delivered again after a failure loses and doubles nothing. */
export async function receiveMail(services: ManagerDeps, { raw, ...envelope }: Delivery): Promise<MailReceipt> {
  const { channels } = services;
  const [agent, mailbox] = mailboxOf(channels, envelope.to);
  const unfit = await roleFault(services, agent);
  if (unfit) throw new Refusal(404, unfit);
  const mail = await services.readMail(raw);
  const isOurs = [...channels.addresses.values()].includes(mail.from ?? "");
  if (isOurs || mail.origin === "bounce" || envelope.from === "") {
    return {
      message_id: null,
      document_ids: [],
      left_out: [],
      note: isOurs ? "It is from ourselves." : "It is a bounce.",
    };
  }
  const from = allowedSender(channels, mail, envelope);

  // The sender is in both keys, so that nobody can take up another's id, or read on in another's thread.
  const own = mail.message_id ?? (await sha256(raw));
  const id = await keyOf(from, own);
  const papers = await filePapers(services, mail, raw, id);
  const { left_out } = papers;
  const document_ids = papers.filed.map((document) => document.id);
  const note = whyUnanswered(mail, papers);
  if (note) return { message_id: null, document_ids, left_out, note };

  const [first = own, ...later] = [...mail.references, own];
  const references = mail.message_id ? [first, ...later.slice(-LATEST_REFERENCES)] : [];
  await services.mailboxes.receive({
    agent,
    id,
    from,
    text: textOf(mail, papers),
    thread: await keyOf(from, first),
    origin: { channel: "email", reply_to: from, mailbox, subject: mail.subject, references, left_out },
  });
  return { message_id: id, document_ids, left_out, note };
}
