import { z } from "zod";
import { type DocumentText, EngineName } from "../../finance/contracts/text.ts";

export type Extraction = { media_type: string } & (Recognised | { outcome: "needs_ocr" } | Unreadable);

export type Recognised = { outcome: "text"; text: DocumentText };
/** Final for these bytes. The reason tells a person what to send instead; `cause` lacks advice that fits only paperwork. */
export type Unreadable = { outcome: "unreadable"; reason: string; cause?: string };
/** No fault of the file: ask again with the same bytes. */
export type Wait = { outcome: "wait"; reason: string; code?: "no_executor"; retry_after_seconds: number };

export type Rendered = { outcome: "picture"; jpeg: Uint8Array };

export type OcrResult = Recognised | Unreadable | Wait;

/** What reads pictures, and how to get a better reader. */
export const OcrEngine = z
  .object({
    engine: EngineName.nullable().describe("Null until the first picture settles it, or when no executor answers"),
    detail: z.string(),
    advice: z.string().nullable(),
  })
  .meta({ id: "OcrEngine" });
export type OcrEngine = z.infer<typeof OcrEngine>;

export const NO_OCR: OcrEngine = {
  engine: null,
  detail: "Pictures wait for OCR, since there is no executor.",
  advice: "Set MAZDA_EXECUTOR_URL to one.",
};

/** The Node service that does what a Worker cannot. */
export type Executor = {
  ocr(bytes: Uint8Array): Promise<OcrResult>;
  engine(): Promise<OcrEngine>;
  /** Draws a page, from 1, of a PDF or a picture. */
  render(bytes: Uint8Array, page: number): Promise<Rendered | Unreadable | Wait>;
};

export const MAX_OCR_BYTES = 25 * 1024 * 1024;

export const HEIC_TYPES: readonly string[] = ["image/heic", "image/heif"];
export const OCR_IMAGE_TYPES: readonly string[] = [
  "image/jpeg",
  "image/png",
  "image/webp",
  "image/tiff",
  "image/gif",
  ...HEIC_TYPES,
];

export const unreadable = (cause: string, advice?: string): Unreadable =>
  advice ? { outcome: "unreadable", reason: `${cause} ${advice}`, cause } : { outcome: "unreadable", reason: cause };
