import { z } from "zod";
import type { Answerer, Converse } from "../contracts/conversation.ts";
import { Compiled, type Letta, LettaAgent, LettaHead, LettaServer } from "../contracts/letta.ts";
import type { Link } from "./link.ts";

/** On the signal it tells the executor to give the conversation up, which also ends the poll that is under way. */
function abortable<Start>(link: Link, converse: Converse<Start>): Converse<Start> {
  return async (start, answer, { key, signal }) => {
    signal?.throwIfAborted();
    const giveUp = (): void => void link.call("/steps", { key, step: 0, abort: true }, z.unknown()).catch(() => null);
    const unlessAborted: Answerer = async (calls, spent) => {
      signal?.throwIfAborted();
      return answer(calls, spent);
    };
    signal?.addEventListener("abort", giveUp);
    try {
      return await converse(start, unlessAborted, { key });
    } catch (error) {
      throw signal?.aborted ? signal.reason : error;
    } finally {
      signal?.removeEventListener("abort", giveUp);
    }
  };
}

/** Letta as the Workers reach it: through the executor, which sits beside it and holds its connection. */
export const relayedLetta = (link: Link): Letta => ({
  server: () => link.call("/letta/server", {}, LettaServer),
  create: (agent) => link.call("/letta/create", agent, z.string()),
  read: (id) => link.call("/letta/read", { id }, LettaAgent.nullable()),
  list: (tag) => link.call("/letta/list", { tag }, z.array(LettaHead)),
  write: async (id, projection) => void (await link.call("/letta/write", { id, projection }, z.null())),
  recompile: (id, { dry_run }) => link.call("/letta/recompile", { id, dry_run }, Compiled),
  remove: async (id) => void (await link.call("/letta/remove", { id }, z.null())),
  converse: abortable(link, link.conversation("/letta/converse")),
});
