import { convert } from "html-to-text";
import PostalMime, { type Attachment, type Email } from "postal-mime";
import { Refusal } from "../../core/refusal.ts";
import type { Mail, MailFile } from "../contracts/reader.ts";
import { messageIds } from "../contracts/reader.ts";
import { convertible } from "../extract/html/html.ts";
import { bytesOf, isPriced, LOGO_NAME, MIN_PHOTO_BYTES } from "../extract/message.ts";
import { isAuthenticated, originOf, valuesOf } from "./headers.ts";
import { trimMail } from "./trim.ts";

/** A label and its amount, and no sentence: "Order total: $12.50", and not "I think the total was $12.50". */
const TOTAL_LINE =
  /^(?:\p{L}+ )?(?:total\p{L}*|amount|balance due|paid|charged|summe|gesamt\p{L}*|montant|importe|totaal|jumlah)(?: \p{L}+)?(?: \([^)]*\))?[ :.]*(?:[A-Z]{2,3} ?)?\p{Sc}? ?\d/iu;
const LONGEST_LABEL = 80;

/** The place of the first total. A table may put the amount on the line below its label. */
function totalAt(lines: string[]): number {
  return lines.findIndex((line, at) => {
    const stated = isPriced([line]) ? line : `${line} ${lines[at + 1] ?? ""}`;
    return !stated.includes("?") && isPriced([stated]) && TOTAL_LINE.test(stated.slice(0, LONGEST_LABEL));
  });
}

const linesOf = (text: string): string[] =>
  text
    .split("\n")
    .map((line) => line.replace(/[\s>*|]+/g, " ").trim())
    .filter(Boolean);

/** A question about money must not become an expense, so the sender's own text is a receipt only if nothing asks first. */
export function bodyKind(
  { subject, written, forwarded, origin }: Pick<Mail, "subject" | "written" | "forwarded" | "origin">,
  signature: string,
): Mail["body"] {
  const [own, passedOn] = [linesOf(written), linesOf(forwarded)];
  if (totalAt(passedOn) >= 0) return "receipt";
  // A receipt may be pasted below a signature, or have a rule of two dashes in it.
  const whole = [...own, ...linesOf(signature)];
  const total = totalAt(whole);
  // A program's "Need help?" asks nothing, and would get no answer.
  const asks =
    origin === "person" && [subject, ...(total < 0 ? own : whole.slice(0, total))].some((line) => line.includes("?"));
  if (total >= 0) return asks ? "priced" : "receipt";
  return isPriced(passedOn) || (isPriced(own) && !asks) ? "priced" : "other";
}

/** Several times what a mailbox keeps of a message. */
const MAX_BODY_LENGTH = 500_000;
const MAX_HTML_DEPTH = 100;
const MAX_NAME_LENGTH = 200;
const MAX_SUBJECT_LENGTH = 200;
const MAX_LOGO_BYTES = 200_000;
const NOT_PAPERWORK = /pkcs7-signature|pgp-(?:signature|keys)|vcard|text\/calendar|application\/ics/;

function shownText(html: string): string {
  return convert(convertible(html.slice(0, MAX_BODY_LENGTH)), {
    wordwrap: false,
    limits: { maxDepth: MAX_HTML_DEPTH },
    selectors: [
      { selector: "a", format: "inline" },
      { selector: "table", format: "block" },
      { selector: "tr", format: "block" },
      { selector: "td", format: "inlineSurround", options: { suffix: " " } },
      ...["img", "hr", ".gmail_signature", "#Signature"].map((selector) => ({ selector, format: "skip" })),
    ],
  });
}

/** A shop's plain part often says only to look at the HTML. */
function textOf({ text = "", html = "" }: Email): string {
  const plain = text.slice(0, MAX_BODY_LENGTH);
  if (isPriced([plain])) return plain;
  const shown = shownText(html);
  return plain.trim() && !isPriced([shown]) ? plain : shown;
}

/** A phone puts its photo in the body too, so being there does not make a picture a logo. */
function mayBeLogo(attachment: Attachment): boolean {
  const { mimeType, filename, related, disposition } = attachment;
  if (!mimeType.startsWith("image/")) return false;
  const { length } = bytesOf(attachment);
  const isInBody = related || disposition === "inline";
  const isNamedSo = LOGO_NAME.test(filename ?? "") && length < MAX_LOGO_BYTES;
  return isInBody ? length < MIN_PHOTO_BYTES || isNamedSo : length < MIN_PHOTO_BYTES && isNamedSo;
}

const oneLine = (text: string, length: number): string =>
  text
    .slice(0, length)
    .toWellFormed()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();

const fileOf = (attachment: Attachment): MailFile => ({
  name: oneLine(attachment.filename ?? "", MAX_NAME_LENGTH) || "attachment",
  bytes: bytesOf(attachment),
});

export async function readMail(raw: Uint8Array): Promise<Mail> {
  const email = await PostalMime.parse(raw, { forceRfc822Attachments: true }).catch(() => {
    throw new Refusal(422, "The message is damaged, and cannot be read.");
  });
  const { headers } = email;
  const from = (valuesOf(headers, "from").length === 1 && email.from?.address?.toLowerCase()) || null;
  const subject = oneLine(email.subject ?? "", MAX_SUBJECT_LENGTH);
  const { written, signature, history, isForward } = trimMail(textOf(email));
  const forwarded = isForward || /^fwd?:/i.test(subject) ? history : "";
  const parts = email.attachments.filter(({ mimeType }) => !NOT_PAPERWORK.test(mimeType));
  const origin = originOf(headers, from);
  return {
    from,
    subject,
    message_id: messageIds(email.messageId)[0] ?? null,
    references: messageIds(email.references || email.inReplyTo),
    written,
    forwarded,
    body: bodyKind({ subject, written, forwarded, origin }, signature),
    origin,
    authenticated: from !== null && isAuthenticated(headers, from),
    attachments: parts.filter((part) => !mayBeLogo(part)).map(fileOf),
    ornaments: parts
      .filter(mayBeLogo)
      .map((part) => ({ ...fileOf(part), isNamedLogo: LOGO_NAME.test(part.filename ?? "") })),
  };
}
