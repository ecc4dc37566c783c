import { messageOf } from "../shared/core/refusal.ts";
import { readDocument } from "./files.ts";

/** What `parse` makes of a file's text. Any error names the file. */
export async function fromTextFile<Value>(path: string, parse: (text: string) => Value): Promise<Awaited<Value>> {
  const { decodeText } = await import("../shared/documents/extract/decode.ts");
  try {
    const bytes = await readDocument(path);
    if (bytes.length === 0) throw new Error("It is empty.");
    return await parse(decodeText(bytes));
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`);
  }
}

export const plainText = (text: string): string => text.replace(/\r\n?/g, "\n").trim();

/** An option's text, or with a leading @ that of the file it names. */
export function textOption(given: string): Promise<string>;
export function textOption(given: string | undefined): Promise<string | undefined>;
export async function textOption(given: string | undefined): Promise<string | undefined> {
  return given?.startsWith("@") ? fromTextFile(given.slice(1), plainText) : given;
}
