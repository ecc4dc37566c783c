import { requireEntityOf } from "../../books/entities.ts";
import { FIRST_WRAPPER } from "../../documents/reading/first-wrapper.ts";
import { mazdaOnModel } from "../../documents/reading/on-model.ts";
import { readReceipt } from "../../documents/reading/read.ts";
import { CaseLabels, directoryOf, MAZDA, type MazdaWorld, ReceiptTask } from "../../documents/reading/task.ts";
import { worldOf } from "../../documents/reading/world.ts";
import { reconsider } from "../../documents/reconsider.ts";
import type { RuntimeOf } from "../../fleet/delegation.ts";
import type { AgentPackage, Replay } from "../../loop/contracts/agent-package.ts";
import { jsonOf } from "../../loop/evaluators/json.ts";
import type { MazdaDeps } from "./contracts/deps.ts";
import { delegateTool, ON_LETTA, teamRevisions } from "./delegate.ts";
import { MEMORY_FILES } from "./memory-files.ts";
import { inherited } from "./minions/blame.ts";
import { overturned } from "./overturned.ts";
import { adviseOnSettings, proposeRules } from "./propose.ts";
import { TOOLS } from "./tools.ts";

export async function replays({ documents, traces, books }: MazdaDeps, limit: number): Promise<Replay[]> {
  const runs = await traces.get(await documents.uncorrectedRuns(limit));
  const found: Replay[] = [];
  for (const [entity, own] of Map.groupBy(runs, ({ input }) => ReceiptTask.parse(input).entity)) {
    const confirmed = await books(entity).confirmedByBank(own.map(({ subject }) => subject));
    found.push(...own.map(({ subject, input }) => ({ subject, input, confirmed: confirmed[subject] ?? null })));
  }
  return found;
}

/** The bookkeeper: it reads receipts and invoices. */
export const mazdaPackage = (services: MazdaDeps, runtimeOf: RuntimeOf): AgentPackage => ({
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
  admit: (input) => requireEntityOf(services.entities, input),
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
