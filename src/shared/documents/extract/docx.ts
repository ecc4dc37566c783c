import { strFromU8, unzipSync } from "fflate";
import { readTags } from "../../finance/tags.ts";

const BODY = "word/document.xml";
const MARGINS = /^word\/(?:footnotes|endnotes|header\d*|footer\d*)\.xml$/;
const MAX_BYTES = 20 * 1024 * 1024;
const MARKS: Record<string, string> = {
  "w:p": "\n",
  "w:tr": "\n",
  "w:br": "\n",
  "w:tab": "\t",
  "w:noBreakHyphen": "-",
};

function textOf(part: Uint8Array): string {
  const pieces: string[] = [];
  let isText = false;
  readTags([strFromU8(part)], {
    open(name): void {
      isText = name === "w:t";
    },
    text: (text) => isText && pieces.push(text),
    close(name): void {
      isText = false;
      if (Object.hasOwn(MARKS, name)) pieces.push(MARKS[name] ?? "");
    },
  });
  return pieces.join("");
}

/**
 * A Word document's body and then its notes, headers and footers, with tracked changes as if accepted. Null when it is
 * damaged or too large.
 */
export function docxText(bytes: Uint8Array): string | null {
  let size = 0;
  let parts: Record<string, Uint8Array>;
  try {
    parts = unzipSync(bytes, {
      filter({ name, originalSize }): boolean {
        if (name !== BODY && !MARGINS.test(name)) return false;
        size += originalSize;
        return size <= MAX_BYTES;
      },
    });
  } catch {
    return null;
  }
  const { [BODY]: body, ...margins } = parts;
  if (!body || size > MAX_BYTES) return null;
  const others = new Set(Object.values(margins).map((part) => textOf(part).trim()));
  return [textOf(body), ...others].filter(Boolean).join("\n\n");
}
