import { Outage } from "../../core/outage.ts";
import type { Fleet } from "../contracts/fleet.ts";
import type { Letta } from "../contracts/letta.ts";

const changed = (agent: string): Outage =>
  new Outage({
    reason: `${agent} was given another revision during the run, which is run again.`,
    retry_after_seconds: 1,
  });

/**
 * The same Letta, but a conversation that a push overlaps is an outage. Letta gives it the new prompt half way, and
 * its answer would be recorded under the old revision.
 */
export const steadyLetta = (letta: Letta, fleet: Fleet): Letta => ({
  ...letta,
  async converse(message, answer, options) {
    const before = await fleet.withId(message.agent_id);
    if (!before || before.throwaway) return letta.converse(message, answer, options);
    if (before.digest === null) throw changed(before.agent);
    const ending = await letta.converse(message, answer, options);
    if ((await fleet.withId(message.agent_id))?.digest === before.digest) return ending;
    // Its last step was paid for all the same.
    await answer([], ending.spent);
    throw changed(before.agent);
  },
});
