import type { PDFDocument } from "pdf-lib";
import type { PageFile, Pages } from "../contracts/documents.ts";
import { isRefusal, messageOf, Refusal } from "../contracts/refusal.ts";

/** With no timestamps in it, the same pages make the same bytes, and so the same document. */
const UNDATED = { updateMetadata: false };
/** A picture's pixels are laid out at about the resolution of a scan. */
const POINTS_A_PIXEL = 72 / 200;

async function open(bytes: Uint8Array): Promise<PDFDocument> {
  const { PDFDocument } = await import("pdf-lib");
  return PDFDocument.load(bytes, UNDATED).catch((error) => {
    throw new Refusal(422, `The PDF's pages cannot be copied: ${messageOf(error)}`);
  });
}

const blank = async (): Promise<PDFDocument> => (await import("pdf-lib")).PDFDocument.create(UNDATED);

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

export const pdfPages: Pages = {
  count: async (pdf) => (await open(pdf)).getPageCount(),

  async *split(pdf, parts) {
    const whole = await open(pdf);
    for (const pages of parts) {
      const part = await blank();
      await copy(
        whole,
        pages.map((page) => page - 1),
        part,
      );
      yield part.save();
    }
  },

  async join(files) {
    const joined = await blank();
    for (const file of files) {
      await append(file, joined).catch((error) => {
        throw isRefusal(error) ? error : new Refusal(422, `A page cannot be copied: ${messageOf(error)}`);
      });
    }
    return joined.save();
  },
};
