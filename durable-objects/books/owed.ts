import { actionJob } from "../../src/shared/agents/manager/contracts/actions.ts";
import type { Evidence } from "../../src/shared/evidence.ts";
import type { ReceiptFields } from "../../src/shared/finance/contracts/receipt.ts";
import type { Case } from "../../src/shared/loop/contracts/case.ts";
import { trainerJob } from "../../src/shared/loop/contracts/reviews.ts";
import type { Trace } from "../../src/shared/loop/contracts/trace.ts";
import type { AuditEntry } from "../../src/shared/work/contracts/audit.ts";
import type { Touch } from "./learning/cases.ts";
import { deliverTouches } from "./learning/deliver.ts";

/** What the books owe D1 once a transaction has committed. */
export type Owed =
  | { type: "audit"; entry: AuditEntry }
  | { type: "action"; id: string }
  | { type: "entity"; key: string }
  | { type: "voided"; document_id: string; reason: string }
  | { type: "case"; case: Case }
  | { type: "touches"; touches: Touch[] }
  | { type: "runs"; runs: Trace[] }
  | { type: "corrected"; document_id: string; fields: ReceiptFields; expense_id: string };

const READING_AGENT = "mazda";

/** What is said of one document must arrive in order, or an older correction could overwrite a newer. */
export function topicOf(owed: Owed): string {
  if (owed.type === "audit") return owed.entry.id;
  if (owed.type === "action") return owed.id;
  if (owed.type === "entity" || owed.type === "touches" || owed.type === "runs") return owed.type;
  return owed.type === "case" ? owed.case.id : owed.document_id;
}

export async function deliver(stores: Evidence, owed: Owed): Promise<void> {
  switch (owed.type) {
    case "audit":
      return stores.audit.add([owed.entry]);
    case "action": {
      const action = await stores.actions.get(owed.id);
      return stores.jobs.add(action ? [actionJob(action)] : []);
    }
    case "entity":
      return stores.entities.add(owed.key);
    case "voided":
      await stores.cases.remove(READING_AGENT, [owed.document_id]);
      return stores.documents.markVoided(owed.document_id, owed.reason);
    case "case":
      return stores.cases.put(READING_AGENT, [owed.case]);
    case "touches":
      return deliverTouches(stores, owed.touches);
    case "runs":
      return stores.traces.add(owed.runs);
    case "corrected":
      await stores.documents.markCorrected(owed.document_id, owed.fields);
      await stores.reviews.reopen(owed.document_id);
      return stores.jobs.add([trainerJob()]);
  }
}
