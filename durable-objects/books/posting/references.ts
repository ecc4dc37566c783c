import { z } from "zod";
import type { Attached, NewReference, Referenced, Repaired } from "../../../src/shared/books/contracts/exchange.ts";
import { fileUrl } from "../../../src/shared/books/contracts/postings.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { announce, type Change } from "../change.ts";
import { addReference, moveReference } from "../editing/edits.ts";
import { currentRow } from "../expenses.ts";
import { asJson, asText, select } from "../query.ts";
import { evidence } from "../tables.ts";

/** One subrequest each in the audit, so a step stays far under a Worker's limit. */
const PAGE_DOCUMENTS = 200;

const REFERENCED = {
  document_id: asText(evidence.document_id),
  expense_ids: asJson("json_group_array(distinct expenses.id)", z.array(z.string())),
};

const grouped = (sql: SqlStorage, clause: string, ...bindings: SqlStorageValue[]): Referenced[] =>
  select(sql, REFERENCED, `from evidence ${clause}`, ...bindings);

/** A row that pays several expenses is the evidence of one, and a reference of them all. So is its ledger entry. */
export const referencedDocuments = (sql: SqlStorage, after: string): Referenced[] =>
  grouped(
    sql,
    `left join parts on parts.unit_id = match_id
     cross join expenses on expenses.id in (evidence.expense_id, parts.expense_id)
     where document_id > ? group by document_id order by document_id limit ?`,
    after,
    PAGE_DOCUMENTS,
  );

/** Line items hold no evidence of their own, so the lines of one receipt are not found here. */
export const sharedReceipts = (sql: SqlStorage): Referenced[] =>
  grouped(
    sql,
    `cross join expenses on expenses.id = expense_id
     where field = 'receipt_url' and voided = 0 and instr(receipt_url, document_id)
     group by document_id having count(distinct expense_id) > 1`,
  );

export function addReferences(change: Change, references: NewReference[]): Attached[] {
  const results = references.map((reference): Attached => {
    const { expense_id, document_id, field } = reference;
    const held = currentRow(change.sql, expense_id)[field];
    if (held === fileUrl(document_id)) return { ...reference, result: "already_attached" };
    addReference(change, expense_id, document_id, field);
    return { ...reference, result: held ? "conflicted" : "inserted" };
  });
  announce(change, "import", "Attached the files of an imported table.", { references: references.length });
  return results;
}

export function repairSharedReceipt(change: Change, document_id: string): Repaired {
  const shared = sharedReceipts(change.sql).find((scan) => scan.document_id === document_id);
  if (!shared) throw new Refusal(409, `The document ${document_id} is not the receipt of several unrelated expenses.`);
  const taken = new Set(
    shared.expense_ids.filter((id) => ![null, fileUrl(document_id)].includes(currentRow(change.sql, id).document_url)),
  );
  const moved = moveReference(change, document_id, "receipt_url", "document_url", (id) => !taken.has(id));
  announce(change, document_id, `Moved ${document_id} from receipt_url to document_url.`, { expenses: moved.length });
  const reason = "Another document holds its document_url, and is never overwritten.";
  return { moved, left: Array.from(taken, (expense_id) => ({ expense_id, reason })) };
}
