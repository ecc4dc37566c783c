import { Buffer } from "node:buffer";
import { consoleLogger as decoderLog } from "debug-color2/logger.js";
import { decode } from "iconv-jschardet";

// The decoder otherwise prints its tables to this log for every file that is not UTF-8.
decoderLog.enabled = false;

/** Text in UTF-8, UTF-16 with a byte order mark, or a Windows code page. Throws on bytes that fit no encoding. */
export function decodeText(bytes: Uint8Array): string {
  return String(decode(Buffer.from(bytes))).replace(/^\ufeff/, "");
}
