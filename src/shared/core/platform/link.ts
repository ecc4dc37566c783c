import type { z } from "zod";
import { type Converse, Step, type StepRequest } from "../conversation.ts";
import { interruptionOf, Outage } from "../outage.ts";
import { sleep } from "../time.ts";
import { type Down, json, type Message, type Refused, type Sent, send, type TunnelConfig } from "./tunnel.ts";

const PAUSES_MS = [200, 600, 1_800];
const TASK_FAULTS = [403, 404, 409, 413, 422];

export interface LinkConfig extends TunnelConfig {
  /** The pause before each new try at a conversation's request. */
  pauses_ms?: number[];
}

/** The way from a Worker to the executor. What the executor refuses is an `Error`, and any other failure an `Outage`. */
export interface Link {
  /** A call that is answered at once. It is sent once: a second `create` would make a second agent. */
  call<Reply>(path: string, body: unknown, reply: z.ZodType<Reply>): Promise<Reply>;
  /** Submits to `path` with an idempotency key, then polls. */
  conversation<Start>(path: string): Converse<Start>;
}

function failureOf(sent: Refused | Down): Error {
  if (sent.outcome === "down") return new Outage(sent);
  const { status, detail, code, retry_after_seconds } = sent;
  if (TASK_FAULTS.includes(status)) return new Error(detail);
  return new Outage({ reason: detail, code, retry_after_seconds: retry_after_seconds ?? (status === 503 ? null : 30) });
}

const message = (path: string, body: unknown, headers: Record<string, string> = {}): Message => ({
  path,
  body: JSON.stringify(body),
  headers: { "content-type": "application/json", ...headers },
});

const stepMessage = (request: StepRequest): Message => message("/steps", request);

export function createLink(config: LinkConfig): Link {
  /** Safe to repeat: the key names the conversation, and the executor takes a step's results only once. */
  async function insist(request: Message): Promise<Sent<Step>> {
    let sent = await send(config, request, json(Step));
    for (const pause of config.pauses_ms ?? PAUSES_MS) {
      if (sent.outcome !== "down" || !sent.brief) break;
      await sleep(pause);
      sent = await send(config, request, json(Step));
    }
    return sent;
  }

  async function awaited(first: Message, poll: StepRequest, signal?: AbortSignal): Promise<Step> {
    let sent = await insist(first);
    while (sent.outcome === "running") {
      // Only the waiting stops. The work goes on, for the next attempt to join.
      signal?.throwIfAborted();
      sent = await insist(stepMessage(poll));
    }
    if (sent.outcome !== "answer") throw failureOf(sent);
    return sent.value;
  }

  return {
    async call(path, body, reply) {
      const sent = await send(config, message(path, body), json(reply));
      if (sent.outcome === "answer") return sent.value;
      if (sent.outcome !== "running") throw failureOf(sent);
      throw new Outage({ reason: "The executor is still at work on this.", retry_after_seconds: 5 });
    },
    conversation:
      (path) =>
      async (start, answer, { key, signal }) => {
        let step = await awaited(message(path, start, { "idempotency-key": key }), { key, step: 0 }, signal);
        for (let index = 1; step.status === "tool_calls"; index++) {
          const poll = { key, step: index };
          const results = await answer(step.calls, step.spent).catch(async (error) => {
            // After an outage it is left open, so that the next attempt can join it.
            if (!interruptionOf(error)) await send(config, stepMessage({ ...poll, abort: true }), json(Step));
            throw error;
          });
          step = await awaited(stepMessage({ ...poll, results }), poll, signal);
        }
        if (step.status === "outage") throw new Outage(step, Boolean(step.timeouts));
        return { text: step.text, spent: step.spent, error: step.error, ...(step.refused && { refused: true }) };
      },
  };
}
