import { randomUUID } from "node:crypto";
import { afterAll, beforeAll } from "vitest";
import type { InstanceOptions } from "../../src/cli/local/instance.ts";
import { type Asked, type Scripted, startModel } from "./model.ts";
import { borrowServer, type Json, type Server } from "./server.ts";

export const MANAGER = "/v1/agents/accounting-manager";

/** A reply in which the model's words needed no reference. */
export const plainReply = (words: string): string => `${words}\n\nNo action was taken with this reply.`;

/** The model's turn that calls one tool. */
export const calling = (name: string, input: unknown = {}): Scripted => ({
  message: {
    content: null,
    tool_calls: [{ id: randomUUID(), type: "function", function: { name, arguments: JSON.stringify(input) } }],
  },
});

/** What the tools have returned so far in this conversation. */
export const resultsOf = ({ body }: Asked): Json[] =>
  body.messages.filter(({ role }: Json) => role === "tool").map(({ content }: Json) => JSON.parse(content));

/** A script that takes these turns in each conversation, and then repeats the last. A function gets the tools' results. */
export const turns =
  (...steps: (Scripted | ((results: Json[]) => Scripted))[]) =>
  (asked: Asked): Scripted => {
    const taken = asked.body.messages.filter(({ role }: Json) => role === "assistant").length;
    const step = steps[Math.min(taken, steps.length - 1)] ?? "";
    return typeof step === "function" ? step(resultsOf(asked)) : step;
  };

/** Posts a message, and gives `{ message, reply }` once nothing is pending. */
export async function ask(server: Server, text: string, { path = MANAGER, ...fields }: Json = {}): Promise<Json> {
  const { id } = await server.ok("POST", `${path}/inbox`, { id: randomUUID(), from: "treasurer", text, ...fields });
  await server.idle();
  return server.get(`${path}/inbox/${encodeURIComponent(id)}`);
}

/** One server on a scripted model for all the tests of a file. Set `model.script` in each. */
export function useManager(variables: () => Record<string, string> = () => ({}), options: InstanceOptions = {}) {
  const server = {} as Server;
  const model = { script: () => "Noted. [[none]]" } as Awaited<ReturnType<typeof startModel>>;
  beforeAll(async () => {
    const { script: _, ...started } = await startModel((asked) => model.script(asked));
    Object.assign(model, started);
    Object.assign(server, await borrowServer({ ...options, variables: { ...model.variables, ...variables() } }));
  });
  afterAll(async () => {
    await server.close();
    model.close();
  });
  return { server, model };
}
