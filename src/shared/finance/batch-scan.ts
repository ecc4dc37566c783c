import type { DocumentText } from "./contracts/text.ts";
import { readMarks } from "./receipt/identity.ts";
import { type Figures, type ReadingOptions, readFigures } from "./receipt/rules.ts";
import { readVendor } from "./receipt/vendor/vendor-name.ts";
import { type VerifyOptions, verifyFigures } from "./receipt/verify.ts";
import { indexVendors, likeVendor } from "./vendors.ts";

const CONTINUED = /\bpage\s?[2-9]\d?\s?(of|\/)\s?\d|\bcontinued\b|\b(carried|brought) forward\b/i;

type Options = ReadingOptions & VerifyOptions;
type Purchase = Figures & { page: number; vendor: string | null; numbers: string[]; confirmed: boolean };

function purchaseOn(page: number, text: string, source: DocumentText["source"], options: Options): Purchase | null {
  const figures = readFigures({ text, source }, options);
  if (figures.total_cents === null || figures.date === null || CONTINUED.test(text)) return null;
  const confirmed = verifyFigures({ text, source }, figures, options).every((check) => check.result === "pass");
  const { printed } = readVendor(text, indexVendors([]), options.rules);
  return { page, vendor: printed, ...figures, numbers: readMarks(text).numbers, confirmed };
}

/** A bill and its card slip, or an invoice and its remittance page, are two pages about one purchase. */
function related(a: Purchase, b: Purchase): boolean {
  if (a.numbers.some((number) => b.numbers.includes(number))) return true;
  const oneVendor = a.vendor === null || b.vendor === null || likeVendor(a.vendor, b.vendor);
  return a.date === b.date && (oneVendor || a.total_cents === b.total_cents);
}

/**
 * Whether a file is a stack of receipts that went through the scanner together. `pages` are those that each show a
 * purchase of their own, and `certain` says that every page does, so the file can be cut without asking.
 */
export function findBatch(
  { source, lines }: DocumentText,
  options: Options,
): { pages: number[]; certain: boolean } | null {
  const pages = [...Map.groupBy(lines, (line) => line.page)];
  if (pages.length < 2) return null;
  const found = pages.flatMap(
    ([page, own]) => purchaseOn(page, own.map((line) => line.text).join("\n"), source, options) ?? [],
  );
  const apart = found.filter((purchase, at) => !found.slice(0, at).some((earlier) => related(earlier, purchase)));
  if (apart.length < 2) return null;
  // A page on which OCR found nothing leaves a gap in the numbers, and must not be cut away unseen.
  const certain = apart.length === pages.at(-1)?.[0] && apart.every((purchase) => purchase.confirmed);
  return { pages: apart.map((purchase) => purchase.page), certain };
}
