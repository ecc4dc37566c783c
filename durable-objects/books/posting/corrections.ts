import { isDeepStrictEqual } from "node:util";
import type { ReceiptCorrection } from "../../../src/shared/books/contracts/books.ts";
import type { Learned } from "../../../src/shared/books/contracts/lessons.ts";
import type { Correction } from "../../../src/shared/books/contracts/postings.ts";
import type { ReceiptFields } from "../../../src/shared/finance/contracts/receipt.ts";
import { normalizeVendor } from "../../../src/shared/finance/vendors.ts";
import type { Case } from "../../../src/shared/loop/contracts/case.ts";
import { audit, type Change, record } from "../change.ts";
import { leafKey } from "../directory/categories.ts";
import { teachVendor } from "../directory/vendors.ts";
import { reread } from "../editing/lasting.ts";
import { type Evidence, evidenceOf, getEvidence, nextTurn, type Vouchable } from "../evidence.ts";
import { filedUnder } from "../lessons/filing.ts";
import { keepLayouts } from "../lessons/layouts.ts";
import { learned } from "../lessons/listing.ts";
import type { Source } from "../lessons/store.ts";
import { teachCategory } from "../lessons/teaching.ts";
import { asNumber, insert, only, pick, select, selectColumn } from "../query.ts";
import { corrections } from "../tables.ts";
import { withdraw } from "./documents.ts";
import { place } from "./placement.ts";
import { toFiledEvidence } from "./purchases.ts";
import { noteReading } from "./readings.ts";

type Corrected = { fields: ReceiptFields; expense_id: string } & Learned;

const FIELD_OF_LABEL: Record<keyof Correction, Vouchable> = {
  vendor: "vendor_key",
  date: "date",
  total_cents: "amount_cents",
  currency: "currency",
  category: "category",
};

function fieldsOf(change: Change, evidence: Evidence): ReceiptFields {
  const { vendor_key, date, amount_cents, currency, category } = evidence;
  const named = evidence.vouched.vendor_key ? change.directory.vendor(vendor_key)?.name : null;
  return { vendor: named ?? evidence.vendor, vendor_key, date, total_cents: amount_cents, currency, category };
}

function withCategoryKey(change: Change, labelled: Case): Case {
  const { expected } = labelled;
  if (!(expected instanceof Object && "category" in expected && typeof expected.category === "string")) return labelled;
  return {
    ...labelled,
    expected: { ...expected, category: leafKey(change.directory.get().categories, expected.category) },
  };
}

/** An unposted document as it was before its vendor was labelled: another scan of it is recognised by the printed name. */
function beforeVendorLabel(change: Change, { purchase, printed_vendor }: ReceiptCorrection): Evidence {
  const evidence = toFiledEvidence(change.directory, { ...purchase, fields: { ...purchase.fields, vendor: null } });
  return { ...evidence, vendor: printed_vendor ?? purchase.fields.vendor };
}

/** Teaches the vendor's names, and gives the key of the document's vendor. */
function teachNaming(
  change: Change,
  before: Evidence,
  labels: Correction,
  alias: string | null,
  source: Source,
): string | null {
  if (labels.vendor) return teachVendor(change, { name: labels.vendor, vendor_key: null, alias }, source);
  const { vendor_key } = before;
  const name = before.filing?.name ?? before.vendor ?? change.directory.vendor(vendor_key)?.name;
  if (!labels.category || !name || !(vendor_key || normalizeVendor(name))) return vendor_key;
  return teachVendor(change, { name, vendor_key, alias: null }, source);
}

/** The document's vendor and category after a correction, and all that a person has now vouched for. */
function relabel(change: Change, before: Evidence, labels: Correction, vendor_key: string | null): Evidence {
  const [vouched, decided] = [{ ...before.vouched }, { ...before.decided }];
  // A category that came with the wrong vendor goes with it.
  if (vendor_key !== before.vendor_key && change.directory.vendor(vendor_key)?.category) delete vouched.category;
  const turn = nextTurn(change.sql);
  for (const [label, field] of Object.entries(FIELD_OF_LABEL)) {
    const value = labels[label as keyof Correction];
    if (value === undefined) continue;
    if (field === "date" || field === "amount_cents") {
      // To confirm what the document says takes back no edit of its expense.
      const linked = evidenceOf(change.sql, before.expense_id ?? "");
      if (value === before[field] && linked.some((each) => each.decided[field] !== undefined)) continue;
      delete decided[field];
    }
    if (field === "vendor_key" && vendor_key !== before.vendor_key) delete decided.read_key;
    vouched[field] = turn;
  }
  const labelled = { ...before, category: labels.category ?? before.category, vouched, decided };
  const isRefiled = vendor_key !== before.vendor_key || labels.category !== undefined;
  return isRefiled ? filedUnder(change.directory, labelled, vendor_key) : labelled;
}

