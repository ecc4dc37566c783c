// A cell that shows "€4.50" holds only 4.5. Its currency is in its format.
import { strFromU8, type Unzipped } from "fflate";
import { currencyIn } from "../../finance/statement/currency.ts";
import { shared } from "../../finance/statement/outcome.ts";
import { readTags } from "../../finance/tags.ts";

/** The codes of the formats that an XLSX's cells use. It may define others, such as its author's own currency. */
function usedFormats(styles: Uint8Array): string[] {
  const [codes, used] = [new Map<string, string>(), new Set<string>()];
  let [list, id] = ["", ""];
  readTags([strFromU8(styles)], {
    open(name): void {
      if (/(?:numFmts|Xfs|dxfs)$/.test(name)) list = name;
    },
    attribute(name, value): void {
      if (name === "numFmtId") id = value;
      if (name === "numFmtId" && list.endsWith("cellXfs")) used.add(value);
      if (name === "formatCode" && list.endsWith("numFmts")) codes.set(id, value);
    },
    text: () => {},
    close: () => {},
  });
  // A date's format has letters too, and no place for a digit.
  return [...used].flatMap((each) => codes.get(each) ?? []).filter((code) => code.includes("0.00"));
}

/** The currency that a workbook's amounts are formatted in, where that is one. */
export function formattedCurrency(parts: Unzipped): string | null {
  const { "xl/styles.xml": styles, "content.xml": content } = parts;
  const cells = content ? strFromU8(content).matchAll(/\soffice:currency="([A-Z]{3})"/g) : [];
  const marks = new Set(styles ? usedFormats(styles) : Array.from(cells, ([, code = ""]) => code));
  return shared([...marks].flatMap((mark) => currencyIn(mark.replaceAll("[$", " ")) ?? []));
}
