import type { StatementOptions, StatementReading } from "../contracts/statement.ts";
import type { DocumentText } from "../contracts/text.ts";
import { withForeign } from "./currency.ts";
import { readDelimited } from "./delimited.ts";
import { readCamt } from "./formats/camt.ts";
import { readMt940 } from "./formats/mt940.ts";
import { readOfx } from "./formats/ofx.ts";
import { readQif } from "./formats/qif.ts";
import { exportFormat } from "./formats.ts";
import { readPrinted } from "./printed/read.ts";
import { parseTable } from "./table.ts";

const READERS = { ofx: readOfx, qif: readQif, mt940: readMt940, camt: readCamt };

/** A statement in any form: one of the banks' formats, a delimited table, or the text of printed pages. */
export function readStatement(text: DocumentText, options: StatementOptions): StatementReading {
  return withForeign(readByFormat(text, options), options.currency);
}

function readByFormat(text: DocumentText, options: StatementOptions): StatementReading {
  const format = exportFormat(text);
  if (format) return READERS[format](text, options);
  const table = parseTable(text);
  return (table && readDelimited(table, options, text)) ?? readPrinted(text, options);
}
