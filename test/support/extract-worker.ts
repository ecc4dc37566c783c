import { createExecutor } from "../../src/shared/documents/extract/executor.ts";
import { extractText } from "../../src/shared/documents/extract/index.ts";

/** Puts extraction and the executor's client behind a URL, so that tests run them in workerd. */
export default {
  async fetch(request: Request): Promise<Response> {
    const bytes = new Uint8Array(await request.arrayBuffer());
    const executor = request.headers.get("executor");
    return Response.json(await (executor ? createExecutor(JSON.parse(executor)).ocr(bytes) : extractText(bytes)));
  },
};
