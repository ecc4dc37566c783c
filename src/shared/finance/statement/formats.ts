import type { DocumentText } from "../contracts/text.ts";

/** The exports that have a syntax of their own, unlike a table or a printed page. */
export type ExportFormat = "ofx" | "qif" | "mt940" | "camt";

const HEAD_LINES = 200;
const HEAD_WIDTH = 4_000;

/** A file is of the first format whose marks are all in its first lines. */
const MARKS: [ExportFormat, RegExp[]][] = [
  ["ofx", [/^[ \t]*OFXHEADER[ \t]*:|<\??OFX[\s>]|<STMTTRN>/im]],
  ["camt", [/<(?:\w{1,20}:)?BkToCstmr(?:Stmt|AcctRpt|DbtCdtNtfctn)(?:V01)?[\s>]/]],
  ["qif", [/^[ \t]*!(?:Type[: ]|Account[ \t]*$|(?:Option|Clear):)/im]],
  ["qif", [/^D ?\d\d?\d?\d?[-/.]/m, /^[TU]-?[\d.,]+$/m, /^\^$/m]],
  ["mt940", [/^[ \t]*:(?:6[02][FM]:[CD]|61:)\d{6}/m]],
];

export function exportFormat(text: DocumentText): ExportFormat | null {
  const head = text.lines
    .slice(0, HEAD_LINES)
    .map((line) => line.text.slice(0, HEAD_WIDTH))
    .join("\n");
  return MARKS.find(([, marks]) => marks.every((mark) => mark.test(head)))?.[0] ?? null;
}
