import pLimit from "p-limit";
import { isRefusal } from "../../core/refusal.ts";
import type { Directory } from "../../finance/contracts/directory.ts";
import { lessonsOfKind } from "../../finance/contracts/lessons.ts";
import { ruledOrder } from "../../finance/receipt/rules.ts";
import type { Runtime } from "../../loop/contracts/runtime.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import type { ClaimedDocument, Lane, Parcel, Reading } from "../contracts/documents.ts";
import { MAX_RECEIPT_CHARACTERS } from "../contracts/documents.ts";
import { OverBudget } from "../contracts/reader.ts";
import { reconsider } from "../reconsider.ts";
import { withdrawVoided } from "../refile.ts";
import { type Desk, givenUp, held, type Outcome, openDesk, stumbled } from "./outcome.ts";
import { mayAsk, payeesJob } from "./payees.ts";
import { type Receipt, readReceipts } from "./receipts.ts";
import { route } from "./route.ts";

/** A Worker has six connections and 128 MB: small files are fetched side by side, and then larger ones one at a time. */
const SMALL_BYTES = 1_000_000;
const CONNECTIONS = 6;
/** A photo's bytes only pass through to the executor, whose cores stand idle unless it has several. */
const PHOTO_BYTES = 8_000_000;
const PHOTOS_AT_ONCE = 3;

const failAll =
  (documents: ClaimedDocument[]) =>
  (error: unknown): Outcome[] =>
    documents.map((document) => stumbled(document, error));

/** Posting a new reading replaces the old one. Where nothing was posted, the old one is taken out here. */
async function withdrawOld({ books }: Desk, document: ClaimedDocument, outcome: Outcome): Promise<Outcome> {
  const { reading } = outcome;
  if (!reading || document.corrected || outcome.inBooks || (reading.status === "posted" && reading.run_id !== null))
    return outcome;
  try {
    await books.withdrawDocument(document.id, "reclassification");
    return outcome;
  } catch (error) {
    if (!isRefusal(error)) return stumbled(document, error);
    const reason = `It would now be read differently, but stays in the books as it was. ${error.message}`;
    return { ...held(document, reason), basis: outcome.basis };
  }
}

/** Receipts are read and judged without a pause, so a batch of long ones would keep the thread from all else. */
function inRounds(receipts: Receipt[]): Iterable<Receipt[]> {
  let characters = 0;
  return Map.groupBy(receipts, ({ task }) => {
    characters += task.text.length;
    return Math.floor(characters / MAX_RECEIPT_CHARACTERS);
  }).values();
}

async function readAll(desk: Desk, documents: ClaimedDocument[], lane: Lane): Promise<Outcome[]> {
  const routeSafely = (document: ClaimedDocument): Promise<Outcome | Receipt> =>
    route(desk, document, lane).catch((error) => {
      if (error instanceof OverBudget) return givenUp(document, error.message);
      return isRefusal(error) ? held(document, error.message) : stumbled(document, error);
    });
  const [small, large] = [pLimit(lane === "scans" ? PHOTOS_AT_ONCE : CONNECTIONS), pLimit(1)];
  const isSmall = ({ size, media_type }: ClaimedDocument): boolean =>
    size <= (lane === "scans" && media_type?.startsWith("image/") ? PHOTO_BYTES : SMALL_BYTES);
  const begun = documents.map((document) => (isSmall(document) ? small(routeSafely, document) : null));
  await Promise.all(begun);
  const routed = await Promise.all(documents.map((document, at) => begun[at] ?? large(routeSafely, document)));
  const receipts = routed.filter((item): item is Receipt => "task" in item);
  const outcomes = routed.filter((item): item is Outcome => !("task" in item));
  for (const some of inRounds(receipts)) {
    outcomes.push(...(await readReceipts(desk, some, lane).catch(failAll(some.map((receipt) => receipt.document)))));
  }
  return Promise.all(
    outcomes.map((outcome) => {
      const document = documents.find(({ id, reclassified }) => reclassified && id === outcome.reading?.id);
      return document ? withdrawOld(desk, document, outcome) : outcome;
    }),
  );
}

