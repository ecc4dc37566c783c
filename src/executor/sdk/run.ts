import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Answerer, Ending, Spent } from "../../shared/core/conversation.ts";
import { type Interruption, Outage } from "../../shared/core/outage.ts";
import { messageOf } from "../../shared/core/refusal.ts";
import type { SdkTask } from "../../shared/fleet/contracts/sdk.ts";
import { GIVEN_UP } from "../conversations.ts";
import { startForwarder } from "./forwarder.ts";
import type { Sdk } from "./load.ts";
import { optionsOf, promptOf, type RunSettings } from "./options.ts";
import { cutOff, errorOf, FREE, outageOf, type Result, SdkMessage, spentOn } from "./outcome.ts";
import type { Tab } from "./tab.ts";
import { offerTools } from "./tools.ts";
import type { Workspace } from "./workspace.ts";

interface Launch {
  command: string;
  args: string[];
  cwd?: string;
  env: Record<string, string | undefined>;
}

interface Child extends AsyncDisposable {
  spawn(launch: Launch): ChildProcess;
  /** The end of what it wrote to stderr. */
  complaint(): string;
}

/** The SDK's program. Left to itself, the SDK lets an aborted one work and spend for two seconds more. */
function superviseChild(signal: AbortSignal): Child {
  let child: ChildProcess | undefined;
  let exited: Promise<unknown> | undefined;
  let stderr = "";
  return {
    spawn({ command, args, cwd, env }) {
      child = spawn(command, args, { cwd, env, signal, killSignal: "SIGKILL", windowsHide: true });
      const started = child;
      exited = once(started, "spawn").then(
        () => new Promise((resolve) => started.once("exit", resolve)),
        () => null,
      );
      started.on("error", (error) => {
        stderr = error.message;
      });
      started.stderr?.on("data", (chunk) => {
        stderr = (stderr + chunk).slice(-500);
      });
      return started;
    },
    complaint: () => stderr.trim(),
    async [Symbol.asyncDispose]() {
      child?.kill("SIGKILL");
      await exited;
    },
  };
}

interface TimeLimit extends Disposable {
  /** The clock stands still until `waiting` is over. */
  excusing<Result>(waiting: Promise<Result>): Promise<Result>;
}

/** Counts a run's own time. If a wait for its caller counted, a Tunnel that is down would pass for a slow task. */
export function startTimeLimit(seconds: number, onLate: () => void): TimeLimit {
  let leftMs = seconds * 1_000;
  let since = performance.now();
  let timer = setTimeout(onLate, leftMs);
  let waits = 0;

  function pause(): void {
    if (waits++ > 0) return;
    clearTimeout(timer);
    leftMs -= performance.now() - since;
  }

  function resume(): void {
    if (--waits > 0) return;
    since = performance.now();
    timer = setTimeout(onLate, Math.max(leftMs, 0));
  }

  return {
    excusing(waiting) {
      pause();
      return waiting.finally(resume);
    },
    [Symbol.dispose]: pause,
  };
}

const CUT_SHORT: Interruption = {
  reason: "A run of the Claude Agent SDK was cut short, and will be started again.",
  retry_after_seconds: 1,
};

const REDIRECTED: Interruption = {
  reason: "MAZDA_ANTHROPIC_URL redirects, and a redirect is not followed.",
  retry_after_seconds: 300,
};

export interface Run {
  sdk: Sdk;
  settings: RunSettings;
  task: SdkTask;
  workspace: Workspace;
  tab: Tab;
  answer: Answerer;
  signal: AbortSignal;
}

interface Heard {
  began: boolean;
  result?: Result;
  /** The kind of API error that the last assistant message stood for. */
  kind?: string;
  failure?: string;
}

async function listen({ sdk, settings, task, workspace, tab, answer }: Run, stop: AbortController): Promise<Heard> {
  const heard: Heard = { began: false };
  await using child = superviseChild(stop.signal);
  const mcp = offerTools(task.tools ?? [], answer, (error) => stop.abort(error));
  const options = {
    ...optionsOf(settings, workspace, mcp),
    abortController: stop,
    spawnClaudeCodeProcess: child.spawn,
  };
  try {
    for await (const sent of sdk.query({ prompt: promptOf(task, workspace), options })) {
      const message = SdkMessage.safeParse(sent).data;
      if (!heard.began) await tab.note(settings.max_cost_microdollars);
      heard.began = true;
      if (message?.type === "assistant") heard.kind = message.error;
      // Read on, the iterator would throw after a result that is an error.
      if (message?.type === "result") return { ...heard, result: message };
    }
  } catch (error) {
    heard.failure = `${messageOf(error)} ${child.complaint()}`.trim();
  }
  return heard;
}

export async function runSdk(run: Run): Promise<Ending> {
  const { settings, tab, answer, signal } = run;

  /** An outage carries no cost, so what was spent before it goes in a step with no calls. */
  async function breakOff(interruption: Interruption, spent: Spent): Promise<never> {
    if (spent.cost_microdollars) {
      await tab.note(spent.cost_microdollars);
      await answer([], spent);
    }
    await tab.clear();
    throw new Outage(interruption, Boolean(interruption.timeouts));
  }

  async function end(ending: Ending): Promise<Ending> {
    await tab.clear();
    return ending;
  }

  // Told by itself, so that the caller reserves anew before anything more is spent.
  const owed = await tab.owed();
  if (owed) return breakOff(CUT_SHORT, { ...FREE, cost_microdollars: owed });

  signal.throwIfAborted();
  const stop = new AbortController();
  const late = new Error(`The run reached its time limit of ${settings.timeout_seconds} s.`);
  using limit = startTimeLimit(settings.timeout_seconds, () => stop.abort(late));
  signal.addEventListener("abort", () => stop.abort(signal.reason));
  const excused: Answerer = (calls, spent) => limit.excusing(answer(calls, spent));
  using forwarder = await startForwarder(settings.api);
  const forwarded = { ...run, settings: { ...settings, api: forwarder.endpoint }, answer: excused };
  const { began, result, kind, failure } = await listen(forwarded, stop);
  const { redirected, maybe_billed, stop_reasons } = forwarder.seen;

  if (result) {
    const counted = spentOn(result);
    // The SDK counts nothing for a call whose reply was lost.
    const most = Math.max(counted.cost_microdollars ?? 0, settings.max_cost_microdollars);
    const spent = maybe_billed ? { ...counted, cost_microdollars: most } : counted;
    if (redirected && result.is_error) return breakOff(REDIRECTED, spent);
    const outage = outageOf(result, kind);
    if (outage) return breakOff({ ...outage, ...(maybe_billed && { timeouts: 1 }) }, spent);
    const cut = cutOff(result, stop_reasons);
    const text = result.is_error || cut ? "" : result.result;
    const error = cut ?? errorOf(result, settings);
    return end({ text, spent, error, ...(result.api_error_status && { refused: true }) });
  }
  // A run that is cut off reports no cost, so it is taken to have spent all that it was allowed.
  const spent = began ? { ...FREE, cost_microdollars: settings.max_cost_microdollars } : FREE;
  if (stop.signal.reason === GIVEN_UP) await tab.clear();
  if (stop.signal.reason !== late) stop.signal.throwIfAborted();
  if (stop.signal.aborted && began) return end({ text: "", spent, error: late.message });
  const cause = stop.signal.aborted ? late.message : (failure ?? "It gave no result.");
  const reason = `The Claude Agent SDK ${began ? "broke off" : "did not start"}: ${cause}`;
  return breakOff({ reason, retry_after_seconds: 60, ...(began && { timeouts: 1 }) }, spent);
}
