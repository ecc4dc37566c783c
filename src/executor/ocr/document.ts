import { fileTypeFromBuffer } from "file-type";
import sharp from "sharp";
import {
  HEIC_TYPES,
  OCR_IMAGE_TYPES,
  type Recognised,
  type Unreadable,
  unreadable,
} from "../../shared/documents/contracts/executor.ts";
import { isMessage } from "../../shared/documents/extract/at-once.ts";
import type { TextLine } from "../../shared/finance/contracts/text.ts";
import type { Engine } from "./engine.ts";
import { MAX_HEIC_PIXELS, openHeic } from "./heic.ts";
import { decodePicture, type Grey, MAX_PIXELS } from "./picture.ts";

const MAX_SCANNED_PAGES = 20;
/** About 250 dots an inch on a letter page. */
const RENDER_PIXELS = 6_000_000;

/** A page's own text, or a way to get its picture. Pictures are made one at a time, to bound memory. */
type Page = TextLine[] | (() => Promise<Grey>);

const DAMAGED = "The picture is damaged or cut off. Take or scan it again and resend it.";

async function readPages(pages: Page[], engine: Engine): Promise<Recognised | Unreadable> {
  const scans = pages.filter((page) => typeof page === "function").length;
  if (scans > MAX_SCANNED_PAGES) {
    return unreadable(
      `The file has ${scans} scanned pages; the limit is ${MAX_SCANNED_PAGES}. Send the receipt's pages alone.`,
    );
  }
  const read: TextLine[][] = [];
  for (const [index, page] of pages.entries()) {
    const content = typeof page === "function" ? await page().catch(() => null) : page;
    if (!content) return unreadable(DAMAGED);
    read.push(
      Array.isArray(content) ? content : await engine.read(content, { page: index + 1, alone: pages.length === 1 }),
    );
  }
  const lines = read.flat();
  if (lines.length === 0) return unreadable("No text can be made out in the picture. Send a sharper, closer one.");
  return { outcome: "text", text: { source: "ocr", engine: engine.name, lines } };
}

const tooLarge = ({ width, height }: { width: number; height: number }, limit: number): Unreadable =>
  unreadable(
    `The picture is ${width} by ${height} pixels; the limit is ${limit / 1e6} megapixels. Send a smaller one.`,
  );

async function readHeic(bytes: Uint8Array, engine: Engine): Promise<Recognised | Unreadable> {
  const photo = await openHeic(bytes).catch(() => null);
  if (!photo) return unreadable(DAMAGED);
  try {
    if (photo.width * photo.height > MAX_HEIC_PIXELS) return tooLarge(photo, MAX_HEIC_PIXELS);
    return await readPages([photo.decode], engine);
  } finally {
    photo.close();
  }
}

async function readAttachment(message: Uint8Array, engine: Engine): Promise<Recognised | Unreadable> {
  const { extractText } = await import("../../shared/documents/extract/index.ts");
  const { readMessage } = await import("../../shared/documents/extract/message.ts");
  const content = await readMessage(message, extractText);
  return content.outcome === "needs_ocr" ? readDocument(content.scan, engine) : content;
}

async function readImage(bytes: Uint8Array, mime: string, engine: Engine): Promise<Recognised | Unreadable> {
  const header = await sharp(bytes, { limitInputPixels: false })
    .metadata()
    .catch(() => null);
  if (!header) return unreadable(DAMAGED);
  if (header.width * header.height > MAX_PIXELS) return tooLarge(header, MAX_PIXELS);
  // A TIFF's pages are sheets of paper; a WebP's are frames of one animation.
  const length = mime === "image/tiff" ? (header.pages ?? 1) : 1;
  return readPages(
    Array.from({ length }, (_, page) => () => decodePicture(bytes, page)),
    engine,
  );
}

async function readPdf(bytes: Uint8Array, engine: Engine): Promise<Recognised | Unreadable> {
  const { renderPageAsImage } = await import("unpdf");
  const { pageFault, withPdf } = await import("../../shared/documents/extract/pdf/pdf.ts");
  const { isScan, pageLines } = await import("../../shared/documents/extract/pdf/pdf-page.ts");
  return withPdf(bytes, async (pdf) => {
    const render = async (number: number): Promise<Grey> => {
      const { width, height } = (await pdf.getPage(number)).getViewport({ scale: 1 });
      const png = await renderPageAsImage(pdf, number, {
        scale: Math.sqrt(RENDER_PIXELS / (width * height)),
        maxCanvasPixels: MAX_PIXELS,
        canvasImport: () => import("@napi-rs/canvas"),
      });
      return decodePicture(png, 0);
    };
    const pages: Page[] = [];
    try {
      for (let number = 1; number <= pdf.numPages; number++) {
        const lines = await pageLines(pdf, number);
        pages.push((await isScan(pdf, number, lines)) ? () => render(number) : lines);
        // Or every page's decoded image would stay in memory until the end.
        await pdf.cleanup();
      }
    } catch (error) {
      return pageFault(error);
    }
    return readPages(pages, engine);
  });
}

export async function readDocument(bytes: Uint8Array, engine: Engine): Promise<Recognised | Unreadable> {
  if (bytes.length === 0) return unreadable("The file is empty. Save it again and resend it.");
  const type = await fileTypeFromBuffer(bytes).catch(() => undefined);
  if (isMessage(bytes)) return readAttachment(bytes, engine);
  if (type && HEIC_TYPES.includes(type.mime)) return readHeic(bytes, engine);
  if (type && OCR_IMAGE_TYPES.includes(type.mime)) return readImage(bytes, type.mime, engine);
  if (Buffer.from(bytes.subarray(0, 1_024)).includes("%PDF-")) return readPdf(bytes, engine);
  return unreadable("The file is not a JPEG, PNG, HEIC, GIF, WebP or TIFF picture, nor a PDF.");
}
