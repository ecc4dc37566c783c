import type { DocumentText } from "../../src/shared/finance/contracts/text.ts";

/** Text as OCR gives it. Two spaces part the cells, and a cell lies where it is typed on a page 100 characters wide. */
export function ocrText(typed: string, confidence: Record<number, number> = {}): DocumentText {
  const lines = typed.split("\f").flatMap((page, sheet) =>
    page
      .split("\n")
      .filter((line) => line.trim() !== "")
      .map((line) => {
        const cells = [...line.matchAll(/\S+(?: \S+)*/g)].map(({ 0: text, index }) => ({
          text,
          left: index / 100,
          right: (index + text.length) / 100,
        }));
        return { text: cells.map(({ text }) => text).join("  "), page: sheet + 1, cells };
      }),
  );
  return { source: "ocr", lines: lines.map((line, at) => ({ ...line, confidence: confidence[at] ?? 0.97 })) };
}
