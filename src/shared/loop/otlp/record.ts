import { z } from "zod";
import type { JobStep } from "../../core/job.ts";
import { job } from "../../core/job.ts";
import { isRefusal, Refusal } from "../../core/refusal.ts";
import { audit } from "../agents.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import type { Made, Order, Span } from "../contracts/run.ts";
import type { Runtime } from "../contracts/runtime.ts";
import { parseJsonReply } from "../evaluators/json.ts";
import { INPUT_SLOT } from "../families/prompt.ts";
import { checkOrder, judgeMade, runIdOf, runJobOf } from "../runs.ts";
import { type Assembly, assemble, byStart, runOf } from "./assemble.ts";

/** How long after a trace's last span a missing parent is given up for lost. An SDK exports every 5 seconds. */
const QUIET_MS = 30_000;
const NO_CONTENT = "A span holds no input or no output. Turn on the instrumentation's capture of message content.";

interface Rejection {
  span: Span;
  reason: string;
}

/** Undoes the rendering of a task, so that it matches its case and is not put in the template twice when rerun. */
function inputOf(sent: unknown, template: string): unknown {
  if (typeof sent !== "string") return sent;
  const [before = "", after = ""] = template.split(INPUT_SLOT);
  const rendered = sent.length > before.length + after.length && sent.startsWith(before) && sent.endsWith(after);
  const text = rendered ? sent.slice(before.length, sent.length - after.length) : sent;
  const value = text.startsWith("{") ? parseJsonReply(text) : undefined;
  return JSON.stringify(value) === text ? value : text;
}

async function recordFor(runtime: Runtime, assemblies: Assembly[]): Promise<Rejection[]> {
  const { persistence, improvement, package: agent } = runtime;
  const template = (await persistence.activeRevision()).wrapper.prompt_template;
  const revisions = (await improvement.revisions()).map((revision) => revision.revision_id);
  const rejections: Rejection[] = [];
  const orders = new Map<string, Order & { made: Made }>();
  for (const assembly of assemblies.toSorted(byStart)) {
    const { span, step } = assembly;
    const { input, made } = runOf(assembly);
    const id = await runIdOf(agent.name, `${span.trace_id}/${span.span_id}`);
    const outage = made.stopped && "reason" in made.stopped;
    try {
      if (!outage && (input === null || (made.output === null && !made.stopped))) throw new Refusal(422, NO_CONTENT);
      const order = { id, input: inputOf(input ?? "", template), expected: step.expected, made };
      orders.set(id, { ...checkOrder(runtime, order, revisions), made });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      rejections.push({ span, reason: error.message });
    }
  }
  for (const { id } of await persistence.traces.get([...orders.keys()])) orders.delete(id);
  // An exporter gives up after ten seconds, which is too soon for a model to grade a batch.
  const { later = [], now = [] } = Object.groupBy(orders.values(), ({ made }) =>
    agent.profile.evaluation === "model_judge" && !made.stopped ? "later" : "now",
  );
  await persistence.jobs.add(later.map((order) => runJobOf(agent.name, order)));
  if (now.length > 0) await persistence.traces.add(await judgeMade(runtime, now));
  return rejections;
}

async function record({ runtimeOf }: LoopDeps, agents: string[], assemblies: Assembly[]): Promise<Rejection[]> {
  const namesOf = ({ step }: Assembly): string[] => (step.name ? [step.name, ...step.owners] : step.owners);
  const unknown = (assembly: Assembly): Rejection => ({
    span: assembly.span,
    reason: `No agent is called ${namesOf(assembly).join(" or ") || "anything in the span"}. Register it, or add ?agent= to the address.`,
  });
  const rejections: Rejection[][] = [];
  for (const [agent, own] of Map.groupBy(assemblies, (run) => namesOf(run).find((name) => agents.includes(name)))) {
    rejections.push(agent === undefined ? own.map(unknown) : await recordFor(await runtimeOf(agent), own));
  }
  return rejections.flat();
}

export const spansJob = job("spans", z.string(), (trace_id: string) => [`spans:${trace_id}`, trace_id]);

/** Records each run that these spans complete. Gives the reason for each of them that makes no run and should. */
export async function takeSpans(deps: LoopDeps, spans: Span[]): Promise<string[]> {
  const agents = await deps.agentNames();
  await deps.spans.add(spans);
  const known = await deps.spans.ofTraces([...new Set(spans.map((span) => span.trace_id))]);
  const traces = Map.groupBy(known, (span) => span.trace_id);
  const assemblies = [...traces.values()].flatMap((trace) => assemble(trace, agents));
  const { unsure = [], sure = [] } = Object.groupBy(assemblies, (run) => (run.unsure ? "unsure" : "sure"));
  await deps.jobs.add([...new Set(unsure.map(({ span }) => span.trace_id))].map(spansJob));
  const keyOf = ({ trace_id, span_id }: Span): string => trace_id + span_id;
  const sent = new Set(spans.map(keyOf));
  return (await record(deps, agents, sure)).flatMap(({ span, reason }) => (sent.has(keyOf(span)) ? reason : []));
}

/** The job that records a trace's runs once it is plain that their parents are not coming. */
export async function finishTrace(deps: LoopDeps, traceId: string): Promise<JobStep> {
  const agents = await deps.agentNames();
  const spans = await deps.spans.ofTraces([traceId]);
  const assemblies = assemble(spans, agents);
  const left = spans.reduce((newest, span) => Math.max(newest, span.seen_at), 0) + QUIET_MS - deps.now().getTime();
  if (left > 0 && assemblies.some((run) => run.unsure)) {
    return { wait_seconds: Math.ceil(left / 1_000), reason: "It waits for the parent of a span." };
  }
  const reasons = new Set((await record(deps, agents, assemblies)).map(({ reason }) => reason));
  if (reasons.size > 0) await audit(deps, "scheduler", "spans.rejected", traceId, { reasons: [...reasons] });
  return "done";
}
