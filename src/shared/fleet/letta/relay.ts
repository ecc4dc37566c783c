import { z } from "zod";
import { Outage } from "../../core/outage.ts";
import type { Link } from "../../core/platform/link.ts";
import type { Fleet } from "../contracts/fleet.ts";
import { Compiled, type Letta, LettaAgent, LettaHead, LettaServer } from "../contracts/letta.ts";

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

/** Letta as the Workers reach it: through the executor, which sits beside it and holds its connection. */
export const relayedLetta = (link: Link): Letta => ({
  server: () => link.call("/letta/server", {}, LettaServer),
  create: (agent) => link.call("/letta/create", agent, z.string()),
  read: (id) => link.call("/letta/read", { id }, LettaAgent.nullable()),
  list: (tag) => link.call("/letta/list", { tag }, z.array(LettaHead)),
  write: async (id, projection) => void (await link.call("/letta/write", { id, projection }, z.null())),
  recompile: (id, { dry_run }) => link.call("/letta/recompile", { id, dry_run }, Compiled),
  remove: async (id) => void (await link.call("/letta/remove", { id }, z.null())),
  converse: link.conversation("/letta/converse"),
});
