import PostalMime, { type Attachment, type Email } from "postal-mime";
import { findDates } from "../../core/dates.ts";
import { splitLines } from "../../finance/receipt/json.ts";
import { readLetterhead } from "../../finance/receipt/vendor/letterhead.ts";
import type { Extraction } from "../contracts/executor.ts";
import { type Recognised, type Unreadable, unreadable } from "../contracts/executor.ts";
import { isEInvoice, isMessage } from "./at-once.ts";
import { asText, htmlLines } from "./html/html.ts";

/** `scan` is the attachment that OCR must read. */
export type MessageContent = Recognised | Unreadable | { outcome: "needs_ocr"; scan: Uint8Array };
type Extract = (bytes: Uint8Array) => Promise<Extraction>;
type Enclosure = { name: string; content: MessageContent };

const MAX_FORWARDS = 3;
const MAX_ATTACHMENTS = 10;
const MAX_BODY_LENGTH = 2 * 1024 * 1024;
/** A smaller picture beside a priced body is a logo. */
export const MIN_PHOTO_BYTES = 20_000;
export const LOGO_NAME = /logo|signature|banner|icon|^outlook-/i;
const PAPERWORK = /\.(?:pdf|jpe?g|png|hei[cf]|tiff?|webp|gif|eml|csv|ofx|qfx|qif|sta|mt940|ods|xlsx)$/i;
const AMOUNT = /\d[.,]\d\d(?![\d.,]\d)|[$€£¥] ?\d/;
const WRITTEN_DAY = /\b\d\d? [a-z]{3} \d{4}\b/i;

export const bytesOf = ({ content }: Attachment): Uint8Array =>
  typeof content === "string" ? new TextEncoder().encode(content) : new Uint8Array(content);

export const isPriced = (lines: string[]): boolean => lines.some((line) => AMOUNT.test(line));
const linesOf = ({ text }: Recognised): string[] => text.lines.map((line) => line.text);

function mayBeReceipt(attachment: Attachment, hasPricedBody: boolean): boolean {
  const { mimeType, filename, related, disposition } = attachment;
  if (!mimeType.startsWith("image/")) return /pdf|rfc822/.test(mimeType) || PAPERWORK.test(filename ?? "");
  const isLarge = bytesOf(attachment).length >= MIN_PHOTO_BYTES;
  // A phone puts its photo in the body, where a shop puts its banner.
  return related || disposition === "inline" ? isLarge && !hasPricedBody : isLarge || !hasPricedBody;
}

function bodyOf({ html, text = "" }: Email): string[] | Unreadable {
  if (text.length > MAX_BODY_LENGTH) return unreadable("The message has over 2 MB of text.", "Send the receipt alone.");
  const [shown, plain] = [html ? htmlLines(html) : [], splitLines(text)];
  return Array.isArray(shown) && !isPriced(shown) && (isPriced(plain) || shown.length === 0) ? plain : shown;
}

/** A greeting or a sentence, which the top of a till's receipt never has. */
const PROSE = /^(?:hi|hello|hey|dear|thanks?)\b|\b(?:you|your|we)\b/i;
/** The sender's own name reads better than one taken from an address. */
const BARE_DOMAIN = /^[a-z\d-]+\.[a-z.]+$/;

function namesVendor(body: string[]): boolean {
  const { printed } = readLetterhead(body.join("\n"), []);
  return printed !== null && !PROSE.test(printed) && !BARE_DOMAIN.test(printed);
}

/** The day on which a forwarded message was sent is labelled, and would outrank a till's bare date below it. */
function withoutSendingDate(body: string[]): string[] {
  const isHeader = (name: RegExp, at: number): boolean =>
    body.slice(Math.max(0, at - 3), at + 4).some((line) => name.test(line));
  const sent = body.findIndex(
    (line, at) => /^(?:date|sent):/i.test(line) && isHeader(/^from:/i, at) && isHeader(/^subject:/i, at),
  );
  const isTillDated = body.slice(sent + 1).some((line) => /^\d/.test(line) && findDates(line).length > 0);
  return sent >= 0 && isTillDated ? body.toSpliced(sent, 1) : body;
}

