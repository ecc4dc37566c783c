import type { Posting } from "../../books/contracts/books.ts";
import { lessonsOfKind } from "../../finance/contracts/lessons.ts";
import { ReceiptFields } from "../../finance/contracts/receipt.ts";
import { guessPayment } from "../../finance/guess/guess.ts";
import { layoutsUsed, receiptBasis, receiptFinding } from "../../finance/receipt/reading.ts";
import { readVendor } from "../../finance/receipt/vendor/vendor-name.ts";
import { suspectedDuplicate } from "../../finance/receipt/verdict.ts";
import { vendorIndexOf } from "../../finance/vendors.ts";
import type { Task } from "../../loop/contracts/agent-package.ts";
import { MAX_TIMEOUTS } from "../../loop/contracts/model.ts";
import type { Reviews } from "../../loop/contracts/reviews.ts";
import type { Trace } from "../../loop/contracts/trace.ts";
import { firstStepOf, type KernelRuntime, runTasks } from "../../loop/index.ts";
import { withPosting } from "../contracts/calls.ts";
import type { ClaimedDocument, Lane, Reading, StoredDocument } from "../contracts/documents.ts";
import type { MazdaWorld, ReceiptTask } from "../contracts/reading.ts";
import { restsOn } from "../reading/grounds.ts";
import { toPurchase } from "../reading/purchase.ts";
import { withAdvice } from "./advice.ts";
import type { Desk } from "./outcome.ts";
import { forModel, held, type Outcome, readingOf, waitingForModel } from "./outcome.ts";

/**
 * Each document's task, with the coaching that its last run was promised. A coached run is an ordinary one in every
 * other way, so it is judged, metered and put off by an outage like any other.
 */
export async function withCoaching(
  reviews: Reviews,
  receipts: { document: StoredDocument; task: unknown }[],
): Promise<Task[]> {
  const lastRuns = receipts.flatMap(({ document }) => document.run_id ?? []);
  const found = lastRuns.length > 0 ? await reviews.get(lastRuns) : [];
  return receipts.map(({ document, task }) => {
    const review = found.find(({ id }) => id === document.run_id);
    // A reading that ends is the document's last run, so only one that was cut short is begun again under its key.
    const key = JSON.stringify([document.id, document.received_at, document.run_id, document.kind]);
    const plain = { subject: document.id, key, input: task };
    if (!review?.next_attempt) return plain;
    return { ...plain, coaching: { attempt: review.next_attempt, run_id: review.id, advice: review.coaching } };
  });
}

export interface Receipt {
  document: ClaimedDocument;
  task: ReceiptTask;
}

const heldFor = (reason: string, duplicate_of: string | undefined): Pick<Reading, "status"> & Partial<Reading> => ({
  status: "held",
  reason,
  ...(duplicate_of && { reason_code: "duplicate", duplicate_of }),
});

/** The books have the last word: they see duplicates within the batch, which the judge could not. */
function standing({ judgement }: Trace, posting: Posting | undefined): Pick<Reading, "status"> & Partial<Reading> {
  const { verdict, failure_type, hold } = judgement;
  if (!posting)
    return { ...heldFor(hold ?? "The reading is incomplete.", suspectedDuplicate(judgement)), verdict, failure_type };
  if (posting.result === "held") {
    return {
      ...heldFor(posting.reason, posting.duplicate_of),
      verdict: "needs_review",
      failure_type: posting.duplicate_of ? "missed_duplicate" : "other",
    };
  }
  return { status: "posted", verdict, failure_type };
}

