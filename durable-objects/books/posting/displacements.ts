import { ReferenceField } from "../../../src/shared/books/contracts/expenses.ts";
import {
  type Displacement,
  documentOfUrl,
  fileUrl,
  MAX_DISPLACEMENTS,
  type References,
} from "../../../src/shared/books/contracts/postings.ts";
import type { Change } from "../change.ts";
import { evidenceOf } from "../evidence.ts";
import { expenseRows } from "../expenses.ts";
import { exists } from "../query.ts";

const GRAVEST_FIRST: Displacement["fate"][] = ["lost", "overwritten", "gave_way", "moved"];

/** The references that expenses had when a change first wrote them. Null for one that it made. */
export type Earlier = Map<string, References | null>;

export function referencesOf({
  receipt_url,
  document_url,
  scanned_statement_url,
  moms_ledger,
}: References): References {
  return { receipt_url, document_url, scanned_statement_url, moms_ledger };
}

export function watchReferences(change: Change): Earlier {
  const earlier: Earlier = new Map();
  change.watch = (id, before) => {
    if (!earlier.has(id)) earlier.set(id, before && referencesOf(before));
  };
  return earlier;
}

function fateOf(sql: SqlStorage, expense_id: string, url: string): Displacement["fate"] {
  const linked = evidenceOf(sql, expense_id).filter(({ document_id }) => document_id && fileUrl(document_id) === url);
  if (linked.length > 0) return linked.some(({ kind }) => kind === "invoice") ? "gave_way" : "overwritten";
  return exists(sql, "from evidence where document_id = ?", documentOfUrl(url)) ? "moved" : "lost";
}

/** Other documents' references that are no longer where they were before this one was posted. */
export function displacedBy(sql: SqlStorage, document_id: string, earlier: Earlier): Displacement[] {
  const existing = earlier.entries().flatMap(([id, before]) => (before ? [id] : []));
  return expenseRows(sql, existing)
    .flatMap((row) =>
      ReferenceField.options.flatMap((field) => {
        const [before, after] = [earlier.get(row.id)?.[field], row[field]];
        if (!before || before === after || before === fileUrl(document_id)) return [];
        return [{ expense_id: row.id, field, before, after, fate: fateOf(sql, row.id, before) }];
      }),
    )
    .sort((a, b) => GRAVEST_FIRST.indexOf(a.fate) - GRAVEST_FIRST.indexOf(b.fate))
    .slice(0, MAX_DISPLACEMENTS);
}
