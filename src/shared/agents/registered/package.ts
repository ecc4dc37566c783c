import { requireEntityOf } from "../../books/entities.ts";
import { worldOf } from "../../documents/reading/world.ts";
import type { AgentPackage } from "../../loop/contracts/agent-package.ts";
import type { Profile } from "../../loop/contracts/agents.ts";
import type { Wrapper } from "../../loop/contracts/wrapper.ts";
import type { RegisteredDeps } from "./contracts/deps.ts";
import { PARSERS } from "./labels.ts";
import { recentReplays } from "./replays.ts";

/** An agent that is only data: a wrapper and a profile, with no code, tools or world of its own. */
export const registeredPackage = (
  services: RegisteredDeps,
  name: string,
  profile: Profile,
  firstWrapper: Wrapper,
): AgentPackage => ({
  name,
  profile,
  firstWrapper,
  tools: [],
  ...PARSERS[profile.evaluation],
  admit: profile.evaluation === "finance" ? (input) => requireEntityOf(services.entities, input) : undefined,
  frozenWorld: async () => (profile.evaluation === "finance" ? worldOf(services, "trainDirectory") : null),
  describe: (input) => (typeof input === "string" ? input : JSON.stringify(input)),
  rules() {
    throw new Error(`${name} has no rules of its own, and runs only on a model.`);
  },
  propose: async () => [],
  replays: (limit) => recentReplays(services, name, limit),
  onActivated: async () => {},
});
