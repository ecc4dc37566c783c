import { z } from "@hono/zod-openapi";
import {
  BugHuntRequest,
  Escalation,
  MAX_REPORT_BYTES,
} from "../../../src/shared/agents/suzuki/contracts/escalation.ts";
import { fileReport, fileRequest } from "../../../src/shared/agents/suzuki/escalation/file.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import type { Services } from "../../../src/shared/services.ts";
import { jsonReply, parsed, refusals, router } from "../router.ts";
import { bodyOf, sentFile } from "../upload.ts";

const Filed = z.object({ escalations: z.array(Escalation) });
const EXPECTED = "Send a BugHuntRequest as JSON, or a report as text/markdown.";

async function textOf(services: Services, request: Request, type: string): Promise<string> {
  const bytes = /^multipart\//i.test(type) ? (await sentFile(request)).bytes : await bodyOf(request);
  if (bytes.length > MAX_REPORT_BYTES) {
    throw new Refusal(413, `It is larger than ${MAX_REPORT_BYTES / 2 ** 20} MB, so nothing was filed.`);
  }
  const text = await services.decodeText(bytes);
  if (text.includes("\0")) throw new Refusal(422, `The body is not text. ${EXPECTED}`);
  if (text.trim() === "") throw new Refusal(422, `The body is empty. ${EXPECTED}`);
  return text;
}

/** Undefined for a report. `curl -d` sends either kind as a form, so the type alone does not tell. */
function jsonIn(text: string, type: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, and with it any secret.
    const isJson = /json/i.test(type) || /^\s*(?:\/\/.*\s*)?\{\s*["']/.test(text.slice(0, 1_000));
    if (isJson) throw new Refusal(422, `The body is not valid JSON. ${EXPECTED}`);
    return undefined;
  }
}

export const escalate = router();

// Declared apart from its handler, since the declared validator would read the body as JSON whatever it holds.
escalate.openAPIRegistry.registerPath({
  method: "post",
  path: "/escalate",
  summary: "File a defect, or each escalation block of a Trainer's report",
  request: {
    query: BugHuntRequest.pick({ run_id: true }),
    body: {
      required: true,
      content: { "application/json": { schema: BugHuntRequest }, "text/markdown": { schema: z.string() } },
    },
  },
  responses: {
    200: jsonReply(Filed, "The report has no block"),
    202: jsonReply(Filed, "One entry for each block"),
    ...refusals,
  },
});

escalate.post("/escalate", async (c) => {
  const { services } = c.var;
  const type = c.req.header("content-type") ?? "";
  const run_id = parsed(BugHuntRequest.pick({ run_id: true }), c.req.query()).run_id ?? undefined;
  const text = await textOf(services, c.req.raw, type);
  const json = jsonIn(text, type);
  const escalations = await (json === undefined
    ? fileReport(services, text, { run_id })
    : fileRequest(services, { run_id, ...parsed(BugHuntRequest, json) }));
  return c.json({ escalations }, escalations.length > 0 ? 202 : 200);
});
