import { z } from "zod";
import { interruptionOf } from "../../core/outage.ts";
import { messageOf } from "../../core/refusal.ts";
import type { Suggestion, Tool, ToolClass } from "../contracts/agent-package.ts";
import { STOPPED, type Switchboard, type Write } from "../contracts/controls.ts";
import { isRefused } from "../contracts/model.ts";
import type { Dispatcher } from "../contracts/runtime.ts";
import type { RunMode, ToolCallRecord } from "../contracts/trace.ts";

type Outcome = Pick<ToolCallRecord, "decision" | "result">;
type Switches = Pick<Switchboard, "controls" | "declare">;

/** Only an approval does these. They are refused by name, so that no catalogue or wrapper can hand one out. */
const AFTER_APPROVAL = new Set(["post_categorization_to_qb"]);
const OVER_CAP = "Not filed: it would take today's writes past the daily impact cap. A person can raise the cap.";

const refused = (error: string): Outcome => ({ decision: "refused", result: { error } });

function whyHeld(toolClass: ToolClass, mode: RunMode): string | null {
  if (toolClass === "PURE") return null;
  if (mode !== "live") return `Not run: nothing outside changes in ${mode} mode.`;
  return toolClass === "EXTERNAL_IRREVERSIBLE"
    ? "Not run: it cannot be undone, so it needs a person's approval."
    : null;
}

async function whyDenied(switches: Switches, write: Write): Promise<string | null> {
  return { granted: null, over_cap: OVER_CAP, stopped: STOPPED }[await switches.declare(write)];
}

async function review(suggestion: Suggestion, given: unknown, mode: RunMode, switches: Switches): Promise<Outcome> {
  const { summary, impact_cents, filing } = suggestion;
  if (!filing || mode === "experiment") {
    const held = "It would wait for a person's approval. Nothing is filed, because this run is a trial.";
    return { decision: "held", result: { held, summary, impact_cents } };
  }
  const denied = await whyDenied(switches, { id: filing.id, impact_cents });
  return denied ? refused(denied) : { decision: "held", result: { ...(await filing.file(given)), impact_cents } };
}

/**
 * The catalogue's class decides what happens, whatever the wrapper says of the tool. `switchboard` is the object of
 * the agent that pays, so that its kill switch reaches a conversation within one of its steps too.
 */
export function createDispatcher(catalogue: Tool[], switchboard: () => Switches): Dispatcher {
  async function decide(...[call, setting, task, scope]: Parameters<Dispatcher["dispatch"]>): Promise<Outcome> {
    const { name, input, malformed } = call;
    const switches = switchboard();
    if ((await switches.controls()).stopped) return refused(STOPPED);
    if (AFTER_APPROVAL.has(name)) return refused(`No agent may call ${name}. It follows a person's approval.`);
    const tool = catalogue.find((entry) => entry.name === name);
    if (!tool || !setting.wrapper.toolset.some((offered) => offered.name === name)) {
      return refused(`No tool called ${name} is in the toolset.`);
    }
    if (malformed) return refused("The arguments are not a valid JSON object. Call it again.");
    const parsed = tool.input.safeParse(input);
    if (!parsed.success) return refused(z.prettifyError(parsed.error));
    const held = tool.hold ? null : whyHeld(tool.class, setting.mode);
    if (held) return { decision: "held", result: { held } };
    try {
      if (tool.hold) return await review(await tool.hold(parsed.data, task), input, setting.mode, switches);
      return { decision: "ran", result: (await tool.run(parsed.data, setting, task, scope)) ?? null };
    } catch (error) {
      // Told to the agent, it would answer without the tool, and the answer would count against its wrapper.
      if (interruptionOf(error) || isRefused(error)) throw error;
      return { decision: tool.hold ? "refused" : "ran", result: { error: messageOf(error) } };
    }
  }

  return {
    dispatch: async (call, ...rest) => ({ name: call.name, input: call.input, ...(await decide(call, ...rest)) }),
  };
}
