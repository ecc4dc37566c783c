import type { StatementOptions, StatementReading } from "../../contracts/statement.ts";
import type { DocumentText } from "../../contracts/text.ts";
import { readDelimited } from "./delimited.ts";
import { isOfx, readOfx } from "./ofx.ts";
import { readPrinted } from "./printed/read.ts";
import { parseTable } from "./table.ts";

/** A statement in any form: OFX, a delimited table, or the text of printed pages. */
export function readStatement(text: DocumentText, options: StatementOptions): StatementReading {
  if (isOfx(text)) return readOfx(text, options);
  const table = parseTable(text);
  return (table && readDelimited(table, options, text.lines.length - 1)) ?? readPrinted(text, options);
}
