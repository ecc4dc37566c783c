import { decodeText } from "../../core/platform/decode.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Unreadable } from "../../documents/contracts/executor.ts";
import { plainText } from "../../documents/contracts/paperwork.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { MAX_LIBRARY_CHARACTERS, type Shelved } from "./contracts/library.ts";

const DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const TAKES = "The library takes text, Markdown, HTML, PDF and DOCX.";

/** A reader's advice about receipts is of no use here. */
const forLibrary = ({ reason, cause }: Unreadable): string =>
  cause ? `${cause} ${TAKES} Split a long one into parts.` : reason;

async function proseOf(services: ManagerDeps, bytes: Uint8Array): Promise<string> {
  const read = await services.paperwork.textOf(bytes);
  // A receipt's reader drops the empty lines that part paragraphs, and takes a leading bracket for JSON.
  if (read.media_type === "text/plain" || read.media_type === "application/json") {
    if (bytes.length > 4 * MAX_LIBRARY_CHARACTERS) throw tooLong();
    return decodeText(bytes);
  }
  if (read.media_type === DOCX) {
    const text = await services.docxText(bytes);
    if (text === null)
      throw new Refusal(422, "The Word document is damaged, or unpacks to over 20 MB. Save it as a PDF.");
    return text;
  }
  if (read.outcome === "text") return plainText(read.text);
  if (read.outcome === "unreadable") throw new Refusal(422, forLibrary(read));
  if (read.outcome === "wait" && read.retry_after_seconds !== null) {
    throw new Refusal(503, `${read.reason} Send it again in a moment.`, read.retry_after_seconds);
  }
  throw new Refusal(422, "It is a scan, and OCR is not configured. Send it as text, or set MAZDA_EXECUTOR_URL.");
}

const tooLong = (): Refusal =>
  new Refusal(413, `It has over ${MAX_LIBRARY_CHARACTERS.toLocaleString("en-US")} characters. Split it into parts.`);

/** Only the text is kept. A file that cannot be read leaves the document of its name as it was. */
export async function shelveFile(
  services: ManagerDeps,
  { name, bytes }: { name: string; bytes: Uint8Array },
  actor: string,
): Promise<Shelved> {
  const text = (await proseOf(services, bytes)).replace(/\r\n?/g, "\n").replaceAll("\0", "").trim();
  if (text === "") throw new Refusal(422, "The file is blank. Check that it is the right one.");
  if (text.length > MAX_LIBRARY_CHARACTERS) throw tooLong();
  return services.library().shelve({ name, text }, actor);
}
