import type { LeasedTask, TaskResult } from "../shared/agents/registered/contracts/relay.ts";
import type { finishTask, leaseTask, renewTask } from "../shared/agents/registered/operations.ts";
import { type Call, mayPass } from "./client.ts";
import { MazdaError } from "./error.ts";
import type { AgentFunction, Result, ServeOptions } from "./types.ts";

const RETRY_MS = 1_000;
const RENEWALS_A_LEASE = 3;
const SENDS = 3;
const MAX_ERROR_CHARACTERS = 2_000;

const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, RETRY_MS));
const isOver = (error: unknown): boolean => error instanceof MazdaError && error.status === 409;
/** Only an error of the caller's own needs its stack. */
const complain = (error: unknown): void => console.error(error instanceof MazdaError ? error.message : error);

export async function serve<Input, Expected>(
  call: Call,
  run: AgentFunction<Input, Expected>,
  options: ServeOptions,
): Promise<void> {
  const { version, concurrency = 6, timeoutSeconds = 120, leaseSeconds = 15, onError = complain } = options;
  if (!(Number.isInteger(concurrency) && concurrency >= 1 && concurrency <= 32)) {
    throw new RangeError("concurrency must be a whole number from 1 to 32.");
  }
  if (!(timeoutSeconds > 0 && timeoutSeconds <= 600)) throw new RangeError("timeoutSeconds must be over 0, up to 600.");
  const refused = new AbortController();
  const stop = AbortSignal.any([refused.signal, ...(options.signal ? [options.signal] : [])]);
  const request = { process: crypto.randomUUID(), version, lease_seconds: leaseSeconds };
  let serverIsOut = false;

  async function send(id: string, result: Result | TaskResult, sends = SENDS): Promise<void> {
    try {
      await call<typeof finishTask>("POST /v1/agents/{agent}/tasks/{id}/result", result, { id });
    } catch (error) {
      if (sends === 1 || !mayPass(error)) throw error;
      await pause();
      await send(id, result, sends - 1);
    }
  }

  async function carryOut({ id, wrapper, case: labelled, messages, mode }: LeasedTask): Promise<void> {
    const unwanted = new AbortController();
    const { signal } = unwanted;
    const late = new Error(`It timed out after ${timeoutSeconds} seconds.`);
    const timeout = setTimeout(() => unwanted.abort(late), timeoutSeconds * 1_000);
    const renew = (): Promise<unknown> =>
      call<typeof renewTask>("POST /v1/agents/{agent}/tasks/{id}/renew", undefined, { id }).catch(
        (error) => isOver(error) && unwanted.abort(error),
      );
    const renewing = setInterval(renew, (leaseSeconds * 1_000) / RENEWALS_A_LEASE);
    // Only the caller knows what its cases hold.
    const task = { ...(labelled as { id: string; input: Input; expected: Expected }), messages, mode, signal };
    try {
      const aborted = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
      const result = await Promise.race([aborted, (async () => run(wrapper, task))()]);
      if (result?.output === undefined) throw new TypeError("The function must return an object with an `output`.");
      await send(id, result);
    } catch (error) {
      onError(error);
      if (!isOver(error))
        await send(id, { error: String(error).slice(0, MAX_ERROR_CHARACTERS) || "It threw." }).catch(onError);
    } finally {
      clearTimeout(timeout);
      clearInterval(renewing);
    }
  }

  async function work(): Promise<void> {
    while (!stop.aborted) {
      try {
        const { task } = await call<typeof leaseTask>("POST /v1/agents/{agent}/tasks/lease", request, { signal: stop });
        serverIsOut = false;
        if (task) await carryOut(task);
      } catch (error) {
        if (stop.aborted) return;
        if (!mayPass(error)) return refused.abort(error);
        if (!serverIsOut) onError(error);
        serverIsOut = true;
        await pause();
      }
    }
  }

  await Promise.all(Array.from({ length: concurrency }, work));
  refused.signal.throwIfAborted();
}
