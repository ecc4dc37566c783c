import { Buffer } from "node:buffer";
import { gunzipSync } from "node:zlib";
import type { z } from "zod";
import { type Handler, handlerFor } from "../core/handler.ts";
import { htmlResponse, parseJson } from "../core/http.ts";
import type { Job } from "../core/job.ts";
import { parsed } from "../core/operation.ts";
import { slicePage } from "../core/page.ts";
import { Refusal } from "../core/refusal.ts";
import { someOf } from "../core/wording.ts";
import { audit } from "../work/contracts/audit.ts";
import { notStored } from "../work/contracts/retention.ts";
import { configureAgent, registerAgent, waitsFor } from "./agents.ts";
import { correctRun } from "./cases.ts";
import type { Draft } from "./contracts/command.ts";
import type { LoopDeps } from "./contracts/deps.ts";
import type { Proposal } from "./contracts/proposal.ts";
import { type Check, checkJob, checkKey, type Regression, regressionJob } from "./contracts/regression.ts";
import { toRun } from "./contracts/run.ts";
import type { Runtime } from "./contracts/runtime.ts";
import type { Trace } from "./contracts/trace.ts";
import type { Revision } from "./contracts/wrapper.ts";
import { deleteAgent, deleteCases } from "./deletion.ts";
import type { ActiveWrapper, AgentDetail } from "./operations.ts";
import * as ops from "./operations.ts";
import { readSpans } from "./otlp/read.ts";
import { ownedBy, takeSpans } from "./otlp/record.ts";
import { proposalOf } from "./proposals.ts";
import { countNotes } from "./propose/notes.ts";
import { toDraft } from "./propose/wrapper-edit.ts";
import { submitRun } from "./runs.ts";

async function rerunCases(
  services: LoopDeps,
  agent: string,
  jobOf: (agent: string) => Job,
): Promise<{ job_id: string; asked_at: string }> {
  const { persistence } = await services.runtimeOf(agent);
  if ((await persistence.cases.list(agent, { limit: 1 })).items.length === 0) {
    throw new Refusal(409, `${agent} has no cases to rerun. Correct some of its results, or import cases.`);
  }
  const [job, asked_at] = [jobOf(agent), services.now().toISOString()];
  await persistence.jobs.add([job]);
  return { job_id: job.id, asked_at };
}

const detailOf = async (runtime: Runtime): Promise<z.infer<typeof AgentDetail>> => ({
  ...(await runtime.improvement.summary()),
  settings: runtime.settings,
  waits_for: waitsFor(runtime) ?? (await runtime.llm.fault?.()) ?? null,
});

const toActiveWrapper = (
  { prompt, context }: Runtime,
  { id, versions, wrapper }: Revision,
): z.infer<typeof ActiveWrapper> => ({
  revision_id: id,
  versions,
  ...wrapper,
  system_prompt: prompt.system(wrapper, context.notes(wrapper)).content,
});

async function traceOf(services: LoopDeps, id: string): Promise<Trace> {
  const [trace] = await services.traces.get([id]);
  if (!trace) throw await notStored(services, `run ${id}`);
  return trace;
}

const MAX_UNPACKED_BYTES = 25 * 2 ** 20;

function inflated(body: Uint8Array): Uint8Array {
  try {
    return gunzipSync(Buffer.from(body), { maxOutputLength: MAX_UNPACKED_BYTES });
  } catch (error) {
    if (error instanceof RangeError) throw new Refusal(413, "It is over 25 MB unpacked. Send smaller batches.");
    throw new Refusal(422, "The body is not gzip, as its Content-Encoding says.");
  }
}

async function unpacked({ headers }: Request, read: () => Promise<Uint8Array>): Promise<Uint8Array> {
  if (/grpc/i.test(headers.get("content-type") ?? "")) {
    throw new Refusal(415, "OTLP over gRPC is not read. Set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf.");
  }
  const encoding = headers.get("content-encoding")?.toLowerCase() ?? "identity";
  if (encoding === "gzip") return inflated(await read());
  if (encoding !== "identity")
    throw new Refusal(415, `The body is packed with ${encoding}. Use gzip, or no compression.`);
  return read();
}

