import type { EngineName, TextLine } from "../../shared/finance/contracts/text.ts";
import type { ModelFiles } from "./models.ts";
import type { Grey } from "./picture.ts";

/** A page's number, from 1. Only a page that is `alone` in its file has all the figures for its sums. */
export type Place = { page: number; alone: boolean };

export interface Engine {
  name: EngineName;
  /** The lines of one picture, with boxes on the picture as given. Empty when nothing on it is legible. */
  read(picture: Grey, place: Place): Promise<TextLine[]>;
}

/** PP-OCR where its models are at hand, and otherwise Tesseract. */
export async function startEngine(models: ModelFiles | null): Promise<Engine> {
  if (models) {
    const { openPpOcr, readPage } = await import("./ppocr/page.ts");
    const ppOcr = await openPpOcr(models);
    return { name: "pp-ocr", read: (picture, place) => readPage(picture, place, ppOcr) };
  }
  const tesseract = (await import("./tesseract/worker.ts")).startTesseract();
  const { readPage } = await import("./tesseract/page.ts");
  return { name: "tesseract", read: (picture, { page }) => readPage(picture, page, tesseract) };
}
