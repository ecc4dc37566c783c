import type { Purchase, ReceiptCorrection } from "../books/contracts/books.ts";
import type { Correction } from "../books/contracts/postings.ts";
import { Refusal } from "../core/refusal.ts";
import { DateOrder } from "../core/time.ts";
import type { Directory } from "../finance/contracts/directory.ts";
import { isReadBy } from "../finance/contracts/kinds.ts";
import type { ReadingBasis } from "../finance/contracts/readings.ts";
import type { ReceiptFields } from "../finance/contracts/receipt.ts";
import { teachLayouts } from "../finance/receipt/layout/teach.ts";
import { layoutsFor, receiptBasis, receiptFinding } from "../finance/receipt/reading.ts";
import { readVendor, teachableAlias } from "../finance/receipt/vendor/vendor-name.ts";
import { indexVendors, matchVendor, vendorIndexOf } from "../finance/vendors.ts";
import type { Case } from "../loop/contracts/case.ts";
import { splitOf } from "../loop/index.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import type { Document, StoredDocument } from "./contracts/documents.ts";
import { isBeingRead, isVoided } from "./contracts/documents.ts";
import { labelsOf } from "./contracts/evaluation.ts";
import { activeRevision, FIRST_WRAPPER } from "./contracts/first-wrapper.ts";
import { payeeIdentity } from "./contracts/hidden-lessons.ts";
import { MAZDA, ReceiptTask, todayOf } from "./contracts/reading.ts";
import { findDocument, showDocument } from "./documents.ts";
import { inputOfRun } from "./intake/text.ts";
import { layoutsTaughtBy } from "./reading/earlier.ts";
import { toPurchase } from "./reading/purchase.ts";
import { fetchDirectory } from "./reading/world.ts";
import { reconsider, rereadVendor } from "./reconsider.ts";

const UNREAD = { vendor: null, vendor_key: null, date: null, total_cents: null, currency: null, category: null };
const NAMES = ["vendor", "category"] as const;

function refuseUnlessCorrectable(document: StoredDocument): void {
  const { kind } = document;
  if (kind !== null && !isReadBy(kind, "purchase")) {
    throw new Refusal(
      409,
      `Only a receipt or an invoice has a reading to correct; this is a ${kind}. Answer its question, or reclassify it.`,
    );
  }
  if (isVoided(document)) {
    throw new Refusal(409, "The document is voided. Retry it first, which brings it back into the books.");
  }
  if (isBeingRead(document)) throw new Refusal(409, "The document is being read. Correct it when that is done.");
}

/** An empty correction vouches for everything that was read. */
function labelsFrom(correction: Correction, { vendor_key: _, ...reading }: ReceiptFields): Correction {
  if (Object.keys(correction).length > 0) return correction;
  return Object.fromEntries(Object.entries(reading).filter(([, value]) => value !== null));
}

/** Its payee. Two scans of a purchase with none still share its date and total. */
function identityOf({ vendor, date, total_cents }: Purchase["fields"], directory: Directory): string {
  if (!vendor) return `${date} ${total_cents}`;
  const index = vendorIndexOf(directory);
  return payeeIdentity(index.byKey.get(matchVendor(index, vendor)?.vendor_key ?? "")?.name ?? vendor);
}

async function toCase(
  services: DocumentsDeps,
  input: unknown,
  purchase: Purchase,
  labels: Correction,
  directory: Directory,
): Promise<Case> {
  const [earlier] = await services.cases.get(MAZDA, [purchase.document_id]);
  const identity = earlier?.identity ?? identityOf(purchase.fields, directory);
  return {
    id: purchase.document_id,
    identity,
    split: await splitOf(identity),
    input,
    expected: { ...labelsOf(earlier?.expected), ...labels },
    slice: ReceiptTask.parse(input).source,
    critical: earlier?.critical ?? false,
  };
}

function aliasToTeach(text: string, vendor: string | undefined, { organisation }: Directory): string | null {
  if (vendor === undefined) return null;
  const { printed } = readVendor(text, indexVendors([]), FIRST_WRAPPER.context_strategy.rules, organisation);
  return teachableAlias(text, printed, vendor);
}

