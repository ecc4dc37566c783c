import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export const CASES = 200;
export const RIGHT = "right";

export type Edit = "useless" | "harmful" | "good";

/** A wrapper, as the model knows it. The baseline has no edit. */
export interface Player {
  agent: string;
  edit: Edit | null;
  variant: number;
}

export const systemMessage = (agent: string): string => `You are ${agent}.`;
export const editText = (edit: Edit, variant: number): string => `Edit ${edit} ${variant}.`;
export const caseInput = (index: number): string => `Item ${index}`;

/**
 * Four cases in ten are a coin's toss, so two equal wrappers disagree on a fifth of all cases. The baseline has three
 * of the rest right and three wrong. A good edit mends those three, and a harmful one breaks two.
 */
function chance(edit: Edit | null, index: number): number {
  const kind = index % 10;
  if (kind < 4) return 0.5;
  if (kind < 7) return edit === "good" ? 1 : 0;
  return edit === "harmful" && kind < 9 ? 0 : 1;
}

/** Each call has noise of its own, fixed by the seed and by how often that wrapper has met that case. */
export function isRight(seed: number, { agent, edit, variant }: Player, index: number, nth: number): boolean {
  const draw = hash("sha256", JSON.stringify([seed, agent, edit, variant, index, nth]), "buffer").readUInt32BE();
  return draw / 2 ** 32 < chance(edit, index);
}

export interface NoisyModel {
  url: string;
  calls(agent: string): number;
  close(): void;
}

/** An OpenAI-compatible model on loopback. */
export async function startNoisyModel(seed: number): Promise<NoisyModel> {
  const met = new Map<string, number>();
  const calls = new Map<string, number>();
  const server = createServer(async (request, response) => {
    const text = JSON.stringify(((await json(request)) as { messages: unknown }).messages);
    const agent = /You are ([\w-]+)\./.exec(text)?.[1] ?? "";
    const [, edit = null, variant = 0] = /Edit (\w+) (\d+)\./.exec(text) ?? [];
    const index = Number(/Item (\d+)/.exec(text)?.[1]);
    const nth = met.get(text) ?? 0;
    met.set(text, nth + 1);
    calls.set(agent, (calls.get(agent) ?? 0) + 1);
    const right = isRight(seed, { agent, edit: edit as Edit | null, variant: Number(variant) }, index, nth);
    const message = { role: "assistant", content: right ? RIGHT : "wrong" };
    const usage = { prompt_tokens: Math.ceil(text.length / 4), completion_tokens: 1 };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ id: "reply", choices: [{ index: 0, message, finish_reason: "stop" }], usage }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    calls: (agent) => calls.get(agent) ?? 0,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
