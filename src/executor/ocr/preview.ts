import { fileTypeFromBuffer } from "file-type";
import sharp, { type Sharp } from "sharp";
import {
  HEIC_TYPES,
  OCR_IMAGE_TYPES,
  type Rendered,
  type Unreadable,
  unreadable,
} from "../../shared/documents/contracts/executor.ts";
import { isMessage } from "../../shared/documents/extract/at-once.ts";
import { MAX_HEIC_PIXELS, openHeic } from "./heic.ts";
import { MAX_PIXELS, open } from "./picture.ts";

const LONGEST_SIDE = 2_000;

async function toJpeg(image: Sharp): Promise<Rendered> {
  const fitted = image
    .flatten({ background: "white" })
    .resize(LONGEST_SIDE, LONGEST_SIDE, { fit: "inside", withoutEnlargement: true });
  return { outcome: "picture", jpeg: await fitted.jpeg({ quality: 85 }).toBuffer() };
}

async function renderPdf(bytes: Uint8Array, page: number): Promise<Rendered | Unreadable> {
  const { renderPageAsImage } = await import("unpdf");
  const { withPdf } = await import("../../shared/documents/extract/pdf/pdf.ts");
  return withPdf(bytes, async (pdf) => {
    const { width, height } = (await pdf.getPage(page)).getViewport({ scale: 1 });
    const scale = LONGEST_SIDE / Math.max(width, height);
    return toJpeg(sharp(await renderPageAsImage(pdf, page, { scale, canvasImport: () => import("@napi-rs/canvas") })));
  });
}

async function renderHeic(bytes: Uint8Array): Promise<Rendered> {
  const photo = await openHeic(bytes);
  try {
    if (photo.width * photo.height > MAX_HEIC_PIXELS) throw new Error("It is too large.");
    return await toJpeg(open(await photo.decode()));
  } finally {
    photo.close();
  }
}

async function render(bytes: Uint8Array, page: number): Promise<Rendered | Unreadable> {
  if (isMessage(bytes)) {
    const { extractText } = await import("../../shared/documents/extract/index.ts");
    const { readMessage } = await import("../../shared/documents/extract/message.ts");
    const content = await readMessage(bytes, extractText);
    return content.outcome === "needs_ocr" ? render(content.scan, page) : unreadable("The message has no scan.");
  }
  const mime = (await fileTypeFromBuffer(bytes))?.mime ?? "";
  if (HEIC_TYPES.includes(mime)) return renderHeic(bytes);
  if (!OCR_IMAGE_TYPES.includes(mime)) return renderPdf(bytes, page);
  return toJpeg(sharp(bytes, { page: page - 1, autoOrient: true, limitInputPixels: MAX_PIXELS }));
}

/** A page, from 1, as a JPEG in the frame that its lines' boxes are fractions of. */
export const renderPage = (bytes: Uint8Array, page: number): Promise<Rendered | Unreadable> =>
  render(bytes, page).catch(() => unreadable(`The file has no page ${page} that can be drawn.`));