/**
 * A date that a person gave no longer depends on the books' order. It answers for other documents too if it picks
 * one of two readings, and not merely the one that was in the form already.
 */
function basisOnceDated(
  services: DocumentsDeps,
  { id, fields }: StoredDocument,
  directory: Directory,
  input: unknown,
  date: string,
): ReadingBasis | null {
  const task = ReceiptTask.parse(input);
  const finding = receiptFinding(task, directory, [], todayOf(services.now()));
  const picked = DateOrder.options.find((order) => finding.example?.readings[order] === date);
  const same = date === fields?.date;
  const answered = !same && picked !== undefined && picked !== finding.shown;
  const shown = answered ? picked : same ? finding.shown : null;
  const basis = receiptBasis(id, task, directory, { ...finding, shown, assumed: null, open: false });
  return basis ? { ...basis, answered } : null;
}

async function layoutsToTeach(
  services: DocumentsDeps,
  input: unknown,
  directory: Directory,
  labels: Pick<Correction, "total_cents" | "date">,
): Promise<ReceiptCorrection["layouts"]> {
  if (!input || (labels.total_cents === undefined && labels.date === undefined)) return undefined;
  const task = ReceiptTask.parse(input);
  const { rules } = (await activeRevision(services)).wrapper.context_strategy;
  const { learn, forget } = teachLayouts(task, labels, {
    ...directory.settings,
    organisation: directory.organisation,
    today: todayOf(services.now()),
    rules,
    layouts: layoutsFor(task, directory, rules),
  });
  return learn.length + forget.length > 0 ? { learn, forget: forget.map(({ id }) => id) } : undefined;
}

/** A person fixes or confirms a reading: the books change, the vendor is taught, and the loop gets a case. */
export async function correct(
  services: DocumentsDeps,
  id: string,
  correction: Correction,
  actor: string,
): Promise<Document> {
  const books = services.books((await findDocument(services, id)).entity);
  const version = await books.documentVersion(id);
  const document = await findDocument(services, id);
  refuseUnlessCorrectable(document);
  const input = await inputOfRun(services, document);
  const { text, source } = input ? ReceiptTask.parse(input) : { text: "", source: "text" as const };

  const directory = await fetchDirectory(services, document.entity);
  const reading = document.fields ?? UNREAD;
  const labels = labelsFrom(correction, reading);
  const currency = labels.currency ?? reading.currency ?? directory.settings.currency;
  const fields = { ...reading, ...labels, currency };
  const purchase = toPurchase(
    id,
    { text, source, kind: isReadBy(document.kind, "purchase") ? document.kind : "receipt" },
    fields,
  );
  if (!purchase) {
    const missing = (["date", "total_cents"] as const).filter((field) => fields[field] === null).join(" and ");
    throw new Refusal(422, `An expense needs ${missing}, which could not be read from this document. Give it too.`);
  }

  const basis = labels.date && input ? basisOnceDated(services, document, directory, input, labels.date) : undefined;
  // To release a held document is to accept both of its figures, whichever of them she names.
  const accepted = document.status === "held" ? purchase.fields : labels;
  const layouts = await layoutsToTeach(services, input, directory, accepted);
  const corrected = await books.correctReceipt({
    purchase,
    labels,
    confirms_reading: Object.keys(correction).length === 0,
    as_shown: Object.keys(labels).length > 1 ? NAMES.filter((name) => labels[name] === reading[name]) : [],
    printed_vendor: aliasToTeach(text, labels.vendor, directory),
    case: input ? await toCase(services, input, purchase, labels, directory) : null,
    basis,
    layouts,
    version,
    actor,
  });
  // Another correction or a voiding came between, so this one is made again from what that left.
  if (!corrected) return correct(services, id, correction, actor);
  const {
    lessons,
    fields: { vendor_key },
  } = corrected;
  const ofLayout = layouts && vendor_key ? await layoutsTaughtBy(services, document, vendor_key) : [];
  if (layouts && vendor_key) await rereadVendor(services, document.entity, vendor_key);
  if (labels.date) await reconsider(services, document.entity);
  return { ...(await showDocument(services, id)), lessons: [...lessons, ...ofLayout] };
}
