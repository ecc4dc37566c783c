import { strFromU8, unzipSync } from "fflate";
import { Parser } from "htmlparser2";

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
  const parser = new Parser(
    {
      onopentag(name): void {
        isText = name === "w:t";
      },
      ontext: (text) => isText && parts.push(text),
      onclosetag(name): void {
        isText = false;
        if (Object.hasOwn(MARKS, name)) parts.push(MARKS[name] ?? "");
      },
    },
    { xmlMode: true },
  );
  parser.end(strFromU8(body));
  return parts.join("");
}
