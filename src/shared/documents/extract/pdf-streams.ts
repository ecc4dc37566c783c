// What a PDF's streams would cost PDF.js, which has no limit of its own. Those not seen here meet the reader's budget.
import { Buffer } from "node:buffer";
import { constants, inflateSync } from "node:zlib";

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