async function decide(
  services: LoopDeps,
  verb: "approve" | "reject",
  id: string,
  actor: string,
  { reason, unproven_reason }: z.infer<typeof ops.Reasons>,
): Promise<Proposal> {
  const { agent, status } = await proposalOf(services, id);
  const { improvement } = await services.runtimeOf(agent);
  // Both go on record, but a plain reason is no consent to go without proof.
  const consents = verb === "reject" || status === "awaiting_approval" || unproven_reason;
  const words = consents ? [unproven_reason, reason].filter(Boolean).join(" ") : "";
  await improvement[verb]({ proposal_id: id, actor, reason: words || null });
  return proposalOf(services, id);
}

async function fileByHand(
  { package: agent, improvement }: Runtime,
  draft: Draft,
  actor: string,
): Promise<{ id: string }> {
  for (const command of draft.commands) {
    if (command.type === "context_rule_patch" && command.op === "add") agent.validation?.checkRule?.(command.rule);
  }
  return { id: await improvement.file(draft, actor) };
}

async function regressionOf(services: LoopDeps, id: string): Promise<Regression> {
  const report = await services.regressions.get(id);
  if (!report) throw await notStored(services, `regression run ${id}`);
  return report;
}

const handle = handlerFor<LoopDeps>();

export const handlers: Handler<LoopDeps>[] = [
  handle(ops.listAgents, async (services, { query }) => {
    const page = slicePage(await services.agentNames(), query);
    const summaries = page.items.map(async (name) => detailOf(await services.runtimeOf(name)));
    return { ...page, items: await Promise.all(summaries) };
  }),
  handle(ops.addAgent, async (services, { actor, input: registration }) => {
    await registerAgent(services, registration, { taken: await services.agentNames(), actor });
    return detailOf(await services.runtimeOf(registration.name));
  }),
  handle(ops.configureAgent, async (services, { actor, params, input }) => {
    await configureAgent(services, await services.runtimeOf(params.agent), input, actor);
    return detailOf(await services.runtimeOf(params.agent));
  }),
  handle(ops.deleteAgent, async (services, { actor, params: { agent: name } }) =>
    (await deleteAgent(services, name, actor))
      ? { name, status: "deleted" as const }
      : Response.json({ name, status: "deleting" }, { status: 202 }),
  ),
  handle(ops.getAgent, async (services, { params }) => await detailOf(await services.runtimeOf(params.agent))),
  handle(ops.improveAgent, async (services, { params, input }) => {
    const { improvement } = await services.runtimeOf(params.agent);
    return { status: "queued", budget: await improvement.requestStudy(input.search_calls) };
  }),

  handle(ops.listMemoryNotes, async (services, { params, query }) => {
    const runtime = await services.runtimeOf(params.agent);
    const { wrapper } = await runtime.persistence.activeRevision();
    return slicePage(await countNotes(runtime, wrapper), query);
  }),
  handle(ops.proposeWrapperEdit, async (services, { actor, params, input }) => {
    const runtime = await services.runtimeOf(params.agent);
    return fileByHand(runtime, toDraft(await runtime.persistence.activeRevision(), input), actor);
  }),
  handle(ops.getWrapper, async (services, { params }) => {
    const runtime = await services.runtimeOf(params.agent);
    return toActiveWrapper(runtime, await runtime.persistence.activeRevision());
  }),
  handle(ops.listRevisions, async (services, { params, query }) =>
    slicePage(await (await services.runtimeOf(params.agent)).improvement.revisions(), query),
  ),
  handle(ops.rollBack, async (services, { actor, params, input }) => {
    const runtime = await services.runtimeOf(params.agent);
    return toActiveWrapper(runtime, await runtime.improvement.rollback(input.revision_id, actor));
  }),

  handle(ops.listCases, async (services, { params, query }) => {
    const { persistence, package: agent } = await services.runtimeOf(params.agent);
    return persistence.cases.list(agent.name, query);
  }),
  handle(ops.addCases, async (services, { params, input: { cases: given } }) => {
    await (await services.runtimeOf(params.agent)).improvement.importCases(given);
    return { imported: given.length };
  }),
  handle(ops.deleteCase, (services, { actor, params, query }) =>
    deleteCases(services, params.agent, { ids: [params.id], ...query }, actor),
  ),
  handle(ops.deleteCases, (services, { actor, params, input }) => deleteCases(services, params.agent, input, actor)),
  handle(ops.listRuns, async (services, { params, query }) => {
    const { persistence, package: agent } = await services.runtimeOf(params.agent);
    const page = await persistence.traces.list(agent.name, query);
    return { ...page, items: page.items.map(toRun) };
  }),
  handle(ops.getRun, async (services, { params }) => toRun(await traceOf(services, params.id))),
  handle(ops.getRunReport, async (services, { params }) => {
    const trace = await traceOf(services, params.id);
    const { reporting } = await services.runtimeOf(trace.agent);
    return htmlResponse(await reporting.run(trace, `Run on ${trace.subject}`));
  }),
  handle(ops.addRun, async (services, { params, input }) => {
    const trace = await submitRun(await services.runtimeOf(params.agent), input);
    const { id, outage } = trace;
    return outage
      ? Response.json({ id, status: "waiting" as const, reason: outage.reason }, { status: 202 })
      : toRun(trace);
  }),
  handle(ops.correctRun, async (services, { actor, params, input: { expected } }) => {
    const trace = await traceOf(services, params.id);
    const made = await correctRun(await services.runtimeOf(trace.agent), trace, expected);
    await audit(services, actor, expected === undefined ? "run.confirmed" : "run.corrected", trace.id, {
      case_id: made.id,
    });
    return made;
  }),

  handle(ops.addTraces, async (services, { caller, query: { agent }, request, read }) => {
    const body = await unpacked(request, read);
    const protobuf =
      /protobuf/i.test(request.headers.get("content-type") ?? "") && (await import("./otlp/protobuf.ts"));
    const input = protobuf ? protobuf.decodeExport(body) : parsed(ops.Spans, parseJson(body));
    if (agent !== undefined) await services.runtimeOf(agent);
    const { spans: sent, rejections } = readSpans(input, agent, services.now());
    const { agent: own } = caller;
    if (own && (agent ?? own) !== own) throw new Refusal(403, `The token of ${caller.name} is for ${own} alone.`);
    const spans = own ? sent.map((span) => ownedBy(own, span)) : sent;
    const reasons = [...rejections, ...(await takeSpans(services, spans))];
    const partialSuccess = { rejectedSpans: String(reasons.length), errorMessage: someOf([...new Set(reasons)]) };
    const reply = reasons.length > 0 ? { partialSuccess } : {};
    return protobuf ? new Response(protobuf.encodeReply(reply), { headers: { "content-type": ops.PROTOBUF } }) : reply;
  }),

  handle(ops.listProposals, async (services, { params, query: { status, ...query } }) => {
    const { persistence, package: agent } = await services.runtimeOf(params.agent);
    return persistence.proposals.list(agent.name, { ...query, statuses: status && [status] });
  }),
  handle(ops.addProposal, async (services, { actor, params, input }) =>
    fileByHand(await services.runtimeOf(params.agent), input, actor),
  ),
  handle(ops.getProposal, (services, { params }) => proposalOf(services, params.id)),
  handle(ops.getProposalReport, async (services, { params }) => {
    const proposal = await proposalOf(services, params.id);
    const { reporting } = await services.runtimeOf(proposal.agent);
    return htmlResponse(await reporting.proposal(proposal));
  }),
  handle(ops.approveProposal, (services, { params, actor, input }) =>
    decide(services, "approve", params.id, actor, input),
  ),
  handle(ops.rejectProposal, (services, { params, actor, input }) =>
    decide(services, "reject", params.id, actor, input),
  ),

  handle(ops.listWatches, async (services, { params, query }) => {
    const { package: agent } = await services.runtimeOf(params.agent);
    return slicePage(await services.watches.list(agent.name), query);
  }),
  handle(ops.listPostedRuns, async (services, { params, query }) => {
    const { agent, id } = params;
    const revisions = await (await services.runtimeOf(params.agent)).improvement.revisions();
    if (!revisions.some(({ revision_id }) => revision_id === id)) {
      throw new Refusal(404, `This agent has no revision ${id}.`);
    }
    return services.watches.posted(agent, id, query);
  }),
  handle(ops.startRegression, (services, { params }) => rerunCases(services, params.agent, regressionJob)),
  handle(ops.startCheck, (services, { params }) => rerunCases(services, params.agent, checkJob)),
  handle(ops.getCheck, async (services, { params: { agent } }) => ({
    report: await (await services.runtimeOf(agent)).persistence.files.json<Check>(checkKey(agent)),
  })),
  handle(ops.listRegressions, async (services, { params, query }) => {
    const { package: agent } = await services.runtimeOf(params.agent);
    return services.regressions.list(agent.name, query);
  }),
  handle(ops.getRegression, (services, { params }) => regressionOf(services, params.id)),
  handle(ops.getRegressionReport, async (services, { params }) => {
    const report = await regressionOf(services, params.id);
    const { reporting } = await services.runtimeOf(report.agent);
    return htmlResponse(await reporting.regression(report));
  }),
];
