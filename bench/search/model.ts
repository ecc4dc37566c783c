// One simulated model for every optimiser: it does a task by the rules in its system message, and reflects on failures.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type Example, type Random, type Rule, seeded, TASKS, type TaskName } from "./tasks.ts";

/** Every rule in one proposal, a proposal for each rule, or only one rule in a reply. */
export type Manner = "together" | "apart" | "singly";

export interface Trial {
  task: TaskName;
  cases: number;
  manner: Manner;
  seed: number;
}

export type Chat = { role: string; content: string }[];

export interface Simulated {
  calls: number;
  reply(messages: Chat): string;
}

function reflect({ task, manner }: Trial, system: string, failures: Example[], random: Random): Rule[] {
  const inferred = failures.flatMap((failure) => TASKS[task].infer(system, failure, random));
  const rules = [...Map.groupBy(inferred, ({ about }) => about).values()].flatMap((same) => same.slice(0, 1));
  return manner === "singly" ? rules.slice(0, 1) : rules;
}

interface ProposerRequest {
  wrapper: { system_message: string; notes?: { text: string }[] };
  failing_runs: Example[];
}

function answerProposer(trial: Trial, request: string, random: Random): string {
  const { wrapper, failing_runs } = JSON.parse(request) as ProposerRequest;
  const system = [wrapper.system_message, ...(wrapper.notes ?? []).map(({ text }) => text)].join("\n");
  const commands = reflect(trial, system, failing_runs, random).map(({ text }) => ({ type: "memory_note", text }));
  const groups = trial.manner === "together" ? [commands] : commands.map((command) => [command]);
  return JSON.stringify({
    proposals: groups.map((group) => ({ diagnosis: "It lacks a rule.", quotes: [], commands: group })),
  });
}

function answerGepa(trial: Trial, request: string, random: Random): string {
  const [, system = "", , examples = ""] = request.split("```");
  const failures = [
    ...examples.matchAll(/## Inputs\n(.*)\n[^#]*## Generated Outputs\n[^#]*## Feedback\n(.*)/g),
  ].flatMap(([, input = "", feedback = ""]) => {
    const expected = /^Wrong\. Expected: (.*)/.exec(feedback)?.[1];
    return expected ? { input, expected } : [];
  });
  const rules = reflect(trial, system, failures, random).map(({ text }) => text);
  return ["```", system.trim(), ...rules, "```"].join("\n");
}

/** A call's noise is fixed by the seed, its text and how often that was sent, so the order of calls does not matter. */
export function simulate(trial: Trial): Simulated {
  const task = TASKS[trial.task];
  const sent = new Map<string, number>();
  const model: Simulated = {
    calls: 0,
    reply(messages) {
      model.calls++;
      const [first = "", last = ""] = [messages[0]?.content, messages.at(-1)?.content];
      const nth = sent.get(first + last) ?? 0;
      sent.set(first + last, nth + 1);
      const random = seeded(trial.seed, first, last, nth);
      if (first.startsWith(task.system)) return task.answer(first, last, random);
      return (last.startsWith("{") ? answerProposer : answerGepa)(trial, last, random);
    },
  };
  return model;
}

export interface ModelServer {
  url: string;
  /** By the name that a request gives as its `model`. */
  models: Map<string, Simulated>;
  close(): void;
}

/** OpenAI-compatible, on loopback. */
export async function serveModels(): Promise<ModelServer> {
  const models = new Map<string, Simulated>();
  const server = createServer(async (request, response) => {
    const { model, messages } = (await json(request)) as { model: string; messages: Chat };
    const content = models.get(model)?.reply(messages) ?? "";
    const tokens = (text: string): number => Math.ceil(text.length / 4);
    const usage = {
      prompt_tokens: tokens(messages.map((message) => message.content).join("")),
      completion_tokens: tokens(content),
    };
    const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }];
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ id: "reply", choices, usage }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    models,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
