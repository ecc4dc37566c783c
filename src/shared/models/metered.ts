import { asOutage, interruptionOf, Outage } from "../core/outage.ts";
import { messageOf } from "../core/refusal.ts";
import { DAY_MS, sleep } from "../core/time.ts";
import type { AgentRecord, AgentSettings } from "../loop/contracts/agents.ts";
import { CutOff, type Model, type ModelRequest, type Purpose, type Turns } from "../loop/contracts/model.ts";
import {
  type Budget,
  budgetNoticeId,
  type CallHead,
  type Caps,
  type Downtime,
  MICRODOLLARS_PER_CENT,
  type ModelCall,
  type NoticeChange,
  outageNoticeId,
  type Reservation,
} from "../loop/contracts/spend.ts";
import { addUsage } from "../loop/index.ts";
import type { NewNotice } from "../work/contracts/notices.ts";
import { answered, type Ending, requestRecord, sentRecord, unanswered } from "./call-record.ts";
import type { ModelsDeps } from "./contracts/deps.ts";
import type { ModelService, PricedReply, Sent } from "./contracts/providers.ts";
import { requireAutomation, variablesFor } from "./contracts/providers.ts";

/** How long a call waits for the calls under way to give back what they reserved, or for a short pause to end. */
const PATIENCE_SECONDS = 5;
const BUSY_SECONDS = 0.25;

type Agent = Omit<AgentRecord, "first_wrapper">;

export function capsOf({ daily_cap_cents, experiment_share }: AgentSettings): Caps {
  const cap_microdollars = daily_cap_cents * MICRODOLLARS_PER_CENT;
  return { cap_microdollars, experiment_cap_microdollars: Math.floor(cap_microdollars * experiment_share) };
}

const outage = (reason: string, retry_after_seconds: number | null): Outage =>
  new Outage({ reason, retry_after_seconds });

function serviceOf(services: ModelsDeps, { profile, ...agent }: Agent): ModelService {
  requireAutomation(agent);
  const service = services.model(profile);
  if (service) return service;
  throw outage(`It waits for a model: set ${variablesFor(profile)}.`, null);
}

async function tell({ notices }: ModelsDeps, change: NoticeChange, notice: NewNotice): Promise<void> {
  // Yesterday's is closed first, or the sweep would take today's away with it.
  if (change) await notices.close([notice.id]);
  if (change === "raise") await notices.raise(notice);
}

const settingsOf = (agent: string): string => `/settings/agents?agent=${agent}`;

function budgetNotice({ name, settings }: Agent, purpose: Purpose): NewNotice {
  const cap = `daily cap of $${(settings.daily_cap_cents / 100).toFixed(2)}`;
  const what = purpose === "live" ? `its ${cap}` : `what experiments may use of its ${cap}`;
  const detail = `${name} has too little left of ${what} for another model call. The work waits for the next UTC day, or for a higher cap.`;
  return {
    id: budgetNoticeId(name, purpose),
    kind: "budget",
    title: `${name} has spent ${what}`,
    detail,
    path: settingsOf(name),
  };
}

type Till = Pick<Budget, "reserve" | "settle">;

/** A stub is fetched for each trip, since one that has thrown stays broken. */
function tillOf(services: ModelsDeps, { name }: Agent, turns?: Turns): Till {
  const budget = (): Budget => services.agent(name);
  return {
    reserve: (...asked) =>
      turns ? turns.gather("reserve", asked, (all) => budget().reserveAll(all)) : budget().reserve(...asked),
    settle: (...told) =>
      turns ? turns.gather("settle", told, (all) => budget().settleAll(all)) : budget().settle(...told),
  };
}

/** Throws an `Outage` unless the money is reserved. */
async function reserve(
  services: ModelsDeps,
  budget: Till,
  agent: Agent,
  wanted: Omit<Reservation, "at">,
): Promise<string> {
  for (let waited = 0; ; ) {
    const now = services.now();
    const at = now.toISOString();
    const grant = await budget.reserve({ ...wanted, at }, capsOf(agent.settings));
    const notice = budgetNotice(agent, wanted.purpose);
    if (grant.result !== "paused") await tell(services, grant.notice, notice);
    if (grant.result === "granted") return at;
    if (grant.result === "spent") throw outage(notice.detail, Math.ceil((DAY_MS - (now.getTime() % DAY_MS)) / 1_000));

    const seconds = grant.result === "paused" ? grant.seconds : BUSY_SECONDS;
    waited += seconds;
    if (waited > PATIENCE_SECONDS) {
      if (grant.result === "paused") throw outage(grant.reason, Math.ceil(seconds));
      throw outage("The calls under way have reserved what is left of the daily cap.", PATIENCE_SECONDS);
    }
    await sleep(Math.ceil(seconds * 1_000));
  }
}

