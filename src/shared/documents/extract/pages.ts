import { PDFDocument } from "pdf-lib";
import { isRefusal, messageOf, Refusal } from "../../core/refusal.ts";
import { MAX_PDF_PAGES, type PageFile } from "../contracts/documents.ts";

/** With no timestamps in it, the same pages make the same bytes, and so the same document. */
const UNDATED = { updateMetadata: false };
/** A picture's pixels are laid out at about the resolution of a scan. */
const POINTS_A_PIXEL = 72 / 200;
const PARTS_BYTES = 10_000_000;

async function open(bytes: Uint8Array): Promise<PDFDocument> {
  const pdf = await PDFDocument.load(bytes, UNDATED).catch((error) => {
    throw new Refusal(422, `The PDF's pages cannot be copied: ${messageOf(error)}`);
  });
  if (pdf.getPageCount() > MAX_PDF_PAGES) throw new Refusal(422, `The PDF has over ${MAX_PDF_PAGES} pages.`);
  return pdf;
}

const blank = (): Promise<PDFDocument> => PDFDocument.create(UNDATED);

async function copy(from: PDFDocument, indices: number[], into: PDFDocument): Promise<void> {
  for (const page of await into.copyPages(from, indices)) into.addPage(page);
}

async function append({ bytes, media_type }: PageFile, into: PDFDocument): Promise<void> {
  if (media_type === "application/pdf") {
    const pdf = await open(bytes);
    return copy(pdf, pdf.getPageIndices(), into);
  }
  if (media_type !== "image/jpeg" && media_type !== "image/png") {
    throw new Refusal(422, `Only PDFs and JPEG or PNG pictures are joined as pages, not ${media_type}.`);
  }
  const image = await (media_type === "image/png" ? into.embedPng(bytes) : into.embedJpg(bytes));
  const size = image.scale(POINTS_A_PIXEL);
  into.addPage([size.width, size.height]).drawImage(image, size);
}

export const countPages = async (pdf: Uint8Array): Promise<number> => (await open(pdf)).getPageCount();

/** The first parts, and at least one. Each has its own copy of the fonts and pictures, so all may not fit in memory. */
export async function splitPages(pdf: Uint8Array, parts: number[][]): Promise<Uint8Array[]> {
  const whole = await open(pdf);
  const made: Uint8Array[] = [];
  let size = 0;
  for (const pages of parts) {
    const part = await blank();
    await copy(
      whole,
      pages.map((page) => page - 1),
      part,
    );
    const bytes = await part.save();
    made.push(bytes);
    size += bytes.length;
    if (size > PARTS_BYTES) break;
  }
  return made;
}

export async function joinPages(files: PageFile[]): Promise<Uint8Array> {
  const joined = await blank();
  for (const file of files) {
    await append(file, joined).catch((error) => {
      throw isRefusal(error) ? error : new Refusal(422, `A page cannot be copied: ${messageOf(error)}`);
    });
  }
  return joined.save();
}
