import { acknowledged, repeated } from "./asked.ts";
import type { Finding, RunRecord } from "./record.ts";

/** The runs that the owner's process was asked for, and those that came as spans. No two have one input. */
export function* auditRuns({ journal, shown }: RunRecord): Iterable<Finding> {
  const [asked, runs] = [
    Map.groupBy(journal.runs, ({ input }) => input),
    new Set(shown.runs.map(({ input }) => input)),
  ];
  for (const { input } of acknowledged(journal.runs)) {
    if (!runs.has(input)) yield { check: "lost", detail: `The run of "${input}" is gone.` };
  }
  for (const input of repeated(shown.runs, (run) => run.input)) {
    yield { check: "twice", detail: `"${input}" is more than one run.` };
  }
  for (const { id, input, output, tool_calls, outage } of shown.runs) {
    const [truth] = asked.get(input) ?? [];
    if (outage) yield { check: "unfinished", detail: `The run ${id} still waits: ${outage.reason}` };
    else if (truth?.output !== output)
      yield { check: "wrong", detail: `The run ${id} has an output that nobody gave it.` };
    else if (truth?.tools !== tool_calls.length) {
      yield { check: "lost", detail: `The run ${id} has ${tool_calls.length} tool calls, and not ${truth?.tools}.` };
    }
  }
}
