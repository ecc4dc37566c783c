// A status cannot say whose fault a refusal is: a service that is out of credit answers 400, as it does to an
// overlong task. A control request can.

import { interruptionOf, Outage } from "../core/outage.ts";
import { messageOf } from "../core/refusal.ts";
import { meteredModel } from "../models/metered.ts";
import type { AgentRecord } from "./contracts/agents.ts";
import type { LoopDeps } from "./contracts/deps.ts";
import {
  isCutOff,
  isRefused,
  type Model,
  type ModelRequest,
  type ModelService,
  type Purpose,
  Refused,
} from "./contracts/model.ts";
import { CONTROL_SUBJECT } from "./contracts/spend.ts";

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

/** The same services, but what their model refuses has this error before it is settled: an outage gets its backoff. */
function blaming(services: LoopDeps, errorOf: (reason: string) => Error): LoopDeps {
  const blamed = (service: ModelService): ModelService => ({
    ...service,
    complete: (...given) =>
      service.complete(...given).catch((error) => {
        throw interruptionOf(error) ? error : errorOf(messageOf(error));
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
  services: LoopDeps,
  agent: Omit<AgentRecord, "first_wrapper">,
  purpose: Purpose,
  allow?: Parameters<typeof meteredModel>[3],
): Model {
  const model = meteredModel(
    blaming(services, (reason) => new Refused(reason)),
    agent,
    purpose,
    allow,
  );

  async function control(request: ModelRequest, outageOf: (reason: string) => Outage): Promise<void> {
    try {
      await meteredModel(blaming(services, outageOf), agent, purpose).complete(request);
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

  return {
    async complete(request, turns) {
      if (down.has(agent.name)) await requireService();
      for (let sent = 1; ; sent++) {
        try {
          return await model.complete(request, turns);
        } catch (error) {
          // A task is given up after a few timeouts, so they must be its own.
          if (interruptionOf(error)?.timeouts) await requireService();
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
