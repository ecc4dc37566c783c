import { locator } from "../../src/shared/books/exchange/locate.ts";
import { readExpenses } from "../../src/shared/books/exchange/read.ts";
import { ContextRule } from "../../src/shared/core/context-rule.ts";
import { findDates } from "../../src/shared/core/dates.ts";
import { findAmounts, parseAmount } from "../../src/shared/core/money.ts";
import { MAX_DOCUMENT_BYTES, MAX_RECEIPT_CHARACTERS } from "../../src/shared/documents/contracts/documents.ts";
import { FIRST_WRAPPER } from "../../src/shared/documents/contracts/first-wrapper.ts";
import { MAX_TEXT_BYTES } from "../../src/shared/documents/extract/plain.ts";
import { findBatch } from "../../src/shared/finance/batch-scan.ts";
import { readChecks } from "../../src/shared/finance/check/read.ts";
import { classify } from "../../src/shared/finance/classify.ts";
import type { Directory } from "../../src/shared/finance/contracts/directory.ts";
import type { StatementOptions, StatementRow } from "../../src/shared/finance/contracts/statement.ts";
import type { DocumentText, TextSource } from "../../src/shared/finance/contracts/text.ts";
import { classifyRow } from "../../src/shared/finance/descriptor/classify.ts";
import { matchDescriptor } from "../../src/shared/finance/descriptor/match.ts";
import { reduceDescriptor } from "../../src/shared/finance/descriptor/reduce.ts";
import { readPayee } from "../../src/shared/finance/guess/payee.ts";
import { checkEntries, ledgerEntries } from "../../src/shared/finance/ledger/picture.ts";
import { readLedger } from "../../src/shared/finance/ledger/read.ts";
import { candidateCategoryRules } from "../../src/shared/finance/receipt/category.ts";
import { readMarks } from "../../src/shared/finance/receipt/identity.ts";
import { linesFromJson, looksLikeJson } from "../../src/shared/finance/receipt/json.ts";
import { readReceipt } from "../../src/shared/finance/receipt/reading.ts";
import { candidateRules } from "../../src/shared/finance/receipt/rules.ts";
import { totalLine } from "../../src/shared/finance/receipt/total/total-line.ts";
import { candidateVendorRules } from "../../src/shared/finance/receipt/vendor/vendor-name.ts";
import { verifyFigures } from "../../src/shared/finance/receipt/verify.ts";
import { readStatement } from "../../src/shared/finance/statement/read.ts";
import { matchVendor, vendorIndexOf, vendorKeyOf } from "../../src/shared/finance/vendors.ts";
import { verifyVendor } from "../../src/shared/finance/verifiers.ts";
import type { Reader } from "../audit.ts";
import { RULES } from "../samples/agents.ts";
import { CAMT, MT940, QIF, WALLETS } from "../samples/exports.ts";
import * as samples from "../samples/paperwork.ts";

export const DIRECTORY: Directory = {
  settings: { date_order: null, currency: "USD" },
  vendors: ["Elm Depot", "Juniper Lane Cafe", "Pebblebrook Grocery"].map((name) => ({
    vendor_key: vendorKeyOf(name),
    name,
    aliases: [],
    category: null,
  })),
  categories: [{ key: "meals", name: "Meals", functional_class: "program", parent: null }],
  organisation: "Garden Club",
};
const INDEX = vendorIndexOf(DIRECTORY);
export const FIRST_RULES = FIRST_WRAPPER.context_strategy.rules;
export const CHECKING = {
  date_order: "MDY",
  currency: "USD",
  today: "2025-07-01",
  organisation: DIRECTORY.organisation,
} as const;
const OPTIONS: StatementOptions = { ...CHECKING, layouts: {}, answer: {} };

/** The length picks the source, so that every source is tried and an input replays. */
export const sourceOf = (text: string, sources: TextSource[]): TextSource =>
  sources[text.length % sources.length] ?? "text";

export const documentOf = (text: string, source: TextSource = "text"): DocumentText => ({
  source,
  lines: text
    .split(/\r\n?|\n/)
    .map((line, at) => ({ text: line, page: source === "text" ? 1 : 1 + Math.floor(at / 12) })),
});

function receipt(text: string, source: TextSource, rules: readonly ContextRule[] = FIRST_RULES): unknown {
  const fields = readReceipt({ text, source }, DIRECTORY, rules);
  const checks = [...verifyFigures({ text, source }, fields, CHECKING), verifyVendor(text, fields, INDEX)];
  return [fields, checks, readMarks(text), totalLine(documentOf(text).lines, fields.total_cents ?? 0)];
}

function jsonReceipt(text: string): unknown {
  const read = looksLikeJson(text) ? linesFromJson(text) : null;
  if (!read || "reason" in read) return read;
  const lines = read.lines.join("\n");
  return lines.length > MAX_RECEIPT_CHARACTERS ? null : receipt(lines, read.source);
}

function statement(text: string, source?: TextSource): unknown {
  const reading = readStatement(documentOf(text, source), OPTIONS);
  const period = reading.outcome === "unreadable" ? null : reading.statement?.period;
  return [reading, { first_day: period?.from, last_day: period?.to }];
}

