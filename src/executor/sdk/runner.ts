import type { Answerer, Ending } from "../../shared/core/conversation.ts";
import { Outage } from "../../shared/core/outage.ts";
import { messageOf, Refusal } from "../../shared/core/refusal.ts";
import { MAX_OCR_BYTES } from "../../shared/documents/contracts/executor.ts";
import type { Readiness, SdkTask } from "../../shared/fleet/contracts/sdk.ts";
import type { SdkSettings } from "../config.ts";
import type { Work } from "../conversations.ts";
import { createDailyCap } from "./daily-cap.ts";
import { loadSdk } from "./load.ts";
import { allowedDirectory } from "./paths.ts";
import { createPlaces } from "./places.ts";
import type { Run } from "./run.ts";
import { type Tab, tabInMemory } from "./tab.ts";
import { openWorkspace, sweepWorkspaces } from "./workspace.ts";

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