function withHeaders(body: string[], { from, headers }: Email): string[] {
  // The parsed date is in UTC, where an evening's purchase falls on the next day.
  const day = WRITTEN_DAY.exec(headers.find(({ key }) => key === "date")?.value ?? "")?.[0];
  const isDated = body.some((line) => findDates(line).length > 0);
  const sender = from?.name.replace(/\s+/g, " ").trim();
  return [
    ...(sender && !namesVendor(body) ? [`From: ${sender}`] : []),
    ...(day && !isDated ? [`Date: ${day}`] : []),
    ...body,
  ];
}

/** Billing services attach an invoice and its receipt, which print the same amounts. */
function receiptOfPair(enclosures: Enclosure[]): Enclosure | undefined {
  const amounts = enclosures.map(({ content }) =>
    content.outcome === "text"
      ? [
          ...new Set(
            linesOf(content)
              .join(" ")
              .match(/\d\d?\d?[.,]\d\d\b/g),
          ),
        ]
          .sort()
          .join()
      : "",
  );
  const [invoice, receipt] = [/invoice/i, /receipt/i].map((word) => enclosures.find(({ name }) => word.test(name)));
  const isPair = enclosures.length === 2 && invoice && invoice !== receipt && amounts[0] && amounts[0] === amounts[1];
  return isPair ? receipt : undefined;
}

const several = (names: string[]): Unreadable =>
  unreadable(
    `The message has ${names.length} attachments (${names.slice(0, 5).join(", ")}). Save them and send each alone.`,
  );

const nameOf = ({ filename, mimeType }: Attachment): string => (filename ?? mimeType).slice(0, 80);

/** The receipt in an e-mail message: its one attachment, or else its body. */
export async function readMessage(bytes: Uint8Array, extract: Extract, forwards = 0): Promise<MessageContent> {
  if (forwards > MAX_FORWARDS) return unreadable("The message is forwarded too many times. Send the first one.");
  const email = await PostalMime.parse(bytes, { forceRfc822Attachments: true }).catch(() => null);
  if (!email) return unreadable("The message is damaged.", "Save it again, or send its receipt as a PDF.");
  const body = bodyOf(email);
  if (!Array.isArray(body)) return body;
  const hasPricedBody = isPriced(body);
  const papers = email.attachments.filter((attachment) => mayBeReceipt(attachment, hasPricedBody));
  const invoices = email.attachments.filter((attachment) => isEInvoice(bytesOf(attachment)));
  // An invoice's XML often comes with a PDF of the same invoice, which a person can look at too.
  const isDataOnly = invoices.length > 0 && papers.every(({ mimeType }) => mimeType.startsWith("image/"));
  const small = email.attachments.filter(
    ({ mimeType, filename }) => mimeType.startsWith("image/") && !LOGO_NAME.test(filename ?? ""),
  );
  // Where nothing else can be the receipt, a picture is read however small it is.
  const attachments = isDataOnly ? invoices : papers.length > 0 || hasPricedBody ? papers : small;
  if (attachments.length > MAX_ATTACHMENTS) return several(attachments.map(nameOf));

  const enclosures: Enclosure[] = [];
  for (const attachment of attachments) {
    const scan = bytesOf(attachment);
    const read = isMessage(scan) ? await readMessage(scan, extract, forwards + 1) : await extract(scan);
    // Terms and return policies come attached too.
    if (read.outcome === "text" && !isPriced(linesOf(read)) && (hasPricedBody || attachments.length > 1)) continue;
    enclosures.push({ name: nameOf(attachment), content: read.outcome === "needs_ocr" ? { scan, ...read } : read });
  }
  const chosen = enclosures.length > 1 ? receiptOfPair(enclosures) : enclosures[0];
  if (chosen) return chosen.content;
  if (enclosures.length > 1) return several(enclosures.map(({ name }) => name));
  return body.length > 0
    ? asText(withHeaders(withoutSendingDate(body), email))
    : unreadable("The message has no text and no receipt.");
}
