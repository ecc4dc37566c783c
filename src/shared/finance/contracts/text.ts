import { z } from "zod";

/** A rectangle as fractions of the upright page, from its top left corner. */
export const Box = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
export type Box = z.infer<typeof Box>;

/** A piece of a line that stands apart. Its edges are fractions of the levelled page's width, so columns line up. */
export const Cell = z.object({ text: z.string(), left: z.number(), right: z.number() });
export type Cell = z.infer<typeof Cell>;

export const TextLine = z.object({
  text: z.string(),
  /** From 1. */
  page: z.int(),
  box: Box.optional(),
  /** From left to right; joined by two spaces they are the text. Absent where no positions are known. */
  cells: z.array(Cell).optional(),
  /** From 0 to 1; only OCR gives one. */
  confidence: z.number().optional(),
  /** OCR could not confirm the date or the total on it. */
  unsure: z.boolean().optional(),
});
export type TextLine = z.infer<typeof TextLine>;

/** Where the characters came from, and so how far a digit can be trusted. */
export const TextSource = z.enum(["text", "json", "pdf", "ocr"]);
export type TextSource = z.infer<typeof TextSource>;

export const EngineName = z.enum(["pp-ocr", "tesseract"]);
export type EngineName = z.infer<typeof EngineName>;

export const DocumentText = z
  .object({
    source: TextSource,
    engine: EngineName.optional(),
    currency: z.string().optional().describe("That a workbook's amounts are formatted in"),
    lines: z.array(TextLine),
  })
  .meta({ id: "DocumentText" });
export type DocumentText = z.infer<typeof DocumentText>;

/**
 * A slice of a string keeps the whole of it in memory, at two bytes a character if any one of them is not Latin-1.
 * Parsed anew, it stands alone and is as narrow as it can be.
 */
export const standalone = (slice: string): string => JSON.parse(JSON.stringify(slice));
