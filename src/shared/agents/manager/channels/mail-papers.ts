// Which parts of a message become documents, and what people are told of the rest.

import { DEFAULT_ENTITY } from "../../../books/contracts/entities.ts";
import { sha256 } from "../../../core/digest.ts";
import { receive } from "../../../documents/intake/receive.ts";
import { MAX_MAIL_ATTACHMENTS, type Mail, type MailFile } from "../contracts/channels.ts";
import type { ManagerDeps } from "../contracts/deps.ts";

export interface Papers {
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
export async function filePapers(services: ManagerDeps, mail: Mail, raw: Uint8Array, id: string): Promise<Papers> {
  const { papers, omissions } = sort(mail, raw);
  const filed = [];
  for (const { name, bytes } of papers) {
    const document = await receive(services, { bytes, name, entity: DEFAULT_ENTITY, kind: null, account: null });
    filed.push({ name, id: document.id });
  }
  await tellOperator(services, mail, id, omissions);
  const onlyLogos = ({ pictures }: Omission): boolean =>
    filed.length > 0 && mail.ornaments.every((each) => each.isNamedLogo || !pictures?.includes(each)) && !!pictures;
  return { filed, left_out: omissions.map(({ sentence }) => sentence), mayBeMissed: !omissions.every(onlyLogos) };
}
