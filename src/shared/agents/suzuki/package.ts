import type { AgentPackage } from "../../loop/contracts/agent-package.ts";
import { textOf } from "../../loop/evaluators/json.ts";
import type { SuzukiDeps } from "./contracts/deps.ts";
import { SUZUKI } from "./contracts/hunt.ts";
import { Commit } from "./contracts/workshop.ts";
import { Goal, huntEvaluation } from "./evaluation.ts";
import { FIRST_WRAPPER, MEMORY_FILES } from "./first-wrapper.ts";
import { HuntTask } from "./hunt/stage.ts";
import { studyHunts } from "./lessons.ts";
import { replayHunt } from "./replay.ts";
import { READING, workshopTools } from "./workshop-tools.ts";

/** A package is made once for each delivery of a queue, which must also have time for the step that is begun last. */
const LAST_START_MS = 3 * 60_000;
const NIGHTLY_CASES = 2;
const REPLAYS_AT_ONCE = 2;
/** A hunt that fails stops early, so at the usual 25% the cost gate would block just the lessons that work. */
const COST_GROWTH = 1;

const GivenHunt = HuntTask.partial({ metadata: true, run_id: true, approved_command: true }).extend({ commit: Commit });

/** Why there can be no hunt, when an agent that was registered before Suzuki was built in has her name. */
export async function nameClash({ agents }: Pick<SuzukiDeps, "agents">): Promise<string | null> {
  if (!(await agents.get(SUZUKI))?.first_wrapper) return null;
  return `Hunts need the built-in agent ${SUZUKI}, and a registered agent has that name.`;
}

export function suzukiPackage(services: SuzukiDeps): AgentPackage {
  const replayer = { services, last_start: services.now().getTime() + LAST_START_MS };
  return {
    name: SUZUKI,
    profile: { llm: "model", evaluation: "exact" },
    settings: { concurrency: REPLAYS_AT_ONCE, limits: { growth: COST_GROWTH } },
    firstWrapper: FIRST_WRAPPER,
    memoryFiles: MEMORY_FILES,
    tools: workshopTools(services, READING),
    evaluation: huntEvaluation,
    conduct: (task, setting, work) => replayHunt(replayer, task, setting, work),
    describe: textOf,
    learning: { study: async () => studyHunts(await services.runtimeOf(SUZUKI)), nightly_cases: NIGHTLY_CASES },
    // A run that comes by hand is then a shadow's: it names no branch, and nobody's word becomes a hunt's trace.
    intake: { howToCorrect: () => "A hunt is judged by the repository's own tests, and takes no correction." },
    validation: {
      parseCase: ({ input, expected }) => ({
        // Only an operator's word on an escalation allows a command that is not the repository's own.
        input: { metadata: {}, run_id: null, ...GivenHunt.parse(input), approved_command: null },
        expected: Goal.parse(expected),
      }),
      parseInput() {
        throw new Error("a hunt begins at POST /escalate, or with `mazda hunt --live`");
      },
    },
  };
}
