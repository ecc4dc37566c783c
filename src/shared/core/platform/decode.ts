import { isAscii, isUtf8 } from "node:buffer";
import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";

/** A download may stop in the middle of a character, and the accents before it still tell. */
function isCutUtf8(bytes: Uint8Array): boolean {
  const lastStart = bytes.findLastIndex((byte) => byte < 0x80 || byte >= 0xc0);
  const before = bytes.subarray(0, lastStart);
  return isUtf8(before) && !isAscii(before);
}

/**
 * Text in UTF-8, in UTF-16 with a byte order mark, or in Windows-1252. No code page is guessed at: the light detectors take
 * "PEÑA" for Chinese or "£4.50" for Polish, and the accurate one needs a quarter of a Worker's memory.
 */
export const decodeText = (bytes: Uint8Array): string =>
  legacyHookDecode(bytes, isUtf8(bytes) || isCutUtf8(bytes) ? "utf-8" : "windows-1252");