export function rowOf(description: string, amount_cents: number): StatementRow {
  const blank = { posted_date: null, currency: null, bank_id: null, check_number: null, account: null, line: null };
  return { ...blank, date: "2025-03-18", amount_cents, description, type: null };
}

function descriptor(description: string): unknown {
  const classes = [classifyRow(rowOf(description, -1250), "bank"), classifyRow(rowOf(description, 1250), "card")];
  const matches = [matchDescriptor(INDEX, description), matchVendor(INDEX, description)];
  return [classes, reduceDescriptor(description), matches, readPayee({ source: "bank", name: description })];
}

function underRules(text: string): unknown {
  const rules = text.split("\n").flatMap((line) => {
    const [kind, value, scope] = line.split("|");
    return ContextRule.safeParse({ kind, value, scope }).data ?? [];
  });
  return samples.RECEIPTS.map((sample) => readReceipt({ text: sample, source: "text" }, DIRECTORY, rules));
}

function picture(text: string): unknown {
  const document = documentOf(text, "ocr");
  const entries = [
    ...checkEntries(readChecks(document, "Elm Chapel"), document, OPTIONS),
    ...ledgerEntries(document, OPTIONS),
  ];
  return entries.map(({ amounts, ...entry }) => [entry, amounts.map((cents) => ({ cents }))]);
}

const lessons = (text: string): unknown => [
  candidateRules({ text, source: "text" }, { date: "2025-03-18", total_cents: 1170 }),
  candidateVendorRules(text, "Juniper Lane Cafe"),
  candidateCategoryRules(text, "meals"),
];

const { RECEIPTS, TABLES, PRINTED, OFX, LEDGERS } = samples;
const EVERY_KIND = [...RECEIPTS, ...TABLES, ...PRINTED, ...OFX, ...LEDGERS];
const FIRST_RULE_LINES = FIRST_RULES.map(({ kind, value, scope }) =>
  [kind, value, ...(scope ? [scope] : [])].join("|"),
);

export const FINANCE_READERS: Reader[] = [
  {
    name: "money",
    samples: samples.AMOUNTS,
    limit: MAX_TEXT_BYTES,
    read: (text) => [findAmounts(text), { cents: parseAmount(text) }],
  },
  { name: "dates", samples: samples.DATES, limit: MAX_TEXT_BYTES, read: findDates },
  {
    name: "receipt",
    samples: RECEIPTS,
    limit: MAX_RECEIPT_CHARACTERS,
    read: (text) => receipt(text, sourceOf(text, ["text", "ocr"])),
  },
  { name: "json-receipt", samples: samples.JSON_RECEIPTS, limit: MAX_TEXT_BYTES, read: jsonReceipt },
  {
    name: "batch-scan",
    samples: [RECEIPTS.join("\n")],
    limit: MAX_RECEIPT_CHARACTERS,
    read: (text) => findBatch(documentOf(text, "ocr"), { ...CHECKING, rules: FIRST_RULES }),
  },
  { name: "lessons", samples: RECEIPTS, limit: MAX_RECEIPT_CHARACTERS, read: lessons },
  {
    name: "rules",
    samples: [...RULES, FIRST_RULE_LINES.filter((_, at) => at % 8 === 0).join("\n")],
    limit: 200_000,
    read: underRules,
  },
  {
    name: "kind",
    samples: EVERY_KIND,
    limit: MAX_TEXT_BYTES,
    read: (text) => classify(documentOf(text, sourceOf(text, ["text", "ocr"])), DIRECTORY.organisation),
  },
  { name: "pictured-checks", samples: [...samples.CHECKS, ...LEDGERS], limit: MAX_RECEIPT_CHARACTERS, read: picture },
  { name: "descriptor", samples: samples.DESCRIPTORS, limit: MAX_TEXT_BYTES, read: descriptor },
  { name: "delimited", samples: TABLES, limit: MAX_DOCUMENT_BYTES, read: statement },
  { name: "qif", samples: QIF, limit: MAX_DOCUMENT_BYTES, read: statement },
  { name: "mt940", samples: MT940, limit: MAX_DOCUMENT_BYTES, read: statement },
  { name: "wallet", samples: WALLETS, limit: MAX_TEXT_BYTES, read: statement },
  { name: "camt", samples: CAMT, limit: MAX_DOCUMENT_BYTES, read: statement },
  { name: "ofx", samples: OFX, limit: MAX_DOCUMENT_BYTES, read: statement },
  {
    name: "printed",
    samples: PRINTED,
    limit: MAX_TEXT_BYTES,
    read: (text) => statement(text, sourceOf(text, ["text", "pdf", "ocr"])),
  },
  { name: "ledger", samples: LEDGERS, limit: MAX_TEXT_BYTES, read: (text) => readLedger(documentOf(text), OPTIONS) },
  {
    name: "import",
    samples: samples.IMPORTS,
    limit: MAX_DOCUMENT_BYTES,
    read: (text) => [
      readExpenses(documentOf(text), { ...CHECKING, date_order: null }),
      locator(["scans/a b.pdf"])(text.slice(-2_000)),
    ],
  },
];
