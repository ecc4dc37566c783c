import type { Answerer, Ending, Spent } from "../../shared/contracts/conversation.ts";
import { type Interruption, Outage } from "../../shared/contracts/model.ts";
import { messageOf } from "../../shared/contracts/refusal.ts";
import type { SdkTask } from "../../shared/contracts/sdk.ts";
import { superviseChild } from "./child.ts";
import type { Sdk } from "./load.ts";
import { optionsOf, promptOf, type RunSettings } from "./options.ts";
import { errorOf, FREE, outageOf, type Result, SdkMessage, spentOn } from "./outcome.ts";
import { offerTools } from "./tools.ts";
import type { Workspace } from "./workspace.ts";

export interface Run {
  sdk: Sdk;
  settings: RunSettings;
  task: SdkTask;
  workspace: Workspace;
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

async function listen({ sdk, settings, task, workspace, answer }: Run, stop: AbortController): Promise<Heard> {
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
  const { settings, answer, signal } = run;
  signal.throwIfAborted();
  const stop = new AbortController();
  const late = new Error(`The run reached its time limit of ${settings.timeout_seconds} s.`);
  const timer = setTimeout(() => stop.abort(late), settings.timeout_seconds * 1_000);
  signal.addEventListener("abort", () => stop.abort(signal.reason));
  const { began, result, kind, failure } = await listen(run, stop).finally(() => clearTimeout(timer));

  /** An outage carries no cost, so what was spent before it goes in a step with no calls. */
  async function breakOff(interruption: Interruption, spent: Spent): Promise<never> {
    if (spent.cost_microdollars) await answer([], spent);
    throw new Outage(interruption);
  }

  if (result) {
    const outage = outageOf(result, kind);
    if (outage) return breakOff(outage, spentOn(result));
    return { text: result.is_error ? "" : result.result, spent: spentOn(result), error: errorOf(result, settings) };
  }
  // A run that is cut off reports no cost, so it is taken to have spent all that it was allowed.
  const spent = began ? { ...FREE, cost_microdollars: settings.max_cost_microdollars } : FREE;
  if (stop.signal.reason !== late) stop.signal.throwIfAborted();
  if (stop.signal.aborted && began) return { text: "", spent, error: late.message };
  const cause = stop.signal.aborted ? late.message : (failure ?? "It gave no result.");
  const reason = `The Claude Agent SDK ${began ? "broke off" : "did not start"}: ${cause}`;
  return breakOff({ reason, retry_after_seconds: 60 }, spent);
}
