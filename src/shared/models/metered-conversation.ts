import type { Answerer, AskedCall, Converse, Ending } from "../core/conversation.ts";
import { jsonDigest } from "../core/digest.ts";
import { asOutage, interruptionOf } from "../core/outage.ts";
import { messageOf } from "../core/refusal.ts";
import type { AgentRecord } from "../loop/contracts/agents.ts";
import { type ModelRequest, type Purpose, Refused } from "../loop/contracts/model.ts";
import type { Usage } from "../loop/contracts/trace.ts";
import { addUsage, outOfTime } from "../loop/index.ts";
import { answered } from "./call-record.ts";
import type { ModelsDeps } from "./contracts/deps.ts";
import type { Tariff } from "./contracts/providers.ts";
import { requireAutomation } from "./contracts/providers.ts";
import { CONTROL_TEXT, refusesAll } from "./control.ts";
import { type OpenCall, openCall } from "./metered.ts";

/** Who pays for a conversation, and how much. */
export interface Meter {
  agent: Pick<AgentRecord, "name" | "profile" | "settings">;
  purpose: Purpose;
  model: string;
  tariff: Tariff;
  /** How it opens, for the price of a step and for the audit. */
  request: ModelRequest;
  key: string;
  /** When to stop waiting, in milliseconds since the epoch. */
  deadline: number;
  /** Each step is added as it is paid for. */
  usage: Usage;
}

/**
 * The one way to an agent that runs its own loop. Such an agent takes its next step when its calls are answered, so
 * the answers are kept back until that step is reserved.
 */
export async function meteredConversation<Start>(
  services: ModelsDeps,
  { converse, start, answer }: { converse: Converse<Start>; start: Start; answer: Answerer },
  { agent, purpose, model, tariff, request: opening, key, deadline, usage }: Meter,
): Promise<Ending> {
  const request = { ...opening, messages: [...opening.messages] };
  const timeLeft = (): number => deadline - services.now().getTime();
  const state: { step: number; open: OpenCall | null; inTool: boolean } = { step: 0, open: null, inTool: false };

  async function reserveStep(): Promise<void> {
    if (timeLeft() <= 0) throw outOfTime();
    // Read again, since a conversation lasts long enough for a person to turn it off.
    const current = (await services.agents.get(agent.name).catch(asOutage)) ?? agent;
    requireAutomation(current);
    // By its place, so that the attempt after a crash takes over what the crashed one had reserved.
    const head = { id: `call_${key}_${state.step++}`, purpose, subject: request.subject, model };
    state.open = await openCall(services, current, head, { request, microdollars: tariff.worstCost(request) });
  }

  async function settleStep({ text, spent, error, refused }: Ending, asked: AskedCall[] | null): Promise<void> {
    const tool_calls = asked ?? [];
    // A step with no calls gives the cost of a run that is breaking off. Two such runs can look alike.
    const brokeOff = asked?.length === 0;
    const { input_tokens, output_tokens, cached_tokens } = spent;
    const used = { input_tokens, output_tokens, cost_microdollars: spent.cost_microdollars ?? tariff.costOf(spent) };
    const estimated = spent.cost_microdollars === null && !tariff.priced;
    // By what was said, so that a step which is replayed is charged once, and one which is really run again twice.
    const digest = await jsonDigest([key, state.step, text, tool_calls, spent]);
    const id = brokeOff ? services.newId("call") : `call_${digest.slice(0, 32)}`;
    const ending = { ...answered({ text, tool_calls, usage: used, cached_tokens, estimated }), error };
    await state.open?.settle(refused && output_tokens === 0 ? { ...ending, reply: null } : ending, id);
    state.open = null;
    addUsage(usage, used);
  }

  const answerAndReserve: Answerer = async (calls, spent) => {
    state.inTool = true;
    // The SDK is priced only at its end, and keeps its reservation until then: it could not be made to wait for another.
    const pricedAtEnd = spent.cost_microdollars === 0;
    if (!pricedAtEnd) await settleStep({ text: "", spent, error: null }, calls);
    const results = await answer(calls, spent).catch(async (error) => {
      // Given up, it will never tell its cost, and is taken to have spent all that it was allowed.
      if (pricedAtEnd && !interruptionOf(error)) {
        const all = { ...spent, cost_microdollars: tariff.worstCost(request) };
        await settleStep({ text: "", spent: all, error: messageOf(error) }, []);
      }
      throw error;
    });
    request.messages.push(
      { role: "assistant", content: "", tool_calls: calls },
      ...results.map(({ call_id, content }) => ({ role: "tool" as const, call_id, content })),
    );
    if (!state.open) await reserveStep();
    state.inTool = false;
    return results;
  };

  await reserveStep();
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(outOfTime()), timeLeft());
  try {
    const ending = await converse(start, answerAndReserve, { key, signal: stop.signal });
    await settleStep(ending, null);
    return ending;
  } catch (error) {
    const cause = state.inTool || error === stop.signal.reason ? "other" : "host";
    throw state.open ? await state.open.fail(error, cause) : error;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * A conversation that the model's service refused is followed by a control: the same agent on the simplest task. If
 * that is refused too it is an outage. Otherwise the task is tried once more, since the service may just have come back.
 */
export async function controlledConversation<Start>(
  services: ModelsDeps,
  { control, ...talk }: Parameters<typeof meteredConversation<Start>>[1] & { control(text: string): Start },
  meter: Meter,
): Promise<string> {
  // Under a key of its own, or the executor would replay the refusal.
  const afresh = (): Meter => ({ ...meter, key: services.newId("call") });
  const converse: Converse<Start> = async (...given) => {
    const ending = await talk.converse(...given);
    if (ending.refused) throw refusesAll(ending.error ?? "");
    return ending;
  };

  async function requireService(): Promise<void> {
    const answer: Answerer = () => Promise.reject(new Error("A control needs no tool."));
    const request: ModelRequest = {
      subject: meter.request.subject,
      messages: [{ role: "user", content: CONTROL_TEXT }],
    };
    const start = control(CONTROL_TEXT);
    await meteredConversation(services, { converse, start, answer }, { ...afresh(), request }).catch((error) => {
      // Whatever else stopped it, the model had answered.
      if (interruptionOf(error)) throw error;
    });
  }

  let ending = await meteredConversation(services, talk, meter);
  if (ending.refused) {
    await requireService();
    ending = await meteredConversation(services, talk, afresh());
  }
  if (ending.error === null) return ending.text;
  if (!ending.refused) throw new Error(ending.error);
  await requireService();
  throw new Refused(ending.error);
}
