import type { Posting } from "../../../contracts/books.ts";
import type { ClaimedDocument, Lane, Reading } from "../../../contracts/documents.ts";
import { MAX_TIMEOUTS } from "../../../contracts/model.ts";
import { ReceiptFields } from "../../../contracts/receipt.ts";
import type { Trace } from "../../../contracts/trace.ts";
import { firstStepOf, type KernelRuntime, runTasks } from "../../../loop/kernel.ts";
import { withPosting } from "../../trainer/calls.ts";
import { withCoaching } from "../../trainer/coach.ts";
import { toPurchase } from "../purchase.ts";
import type { MazdaWorld, ReceiptTask } from "../task.ts";
import { withAdvice } from "./advice.ts";
import type { Desk } from "./desk.ts";
import { forModel, held, type Outcome, readingOf, waitingForModel } from "./outcome.ts";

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
async function postReceipts(desk: Desk, runtime: KernelRuntime, receipts: Receipt[]): Promise<Outcome[]> {
  const { entity, books, revision, directory, today } = desk;
  const world: MazdaWorld = { today, directories: { [entity]: directory } };
  const tasks = await withCoaching(desk.services.reviews, receipts);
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

  return runs.map(({ document, kind, trace, fields, purchase }) => {
    if (trace.outage?.timeouts && document.attempts >= MAX_TIMEOUTS) {
      const reason = `${trace.outage.reason} It was tried ${MAX_TIMEOUTS} times. Correct it, or have it read again.`;
      return { ...held(document, reason, { kind, run_id: trace.id }), trace };
    }
    if (trace.outage) return waitingForModel(document, trace.outage);
    const posting = postingOf.get(document.id);
    const found = { kind, fields, run_id: trace.id, ...standing(trace, posting) };
    return { trace: withPosting(trace, purchase, posting), reading: readingOf(document, found) };
  });
}

/** Only the model's own lane calls a model. The others do what the rules can, and pass the rest on to it. */
export async function readReceipts(desk: Desk, receipts: Receipt[], lane: Lane): Promise<Outcome[]> {
  const { runtime } = desk;
  if (runtime.package.profile.llm === "rules") return postReceipts(desk, runtime, receipts);
  if (lane === "model") return withAdvice(desk, await postReceipts(desk, runtime, receipts));
  if (!runtime.firstLlm) return receipts.map(({ document }) => forModel(document));
  const outcomes = await postReceipts(desk, firstStepOf(runtime), receipts);
  return outcomes.map((outcome, position) =>
    outcome.trace?.judgement.hold ? forModel((receipts[position] as Receipt).document) : outcome,
  );
}