function labelsOf({ sql, directory }: Change, correction: ReceiptCorrection, current: Evidence): Correction {
  const labels = { ...correction.labels };
  const vendor = directory.vendor(current.vendor_key);
  // The books may have learned the vendor since the reading. To confirm that reading must not make a second vendor.
  if (correction.confirms_reading && vendor) {
    labels.vendor = vendor.name;
  }
  if (correction.confirms_reading && current.category && (vendor || current.filing?.lesson))
    labels.category = current.category;
  if (labels.category !== undefined) labels.category = leafKey(directory.get().categories, labels.category);
  // A form sends back what it was filled with, and that takes back no edit of the expense.
  const linked = evidenceOf(sql, current.expense_id ?? "");
  const isRenamed = linked.some(({ decided }) => decided.read_key !== undefined);
  const isRefiled = linked.some(({ vouched, category }) => vouched.category && category !== labels.category);
  if (correction.as_shown?.includes("vendor") && isRenamed) delete labels.vendor;
  if (correction.as_shown?.includes("category") && (isRenamed || isRefiled)) delete labels.category;
  return labels;
}

/** A figure that she set before, and does not name now, stays. */
function figuresOf(
  read: Evidence,
  posted: Evidence | null,
  labels: Correction,
): Pick<Evidence, "kind" | "date" | "amount_cents" | "currency"> {
  const source = (label: keyof Correction): Evidence =>
    labels[label] === undefined && posted?.vouched[FIELD_OF_LABEL[label]] ? posted : read;
  return {
    kind: read.kind,
    date: source("date").date,
    amount_cents: source("total_cents").amount_cents,
    currency: source("currency").currency,
  };
}

/** It grows whenever the document is corrected, voided or withdrawn. */
export const versionOf = (sql: SqlStorage, document_id: string): number =>
  only(
    selectColumn(
      sql,
      asNumber("count(*)"),
      "from history where subject_id = ? and subject_table in ('corrections', 'documents')",
      document_id,
    ),
  );

export function correctReceipt(change: Change, correction: ReceiptCorrection): Corrected | null {
  const { sql, directory } = change;
  const { document_id } = correction.purchase;
  if (correction.version !== undefined && correction.version !== versionOf(sql, document_id)) return null;
  const read = toFiledEvidence(directory, correction.purchase);
  const posted = getEvidence(sql, document_id);
  const labels = labelsOf(change, correction, posted ?? read);
  const figures = figuresOf(read, posted, labels);

  const [earlier] = select(
    sql,
    pick(corrections, "split", "latest"),
    "from corrections where document_id = ?",
    document_id,
  );
  const latest = JSON.stringify({ labels, figures, has_case: correction.case !== null });
  // Run again, a retried request would overrule whatever other corrections have taught since.
  if (earlier && posted?.expense_id && isDeepStrictEqual(JSON.parse(earlier.latest), JSON.parse(latest))) {
    return { fields: fieldsOf(change, posted), expense_id: posted.expense_id, lessons: [] };
  }
  const split = earlier?.split ?? correction.case?.split ?? null;
  insert(sql, corrections, { document_id, split, latest }, { replace: true });
  record(change, "corrections", document_id, earlier ?? null, { split, latest });

  if (!posted) withdraw(change, document_id);
  const before =
    posted ?? reread(change, document_id).restore(labels.vendor ? beforeVendorLabel(change, correction) : read);
  const source: Source = { teacher: split ?? "operator", case_id: document_id };
  const named = teachNaming(change, before, labels, correction.printed_vendor, source);
  const vendor_key = keepLayouts(change, correction.layouts, { vendor_key: named, name: before.vendor }, source);
  const after = { ...relabel(change, before, labels, vendor_key), ...figures };
  const expense_id = place(change, posted, after);
  const { lessons } = learned(
    change,
    labels.category ? teachCategory(change, [expense_id], labels.category, source) : [],
  );
  // The same date saved again must not take back the answer that it was the first time.
  const repeated = before.vouched.date && !before.decided.date && before.date === after.date;
  if (correction.basis !== undefined && !repeated) noteReading(change, document_id, correction.basis);

  const fields = fieldsOf(change, after);
  if (correction.case && split)
    change.owe({ type: "case", case: withCategoryKey(change, { ...correction.case, split }) });
  change.owe({ type: "corrected", document_id, fields, expense_id });
  audit(change, document_id, { labels, before: posted && fieldsOf(change, posted), after: fields, expense_id });
  return { fields, expense_id, lessons };
}
