import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Address, Operation, Output } from "../../../shared/core/operation.ts";
import type { Document } from "../../../shared/documents/contracts/documents.ts";
import {
  getDocument,
  uploadDocument,
  verifyReceipt as verifyReceiptOperation,
} from "../../../shared/documents/operations/documents.ts";
import { type Api, ApiError, POLL_MS } from "../../api.ts";
import { FileError, kindOfFolder, readDocument } from "../../files.ts";
import { mapWithProgress } from "../../progress.ts";

/** Covers the server's first quick retries, so that one hiccup is not reported as an outage. */
const PATIENCE_MS = 10_000;

export type UploadQuery = Address<typeof uploadDocument>;

export interface Source {
  file: string;
  /** Used where the caller names no kind. */
  kind?: string | undefined;
  read(): Promise<Uint8Array>;
}

export interface Outcome {
  file: string;
  /** `waiting`: stored, and queued until a service is back or configured. `not_sent`: the server does not have it. */
  status: "posted" | "held" | "failed" | "waiting" | "not_sent";
  reason: string | null;
  /** The server had these bytes already. */
  repeated: boolean;
  document: Document | null;
}

type Sent = { file: string; id: string; repeated: boolean } | { file: string; reason: string };

export const textSource = (file: string, text: string): Source => ({ file, read: async () => Buffer.from(text) });

export const fileSource = (file: string): Source => ({
  file,
  kind: kindOfFolder(file),
  read: () => readDocument(file),
});

/** A `patient` caller will send again, so the server's passing faults are thrown and not put down to the file. */
export async function send(
  api: Api,
  { file, kind, read }: Source,
  query: UploadQuery,
  { patient = false } = {},
): Promise<Sent> {
  try {
    const named = { ...query, kind: query.kind ?? kind, name: basename(file) };
    const reply = await api.upload(uploadDocument, named, await read());
    return { file, id: reply.body.id, repeated: reply.status === 200 };
  } catch (error) {
    if (patient && error instanceof ApiError && (error.status >= 500 || error.status === 429)) throw error;
    // A wrong token or a server that is gone would fail every file alike, so those end the run.
    const ownFault = error instanceof FileError || (error instanceof ApiError && ![401, 403].includes(error.status));
    if (ownFault) return { file, reason: error.message };
    throw error;
  }
}

/** Gives a function that waits until a document is dealt with, or is stuck. Its calls share one spell of patience. */
export function documentWaiter(api: Api): (id: string) => Promise<Document> {
  let giveUpAt: number | undefined;
  return async (id) => {
    for (;;) {
      const idle = giveUpAt !== undefined && (await api.pending()) === 0;
      const document = await api.call(getDocument, { id });
      if (document.status !== "queued" && document.status !== "running") return document;
      if (document.status === "queued" && document.reason) {
        giveUpAt ??= Date.now() + PATIENCE_MS;
        if (idle || Date.now() >= giveUpAt) return document;
      }
      await sleep(POLL_MS);
    }
  };
}

export const statusOf = ({ status }: Document): Outcome["status"] =>
  status === "queued" || status === "running" ? "waiting" : status;

export async function outcomeOf(sent: Sent, settled: (id: string) => Promise<Document>): Promise<Outcome> {
  if (!("id" in sent)) return { ...sent, status: "not_sent", repeated: false, document: null };
  const document = await settled(sent.id);
  return { file: sent.file, status: statusOf(document), reason: document.reason, repeated: sent.repeated, document };
}

/** Uploads every source and waits for what becomes of it. The outcomes are in the order of the sources. */
export async function uploadAll(api: Api, sources: Source[], query: UploadQuery = {}): Promise<Outcome[]> {
  const uploads = await mapWithProgress("Sending", sources, (source) => send(api, source, query));
  const settled = documentWaiter(api);
  const outcomes = await mapWithProgress("Reading", uploads, (sent) => outcomeOf(sent, settled));
  // A later file can settle the date order of an earlier one, which is then read again.
  return uploads.length > 1 ? mapWithProgress("Checking", uploads, (sent) => outcomeOf(sent, settled)) : outcomes;
}

const OCR_PATIENCE_MS = 120_000;

export type Verification = Output<typeof verifyReceiptOperation>;

/** Has one receipt read and judged, with nothing posted. */
export const verifyReceipt = (
  api: Api,
  bytes: Uint8Array,
  query: Address<typeof verifyReceiptOperation>,
): Promise<Verification> => postForOcr(api, verifyReceiptOperation, bytes, query);

/** Asks again for as long as OCR is at work on the file. */
export async function postForOcr<Op extends Operation>(
  api: Api,
  op: Op,
  bytes: Uint8Array,
  query: Address<Op>,
): Promise<Output<Op>> {
  const giveUpAt = Date.now() + OCR_PATIENCE_MS;
  for (;;) {
    try {
      return (await api.upload(op, query, bytes)).body;
    } catch (error) {
      const seconds = error instanceof ApiError && error.status === 503 ? error.retryAfterSeconds : null;
      if (seconds === null || Date.now() + seconds * 1_000 > giveUpAt) throw error;
      await sleep(seconds * 1_000);
    }
  }
}
