import type { Posting } from "../../../contracts/books.ts";
import type { ClaimedDocument, Reading } from "../../../contracts/documents.ts";
import { ReceiptFields } from "../../../contracts/receipt.ts";
import type { Trace } from "../../../contracts/trace.ts";
import { runTasks } from "../../../loop/kernel.ts";
import { toPurchase } from "../purchase.ts";
import type { MazdaWorld, ReceiptTask } from "../task.ts";
import type { Desk } from "./desk.ts";
import { type Outcome, readingOf } from "./outcome.ts";

export interface Receipt {
  document: ClaimedDocument;
  task: ReceiptTask;
}

/** The books have the last word: they see duplicates within the batch, which the judge could not. */
function standing({ judgement }: Trace, posting: Posting | undefined): Pick<Reading, "status"> & Partial<Reading> {
  const { verdict, failure_type, hold } = judgement;
  if (!posting) return { status: "held", reason: hold ?? "The reading is incomplete.", verdict, failure_type };
  if (posting.result === "held") {
    return { status: "held", reason: posting.reason, verdict: "needs_review", failure_type: "missed_duplicate" };
  }
  return { status: "posted", verdict, failure_type };
}

/** Reads, judges and posts one entity's receipts together. */
export async function postReceipts(desk: Desk, receipts: Receipt[]): Promise<Outcome[]> {
  const { runtime, entity, books, revision, directory, today } = desk;
  const world: MazdaWorld = { today, directories: { [entity]: directory } };
  const tasks = receipts.map(({ document, task }) => ({ subject: document.id, input: task }));
  const traces = await runTasks(runtime, { revision, mode: "live", world, tasks });

  const runs = receipts.map(({ document, task }, position) => {
    const trace = traces[position] as Trace;
    const fields = ReceiptFields.safeParse(trace.output).data ?? null;
    const purchase = fields && trace.judgement.hold === null ? toPurchase(document.id, task, fields) : null;
    return { document, kind: task.kind, trace, fields, purchase };
  });
  const purchases = runs.flatMap((run) => run.purchase ?? []);
  const postings = purchases.length > 0 ? await books.postPurchases(purchases) : [];
  const postingOf = new Map(purchases.map((purchase, position) => [purchase.document_id, postings[position]]));

  return runs.map(({ document, kind, trace, fields }) => ({
    trace,
    reading: readingOf(document, { kind, fields, run_id: trace.id, ...standing(trace, postingOf.get(document.id)) }),
  }));
}
