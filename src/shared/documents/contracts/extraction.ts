import type { Recognised, Unreadable } from "./executor.ts";

export type Extraction = { media_type: string } & (Recognised | { outcome: "needs_ocr" } | Unreadable);