/** Tells the books how each document was read, and gives those that would be read differently now. */
async function noteReadings(
  { books, revision }: Desk,
  documents: ClaimedDocument[],
  outcomes: Outcome[],
): Promise<string[]> {
  const isFirstReading = documents.every(
    ({ run_id, reclassified, attempts }) => !run_id && !reclassified && attempts <= 1,
  );
  if (isFirstReading && !outcomes.some(({ basis }) => basis)) return [];
  const readings = outcomes.flatMap(({ reading, basis = null }) => (reading ? { document_id: reading.id, basis } : []));
  return books.noteReadings(readings, ruledOrder(revision.wrapper.context_strategy.rules));
}

/** A lesson or a revision that came while these were being read has passed them by. */
async function catchUp(
  { services, runtime, entity, books, revision, directory }: Desk,
  readings: Reading[],
): Promise<void> {
  const held = readings.filter(({ status, fields }) => status === "held" && fields).map(({ id }) => id);
  if (held.length === 0 && !readings.some(({ rests_on }) => rests_on)) return;
  const [active, now] = await Promise.all([runtime.persistence.activeRevision(), books.directory()]);
  const layouts = ({ lessons }: Directory): string => JSON.stringify(lessonsOfKind(lessons, "layout"));
  if (active.id !== revision.id) await reconsider(services, entity);
  if (held.length > 0 && (active.id !== revision.id || layouts(now) !== layouts(directory)))
    await services.documents.reread({ entity, held });
}

/** Takes documents from claim to outcome, with one claim and one write for all of them. It gives those that it claimed. */
async function readTogether(
  services: DocumentsDeps,
  runtime: Runtime,
  messages: (string | Parcel)[],
  lane: Lane,
  only?: { untried: boolean },
): Promise<string[]> {
  const lease = services.newId("lease");
  const carried = new Map(
    messages.map((sent) => (typeof sent === "string" ? [sent, undefined] : [sent.id, sent.bytes])),
  );
  const rows = await services.documents.claim([...carried.keys()], lane, lease, only);
  const claimed = rows.map((row) => ({ ...row, bytes: carried.get(row.id) }));
  const outcomes: Outcome[] = [];
  const outdated: string[] = [];
  const desks = new Map<Desk, Reading[]>();
  const byEntity = Map.groupBy(claimed, (document) => document.entity);
  for (const [entity, documents] of byEntity) {
    const read = openDesk(services, runtime, entity).then(async (desk) => {
      const ended = await readAll(desk, documents, lane);
      outdated.push(...(await noteReadings(desk, documents, ended)));
      desks.set(
        desk,
        ended.flatMap(({ reading }) => reading ?? []),
      );
      return ended;
    });
    outcomes.push(...(await read.catch(failAll(documents))));
  }
  // Before the documents are settled, so that the server is never idle in between.
  if (mayAsk(runtime) && claimed.length > 0) await services.jobs.add([...byEntity.keys()].map(payeesJob));
  const overtaken = await services.documents.settle(lease, {
    readings: outcomes.flatMap((outcome) => outcome.reading ?? []),
    deferrals: outcomes.flatMap((outcome) => outcome.deferral ?? []),
    traces: outcomes.flatMap((outcome) => outcome.trace ?? []),
    outdated,
  });
  if (overtaken.length > 0) await withdrawVoided(services, overtaken);
  // A document cannot be queued while it is being read, so what another batch found meanwhile has passed these by.
  const dependent = new Set(
    outcomes.flatMap(({ basis }) => (basis?.assumed || basis?.layout ? basis.document_id : [])),
  );
  for (const [entity, documents] of byEntity) {
    const noted = documents.map(({ id }) => id).filter((id) => dependent.has(id));
    if (noted.length > 0) await reconsider(services, entity, noted);
  }
  for (const [desk, readings] of desks) await catchUp(desk, readings);
  return claimed.map(({ id }) => id);
}

/** Reads a queue's batch. In the slow lane, a document that was tried before is read alone, and can harm no other. */
export async function readBatch(
  services: DocumentsDeps,
  runtime: Runtime,
  messages: (string | Parcel)[],
  lane: Lane,
): Promise<void> {
  const read = await readTogether(services, runtime, messages, lane, { untried: lane === "scans" });
  if (lane !== "scans") return;
  for (const sent of messages) {
    if (!read.includes(typeof sent === "string" ? sent : sent.id)) await readTogether(services, runtime, [sent], lane);
  }
}
