import { type Handler, handlerFor } from "../../core/handler.ts";
import { parsed } from "../../core/operation.ts";
import { decodeText } from "../../core/platform/decode.ts";
import { Refusal } from "../../core/refusal.ts";
import type { SuzukiDeps } from "./contracts/deps.ts";
import { BugHuntRequest, MAX_REPORT_BYTES } from "./contracts/escalation.ts";
import { approveCommand, dismissEscalation, markMerged, orderHunt, showEscalation } from "./escalation/decide.ts";
import { fileReport, fileRequest } from "./escalation/file.ts";
import { planHunt } from "./hunt/plan.ts";
import * as ops from "./operations.ts";

const EXPECTED = "Send a BugHuntRequest as JSON, or a report as text/markdown.";

function textOf(bytes: Uint8Array): string {
  if (bytes.length > MAX_REPORT_BYTES) {
    throw new Refusal(413, `It is larger than ${MAX_REPORT_BYTES / 2 ** 20} MB, so nothing was filed.`);
  }
  const text = decodeText(bytes);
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

const handle = handlerFor<SuzukiDeps>();

export const handlers: Handler<SuzukiDeps>[] = [
  handle(ops.escalate, async (services, { request, read, query }) => {
    const type = request.headers.get("content-type") ?? "";
    const run_id = query.run_id ?? undefined;
    const text = textOf(await read());
    const json = jsonIn(text, type);
    const escalations = await (json === undefined
      ? fileReport(services, text, { run_id })
      : fileRequest(services, { run_id, ...parsed(BugHuntRequest, json) }));
    return Response.json({ escalations }, { status: escalations.length > 0 ? 202 : 200 });
  }),
  handle(ops.listEscalations, (services, { query }) => services.escalations.list(query)),
  handle(ops.getEscalation, (services, { params }) => showEscalation(services, params.id)),
  handle(ops.approveEscalation, (services, { actor, params, input }) =>
    approveCommand({ services, actor }, params.id, input.command),
  ),
  handle(ops.dismissEscalation, (services, { actor, params, input }) =>
    dismissEscalation({ services, actor }, params.id, input.reason),
  ),
  handle(ops.markEscalationMerged, (services, { actor, params }) => markMerged({ services, actor }, params.id)),
  handle(ops.huntEscalation, (services, { actor, params, input }) => orderHunt({ services, actor }, params.id, input)),
  handle(ops.planHunt, (services, { input }) => planHunt(services, input)),
];
