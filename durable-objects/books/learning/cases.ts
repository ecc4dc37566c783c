// What a person says of a payment is a case for the agent. A case is worked out from the evidence as her change leaves
// it, so no edit has to report itself, and an undo takes the case back.
import { payeeIdentity } from "../../../src/shared/documents/contracts/hidden-lessons.ts";
import type { PaymentLabels, PaymentTask } from "../../../src/shared/documents/contracts/payments.ts";
import { isReadBy } from "../../../src/shared/finance/contracts/kinds.ts";
import { reduceDescriptor } from "../../../src/shared/finance/descriptor/reduce.ts";
import { isRow } from "../../../src/shared/finance/matching/claims.ts";
import type { Change } from "../change.ts";
import { type Evidence, evidenceBy, evidenceOf, unitOf } from "../evidence.ts";
import { payeeOf } from "../lessons/filing.ts";
import type { Owed } from "../owed.ts";
import { asText, exists, insert, orNull, select, selectColumn } from "../query.ts";
import { cases } from "../tables.ts";
import { subjectOf, taskOf } from "./payments.ts";

/** With no labels the case is taken back. With no `input` it is a receipt's, whose text the books do not have. */
export interface Touch {
  id: string;
  identity: string;
  input: PaymentTask | null;
  labels: PaymentLabels;
}

/** Of one change, which also makes only one new case for each payee. */
const MOST_NEW_CASES = 200;

const SAID = [
  "->> 'vouched' ->> 'category'",
  "->> 'vouched' ->> 'vendor_key'",
  "->> 'decided' ->> 'flow'",
  "->> 'decided' ->> 'paid_by'",
];
const isSaid = (image: string): string => `coalesce(${SAID.map((path) => `${image} ${path}`).join()}) is not null`;
const differs = [...SAID, "->> 'category'", "->> 'vendor_key'"].map((path) => `before ${path} is not after ${path}`);

const WRITTEN = {
  id: asText("coalesce(after, before) ->> 'id'"),
  unit_id: asText("coalesce(after, before) ->> 'unit_id'"),
  tied: orNull(asText("after ->> 'decided' ->> 'paid_by'")),
  untied: orNull(asText("before ->> 'decided' ->> 'paid_by'")),
};
const BY_THE_CHANGE = `from journal where change_id = ? and subject_table = 'evidence'
  and (${isSaid("before")} or ${isSaid("after")}) and (${differs.join(" or ")}) order by seq`;

function labelsOf({ sql, directory }: Change, lead: Evidence): PaymentLabels {
  const sightings = isRow(lead) ? unitOf(sql, lead.unit_id) : [lead];
  const last = (field: "category" | "vendor_key"): string | null =>
    sightings
      .filter(({ vouched }) => vouched[field])
      .sort((a, b) => (b.vouched[field] ?? 0) - (a.vouched[field] ?? 0))[0]?.[field] ?? null;
  // To say that a row pays a purchase, as in answer to a note, is to say that it is spending.
  const isTied = (): boolean =>
    evidenceOf(sql, lead.expense_id ?? "").some(({ decided }) => sightings.some(({ id }) => id === decided.paid_by));
  const decided = sightings.find(({ decided }) => decided.flow && !decided.split)?.decided.flow;
  const flow = decided ?? (isRow(lead) && isTied() ? lead.flow : null);
  if (flow === "transfer" || flow === "deposit") return { flow };
  const category = last("category");
  // A typed expense has no other text than the name that she gave it.
  const vendor = lead.kind !== "entry" && directory.vendor(last("vendor_key"))?.name;
  return { ...(flow && flow !== "unsorted" && { flow }), ...(vendor && { vendor }), ...(category && { category }) };
}

function identityOf({ sql, directory }: Change, lead: Evidence): string {
  const named = [lead, ...evidenceOf(sql, lead.expense_id ?? "")]
    .map((each) => directory.vendor(payeeOf(each))?.name ?? each.filing?.name ?? each.vendor)
    .find(Boolean);
  const text = lead.description ?? "";
  return payeeIdentity(named ?? reduceDescriptor(text) ?? text.replace(/\d/g, ""));
}

const takenBack = (id: string): Touch => ({ id, identity: "", input: null, labels: {} });

const inMessages = (touches: Touch[]): Owed[] =>
  Array.from({ length: Math.ceil(touches.length / MOST_NEW_CASES) }, (_, at) => ({
    type: "touches",
    touches: touches.slice(at * MOST_NEW_CASES, (at + 1) * MOST_NEW_CASES),
  }));

/** For books that are erased. A voided expense still has its case. */
export const allTakenBack = (sql: SqlStorage): Owed[] =>
  inMessages(selectColumn(sql, cases.id, "from _cases").map(takenBack));

/** Call at the end of a person's change. */
export function oweCases(change: Change): void {
  const { sql } = change;
  const written = select(sql, WRITTEN, BY_THE_CHANGE, change.id);
  if (written.length === 0) return;
  const ids = new Set(written.flatMap(({ id, tied, untied }) => [id, tied ?? id, untied ?? id]));
  const present = evidenceBy(sql, "id", ids);
  const isKnown = (id: string): boolean => exists(sql, "from _cases where id = ?", id);
  const touches = new Map<string, Touch>();
  const payees = new Set<string>();

  const left = ids.difference(new Set(present.map(({ id }) => id)));
  for (const { id, unit_id } of written.filter(({ id }) => left.has(id))) {
    const gone = [`${id}@${change.entity}`, ...(unitOf(sql, unit_id).length === 0 ? [unit_id] : [])];
    for (const id of gone.filter(isKnown)) touches.set(id, takenBack(id));
  }
  for (const lead of present) {
    const isDocument = isReadBy(lead.kind, "purchase");
    // A correction makes its document's case itself.
    if (isDocument ? change.action === "document.corrected" : !isRow(lead) && lead.kind !== "entry") continue;
    const id = isDocument ? lead.id : subjectOf(change, lead);
    const isNew = !isKnown(id) && !(isDocument && exists(sql, "from corrections where document_id = ?", id));
    if (touches.has(id) || (isNew && payees.size >= MOST_NEW_CASES)) continue;
    const identity = identityOf(change, lead);
    if (isNew && payees.has(identity)) continue;
    const labels = labelsOf(change, lead);
    if (Object.keys(labels).length > 0) payees.add(identity);
    else if (isNew) continue;
    touches.set(id, { id, identity, input: isDocument ? null : taskOf(change, lead), labels });
  }

  const all = [...touches.values()];
  for (const { id, labels } of all) {
    if (Object.keys(labels).length > 0) insert(sql, cases, { id }, { replace: true });
    else sql.exec("delete from _cases where id = ?", id);
  }
  for (const owed of inMessages(all)) change.owe(owed);
}
