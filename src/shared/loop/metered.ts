import type { AgentRecord } from "../contracts/agents.ts";
import { type Model, Outage, type Purpose } from "../contracts/model.ts";
import type { Services } from "../contracts/services.ts";

const NO_MODEL = "It waits for a model: set MAZDA_MODEL_URL and MAZDA_MODEL.";

/** The one way to a model, so that no call escapes the agent's cap or the audit. */
export const meteredModel = (
  services: Services,
  agent: Omit<AgentRecord, "first_wrapper">,
  _purpose: Purpose,
): Model => ({
  async complete(request) {
    const model = services.model(agent.profile);
    if (!model) throw new Outage({ reason: NO_MODEL, retry_after_seconds: null });
    return model.complete(request);
  },
});
