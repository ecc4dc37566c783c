// Each of these that fails is a defect of the application: no reading, however wrong, can cause it.

import { ReferenceField } from "../../books/contracts/expenses.ts";
import {
  type Displacement,
  fileUrl,
  type LinkShape,
  MAX_REFERENCES,
  type Standing,
} from "../../books/contracts/postings.ts";
import { formatCents } from "../../core/money.ts";
import type { Check } from "../../core/verdict.ts";
import type { PostingCall } from "../../documents/contracts/calls.ts";
import { type DocumentKind, isReadBy, type KindReadBy } from "../../finance/contracts/kinds.ts";

const MAX_EVIDENCE = 10;

/** Stated apart from the books' own table, or a mistake there would be checked against itself. */
const FIELDS: Record<Exclude<DocumentKind, KindReadBy<"none">>, ReferenceField> = {
  receipt: "receipt_url",
  invoice: "document_url",
  statement: "document_url",
  scanned_statement: "scanned_statement_url",
  moms_ledger: "moms_ledger",
};

interface Posted {
  document_id: string;
  input: PostingCall["input"];
  result: Exclude<PostingCall["result"], { result: "held" }>;
  /** Null once the document has been voided or read again: then only what was recorded at the time is checked. */
  standing: Standing | null;
  /** Why each reference that does not open is dead. */
  dead: Map<string, string>;
}

export const checkOf = (name: string, faults: string[], passed: string): Check => ({
  name,
  result: faults.length > 0 ? "fail" : "pass",
  detail: faults[0] ?? passed,
  evidence: faults.slice(1, MAX_EVIDENCE + 1),
});

const named = ({ expense_id, links }: LinkShape): string =>
  links > 1 ? `${expense_id} and ${links - 1} more` : expense_id;

function association({ document_id, input, result, standing }: Posted, field: ReferenceField): Check {
  const faults: string[] = [];
  if ("after" in result && result.result === "conflicted" && result.after[field] === fileUrl(document_id)) {
    faults.push(`The result was conflicted, yet the document took ${field} of ${result.expense_id}.`);
  }
  if (standing && standing.rows !== input.rows) {
    faults.push(`The run says that it was posted, but the books hold ${standing.rows} of its ${input.rows} entries.`);
  } else if (standing && !standing.edited && result.result !== "already_attached") {
    const [given, kept] = [input.total_cents, standing.total_cents].map(formatCents);
    if (given !== kept) faults.push(`The run posted ${given}, but the books hold ${kept} for this document.`);
    if (input.date && input.date !== standing.first_date) {
      faults.push(`The run posted the date ${input.date}, but the books hold ${standing.first_date}.`);
    }
  }
  if (standing?.unlinked) faults.push(`${standing.unlinked} of its purchases are on no expense.`);
  const borne = standing ? "and the books bear it out" : "and the document has since been withdrawn or read again";
  return checkOf("association", faults, `The result was ${result.result}, ${borne}.`);
}

function rightField({ document_id, input, result, standing }: Posted, field: ReferenceField): Check {
  const url = fileUrl(document_id);
  const others = ReferenceField.options.filter((other) => other !== field);
  const faults: string[] = [];
  if ("after" in result) {
    const { before, after, expense_id } = result;
    // An invoice gives way to a statement, and the receipts of one reimbursement share an expense.
    const mayYield = result.result !== "inserted" || input.kind === "invoice";
    if (after[field] !== url && !(mayYield && after[field])) {
      faults.push(`When it was posted, ${field} of ${expense_id} did not hold this ${input.kind}.`);
    }
    for (const other of others.filter((each) => after[each] === url && before?.[each] !== url)) {
      faults.push(`It was posted to ${other} of ${expense_id}; a ${input.kind} belongs in ${field}.`);
    }
  }
  for (const shape of standing?.shapes ?? []) {
    for (const other of others.filter((each) => shape[each] === "own" && !shape.placed)) {
      faults.push(`It is in ${other} of ${named(shape)}; a ${input.kind} belongs in ${field}.`);
    }
    if (shape[field] === "empty") faults.push(`${field} is empty on ${named(shape)}.`);
    for (const each of ReferenceField.options.filter((option) => shape[option] === "stranger")) {
      faults.push(`${each} of ${named(shape)} holds a document that is not linked to it.`);
    }
  }
  return checkOf("field", faults, `On each of its expenses, ${field} holds it or a document with a prior claim.`);
}

function rightExpense({ result, standing }: Posted): Check {
  const faults = (standing?.shapes ?? []).flatMap((shape) =>
    (["amount", "date"] as const)
      .filter((figure) => shape[figure] === "nowhere" || shape[figure] === "unexplained")
      .map((figure) => `The ${figure} of ${named(shape)} does not agree with this document, and nothing explains it.`),
  );
  if (standing && result.result === "inserted" && !standing.expense_ids.includes(result.expense_id)) {
    faults.push(`The run names the expense ${result.expense_id}, which this document has never been on.`);
  }
  const links = standing?.shapes.reduce((sum, shape) => sum + shape.links, 0) ?? 0;
  return checkOf("expense", faults, `Amounts and dates agree with the evidence. Links to expenses: ${links}.`);
}

const describe = ({ field, expense_id, before }: Omit<Displacement, "after" | "fate">, fate: string): string =>
  `${field} of ${expense_id} held ${before}, which was ${fate}.`;

function preserved({ document_id, result }: Posted): Check {
  const faults = result.displaced
    .filter(({ fate }) => fate === "lost" || fate === "overwritten")
    .map((displaced) => describe(displaced, displaced.fate));
  if ("after" in result) {
    const { expense_id } = result;
    for (const field of ReferenceField.options) {
      const before = result.before?.[field];
      if (!before || before === result.after[field] || before === fileUrl(document_id)) continue;
      if (result.displaced.some((each) => each.expense_id === expense_id && each.field === field)) continue;
      faults.push(describe({ field, expense_id, before }, "overwritten"));
    }
  }
  const moved = result.displaced.length > 0 ? ", but for those that gave way or were matched elsewhere" : "";
  return checkOf("preserved", faults, `The other references were left as they were${moved}.`);
}

function actions({ references }: Standing, dead: Posted["dead"]): Check {
  const faults = references.flatMap((url) => (dead.has(url) ? `${url} does not open: ${dead.get(url)}.` : []));
  const passed =
    references.length < MAX_REFERENCES
      ? `Each reference opens a stored file. References: ${references.length}.`
      : `The first ${MAX_REFERENCES} references each open a stored file. The nightly audit checks them all.`;
  return checkOf("actions", faults, passed);
}

export function checkBooks(posted: Posted): Check[] {
  const { input, standing, dead } = posted;
  if (isReadBy(input.kind, "none")) throw new Error(`A ${input.kind} is never posted.`);
  const field = FIELDS[input.kind];
  const recorded = [association(posted, field), rightField(posted, field), preserved(posted)];
  return standing ? [...recorded, rightExpense(posted), actions(standing, dead)] : recorded;
}
