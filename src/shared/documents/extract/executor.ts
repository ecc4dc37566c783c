import {
  type Down,
  down,
  json,
  type Reader,
  type Refused,
  send,
  type TunnelConfig,
} from "../../core/platform/tunnel.ts";
import { DocumentText } from "../../finance/contracts/text.ts";
import {
  type Executor,
  MAX_OCR_BYTES,
  OcrEngine,
  type Unreadable,
  unreadable,
  type Wait,
} from "../contracts/executor.ts";

/** A page waits for this answer. */
const ENGINE_TIMEOUT_MS = 2_000;

const wait = (reason: string, seconds: number): Wait => ({ outcome: "wait", reason, retry_after_seconds: seconds });

const waitFor = ({ reason, code, retry_after_seconds }: Down): Wait => ({ ...wait(reason, retry_after_seconds), code });

function whyNot({ status, detail, retry_after_seconds }: Refused): Unreadable | Wait {
  if (status === 413 || status === 422) return unreadable(detail);
  // Not a wait, which has no end: the same file may bring its process down each time.
  if (status === 500) throw new Error(detail);
  if (status === 429) return wait("The executor is busy with other files.", retry_after_seconds ?? 5);
  return waitFor(down(`it answered HTTP ${status}. ${detail}`, retry_after_seconds ?? 30));
}

/** A drawn page is kept for good, so a sign-in page must not pass for one. */
const jpeg: Reader<Uint8Array> = async (response) => {
  const bytes = await response.bytes();
  return response.headers.get("content-type") === "image/jpeg" ? bytes : undefined;
};

export function createExecutor(config: TunnelConfig): Executor {
  async function ask<Value, Result>(
    path: string,
    bytes: Uint8Array,
    read: Reader<Value>,
    result: (value: Value) => Result,
  ): Promise<Result | Unreadable | Wait> {
    if (bytes.length > MAX_OCR_BYTES) return unreadable("The file is over 25 MB. Send a smaller picture.");
    const headers = { "content-type": "application/octet-stream" };
    const sent = await send(config, { path, headers, body: bytes as Uint8Array<ArrayBuffer> }, read);
    if (sent.outcome === "answer") return result(sent.value);
    if (sent.outcome === "running") return wait("The executor is still reading this file.", 1);
    return sent.outcome === "refused" ? whyNot(sent) : waitFor(sent);
  }

  return {
    ocr: (bytes) => ask("/ocr", bytes, json(DocumentText), (text) => ({ outcome: "text" as const, text })),
    async engine(): Promise<OcrEngine> {
      const message = { path: "/ocr/engine", headers: {}, body: "" };
      const sent = await send({ ...config, timeout_ms: ENGINE_TIMEOUT_MS }, message, json(OcrEngine));
      if (sent.outcome === "answer") return sent.value;
      const detail =
        sent.outcome === "down" ? sent.reason : "The executor does not say what reads pictures. Upgrade it.";
      return { engine: null, detail, advice: null };
    },
    render: (bytes, page) => ask(`/pages/${page}`, bytes, jpeg, (jpeg) => ({ outcome: "picture" as const, jpeg })),
  };
}
