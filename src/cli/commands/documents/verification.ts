import { setTimeout as sleep } from "node:timers/promises";
import type { Judgement } from "../../../shared/core/verdict.ts";
import type { ReceiptFields } from "../../../shared/finance/contracts/receipt.ts";
import { type Api, ApiError, type Query } from "../../api.ts";

const OCR_PATIENCE_MS = 120_000;

export interface Verification extends Judgement {
  fields: ReceiptFields | null;
  report_html: string;
}

/** Has one receipt read and judged, with nothing posted. */
export const verifyReceipt = (api: Api, bytes: Uint8Array, query: Query): Promise<Verification> =>
  postForOcr(api, "/v1/verify", bytes, query);

/** Asks again for as long as OCR is at work on the file. */
export async function postForOcr<Reply>(api: Api, path: string, bytes: Uint8Array, query: Query): Promise<Reply> {
  const giveUpAt = Date.now() + OCR_PATIENCE_MS;
  for (;;) {
    try {
      return (await api.postFile<Reply>(path, bytes, query)).body;
    } catch (error) {
      const seconds = error instanceof ApiError && error.status === 503 ? error.retryAfterSeconds : null;
      if (seconds === null || Date.now() + seconds * 1_000 > giveUpAt) throw error;
      await sleep(seconds * 1_000);
    }
  }
}
