import { convert } from "html-to-text";
import PostalMime, { type Attachment, type Email } from "postal-mime";
import { Refusal } from "../../core/refusal.ts";
import type { Mail, MailFile } from "../contracts/reader.ts";
import { convertible } from "../extract/html/html.ts";
import { bytesOf, isPriced, LOGO_NAME, MIN_PHOTO_BYTES } from "../extract/message.ts";
import { isAuthenticated } from "./authentication.ts";
import { bodyKind } from "./body.ts";
import { messageIds, originOf, valuesOf } from "./headers.ts";
import { trimMail } from "./trim.ts";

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
