import { sha256 } from "../core/digest.ts";
import { Refusal } from "../core/refusal.ts";
import type { DocumentText } from "../finance/contracts/text.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { fileKey, isBeingRead, MAX_DOCUMENT_BYTES, type PageFile, type StoredDocument } from "./contracts/documents.ts";
import { plainText, type Upload } from "./contracts/paperwork.ts";
import { findDocument, receive } from "./documents.ts";
import { textKey, textOfDocument } from "./intake/text.ts";
import { refile } from "./refile.ts";

const PDF = "application/pdf";

async function bytesOf({ files }: DocumentsDeps, document: StoredDocument): Promise<Uint8Array> {
  const bytes = await files.bytes(fileKey(document.sha256));
  if (!bytes) throw new Refusal(409, `The file of ${document.id} is missing from storage. Upload it again.`);
  return bytes;
}

const textOfPages = ({ lines, ...origin }: DocumentText, pages: number[]): DocumentText => ({
  ...origin,
  lines: pages.flatMap((page, at) =>
    lines.filter((line) => line.page === page).map((line) => ({ ...line, page: at + 1 })),
  ),
});

/** Takes in each part as a document of its own. It keeps the text already read from its pages, which spares the OCR. */
export async function receiveParts(
  services: DocumentsDeps,
  whole: StoredDocument,
  parts: number[][],
): Promise<string[]> {
  const text = await services.files.json<DocumentText>(textKey(whole.sha256));
  const ids: string[] = [];
  for await (const bytes of services.pages.split(await bytesOf(services, whole), parts)) {
    const pages = parts[ids.length] ?? [];
    if (text) await services.files.putJson(textKey(await sha256(bytes)), textOfPages(text, pages));
    const name = `${whole.name.replace(/\.pdf$/i, "")} p${pages.join(",")}.pdf`;
    const { entity, account } = whole;
    ids.push((await receive(services, { bytes, entity, account, name, kind: null, media_type: PDF })).id);
  }
  return ids;
}

async function findSettled(services: DocumentsDeps, id: string): Promise<StoredDocument> {
  const document = await findDocument(services, id);
  if (isBeingRead(document)) throw new Refusal(409, `${id} is being read. Try again when that is done.`);
  if (document.replaced_by.length > 0) {
    throw new Refusal(409, `The pages of ${id} are already in the books as ${document.replaced_by.join(", ")}.`);
  }
  return document;
}

/** With no parts given, each page is one. The whole stays on file, and says nothing in the books. */
export async function split(
  services: DocumentsDeps,
  id: string,
  given: number[][] | undefined,
  actor: string,
): Promise<string[]> {
  const whole = await findSettled(services, id);
  if (whole.media_type !== PDF) throw new Refusal(422, "Only a PDF can be split. Save the scan as one.");
  const count = await services.pages.count(await bytesOf(services, whole));
  const parts = given ?? Array.from({ length: count }, (_, page) => [page + 1]);
  const named = parts.flat();
  if (count === 1) throw new Refusal(422, "It has one page, so there is nothing to split.");
  if (named.some((page) => page > count)) throw new Refusal(422, `It has only ${count} pages.`);
  if (new Set(named).size < named.length) throw new Refusal(422, "A page is named twice, and would be posted twice.");

  // Out of the books first, or its parts would be taken for second scans of it.
  await services.books(whole.entity).withdrawDocument(id, actor);
  const replaced_by = await receiveParts(services, whole, parts);
  await refile(services, id, { kind: "other", replaced_by }, { actor, action: "document.split" });
  return replaced_by;
}

async function joinedBytes(services: DocumentsDeps, documents: StoredDocument[]): Promise<Uint8Array> {
  if (documents.every(({ media_type }) => media_type?.startsWith("text/"))) {
    const texts: string[] = [];
    for (const document of documents) {
      const result = await textOfDocument(services, document, { ocr: false });
      if (result.outcome !== "text") throw new Refusal(422, `The text of ${document.id} cannot be read.`);
      texts.push(plainText(result.text));
    }
    return new TextEncoder().encode(texts.join("\n"));
  }
  const files: PageFile[] = [];
  for (const document of documents) {
    files.push({ bytes: await bytesOf(services, document), media_type: document.media_type ?? "an unread file" });
  }
  return services.pages.join(files);
}

/** Makes one document of several that are its pages, in the order given. */
export async function join(
  services: DocumentsDeps,
  ids: string[],
  kind: Upload["kind"],
  actor: string,
): Promise<string> {
  if (new Set(ids).size < ids.length) throw new Refusal(422, "A document is named twice.");
  const pages = await Promise.all(ids.map((id) => findSettled(services, id)));
  const [{ entity, account, name }] = pages as [StoredDocument];
  if (pages.some((page) => page.entity !== entity))
    throw new Refusal(422, "They are in the books of different entities.");
  if (pages.reduce((sum, page) => sum + page.size, 0) > MAX_DOCUMENT_BYTES) {
    throw new Refusal(413, "Together they are larger than 25 MB.");
  }
  const bytes = await joinedBytes(services, pages);

  // Asked one by one, so a page in a closed month stops the join; those before it go back by being read again.
  for (const [at, page] of ids.entries()) {
    await services
      .books(entity)
      .withdrawDocument(page, actor)
      .catch(async (error) => {
        for (const earlier of ids.slice(0, at)) await services.documents.change(earlier, {});
        throw error;
      });
  }
  const extension = pages[0]?.media_type?.startsWith("text/") ? "txt" : "pdf";
  const upload = { bytes, entity, account, kind, name: `${name.replace(/\.\w+$/, "")} joined.${extension}` };
  const { id } = await receive(services, upload);
  for (const page of ids) {
    await refile(services, page, { kind: "other", replaced_by: [id] }, { actor, action: "document.joined" });
  }
  return id;
}
