import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Answerer, Ending, Step, StepRequest, ToolResult } from "../shared/core/conversation.ts";
import { sha256 } from "../shared/core/digest.ts";
import { interruptionOf } from "../shared/core/outage.ts";
import { isRefusal, messageOf, Refusal } from "../shared/core/refusal.ts";
import { DAY_MS } from "../shared/core/time.ts";

const MAX_OPEN = 64;
/** Letta gives a tool call up after five minutes, so a caller that is silent for longer cannot go on. */
const SILENCE_MS = 5 * 60_000;
const KEPT_MS = 7 * DAY_MS;
const KEPT_IN_MEMORY_MS = 3_600_000;
const PRUNE_EVERY_MS = 3_600_000;

/** Why work is stopped when its caller asks for that. Such a caller has settled its cost. */
export const GIVEN_UP = new Error("Its caller gave it up.");

export type Work = (answer: Answerer, signal: AbortSignal) => Promise<Ending>;

interface Open {
  /** The last is still being worked on, unless its calls wait for their results. */
  steps: PromiseWithResolvers<Step | Refusal>[];
  results: (PromiseWithResolvers<ToolResult[]> & { callIds: string[] }) | null;
  stop: AbortController;
}

export interface Conversations {
  /**
   * Starts the work, unless this key's is under way or finished, and waits a while for its first step. The result of
   * work that is not `durable` is kept only in memory, for as long as its caller may still poll.
   */
  start(key: string, work: Work, options?: { durable: boolean }): Promise<Step | "running">;
  /** "lost": the executor was restarted since, or the conversation broke off. Start it again. */
  next(request: StepRequest): Promise<Step | "running" | "lost">;
  close(): void;
}

/**
 * Turns work that calls back for tools into steps that a caller polls for. A finished conversation is kept on disk,
 * and a caller that was restarted is given its steps again without anything being run.
 */
export function createConversations({ folder, holdMs }: { folder: string; holdMs: number }): Conversations {
  const open = new Map<string, Open>();
  /** Finished, and not durable or while the disk was full or gone. */
  const unkept = new Map<string, Step[]>();
  const pathOf = async (key: string): Promise<string> => join(folder, `${await sha256(key)}.json`);
  let pruned = 0;

  async function finished(key: string): Promise<Step[] | null> {
    const text = await readFile(await pathOf(key), "utf8").catch((error: NodeJS.ErrnoException) => {
      // Any other failure may hide a finished conversation, which would then be run twice.
      if (error.code === "ENOENT" || error.code === "ENOTDIR") return null;
      throw error;
    });
    return text === null ? (unkept.get(key) ?? null) : JSON.parse(text);
  }

  async function keep(key: string, steps: Step[]): Promise<void> {
    const path = await pathOf(key);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeFile(`${path}.part`, JSON.stringify(steps), { flush: true });
    await rename(`${path}.part`, path);
    if (Date.now() - pruned < PRUNE_EVERY_MS) return;
    pruned = Date.now();
    for (const name of await readdir(folder)) {
      const kept = await stat(join(folder, name)).catch(() => null);
      if (kept && Date.now() - kept.mtimeMs > KEPT_MS) await rm(join(folder, name), { force: true });
    }
  }

  function remember(key: string, steps: Step[], ms: number): void {
    unkept.set(key, steps);
    setTimeout(() => unkept.delete(key), ms).unref();
  }

  async function run(key: string, conversation: Open, work: Work, durable: boolean): Promise<void> {
    const { steps, stop } = conversation;
    const made: Step[] = [];
    const at = (index: number): Open["steps"][number] => (steps[index] ??= Promise.withResolvers());
    let asking: Promise<unknown> = Promise.resolve();

    // An agent may ask for several tools at once, and a caller answers one step at a time.
    const answer: Answerer = (calls, spent) => {
      const asked = asking.then(async () => {
        stop.signal.throwIfAborted();
        const results = Promise.withResolvers<ToolResult[]>();
        conversation.results = { ...results, callIds: calls.map(({ id }) => id) };
        const step: Step = { status: "tool_calls", calls, spent };
        at(made.length).resolve(step);
        at(made.push(step));
        const silence = setTimeout(() => stop.abort(new Error("Its caller stopped answering.")), SILENCE_MS);
        return results.promise.finally(() => clearTimeout(silence));
      });
      asking = asked.catch(() => null);
      return asked;
    };
    stop.signal.addEventListener("abort", () => conversation.results?.reject(stop.signal.reason));

    try {
      const ended: Step = { status: "ended", ...(await work(answer, stop.signal)) };
      stop.signal.throwIfAborted();
      if (durable) {
        await keep(key, [...made, ended]).catch((error) => {
          console.warn("A result could not be kept on disk.", error);
          remember(key, [...made, ended], KEPT_IN_MEMORY_MS);
        });
      } else remember(key, [...made, ended], SILENCE_MS);
      at(made.length).resolve(ended);
      if (open.get(key) === conversation) open.delete(key);
    } catch (error) {
      const down = interruptionOf(error) ?? { reason: messageOf(error), retry_after_seconds: 30 };
      at(made.length).resolve(isRefusal(error) ? error : { status: "outage", ...down });
      // Kept until a caller has heard why, or else it would learn only that the conversation is lost.
      setTimeout(() => open.get(key) === conversation && open.delete(key), SILENCE_MS).unref();
    } finally {
      stop.abort(new Error("The conversation is over."));
    }
  }

  async function held(key: string, conversation: Open, index: number): Promise<Step | "running"> {
    const late = Promise.withResolvers<"running">();
    const timer = setTimeout(late.resolve, holdMs, "running");
    const coming = conversation.steps[index]?.promise ?? late.promise;
    const step = await Promise.race([coming, late.promise]).finally(() => clearTimeout(timer));
    const brokeOff = step instanceof Refusal || (step !== "running" && step.status === "outage");
    if (brokeOff && open.get(key) === conversation) open.delete(key);
    if (step instanceof Refusal) throw step;
    return step;
  }

  return {
    async start(key, work, { durable } = { durable: true }) {
      const first = open.has(key) ? undefined : (await finished(key))?.[0];
      if (first) return first;
      let conversation = open.get(key);
      if (!conversation || conversation.stop.signal.aborted) {
        const underWay = [...open.values()].filter(({ stop }) => !stop.signal.aborted);
        if (underWay.length >= MAX_OPEN) throw new Refusal(429, "Too many runs are under way.", 5);
        conversation = { steps: [Promise.withResolvers()], results: null, stop: new AbortController() };
        open.set(key, conversation);
        void run(key, conversation, work, durable);
      }
      return held(key, conversation, 0);
    },

    async next({ key, step, results, abort }) {
      const conversation = open.get(key);
      if (!conversation) return (await finished(key))?.[step] ?? "lost";
      if (abort) conversation.stop.abort(GIVEN_UP);
      if (abort || step >= conversation.steps.length) return "lost";
      const awaited = step === conversation.steps.length - 1 ? conversation.results : null;
      if (results && awaited) {
        // These answer an earlier attempt under the same key, which broke off.
        if (results.some(({ call_id }) => !awaited.callIds.includes(call_id))) return "lost";
        awaited.resolve(results);
        conversation.results = null;
      }
      return held(key, conversation, step);
    },

    close() {
      for (const { stop } of open.values()) stop.abort(new Error("The executor is stopping."));
    },
  };
}
