import { strFromU8, unzipSync } from "fflate";
import { readTags } from "../../finance/tags.ts";

const BODY = "word/document.xml";
const MAX_BODY_BYTES = 20 * 1024 * 1024;
const MARKS: Record<string, string> = {
  "w:p": "\n",
  "w:tr": "\n",
  "w:br": "\n",
  "w:tab": "\t",
  "w:noBreakHyphen": "-",
};

/** A Word document's body, with tracked changes as if accepted. Null when it is damaged or too large. */
export function docxText(bytes: Uint8Array): string | null {
  let body: Uint8Array | undefined;
  try {
    body = unzipSync(bytes, { filter: ({ name, originalSize }) => name === BODY && originalSize <= MAX_BODY_BYTES })[
      BODY
    ];
  } catch {
    return null;
  }
  if (!body) return null;
  const parts: string[] = [];
  let isText = false;
  readTags([strFromU8(body)], {
    open(name): void {
      isText = name === "w:t";
    },
    text: (text) => isText && parts.push(text),
    close(name): void {
      isText = false;
      if (Object.hasOwn(MARKS, name)) parts.push(MARKS[name] ?? "");
    },
  });
  return parts.join("");
}
