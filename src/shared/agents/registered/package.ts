import type { AgentPackage } from "../../contracts/agent-package.ts";
import type { Profile } from "../../contracts/agents.ts";
import type { Wrapper } from "../../contracts/wrapper.ts";

/** An agent that is only data: a wrapper and a profile, with no code, tools or world of its own. */
export const registeredPackage = (name: string, profile: Profile, firstWrapper: Wrapper): AgentPackage => ({
  name,
  profile,
  firstWrapper,
  tools: [],
  frozenWorld: async () => null,
  describe: (input) => (typeof input === "string" ? input : JSON.stringify(input)),
  rules() {
    throw new Error(`${name} has no rules of its own, and runs only on a model.`);
  },
  propose: async () => [],
  replays: async () => [],
  onActivated: async () => {},
});