/** Reads, judges and posts one entity's receipts together. */
async function postReceipts(desk: Desk, runtime: KernelRuntime, receipts: Receipt[]): Promise<Outcome[]> {
  const { entity, books, revision, directory, today } = desk;
  const world: MazdaWorld = { today, directories: { [entity]: directory } };
  const { rules } = revision.wrapper.context_strategy;
  const tasks = await withCoaching(desk.services.reviews, receipts);
  const traces = await runTasks(runtime, { revision, mode: "live", world, tasks });

  const merged = new Set(lessonsOfKind(directory.lessons, "merged_key").map(({ vendor_key }) => vendor_key));
  const runs = receipts.map(({ document, task }, position) => {
    const trace = traces[position] as Trace;
    const fields = ReceiptFields.safeParse(trace.output).data ?? null;
    const purchase = fields && trace.judgement.hold === null ? toPurchase(document.id, task, fields) : null;
    if (!purchase) return { document, task, trace, fields, purchase };
    const guess = guessPayment({ source: "receipt", name: purchase.fields.vendor, text: task.text }, directory, rules);
    const lessons = layoutsUsed(task, directory, rules);
    const printed_as =
      merged.has(fields?.vendor_key ?? "") &&
      readVendor(task.text, vendorIndexOf(directory), rules, directory.organisation).printed;
    const marks = { ...purchase.marks, ...(printed_as && { printed_as }), ...(lessons.length > 0 && { lessons }) };
    return {
      document,
      task,
      trace,
      fields,
      purchase: { ...purchase, marks, guess, anew: document.reclassified, mends: document.by_rule },
    };
  });
  const purchases = runs.flatMap((run) => run.purchase ?? []);
  const postings = purchases.length > 0 ? await books.postPurchases(purchases) : [];
  const postingOf = new Map(purchases.map((purchase, position) => [purchase.document_id, postings[position]]));

  return runs.map(({ document, task, trace, fields, purchase }) => {
    const { kind } = task;
    if (trace.outage?.timeouts && document.attempts >= MAX_TIMEOUTS) {
      const reason = `${trace.outage.reason} It was tried ${MAX_TIMEOUTS} times. Correct it, or have it read again.`;
      return { ...held(document, reason, { kind, run_id: trace.id }), trace };
    }
    if (trace.outage) return waitingForModel(document, trace.outage);
    const posting = postingOf.get(document.id);
    const category = (posting?.result !== "held" && posting?.taught_category) || (fields?.category ?? null);
    const found = { kind, fields: fields && { ...fields, category }, run_id: trace.id, ...standing(trace, posting) };
    if (found.status === "posted") found.rests_on = restsOn(task, trace.judgement, { directory, rules, today });
    const finding = receiptFinding(task, directory, rules, today);
    // A held receipt's date may be misread, so it is no evidence for others.
    const basis = receiptBasis(
      document.id,
      task,
      directory,
      found.status === "posted" ? finding : { ...finding, shown: null },
    );
    return { trace: withPosting(trace, purchase, posting), reading: readingOf(document, found), basis };
  });
}

/**
 * A corrected receipt comes back only because its date order changed. Read again, it would lose what the person gave,
 * so its date alone is turned round. Where the books no longer know an order it stays as it was.
 */
async function turnDate({ books, directory, revision, today }: Desk, { document, task }: Receipt): Promise<Outcome> {
  const { run_id, verdict, failure_type, fields: read } = document;
  const finding = receiptFinding(task, directory, revision.wrapper.context_strategy.rules, today);
  const { example, assumed } = finding;
  const turns = example && assumed && Object.values(example.readings).includes(read?.date ?? "");
  const fields = read && turns ? { ...read, date: example.readings[assumed] } : read;
  const purchase = fields && toPurchase(document.id, task, fields);
  const [posting] = purchase ? await books.postPurchases([{ ...purchase, anew: true }]) : [];
  const end =
    posting?.result === "held" ? { ...heldFor(posting.reason, posting.duplicate_of), fields: read } : { fields };
  const reading = readingOf(document, { status: "posted", run_id, verdict, failure_type, ...end });
  return { reading, basis: receiptBasis(document.id, task, directory, finding) };
}

/** Only the model's own lane calls a model. The others do what the rules can, and pass the rest on to it. */
async function readUncorrected(desk: Desk, receipts: Receipt[], lane: Lane): Promise<Outcome[]> {
  const { runtime } = desk;
  if (runtime.package.profile.llm === "rules") return postReceipts(desk, runtime, receipts);
  if (lane === "model") return withAdvice(desk, await postReceipts(desk, runtime, receipts));
  if (!runtime.firstLlm) return receipts.map(({ document }) => forModel(document));
  const outcomes = await postReceipts(desk, firstStepOf(runtime), receipts);
  return outcomes.map((outcome, position) =>
    outcome.trace?.judgement.hold ? forModel((receipts[position] as Receipt).document) : outcome,
  );
}

export async function readReceipts(desk: Desk, receipts: Receipt[], lane: Lane): Promise<Outcome[]> {
  const corrected = receipts.filter(({ document }) => document.corrected);
  const turned = await Promise.all(corrected.map((receipt) => turnDate(desk, receipt)));
  return [
    ...turned,
    ...(await readUncorrected(
      desk,
      receipts.filter(({ document }) => !document.corrected),
      lane,
    )),
  ];
}
