import type { Books } from "../../books/contracts/books.ts";
import { type Interruption, interruptionOf } from "../../core/outage.ts";
import { messageOf } from "../../core/refusal.ts";
import type { Directory } from "../../finance/contracts/directory.ts";
import type { ReadingBasis } from "../../finance/contracts/readings.ts";
import type { Runtime } from "../../loop/contracts/runtime.ts";
import type { Trace } from "../../loop/contracts/trace.ts";
import type { Revision } from "../../loop/contracts/wrapper.ts";
import { backoffSeconds, MAX_ATTEMPTS, PARKED_SECONDS } from "../../work/contracts/lease.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import type { ClaimedDocument, Deferral, Reading, ReasonCode, StoredDocument } from "../contracts/documents.ts";
import { todayOf } from "../contracts/reading.ts";
import { fetchDirectory } from "../reading/world.ts";

/** What one entity's documents in a batch are all read with, fetched once. */
export interface Desk {
  services: DocumentsDeps;
  runtime: Runtime;
  entity: string;
  books: Books;
  revision: Revision;
  directory: Directory;
  today: string;
}

export async function openDesk(services: DocumentsDeps, runtime: Runtime, entity: string): Promise<Desk> {
  const books = services.books(entity);
  const [revision, directory] = await Promise.all([
    runtime.persistence.activeRevision(),
    fetchDirectory(services, entity),
  ]);
  return { services, runtime, entity, books, revision, directory, today: todayOf(services.now()) };
}

/** What became of one claimed document. */
export interface Outcome {
  reading?: Reading;
  deferral?: Deferral;
  trace?: Trace;
  basis?: ReadingBasis | undefined;
  /** It is filed with no run, and the books have taken it all the same. */
  inBooks?: true;
}

export const readingOf = (
  { id, kind, media_type, replaced_by }: ClaimedDocument,
  found: Pick<Reading, "status"> & Partial<Reading>,
): Reading => ({
  id,
  kind,
  media_type,
  reason: null,
  reason_code: null,
  duplicate_of: null,
  run_id: null,
  verdict: null,
  failure_type: null,
  fields: null,
  question: null,
  replaced_by,
  ...found,
});

export const held = (document: ClaimedDocument, reason: string, more: Partial<Reading> = {}): Outcome => ({
  reading: readingOf(document, { status: "held", reason, verdict: "needs_review", ...more }),
});

export const unreadable = (document: ClaimedDocument, reason: string): Outcome => ({
  reading: readingOf(document, { status: "failed", reason, verdict: "fail", failure_type: "unsupported_document" }),
});

/** It passed the reader's budget, or brought the reader down each time. */
export const givenUp = (document: ClaimedDocument, reason: string): Outcome => ({
  reading: readingOf(document, { status: "failed", reason, failure_type: "other" }),
});

export const wasGivenUp = ({ status, failure_type, run_id }: StoredDocument): boolean =>
  status === "failed" && failure_type === "other" && run_id === null;

/** Waiting for a service is not the document's fault, so it uses up no attempt. Nor does it give any back. */
export const waiting = (
  { id, attempts }: ClaimedDocument,
  reason: string | null,
  delay_seconds: number | null,
  reason_code?: ReasonCode,
): Outcome => ({
  deferral: { id, lane: "scans", reason, reason_code, delay_seconds, attempts: attempts - 1 },
});

/** Moving on uses no attempt, and gives none back: a document that keeps stumbling there must fail in the end. */
export const forModel = ({ id, media_type, attempts }: ClaimedDocument): Outcome => ({
  deferral: { id, lane: "model", reason: null, delay_seconds: 0, attempts: attempts - 1, media_type },
});

const codeOf = (outage: Interruption | null): ReasonCode | undefined =>
  outage?.code === "no_executor" ? outage.code : undefined;

/** A long wait is parked: it is not pending, and a change to the agent's settings wakes it. */
export function waitingForModel({ id, attempts }: ClaimedDocument, outage: Interruption): Outcome {
  const { reason, retry_after_seconds, timeouts } = outage;
  const soon = retry_after_seconds !== null && retry_after_seconds <= PARKED_SECONDS / 2;
  const delay_seconds = soon ? retry_after_seconds : null;
  return {
    deferral: {
      id,
      lane: "model",
      reason,
      reason_code: codeOf(outage),
      delay_seconds,
      attempts: timeouts ? attempts : attempts - 1,
    },
  };
}

/** Tried again in the slow lane, where it is alone in its batch and can take no other document down with it. */
export function stumbled(document: ClaimedDocument, error: unknown): Outcome {
  const { id, attempts } = document;
  console.error(`Reading ${id} failed.`, error);
  if (attempts >= MAX_ATTEMPTS) {
    return givenUp(document, `It could not be read in ${MAX_ATTEMPTS} attempts. ${messageOf(error)}`);
  }
  const reason = `It will be tried again. ${messageOf(error)}`;
  return {
    deferral: {
      id,
      lane: "scans",
      reason,
      reason_code: codeOf(interruptionOf(error)),
      delay_seconds: backoffSeconds(attempts),
      attempts,
    },
  };
}
