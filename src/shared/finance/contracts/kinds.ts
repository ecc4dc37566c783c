import { z } from "zod";

/** Which reader intake hands a document to. With `none` it is only filed. */
type Reader = "purchase" | "statement" | "ledger" | "none";

interface Kind {
  /** In a list or a menu. */
  name: string;
  /** Within a sentence. */
  noun: string;
  reader: Reader;
  /** The field of an expense that links to such a document. */
  field: string | null;
  /** Where the documents of one expense disagree, the lowest rank wins. */
  rank: number;
  /** Files in a folder of this name are sent as this kind. */
  folder?: string;
}

/** Every kind of document. The API's enum, intake's choice of reader and the books' links all follow from this. */
export const DOCUMENT_KINDS = {
  receipt: { name: "Receipt", noun: "receipt", reader: "purchase", field: "receipt_url", rank: 1, folder: "receipts" },
  invoice: { name: "Invoice", noun: "invoice", reader: "purchase", field: "document_url", rank: 2 },
  statement: {
    name: "Statement",
    noun: "statement",
    reader: "statement",
    field: "document_url",
    rank: 3,
    folder: "bank_statements",
  },
  scanned_statement: {
    name: "Scanned statement",
    noun: "scanned statement",
    reader: "statement",
    field: "scanned_statement_url",
    rank: 4,
    folder: "scanned_statements",
  },
  moms_ledger: {
    name: "Mom's ledger",
    noun: "ledger",
    reader: "ledger",
    field: "moms_ledger",
    rank: 5,
    folder: "ledger_documents",
  },
  tax_document: { name: "Tax document", noun: "tax document", reader: "none", field: null, rank: 6 },
  other: { name: "Other", noun: "document", reader: "none", field: null, rank: 6 },
} as const satisfies Record<string, Kind>;

export type DocumentKind = keyof typeof DOCUMENT_KINDS;
export type KindReadBy<Which extends Reader> = {
  [Each in DocumentKind]: (typeof DOCUMENT_KINDS)[Each]["reader"] extends Which ? Each : never;
}[DocumentKind];

const isDocumentKind = (word: string): word is DocumentKind => Object.hasOwn(DOCUMENT_KINDS, word);
export const DocumentKind = z.enum(Object.keys(DOCUMENT_KINDS).filter(isDocumentKind));
export const aboutKind = (kind: DocumentKind): Kind => DOCUMENT_KINDS[kind];

export const isReadBy = <Which extends Reader>(
  kind: string | null | undefined,
  ...readers: Which[]
): kind is KindReadBy<Which> =>
  typeof kind === "string" && isDocumentKind(kind) && readers.some((reader) => reader === DOCUMENT_KINDS[kind].reader);

export const kindsReadBy = <Which extends Reader>(reader: Which): KindReadBy<Which>[] =>
  DocumentKind.options.filter((kind) => isReadBy(kind, reader));

/** The same as a list for SQL's `in`. */
export const sqlKinds = (reader: Reader): string => `('${kindsReadBy(reader).join("', '")}')`;