/** Gives the seconds to stay away after an outage. If it fails, the reservation stays spent and the reply is kept. */
async function settle(
  services: ModelsDeps,
  budget: Till,
  call: ModelCall,
  downtime: Downtime,
  reservation: string,
): Promise<number> {
  try {
    const { wait_seconds, notice } = await budget.settle(call, downtime, reservation);
    await tell(services, notice, {
      id: outageNoticeId(call.agent),
      kind: "outage",
      title: `The model of ${call.agent} is not answering`,
      detail: `${call.error} The work waits, and goes on when the service is back.`,
      path: settingsOf(call.agent),
    });
    return wait_seconds;
  } catch (error) {
    console.warn(`Model call ${call.id} could not be settled.`, error);
    return Math.max(downtime?.asked_seconds ?? 0, PATIENCE_SECONDS);
  }
}

/** A call whose worst case is reserved. `settle` or `fail` must follow. */
export interface OpenCall {
  /** For a call that waited after it was reserved: its duration counts from here. */
  begin(): void;
  /** The audit has this in place of the request that was asked for. */
  sent(sent: Sent): void;
  /** A call that may be replayed is given an id of its own, under which it is charged only once. */
  settle(ending: Ending, id?: string): Promise<void>;
  /**
   * Gives the error to throw. The wait that a model asks for binds the agent's other calls too. The private host's is
   * our own guess, and does not. Any other cause says nothing of the service that was called.
   */
  fail(error: unknown, cause: "model" | "host" | "other"): Promise<unknown>;
}

/** Throws an `Outage` unless the money is reserved. */
export async function openCall(
  services: ModelsDeps,
  agent: Agent,
  named: Omit<CallHead, "at" | "agent">,
  { request, microdollars }: { request: ModelRequest; microdollars: number },
  turns?: Turns,
): Promise<OpenCall> {
  const budget = tillOf(services, agent, turns);
  const head = { ...named, agent: agent.name };
  const at = await reserve(services, budget, agent, { ...head, microdollars }).catch(asOutage);
  let began = Date.parse(at);
  let [record, attempts]: [object | null, number] = [null, 0];
  function close(ending: Ending, id: string, downtime: Downtime): Promise<number> {
    const duration_ms = services.now().getTime() - began;
    const call = { ...head, id, at, duration_ms, request: record ?? requestRecord(request), ...ending };
    return settle(services, budget, call, downtime, head.id);
  }

  return {
    begin() {
      began = services.now().getTime();
    },
    sent(sent) {
      record = sentRecord(sent, ++attempts);
    },
    settle: async (ending, id = head.id) => void (await close(ending, id, null)),
    async fail(error, cause) {
      const down = cause === "other" ? null : interruptionOf(error);
      const billed = Boolean(down?.timeouts);
      const ending = unanswered(messageOf(error), billed ? microdollars : 0);
      const asked = down?.retry_after_seconds ?? null;
      const downtime = asked === null ? null : { asked_seconds: cause === "model" ? asked : 0, lasting: down?.lasting };
      const wait = await close(ending, services.newId("call"), downtime);
      return down && asked !== null
        ? new Outage({ ...down, retry_after_seconds: Math.max(wait, asked) }, billed)
        : error;
    },
  };
}

/** One call, reserved, made and audited. It costs two trips to the agent's object. */
async function meteredCall(
  services: ModelsDeps,
  { agent, purpose, allow }: { agent: Agent; purpose: Purpose; allow?: (microdollars: number) => void },
  request: ModelRequest,
  turns?: Turns,
): Promise<PricedReply> {
  const service = serviceOf(services, agent);
  const head = { id: services.newId("call"), purpose, subject: request.subject, model: service.name };
  const microdollars = service.worstCost(request);
  allow?.(microdollars);
  const call = await openCall(services, agent, head, { request, microdollars }, turns);
  let made = false;
  const make = (): Promise<PricedReply> => {
    made = true;
    call.begin();
    return service.complete(request, call.sent);
  };
  const reply = await (turns ? turns.take(make) : make()).catch(async (error) => {
    if (made) throw await call.fail(error, "model");
    await services.agent(agent.name).release(head.id);
    throw error;
  });
  await call.settle(answered(reply));
  return reply;
}

/**
 * The one way to a model, so that no call escapes the agent's cap or the audit, and no reply that was cut off reaches
 * a caller. `allow` is told the most that a request will then have cost, before each of its calls, and may throw.
 */
export const meteredModel = (
  services: ModelsDeps,
  agent: Agent,
  purpose: Purpose,
  allow?: (microdollars: number) => void,
): Model => ({
  async complete(request, turns) {
    const first = await meteredCall(services, { agent, purpose, allow }, request, turns);
    if (!first.cut_off) return first;
    const { usage, cut_off } = first;
    if (!cut_off.larger_bound) throw new CutOff(cut_off.reason, usage);
    // Any model may turn out to think, and to spend the answer's bound on that.
    const larger = { ...request, max_output_tokens: cut_off.larger_bound };
    const allowMore = (more: number): void => allow?.(usage.cost_microdollars + more);
    const second = await meteredCall(services, { agent, purpose, allow: allowMore }, larger, turns).catch((error) => {
      if (interruptionOf(error)) throw error;
      throw new CutOff(`${cut_off.reason} A larger one could not be had: ${messageOf(error)}`, usage);
    });
    addUsage(usage, second.usage);
    if (second.cut_off) throw new CutOff(second.cut_off.reason, usage);
    return { ...second, usage };
  },
});
