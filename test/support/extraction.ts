import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { builtWorker } from "./built-worker.ts";

/** Runs extract-worker.ts in workerd. */
export async function startExtraction() {
  const runtime = new Miniflare(convertV4MiniflareOptions(await builtWorker("test/support/extract-worker.ts")));
  const post = async (body: Uint8Array | string, headers = {}) =>
    (await runtime.dispatchFetch("http://localhost/", { method: "POST", body, headers })).json();
  return {
    extract: (body: Uint8Array | string) => post(body),
    ocr: (body: Uint8Array, executor: object) => post(body, { executor: JSON.stringify(executor) }),
    close: () => runtime.dispose(),
  };
}
