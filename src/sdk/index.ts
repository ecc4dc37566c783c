import type { addAgent, addCases, addRun, getWrapper } from "../shared/loop/operations.ts";
import { fill } from "../shared/loop/template.ts";
import { createCall, mayPass } from "./client.ts";
import { serve } from "./serve.ts";
import type { ActiveWrapper, Agent, Connection } from "./types.ts";

export { MazdaError } from "./error.ts";
export type * from "./types.ts";

const CASES_A_REQUEST = 500;
/** A server that hangs must not hold up an agent which has a wrapper already. */
const REFRESH_MS = 2_000;

/** A wrapper's `prompt_template` with the input in its slots, just as an experiment fills it. */
export const fillTemplate = (template: string, input: unknown): string => fill(template, input);

/** One agent on a Mazda server. Nothing is sent until a method is called. */
export function connect<Input = unknown, Expected = unknown>(
  name: string,
  connection: Connection = {},
): Agent<Input, Expected> {
  const call = createCall(name, connection);
  let last: ActiveWrapper | undefined;
  return {
    async register({ wrapper, concurrency, evaluation = "exact", ...rest }) {
      const profile = { ...rest, llm: "process" as const, evaluation };
      await call<typeof addAgent>("POST /v1/agents", { name, profile, wrapper, settings: { concurrency } });
    },
    async addCases(all) {
      for (let start = 0; start < all.length; start += CASES_A_REQUEST) {
        const cases = all.slice(start, start + CASES_A_REQUEST);
        await call<typeof addCases>("POST /v1/agents/{agent}/cases", { cases });
      }
    },
    async wrapper() {
      try {
        const signal = last && AbortSignal.timeout(REFRESH_MS);
        last = await call<typeof getWrapper>("GET /v1/agents/{agent}/wrapper", undefined, { signal });
      } catch (error) {
        if (!last || !mayPass(error)) throw error;
      }
      return last;
    },
    report: (run) => call<typeof addRun>("POST /v1/agents/{agent}/runs", run),
    serve: (run, options = {}) => serve(call, run, options),
  };
}
