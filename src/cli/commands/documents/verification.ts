import { setTimeout as sleep } from "node:timers/promises";
import type { Address, Operation, Output } from "../../../shared/core/operation.ts";
import { verifyReceipt as verifyReceiptOperation } from "../../../shared/documents/operations/uploads.ts";
import { type Api, ApiError } from "../../api.ts";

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
