// A small PDF can draw one stream or form any number of times, so its work is counted as it is done.

import { Buffer } from "node:buffer";
import { constants, inflateSync } from "node:zlib";
import { registerImageDecoders } from "unpdf";
import type { PDFDocumentProxy, PDFPageProxy } from "unpdf/pdfjs";
import type { TextItem } from "./pdf-hidden.ts";

// What a PDF's streams would cost PDF.js, which has no limit of its own. Those not seen here meet the reader's budget.

const MAX_STREAM_MB = 24;
const MAX_STREAMS_MB = 200;
/** A page whose letters are all outlines has a third of this. */
const MAX_STREAM_STEPS = 500_000;
/** A smaller picture is soon decoded. */
const LARGE_PIXELS = 250_000;
const MAX_DICTIONARY_BYTES = 4_096;

const PICTURE = /\/Subtype\s{0,9}\/Image\b/;
const SIDE = /\/(Width|Height)\s{1,9}(\d{1,9})(?:\s{1,9}\d{1,5}\s{1,9}(R))?/g;

type Stream = { dictionary: string; at: number; data: Buffer };

function* streamsOf(bytes: Uint8Array): Generator<Stream> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let from = 0, word = file.indexOf("stream"); word >= 0; word = file.indexOf("stream", from)) {
    const before = file.toString("latin1", Math.max(from, word - MAX_DICTIONARY_BYTES), word);
    from = word + "stream".length;
    if (!before.trimEnd().endsWith(">>")) continue;
    const dictionary = before.slice(Math.max(0, before.lastIndexOf("obj")));
    const start = from + (file.toString("latin1", from, from + 2) === "\r\n" ? 2 : 1);
    const end = file.indexOf("endstream", start);
    from = end < 0 ? file.length : end + "endstream".length;
    yield { dictionary, at: word - dictionary.length, data: file.subarray(start, from) };
  }
}

/** Null past the limit. */
function inflate({ dictionary, data }: Stream): Buffer | null {
  const options = { maxOutputLength: MAX_STREAM_MB * 2 ** 20, finishFlush: constants.Z_SYNC_FLUSH };
  let inflated = data;
  try {
    for (const _ of dictionary.matchAll(/\/Fl(?:ateDecode)?\b/g)) inflated = inflateSync(inflated, options);
  } catch (error) {
    // Any other error means that it is damaged or encrypted, or has another filter first.
    if (error instanceof RangeError) return null;
  }
  return inflated;
}

/** An operator is a word, and its operands are mostly numbers. Binary data, such as a font, has few. */
function wordsIn(data: Buffer): number {
  let words = 0;
  for (let at = 1; at < data.length; at++) {
    const [letter, next] = [(data[at - 1] as number) | 0x20, data[at]];
    if ((next === 0x20 || next === 0x0a || next === 0x0d) && letter >= 0x61 && letter <= 0x7a) words++;
  }
  return words;
}

/** The limit that its streams pass, if any. Pictures and attached files are left out, since text is read without them. */
export function streamsFault(bytes: Uint8Array): string | null {
  let total = 0;
  for (const stream of streamsOf(bytes)) {
    if (PICTURE.test(stream.dictionary) || stream.dictionary.includes("/EmbeddedFile")) continue;
    const data = inflate(stream);
    if (!data) return `A part of the PDF unpacks to over ${MAX_STREAM_MB} MB.`;
    if (wordsIn(data) > MAX_STREAM_STEPS) return "A part of the PDF has over 500,000 drawing steps.";
    total += data.length;
    if (total > MAX_STREAMS_MB * 2 ** 20) return `The PDF unpacks to over ${MAX_STREAMS_MB} MB.`;
  }
  return null;
}

/**
 * Makes each large picture eight pixels square, in place and moving no offset. Reading text needs only where a picture
 * lies and whether it has a mask, but PDF.js decodes all that it lists, and one scanned page can take 200 MB.
 */
export function shrinkPictures(bytes: Uint8Array): void {
  for (const { dictionary, at } of streamsOf(bytes)) {
    if (!PICTURE.test(dictionary)) continue;
    const sides = [...dictionary.matchAll(SIDE)].map(([, , side, reference]) =>
      reference ? LARGE_PIXELS : Number(side),
    );
    if (sides.reduce((pixels, side) => pixels * side, 1) < LARGE_PIXELS) continue;
    const shrunk = dictionary
      .replace(SIDE, (whole, name: string) => `/${name} 8`.padEnd(whole.length))
      .replace(/\/Filter\b/g, "/Unused");
    bytes.set(Buffer.from(shrunk, "latin1"), at);
  }
}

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
