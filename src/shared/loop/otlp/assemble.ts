import type { Made, Span, Step } from "../contracts/run.ts";
import type { ToolCallRecord } from "../contracts/trace.ts";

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
