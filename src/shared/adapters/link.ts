import { z } from "zod";
import { type Converse, Step, type StepRequest } from "../contracts/conversation.ts";
import { interruptionOf, Outage } from "../contracts/model.ts";

/** Above the 20 s that the executor holds a request, and below the 100 s at which a tunnel cuts one. */
const TIMEOUT_MS = 60_000;
const Problem = z.object({ detail: z.string() });

export interface LinkConfig {
  url: string;
  token: string;
  timeout_ms?: number;
}

/** The way from a Worker to the executor. What the executor refuses is an `Error`, and any other failure an `Outage`. */
export interface Link {
  /** A call that is answered at once. */
  call<Reply>(path: string, body: unknown, reply: z.ZodType<Reply>): Promise<Reply>;
  /** Submits to `path` with an idempotency key, then polls. */
  conversation<Start>(path: string): Converse<Start>;
}

async function failureOf(response: Response): Promise<Error> {
  const { status } = response;
  const detail = Problem.safeParse(await response.json().catch(() => null)).data?.detail;
  if (detail && [403, 404, 409, 413, 422].includes(status)) return new Error(detail);
  const asked = Number(response.headers.get("retry-after"));
  const retry_after_seconds = asked >= 1 ? asked : detail && status === 503 ? null : 30;
  return new Outage({ reason: detail ?? `The executor is not working (HTTP ${status}).`, retry_after_seconds });
}

export function createLink(config: LinkConfig): Link {
  async function post(path: string, body: unknown, headers: Record<string, string> = {}): Promise<Response> {
    const response = await fetch(config.url.replace(/\/$/, "") + path, {
      method: "POST",
      headers: { authorization: `Bearer ${config.token}`, "content-type": "application/json", ...headers },
      body: JSON.stringify(body),
      // A followed redirect would hand the document to an address that nobody configured.
      redirect: "manual",
      signal: AbortSignal.timeout(config.timeout_ms ?? TIMEOUT_MS),
    }).catch(() => {
      throw new Outage({ reason: "The executor cannot be reached.", retry_after_seconds: 15 });
    });
    if (!response.ok) throw await failureOf(response);
    return response;
  }

  async function awaited(first: Response, request: StepRequest): Promise<Step> {
    let response = first;
    while (response.status === 202) {
      await response.body?.cancel();
      response = await post("/steps", request);
    }
    return Step.parse(await response.json());
  }

  return {
    call: async (path, body, reply) => reply.parse(await (await post(path, body)).json()),
    conversation:
      (path) =>
      async (start, answer, { key }) => {
        let step = await awaited(await post(path, start, { "idempotency-key": key }), { key, step: 0 });
        for (let index = 1; step.status === "tool_calls"; index++) {
          const results = await answer(step.calls, step.spent).catch(async (error) => {
            // After an outage it is left open, so that the next attempt can join it.
            if (!interruptionOf(error)) await post("/steps", { key, step: index, abort: true }).catch(() => null);
            throw error;
          });
          step = await awaited(await post("/steps", { key, step: index, results }), { key, step: index });
        }
        if (step.status === "outage") throw new Outage(step);
        return { text: step.text, spent: step.spent, error: step.error };
      },
  };
}
