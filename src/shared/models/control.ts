// A status cannot say whose fault a refusal is: a service that is out of credit answers 400, as it does to an
// overlong task. A control request can.

import { interruptionOf, Outage } from "../core/outage.ts";
import { messageOf } from "../core/refusal.ts";
import type { AgentRecord } from "../loop/contracts/agents.ts";
import type { Models } from "../loop/contracts/model.ts";
import {
  isCutOff,
  isRefused,
  type Model,
  type ModelReply,
  type ModelRequest,
  type Purpose,
  Refused,
  type Turns,
} from "../loop/contracts/model.ts";
import { CONTROL_SUBJECT } from "../loop/contracts/spend.ts";
import type { ModelsDeps } from "./contracts/deps.ts";
import type { ModelService } from "./contracts/providers.ts";
import { variablesFor } from "./contracts/providers.ts";
import { meteredModel } from "./metered.ts";

export const CONTROL_TEXT = "Reply with OK.";
const CONTROL_MESSAGE = { role: "user", content: CONTROL_TEXT } as const;
/** 16 is the least bound that OpenAI takes. */
const BARE: ModelRequest = { subject: CONTROL_SUBJECT, messages: [CONTROL_MESSAGE], max_output_tokens: 16 };

/**
 * The agents whose last bare control went unanswered. Their work asks that first, since each real call that is lost
 * is charged its worst case. Forgetting this costs one such call.
 */
const down = new Set<string>();

export const refusesAll = (reason: string): Outage =>
  new Outage({ reason: `${reason} It refuses the simplest request too.`, retry_after_seconds: 0, lasting: true });

const refusesWrapper = (reason: string): Outage =>
  new Outage({
    reason: `${reason} It answers others, but none with this wrapper.`,
    retry_after_seconds: 0,
    refused: true,
  });

/** The same services, but their model's errors pass through `recast` before they are settled and given a backoff. */
function recasting(services: ModelsDeps, recast: (error: unknown) => unknown): ModelsDeps {
  const blamed = (service: ModelService): ModelService => ({
    ...service,
    complete: (...given) =>
      service.complete(...given).catch((error) => {
        throw recast(error);
      }),
  });
  return {
    ...services,
    model(profile) {
      const service = services.model(profile);
      return service && blamed(service);
    },
  };
}

/**
 * The agent's model. It throws `Refused` only for a request that was refused twice, while the service answered a bare
 * request between the two and the same wrapper after them. Any other refusal is an outage.
 */
export function controlledModel(
  services: ModelsDeps,
  agent: Omit<AgentRecord, "first_wrapper">,
  purpose: Purpose,
  allow?: Parameters<typeof meteredModel>[3],
): Model {
  async function control(request: ModelRequest, outageOf: (reason: string) => Outage): Promise<void> {
    try {
      const recast = (error: unknown): unknown => (interruptionOf(error) ? error : outageOf(messageOf(error)));
      await meteredModel(recasting(services, recast), agent, purpose).complete(request);
    } catch (error) {
      if (isCutOff(error)) return;
      const outage = interruptionOf(error);
      // Made anew, so that the control's timeout is not counted as the task's.
      throw outage ? new Outage(outage) : error;
    }
  }

  async function requireService(): Promise<void> {
    await control(BARE, refusesAll).catch((error) => {
      down.add(agent.name);
      throw error;
    });
    down.delete(agent.name);
  }

  /** One attempt. A task is given up after a few `timeouts`, so an outage has one only if the service is up. */
  async function send(request: ModelRequest, turns?: Turns): Promise<ModelReply> {
    let askedNoWait = false;
    function recast(error: unknown): unknown {
      askedNoWait = interruptionOf(error)?.retry_after_seconds === 0;
      return interruptionOf(error) ? error : new Refused(messageOf(error));
    }
    try {
      return await meteredModel(recasting(services, recast), agent, purpose, allow).complete(request, turns);
    } catch (error) {
      const outage = interruptionOf(error);
      if (outage?.timeouts) await requireService();
      // Live work may wait alone, but a case that always fails would hold up a whole study or a night's run.
      else if (outage && askedNoWait && purpose === "experiment") {
        const isUp = await control(BARE, refusesAll).then(
          () => true,
          () => false,
        );
        throw new Outage(outage, isUp);
      }
      throw error;
    }
  }

  return {
    async complete(request, turns) {
      if (down.has(agent.name)) await requireService();
      for (let sent = 1; ; sent++) {
        try {
          return await send(request, turns);
        } catch (error) {
          if (!isRefused(error)) throw error;
          if (sent === 1) {
            await requireService();
            continue;
          }
          const messages = [...request.messages.filter(({ role }) => role === "system"), CONTROL_MESSAGE];
          await control({ ...request, messages }, refusesWrapper);
          throw error;
        }
      }
    },
  };
}

export const createModels = (services: () => ModelsDeps): Models => ({
  open: (agent, purpose, allow) => controlledModel(services(), agent, purpose, allow),
  nameFor: (profile) => services().model(profile)?.name ?? null,
  variablesFor,
});
