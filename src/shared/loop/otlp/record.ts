import { z } from "zod";
import { type JobStep, job } from "../../core/job.ts";
import { inParts } from "../../core/page.ts";
import { isRefusal, Refusal } from "../../core/refusal.ts";
import { audit } from "../../work/contracts/audit.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import type { Made, Order, Span, Step } from "../contracts/run.ts";
import type { Runtime } from "../contracts/runtime.ts";
import type { ToolCallRecord } from "../contracts/trace.ts";
import { parseJsonReply } from "../evaluators/json.ts";
import { checkOrder, judgeMade, runIdOf, runJobOf } from "../runs.ts";
import { unfill } from "../template.ts";

/** Deeper than any real trace, and the end of a cycle of parents. */
const MAX_DEPTH = 200;

/** A span that stands for a run, with the steps that it took. */
export interface Assembly {
  span: Span;
  step: Step;
  parts: Step[];
  /** A parent has not arrived, and may turn out to be the run that this one is part of. */
  unsure: boolean;
}

export const byStart = ({ step: a }: { step: Step }, { step: b }: { step: Step }): number =>
  a.started_at.localeCompare(b.started_at) || a.duration_ms - b.duration_ms;

function ancestorsOf(span: Span, byId: Map<string, Span>): { ancestors: Span[]; whole: boolean } {
  const ancestors: Span[] = [];
  for (let id = span.parent_id; id !== null && ancestors.length < MAX_DEPTH; ) {
    const parent = byId.get(id);
    if (!parent) return { ancestors, whole: false };
    ancestors.push(parent);
    id = parent.parent_id;
  }
  return { ancestors, whole: true };
}

/** One trace's runs: each invocation of a known agent, and each other invocation or answer that is part of none. */
export function assemble(spans: Span[], agents: string[]): Assembly[] {
  const byId = new Map(spans.map((span) => [span.span_id, span]));
  const steps = spans
    .flatMap((span) => (span.step ? { span, step: span.step, ...ancestorsOf(span, byId) } : []))
    .sort(byStart);
  const runs = new Map<Span, Assembly>();
  // A tool loop written by hand has no span of its own: its turns and tools lead up to the next answer beside them.
  const leadingUp = new Map<string | null, Step[]>();
  for (const { span, step, ancestors, whole } of steps) {
    if (step.kind === "agent" && agents.includes(step.name ?? "")) {
      runs.set(span, { span, step, parts: [], unsure: false });
    } else if (!ancestors.some((ancestor) => ancestor.step)) {
      const parts = leadingUp.get(span.parent_id) ?? [];
      const answers = step.kind === "agent" || (step.kind === "model" && !step.calls_tools);
      if (answers) runs.set(span, { span, step, parts, unsure: !whole });
      else parts.push(step);
      leadingUp.set(span.parent_id, answers ? [] : parts);
    }
  }
  for (const { span, step, ancestors } of steps) {
    const owner = runs.has(span) ? undefined : ancestors.find((ancestor) => runs.has(ancestor));
    if (owner) runs.get(owner)?.parts.push(step);
  }
  return [...runs.values()];
}

const toolCallOf = ({ name, input, output, stopped }: Step): ToolCallRecord => ({
  name: name ?? "unnamed",
  input,
  decision: "ran",
  result: output ?? stopped ?? null,
});

/** What an invocation's own span leaves out is taken from the model calls inside it. */
export function runOf({ step, parts }: Assembly): { input: unknown; made: Made } {
  const calls = parts.filter((part) => part.kind === "model");
  const last = calls.at(-1);
  const counted = step.kind === "agent" && step.usage.input_tokens > 0 ? [step] : [step, ...calls];
  const total = (field: keyof Step["usage"]): number => counted.reduce((sum, part) => sum + part.usage[field], 0);
  // An invocation often reports only that it failed, and its last call why.
  const outage = step.stopped && last?.stopped && "reason" in last.stopped ? last.stopped : undefined;
  const made = {
    output: step.output ?? (step.stopped || last?.calls_tools ? null : (last?.output ?? null)),
    revision_id: step.revision_id,
    tool_calls: parts.filter((part) => part.kind === "tool").map(toolCallOf),
    usage: { input_tokens: total("input_tokens"), output_tokens: total("output_tokens"), cost_microdollars: 0 },
    started_at: step.started_at,
    duration_ms: step.duration_ms,
    stopped: outage ?? step.stopped,
  };
  return { input: step.input ?? calls[0]?.input ?? null, made };
}

/** How long after a trace's last span a missing parent is given up for lost. An SDK exports every 5 seconds. */
const QUIET_MS = 30_000;
const NO_CONTENT = "A span holds no input or no output. Turn on the instrumentation's capture of message content.";

interface Rejection {
  span: Span;
  reason: string;
}

/** Undoes the rendering of a task, so that it matches its case and is not put in the template twice when rerun. */
function inputOf(sent: unknown, template: string): unknown {
  if (Array.isArray(sent)) {
    const last = sent.at(-1);
    const content = unfill(template, last.content);
    return typeof content === "string" ? sent.with(-1, { ...last, content }) : sent;
  }
  if (typeof sent !== "string") return sent;
  const text = (sent && unfill(template, sent)) || sent;
  if (typeof text !== "string") return text;
  const value = text.startsWith("{") ? parseJsonReply(text) : undefined;
  return JSON.stringify(value) === text ? value : text;
}

async function recordFor(runtime: Runtime, assemblies: Assembly[]): Promise<Rejection[]> {
  const { persistence, improvement, package: agent } = runtime;
  const template = (await persistence.activeRevision()).wrapper.prompt_template;
  const revisions = await improvement.revisions();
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

/** A span that can make a run for this agent and no other, whatever it names. */
export function ownedBy(agent: string, span: Span): Span {
  const { step } = span;
  if (!step) return span;
  const name = step.kind === "tool" || step.name === agent ? step.name : null;
  return { ...span, step: { ...step, name, owners: [agent] } };
}

export const spansJob = job("spans", z.string(), (trace_id: string) => [`spans:${trace_id}`, trace_id]);

/** Spans are copied several times on their way to the judge, whose calls take 32 MiB at most. */
const CHARACTERS_AT_ONCE = 1_000_000;

/** Records each run that these spans complete. Gives the reason for each of them that makes no run and should. */
export async function takeSpans(deps: LoopDeps, spans: Span[]): Promise<string[]> {
  const agents = await deps.agentNames();
  const reasons: string[] = [];
  for (const traces of inParts(Map.groupBy(spans, (span) => span.trace_id).values(), CHARACTERS_AT_ONCE)) {
    reasons.push(...(await takeTraces(deps, agents, traces.flat())));
  }
  return reasons;
}

async function takeTraces(deps: LoopDeps, agents: string[], spans: Span[]): Promise<string[]> {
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
