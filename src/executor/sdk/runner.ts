import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { z } from "zod";
import type { Answerer, Ending } from "../../shared/core/conversation.ts";
import { Outage } from "../../shared/core/outage.ts";
import { messageOf, Refusal } from "../../shared/core/refusal.ts";
import { DAY_MS, utcDay } from "../../shared/core/time.ts";
import { MAX_OCR_BYTES } from "../../shared/documents/contracts/executor.ts";
import type { Readiness, SdkTask } from "../../shared/fleet/contracts/sdk.ts";
import type { SdkSettings } from "../config.ts";
import type { Work } from "../conversations.ts";
import { loadSdk } from "./load.ts";
import type { Run } from "./run.ts";
import { type Tab, tabInMemory } from "./tab.ts";
import { allowedDirectory, openWorkspace, sweepWorkspaces } from "./workspace.ts";

/** Waits for one of the places in which a run may go on. It is held until it is disposed of. */
type TakePlace = (signal: AbortSignal) => Promise<Disposable>;

function createPlaces({ concurrency, max_waiting, timeout_seconds }: SdkSettings): TakePlace {
  const limit = pLimit(concurrency);
  let present = 0;
  return async (signal) => {
    signal.throwIfAborted();
    if (present >= concurrency + max_waiting) throw new Refusal(429, "Too many SDK runs are waiting.", 10);
    present += 1;
    const [turn, done] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    void limit(() => {
      turn.resolve();
      return done.promise;
    });
    function leave(): void {
      present -= 1;
      done.resolve();
    }
    const late = new Refusal(429, `No place for an SDK run came free in ${timeout_seconds} s.`, 10);
    const timer = setTimeout(turn.reject, timeout_seconds * 1_000, late);
    signal.addEventListener("abort", () => turn.reject(signal.reason));
    try {
      await turn.promise;
      return { [Symbol.dispose]: leave };
    } catch (error) {
      leave();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  };
}

const Day = z.object({ day: z.string(), microdollars: z.number() });

/** Reserves a run's limit, or refuses it. What it gives replaces the reservation with the run's cost. */
type Reserve = (microdollars: number) => (cost: number) => void;

/**
 * For plain calls, which no agent pays for. The total is on disk before a run begins, so a run that is killed stays
 * charged. It is read and written without a pause, so two calls cannot both take the last of it.
 */
export function createDailyCap(folder: string, cap_microdollars: number, now = (): Date => new Date()): Reserve {
  const path = join(folder, "plain-calls.json");

  function spentOn(day: string): number {
    try {
      const kept = Day.parse(JSON.parse(readFileSync(path, "utf8")));
      return kept.day === day ? kept.microdollars : 0;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return 0;
      throw new Error(`What plain calls have spent today cannot be read from ${path}.`, { cause: error });
    }
  }

  function add(day: string, microdollars: number): void {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.part`, JSON.stringify({ day, microdollars: spentOn(day) + microdollars }), { flush: true });
    renameSync(`${path}.part`, path);
  }

  return (limit) => {
    const at = now();
    const day = utcDay(at);
    if (spentOn(day) + limit > cap_microdollars) {
      const detail = `Plain calls have too little left of their daily cap of $${cap_microdollars / 1e6} (MAZDA_SDK_DAILY_CAP) for a run that may cost $${limit / 1e6}.`;
      throw new Refusal(429, detail, Math.ceil((DAY_MS - (at.getTime() % DAY_MS)) / 1_000));
    }
    add(day, limit);
    return (cost) => {
      try {
        if (utcDay(now()) === day) add(day, cost - limit);
      } catch (error) {
        console.warn("A plain call's cost could not be kept, so its whole limit stays charged.", error);
      }
    };
  };
}

export interface SdkRunner {
  readiness(): Promise<Readiness>;
  /** Refuses at once what could never run. */
  prepare(task: SdkTask, tab: Tab): Promise<Work>;
  /** For a caller that waits and answers no tools: it is given the api's verifiers, where they are configured. */
  runPlain(task: SdkTask, signal: AbortSignal): Promise<Ending>;
  /** Returns when every run's program has ended and its files are gone. */
  close(): Promise<void>;
}

function narrowed(settings: SdkSettings, { model, files = [], max_cost_microdollars }: SdkTask): SdkSettings {
  if (model && !settings.models.includes(model)) {
    throw new Refusal(403, `The model "${model}" is not among the executor's (MAZDA_SDK_MODELS).`);
  }
  if (files.reduce((bytes, { base64 }) => bytes + Buffer.byteLength(base64, "base64"), 0) > MAX_OCR_BYTES) {
    throw new Refusal(413, "The files are over 25 MB in all.");
  }
  return {
    ...settings,
    models: model ? [model] : settings.models,
    max_cost_microdollars: Math.min(settings.max_cost_microdollars, max_cost_microdollars ?? Infinity),
  };
}

async function equipped(settings: SdkSettings): Promise<Pick<Run, "sdk" | "settings">> {
  const { api } = settings;
  const sdk = await loadSdk(settings.path).catch((error: unknown) => ({ fault: messageOf(error) }));
  if (!("fault" in sdk || "fault" in api)) return { sdk, settings: { ...settings, api } };
  const reason = [sdk, api].flatMap((part) => ("fault" in part ? part.fault : [])).join(" ");
  throw new Outage({ reason, retry_after_seconds: null });
}

export async function createSdkRunner(settings: SdkSettings, data: string): Promise<SdkRunner> {
  await sweepWorkspaces(data);
  const takePlace = createPlaces(settings);
  const reserve = createDailyCap(data, settings.daily_cap_microdollars);
  const closing = new AbortController();
  const running = new Set<Promise<Ending>>();

  async function inPlace(run: Omit<Run, "workspace">): Promise<Ending> {
    // Imported late, so that an executor that only does OCR starts without the MCP library.
    const { runSdk } = await import("./run.ts");
    using _place = await takePlace(run.signal);
    await using workspace = await openWorkspace(run.task, data, settings.directories);
    return await runSdk({ ...run, workspace });
  }

  async function prepare(task: SdkTask, tab: Tab): Promise<Work> {
    if (task.working_dir?.trim()) await allowedDirectory(task.working_dir, settings.directories);
    const parts = await equipped(narrowed(settings, task));
    return (answer, signal) => {
      const run = inPlace({ ...parts, task, tab, answer, signal: AbortSignal.any([signal, closing.signal]) });
      running.add(run);
      return run.finally(() => running.delete(run));
    };
  }

  return {
    prepare,
    readiness: () =>
      equipped(settings).then(
        () => ({ ready: true, reason: null }),
        (error: unknown) => ({ ready: false, reason: messageOf(error) }),
      ),
    async runPlain(task, signal) {
      if (task.tools?.length) throw new Refusal(422, "A call with tools needs an Idempotency-Key, and polls /steps.");
      const { connectVerifiers } = await import("./tools.ts");
      await using verifiers = settings.verifiers && (await connectVerifiers(settings.verifiers, signal));
      const limit = Math.min(narrowed(settings, task).max_cost_microdollars, settings.daily_cap_microdollars);
      const tab = tabInMemory();
      const work = await prepare({ ...task, tools: verifiers?.tools, max_cost_microdollars: limit }, tab);
      const settle = reserve(limit);
      let told = 0;
      const answer: Answerer = async (calls, spent) => {
        told += spent.cost_microdollars ?? 0;
        return verifiers?.answer(calls, spent) ?? [];
      };
      try {
        const ending = await work(answer, signal);
        told += ending.spent.cost_microdollars ?? 0;
        return ending;
      } finally {
        settle(told + (await tab.owed()));
      }
    },
    async close() {
      closing.abort(new Error("The executor is stopping."));
      await Promise.allSettled(running);
    },
  };
}
