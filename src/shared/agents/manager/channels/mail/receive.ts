import { DEFAULT_ENTITY } from "../../../../books/contracts/entities.ts";
import { sha256 } from "../../../../core/digest.ts";
import { Refusal } from "../../../../core/refusal.ts";
import type { Mail, MailFile } from "../../../../documents/contracts/reader.ts";
import { type Channels, MAX_MAIL_ATTACHMENTS, type MailReceipt } from "../../contracts/channels.ts";
import type { ManagerDeps } from "../../contracts/deps.ts";
import { MAX_MESSAGE_CHARACTERS } from "../../contracts/mailbox.ts";
import { roleFault } from "../../roles.ts";

// Which parts of a message become documents, and what people are told of the rest.

interface Papers {
  filed: { name: string; id: string }[];
  /** Each is a sentence for the sender. */
  left_out: string[];
  /** The sender has to hear of it, even if the message asks nothing. */
  mayBeMissed: boolean;
}

type Omission = { sentence: string; pictures?: MailFile[] };

const NAMED = 10;
const namesOf = (files: MailFile[]): string =>
  files
    .slice(0, NAMED)
    .map(({ name }) => name)
    .join(", ") + (files.length > NAMED ? ` and ${files.length - NAMED} more` : "");

function sort(mail: Mail, raw: Uint8Array): { papers: MailFile[]; omissions: Omission[] } {
  const papers = mail.attachments.filter(({ bytes }) => bytes.length > 0);
  const empty = mail.attachments.filter(({ bytes }) => bytes.length === 0);
  const omissions: Omission[] = [];
  const omit = (sentence: string, pictures?: MailFile[]): number =>
    omissions.push({ sentence: `Not filed: ${sentence}`, pictures });
  const remedy = "If it is a receipt, send it as an attachment.";

  if (empty.length > 0) omit(`${namesOf(empty)}, which arrived empty. Send it again.`);
  if (mail.body === "receipt" && papers.length > 0) {
    // It mostly repeats the attachment, in words that could pass for a second purchase.
    omit("the text of the message, since its attachments were. If it is another purchase, send it alone.");
  } else if (mail.body === "receipt") {
    papers.push({ name: `${mail.subject || "message"}.eml`, bytes: raw });
  }
  const unnamed = mail.ornaments.filter(({ isNamedLogo, bytes }) => !isNamedLogo && bytes.length > 0);
  const isAllThereIs = papers.length === 0 && !`${mail.subject}${mail.written}`.includes("?");
  if (isAllThereIs) papers.push(...unnamed.slice(0, MAX_MAIL_ATTACHMENTS));
  const logos = mail.ornaments.filter((picture) => !papers.includes(picture));
  if (logos.length > 0)
    omit(`${namesOf(logos)}. A picture so small, or so named, is taken for a logo. ${remedy}`, logos);
  if (mail.body === "priced" && mail.attachments.length === 0) {
    omit(`the text of the message, which has an amount but does not read as a receipt. ${remedy}`);
  }
  return { papers, omissions };
}

/** A signature's logo comes with every message, so the operator hears of the same pictures once. */
async function tellOperator({ notices }: ManagerDeps, mail: Mail, id: string, omissions: Omission[]): Promise<void> {
  if (omissions.length === 0) return;
  const pictures = omissions.length === 1 ? omissions[0]?.pictures : undefined;
  const digests = await Promise.all(pictures?.map(({ bytes }) => sha256(bytes)) ?? []);
  const notice = pictures ? `email-pictures-${(await sha256(digests.join())).slice(0, 24)}` : id;
  if (await notices.latest(notice)) return;
  const detail = [`From ${mail.from}, "${mail.subject}".`, ...omissions.map(({ sentence }) => sentence)].join("\n");
  await notices.raise({ id: notice, kind: "held", title: "Part of an e-mail was not filed", detail, path: null });
}

/** Intake says what is wrong with a file that it cannot read. This says what never got there. */
async function filePapers(services: ManagerDeps, mail: Mail, raw: Uint8Array, id: string): Promise<Papers> {
  const { papers, omissions } = sort(mail, raw);
  const filed = [];
  for (const { name, bytes } of papers) {
    const document = await services.paperwork.receive({
      bytes,
      name,
      entity: DEFAULT_ENTITY,
      kind: null,
      account: null,
    });
    filed.push({ name, id: document.id });
  }
  await tellOperator(services, mail, id, omissions);
  const onlyLogos = ({ pictures }: Omission): boolean =>
    filed.length > 0 && mail.ornaments.every((each) => each.isNamedLogo || !pictures?.includes(each)) && !!pictures;
  return { filed, left_out: omissions.map(({ sentence }) => sentence), mayBeMissed: !omissions.every(onlyLogos) };
}

/** References grows with each reply, and Cloudflare limits the size of headers. The first id is kept too. */
const LATEST_REFERENCES = 6;
const CUT = "\n[The rest of this message was too long to keep.]";
const UNAUTHENTICATED =
  "Cloudflare did not report that the message passed SPF, DKIM or DMARC for its From domain. " +
  "An operator who knows that it is genuine can post it to /v1/channels/email?vouched=true.";

/** `from` and `to` are the SMTP envelope's. Without one, the From header and the only address stand in. */
interface Delivery {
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
