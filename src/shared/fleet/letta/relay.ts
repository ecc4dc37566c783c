import { z } from "zod";
import type { Link } from "../../core/platform/link.ts";
import { Compiled, type Letta, LettaAgent, LettaHead, LettaServer } from "../contracts/letta.ts";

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
