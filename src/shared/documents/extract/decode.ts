import { isAscii } from "node:buffer";
import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import { chardet } from "jschardet";

/** Given every encoding to choose from, the detector takes the one accent on a short receipt for another alphabet. */
const includeEncodings = ["ascii", "utf-8", "cp1252"];

/** Text in UTF-8, UTF-16 with a byte order mark, or Windows-1252. Bytes that are not text come out as U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  // All three encodings read these bytes alike.
  if (isAscii(bytes) && !bytes.includes(0)) return legacyHookDecode(bytes);
  // A long statement's first accent may be in its last row.
  const { encoding } = chardet.detect(bytes, { includeEncodings, maxBytes: Number.MAX_SAFE_INTEGER });
  return legacyHookDecode(bytes, encoding ?? undefined);
}
