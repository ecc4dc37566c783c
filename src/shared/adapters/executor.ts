import { z } from "zod";
import {
  type Executor,
  MAX_OCR_BYTES,
  type OcrResult,
  type Unreadable,
  unreadable,
  type Wait,
} from "../contracts/executor.ts";
import { DocumentText } from "../contracts/text.ts";

/** Above the 20 s that the executor holds a request, and below the 100 s at which a tunnel cuts one. */
const TIMEOUT_MS = 60_000;
const Problem = z.object({ detail: z.string() });

const wait = (reason: string, seconds: number): Wait => ({ outcome: "wait", reason, retry_after_seconds: seconds });

function retryAfter(response: Response, otherwise: number): number {
  const seconds = Number(response.headers.get("retry-after"));
  return seconds >= 1 ? Math.min(Math.ceil(seconds), 300) : otherwise;
}

async function toText(response: Response): Promise<OcrResult> {
  const text = DocumentText.safeParse(await response.json().catch(() => null)).data;
  if (text) return { outcome: "text", text };
  return wait("The executor's answer was not a document's text. Check MAZDA_EXECUTOR_URL.", 60);
}

async function whyNot(response: Response): Promise<Unreadable | Wait> {
  const { status } = response;
  const detail = Problem.safeParse(await response.json().catch(() => null)).data?.detail;
  if (status === 202) return wait("The executor is still reading this file.", retryAfter(response, 1));
  // Without our own problem body, the refusal came from a proxy, and says nothing final about the file.
  if ((status === 413 || status === 422) && detail) return unreadable(detail);
  if (status === 429) return wait("The executor is busy with other files.", retryAfter(response, 5));
  if (status === 401 || status === 403) return wait("The executor refused the token. Check MAZDA_EXECUTOR_TOKEN.", 60);
  if (status >= 300 && status < 400) {
    return wait("The executor's address redirects, perhaps to a sign-in page. Check MAZDA_EXECUTOR_URL.", 60);
  }
  const reason = `The executor is not working (HTTP ${status}). ${detail ?? "Check that it runs at MAZDA_EXECUTOR_URL."}`;
  return wait(reason, retryAfter(response, 30));
}

export function createExecutor(config: { url: string; token: string; timeout_ms?: number }): Executor {
  async function ask<Result>(
    path: string,
    bytes: Uint8Array,
    read: (response: Response) => Promise<Result>,
  ): Promise<Result | Unreadable | Wait> {
    if (bytes.length > MAX_OCR_BYTES) return unreadable("The file is over 25 MB. Send a smaller picture.");
    const signal = AbortSignal.timeout(config.timeout_ms ?? TIMEOUT_MS);
    try {
      const response = await fetch(config.url.replace(/\/$/, "") + path, {
        method: "POST",
        headers: { authorization: `Bearer ${config.token}`, "content-type": "application/octet-stream" },
        body: bytes as Uint8Array<ArrayBuffer>,
        // A followed redirect would hand the document to an address that nobody configured.
        redirect: "manual",
        signal,
      });
      return await (response.status === 200 ? read(response) : whyNot(response));
    } catch {
      return signal.aborted
        ? wait("The executor did not answer in time.", 30)
        : wait("The executor cannot be reached. Check that it runs at MAZDA_EXECUTOR_URL.", 15);
    }
  }

  return {
    ocr: (bytes) => ask("/ocr", bytes, toText),
    render: (bytes, page) =>
      ask(`/pages/${page}`, bytes, async (response) => ({ outcome: "picture" as const, jpeg: await response.bytes() })),
  };
}
