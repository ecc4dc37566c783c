import type { AgentPackage } from "../../contracts/agent-package.ts";
import { SUZUKI } from "../../contracts/hunt.ts";
import type { Services } from "../../contracts/services.ts";
import { textOf } from "../../loop/evaluators/json.ts";
import { huntEvaluation } from "./evaluation.ts";
import { FIRST_WRAPPER, MEMORY_FILES } from "./first-wrapper.ts";

/** Why there can be no hunt, when an agent that was registered before Suzuki was built in has her name. */
export async function nameClash({ agents }: Pick<Services, "agents">): Promise<string | null> {
  if (!(await agents.get(SUZUKI))?.first_wrapper) return null;
  return `Hunts need the built-in agent ${SUZUKI}, and a registered agent has that name.`;
}

export const suzukiPackage = (): AgentPackage => ({
  name: SUZUKI,
  profile: { llm: "model", evaluation: "exact" },
  firstWrapper: FIRST_WRAPPER,
  memoryFiles: MEMORY_FILES,
  tools: [],
  evaluation: huntEvaluation,
  frozenWorld: async () => null,
  describe: textOf,
  rules() {
    throw new Error(`${SUZUKI} has no rules of her own. Set her profile's llm to model or letta.`);
  },
  propose: async () => [],
  replays: async () => [],
  onActivated: async () => {},
});
