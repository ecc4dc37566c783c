import type { AgentPackage, Replay } from "../../contracts/agent-package.ts";
import type { Services } from "../../contracts/services.ts";
import type { RuntimeOf } from "../../loop/delegation.ts";
import { jsonOf } from "../../loop/evaluators/json.ts";
import { inherited } from "../minions/blame.ts";
import { delegateTool, ON_LETTA, teamRevisions } from "./delegate.ts";
import { FIRST_WRAPPER } from "./first-wrapper.ts";
import { MEMORY_FILES } from "./memory-files.ts";
import { mazdaOnModel } from "./on-model.ts";
import { overturned } from "./overturned.ts";
import { adviseOnSettings, proposeRules } from "./propose.ts";
import { readReceipt } from "./read.ts";
import { reconsider } from "./reconsider.ts";
import { CaseLabels, directoryOf, MAZDA, type MazdaWorld, ReceiptTask } from "./task.ts";
import { TOOLS } from "./tools.ts";
import { worldOf } from "./world.ts";

export async function replays({ documents, traces, books }: Services, limit: number): Promise<Replay[]> {
  const runs = await traces.get(await documents.uncorrectedRuns(limit));
  const found: Replay[] = [];
  for (const [entity, own] of Map.groupBy(runs, ({ input }) => ReceiptTask.parse(input).entity)) {
    const confirmed = await books(entity).confirmedByBank(own.map(({ subject }) => subject));
    found.push(...own.map(({ subject, input }) => ({ subject, input, confirmed: confirmed[subject] ?? null })));
  }
  return found;
}

/** The bookkeeper: it reads receipts and invoices. */
export const mazdaPackage = (services: Services, runtimeOf: RuntimeOf): AgentPackage => ({
  name: MAZDA,
  profile: { llm: "rules", evaluation: "finance" },
  firstWrapper: FIRST_WRAPPER,
  tools: [...TOOLS, delegateTool(services, runtimeOf)],
  onLetta: ON_LETTA,
  memoryFiles: MEMORY_FILES,
  onModel: mazdaOnModel(services),
  parseCase: ({ input, expected }) => ({
    input: ReceiptTask.parse(input),
    expected: CaseLabels.parse(jsonOf(expected)),
  }),
  parseInput: (input) => ReceiptTask.parse(input),
  posts: true,
  frozenWorld: () => worldOf(services, "trainDirectory"),
  liveWorld: () => worldOf(services, "directory"),
  describe: (input) => ReceiptTask.safeParse(input).data?.text ?? JSON.stringify(input),
  rules(input, { world, wrapper }) {
    const task = ReceiptTask.parse(input);
    return readReceipt(
      task,
      directoryOf(world, task.entity),
      wrapper.context_strategy.rules,
      (world as MazdaWorld).today,
    );
  },
  propose: async (study) => proposeRules(study),
  advise: adviseOnSettings,
  replays: (limit) => replays(services, limit),
  overturned,
  inherited,
  teamRevisions: () => teamRevisions(services, runtimeOf),
  async onActivated() {
    await services.documents.reread({});
    for (const entity of await services.documents.entities()) await reconsider(services, entity);
  },
});
