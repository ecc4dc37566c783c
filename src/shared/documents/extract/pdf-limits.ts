// A small PDF can draw one stream or form any number of times, so its work is counted as it is done.
import { registerImageDecoders } from "unpdf";
import type { PDFDocumentProxy, PDFPageProxy } from "unpdf/pdfjs";
import type { TextItem } from "./pdf/pdf-hidden.ts";

/** The densest statement has a fifth of this on a page. */
const MAX_PAGE_CHARACTERS = 100_000;
const MAX_CHARACTERS = 4_000_000;
const MAX_STEPS = 3_000_000;

export class TooMuch extends Error {
  constructor(limit: number, what: string) {
    super(`The PDF has over ${limit.toLocaleString("en-US")} ${what}.`);
  }
}

const spentOn = new WeakMap<PDFDocumentProxy, { characters: number; steps: number }>();

/** All of a page's text, hidden or not. Throws `TooMuch`. */
export async function drawnText(pdf: PDFDocumentProxy, page: PDFPageProxy): Promise<TextItem[]> {
  const spent = spentOn.get(pdf) ?? { characters: 0, steps: 0 };
  spentOn.set(pdf, spent);
  const all: TextItem[] = [];
  const pieces = (page.streamTextContent() as ReadableStream<{ items: TextItem[] }>).getReader();
  let characters = 0;
  for (let piece = await pieces.read(); !piece.done; piece = await pieces.read()) {
    all.push(...piece.value.items);
    characters += piece.value.items.reduce((sum, { str }) => sum + str.length + 1, 0);
    if (characters > MAX_PAGE_CHARACTERS) {
      const error = new TooMuch(MAX_PAGE_CHARACTERS, "characters on a page");
      await pieces.cancel(error);
      throw error;
    }
  }
  spent.characters += characters;
  if (spent.characters > MAX_CHARACTERS) throw new TooMuch(MAX_CHARACTERS, "characters");
  // PDF.js keeps the list, with its pictures, for whoever inspects or renders the page next.
  registerImageDecoders();
  spent.steps += (await page.getOperatorList()).fnArray.length;
  if (spent.steps > MAX_STEPS) throw new TooMuch(MAX_STEPS, "drawing steps");
  return all;
}
