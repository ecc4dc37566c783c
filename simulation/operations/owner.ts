// An agent that runs in its owner's process: it serves tasks through the SDK, and reports other runs as spans.
import { hash } from "node:crypto";
import { connect } from "../../src/sdk/index.ts";
import type { Outcome } from "../auditor/record.ts";
import { TOKEN } from "../client.ts";
import { SERVED, sortingOf } from "../script.ts";
import { ask, type Operation, type Stage } from "./stage.ts";

export type OwnerOperation = "task" | "spans";

const answerTo = (input: string): string => `Done: ${input}`;

/** Gives what stops it. */
export function serveTasks(url: string, onError: (error: unknown) => void): () => Promise<void> {
  const stop = new AbortController();
  const serving = connect<string, string>(SERVED, { url, token: TOKEN }).serve(
    ({ system_message }, { input }) => ({
      output: input.startsWith("task") ? answerTo(input) : sortingOf(system_message, input),
    }),
    { signal: stop.signal, concurrency: 2, leaseSeconds: 12, onError },
  );
  const ended = serving.catch(onError);
  return () => {
    stop.abort();
    return ended;
  };
}

export function ownerOperations(stage: Stage): Record<OwnerOperation, Operation> {
  const { client, journal, chance } = stage;
  let serial = 0;

  function exportOf(input: string, own: string, parent: string | null, values: Record<string, string>): object {
    const idOf = (name: string, length: number): string => hash("sha256", `${input} ${name}`).slice(0, length);
    const span = {
      ...{ traceId: idOf("trace", 32), spanId: idOf(own, 16), ...(parent && { parentSpanId: idOf(parent, 16) }) },
      name: own,
      attributes: Object.entries(values).map(([key, stringValue]) => ({
        key: `gen_ai.${key}`,
        value: { stringValue },
      })),
    };
    return { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] };
  }

  return {
    task() {
      const input = `task ${serial++}`;
      return ask(
        stage,
        journal.runs,
        () => client.send("POST", `/v1/agents/${SERVED}/runs`, { id: input.replace(" ", "-"), input }),
        () => ({ input, output: answerTo(input), tools: 0 }),
      );
    },

    /** An invocation that comes after its tool's span, or a model call whose parent never comes, which a job records. */
    async spans(): Promise<Outcome> {
      const input = `trace ${serial++}`;
      const path = `/v1/traces?agent=${SERVED}`;
      const said = { "input.messages": input, "output.messages": answerTo(input) };
      const isOrphan = chance.happens(0.5);
      if (!isOrphan) {
        const tool = exportOf(input, "tool", "agent", { "operation.name": "execute_tool", "tool.name": "look_up" });
        const { outcome } = await client.send("POST", path, tool);
        if (outcome !== "acknowledged") return outcome;
      }
      const last = isOrphan
        ? exportOf(input, "chat", "agent", { "operation.name": "chat", ...said })
        : exportOf(input, "agent", null, { "operation.name": "invoke_agent", "agent.name": SERVED, ...said });
      return ask(
        stage,
        journal.runs,
        () => client.send("POST", path, last),
        () => ({ input, output: answerTo(input), tools: isOrphan ? 0 : 1 }),
      );
    },
  };
}
