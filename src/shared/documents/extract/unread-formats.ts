// The formats that are known and not read. Each is refused by its name: read as a receipt, it could post any figure in it.

import { exportFormat } from "../../finance/statement/formats.ts";
import { type Unreadable, unreadable } from "../contracts/executor.ts";

const DOWNLOAD = "Download the account's transactions from the bank as CSV, OFX, QIF, MT940 or CAMT.053.";
const SAVE_SHEET = "Save it as XLSX or CSV.";
const SAVE_PDF = "Save it as a PDF.";
const UNPACK = "Unpack it and send the files that are in it.";
const EITHER = "Send a receipt as a PDF, a JPEG or PNG picture, or plain text, and a statement as CSV or OFX.";

type Format = [name: string, instead: string];

const refusal = ([name, instead]: Format): Unreadable => unreadable(`${name} are not read.`, instead);

/** By how their text starts. */
const TEXT_FORMATS: [RegExp, ...Format][] = [
  [/^01,[^,\n]*,[^,\n]*,\d{6},[^\n]*\n(?:88,[^\n]*\n)?02,/, "BAI2 files", DOWNLOAD],
  [/^"?!(?:HDR|TRNS|SPL|ACCNT|VEND|CUST|CLASS|INVITEM)"?[\t,]/, "QuickBooks IIF files", DOWNLOAD],
  [
    /^101[ \d]\d{9}.{10}\d{6}.{5}094101/,
    "NACHA files, which order payments and do not show that they were made,",
    DOWNLOAD,
  ],
  [/^0{5}\d{6}\d{3}05[ D] {7}/, "CODA files", DOWNLOAD],
  [/^11\d{30}[12]\d{17}/, "Norma 43 files", DOWNLOAD],
  [/^01\d{5} {4}\d{5}[A-Z ]{3}\d.{100}\r?\n0[47]/, "CFONB files", DOWNLOAD],
  [/^#FLAGGA /, "SIE files", DOWNLOAD],
  [/^(?:\{1:F\d\d|:20:.*\r?\n:\d\d[A-Z]?:)/, "SWIFT messages other than MT940 and MT942 statements", DOWNLOAD],
  [/^(?:ID;P|TABLE\r?\n0,1\r?\n)/, "SYLK and DIF spreadsheets", SAVE_SHEET],
];
const XML_FORMATS: [RegExp, ...Format][] = [
  [
    /pain\.00[18]\.|CstmrCdtTrfInitn|CstmrDrctDbtInitn/,
    "Payment orders (pain.001 and pain.008), which do not show that the money moved,",
    DOWNLOAD,
  ],
  [/urn:iso:std:iso:20022/, "ISO 20022 messages other than CAMT.052, CAMT.053 and CAMT.054", DOWNLOAD],
  [/urn:schemas-microsoft-com:office:spreadsheet/, "Excel 2003 XML files", SAVE_SHEET],
  [/<OFC>/i, "Microsoft Money OFC files", DOWNLOAD],
  [/^/, "XML files other than CAMT, OFX and electronic invoices", EITHER],
];
const XML_START = /^<(?:\?xml|!--|[\w:]{1,60}(?:\s[^<>]{0,2000})?>\s*<)/;

/** Why a file that starts with this text is not read; null for one that may be. */
export function refuseText(head: string): Unreadable | null {
  const start = head.trimStart();
  const [, ...format] = (XML_START.test(start) ? XML_FORMATS : TEXT_FORMATS).find(([mark]) => mark.test(start)) ?? [];
  if (format.length === 0) return null;
  const lines = start.split(/\r\n?|\n/).map((text) => ({ text, page: 1 }));
  return exportFormat({ source: "text", lines }) ? null : refusal(format as Format);
}

/** Such a container says what it holds only by the names inside it, which Microsoft's spells in UTF-16. */
const CONTAINED: Record<string, [inside: string, ...Format][]> = {
  cfb: [
    ["EncryptedPackage", "Office files with a password", "Save it with no password."],
    ["WordDocument", "Word DOC files", SAVE_PDF],
    ["__substg1", "Outlook MSG files", "Save the message as an EML file or a PDF."],
    ["Workbook", "Old Excel XLS files", SAVE_SHEET],
    ["", "Old Office files, such as XLS, and QuickBooks backups (QBB)", `${SAVE_SHEET} ${DOWNLOAD}`],
  ],
  zip: [
    ["Index/CalculationEngine", "Apple Numbers and Pages files", "Export it as XLSX, CSV or PDF."],
    ["xl/workbook.bin", "Excel XLSB files", SAVE_SHEET],
    ["", "ZIP files", UNPACK],
  ],
};
const BY_SIGNATURE: [start: string, ...Format][] = [
  ["\xac\x9e\xbd\x8f", "Quicken QDF files", "Export the account from Quicken as QIF."],
  ["\x00\x01\x00\x00MSISAM", "Microsoft Money files", "Export the account from Money as QIF."],
  ["\x45\x86\x00\x00\x06\x00", "QuickBooks backups (QBB)", DOWNLOAD],
];
const INSTEAD: [RegExp, string][] = [
  [/^(?:doc[xm]|od[tp]|rtf|pptx|pages)$/, SAVE_PDF],
  [/^(?:numbers|ots|xlt[xm])$/, SAVE_SHEET],
  [/^(?:7z|rar|gz|tar|tar\.gz|bz2|xz)$/, UNPACK],
];

function holds(bytes: Uint8Array, name: string, stride: number): boolean {
  const codes = [...name].map((letter) => letter.charCodeAt(0));
  return bytes.some((_, start) => codes.every((code, offset) => bytes[start + offset * stride] === code));
}

/** Why a file that is not text is not read. `extension` is its type's, where its signature tells that. */
export function refuseBinary(bytes: Uint8Array, extension: string | undefined): Unreadable {
  const head = String.fromCharCode(...bytes.subarray(0, 16));
  const [, ...known] =
    CONTAINED[extension ?? ""]?.find(([inside]) => holds(bytes, inside, extension === "cfb" ? 2 : 1)) ??
    BY_SIGNATURE.find(([start]) => head.startsWith(start)) ??
    [];
  if (known.length > 0) return refusal(known as Format);
  if (!extension) {
    return unreadable(
      "The file is not text that can be decoded, nor a known kind of picture. Send a PDF, a JPEG or PNG picture, or text saved as UTF-8.",
    );
  }
  const instead = INSTEAD.find(([extensions]) => extensions.test(extension))?.[1] ?? EITHER;
  return refusal([`${extension.toUpperCase()} files`, instead]);
}
