import { financeEvaluation } from "../../documents/contracts/evaluation.ts";
import { FIRST_WRAPPER } from "../../documents/contracts/first-wrapper.ts";
import { CaseLabels, directoryOf, MAZDA, type MazdaWorld, ReceiptTask } from "../../documents/contracts/reading.ts";
import { readReceipt } from "../../finance/receipt/reading.ts";
import type { AgentPackage, Replay, Validation, Worlds } from "../../loop/contracts/agent-package.ts";
import { jsonOf } from "../../loop/evaluators/json.ts";
import type { MazdaDeps } from "./contracts/deps.ts";
import { MEMORY_FILES } from "./memory-files.ts";
import { inherited } from "./minions/evaluation.ts";
import { mazdaOnModel } from "./on-model.ts";
import { overturned } from "./overturned.ts";
import { adviseOnSettings, proposeRules } from "./propose.ts";
import { delegateTool, ON_LETTA, TOOLS, teamRevisions } from "./tools.ts";

export async function replays({ documents, traces, books }: MazdaDeps, limit: number): Promise<Replay[]> {
  const runs = await traces.get(await documents.uncorrectedRuns(limit));
  const found: Replay[] = [];
  for (const [entity, own] of Map.groupBy(runs, ({ input }) => ReceiptTask.parse(input).entity)) {
    const confirmed = await books(entity).confirmedByBank(own.map(({ subject }) => subject));
    found.push(...own.map(({ subject, input }) => ({ subject, input, confirmed: confirmed[subject] ?? null })));
  }
  return found;
}

export const describeReceipt = (input: unknown): string =>
  ReceiptTask.safeParse(input).data?.text ?? JSON.stringify(input);

export const receiptValidation = (services: MazdaDeps, parseLabels: (labels: unknown) => unknown): Validation => ({
  admit: services.requireEntityOf,
  parseInput: (input) => ReceiptTask.parse(input),
  parseCase: ({ input, expected }) => ({ input: ReceiptTask.parse(input), expected: parseLabels(jsonOf(expected)) }),
});

export const worldsOf = (services: MazdaDeps): Worlds => ({
  frozen: () => services.paperwork.world("trainDirectory"),
  live: () => services.paperwork.world("directory"),
});

export const howToCorrect = (document: string): string =>
  `Correct the document, so that the books follow: /v1/documents/${document}/correction.`;

/** The bookkeeper: it reads receipts and invoices. */
export const mazdaPackage = (services: MazdaDeps): AgentPackage => ({
  name: MAZDA,
  profile: { llm: "rules", evaluation: "finance" },
  firstWrapper: FIRST_WRAPPER,
  tools: [...TOOLS, delegateTool(services)],
  describe: describeReceipt,
  validation: receiptValidation(services, (labels) => CaseLabels.parse(labels)),
  world: worldsOf(services),
  rules: {
    answer(input, { world, wrapper }) {
      const task = ReceiptTask.parse(input);
      const { rules } = wrapper.context_strategy;
      return readReceipt(task, directoryOf(world, task.entity), rules, (world as MazdaWorld).today);
    },
    propose: proposeRules,
    advise: adviseOnSettings,
  },
  onModel: mazdaOnModel(services),
  onHost: ON_LETTA,
  memoryFiles: MEMORY_FILES,
  evaluation: financeEvaluation(services.judge),
  learning: { replays: (limit) => replays(services, limit), overturned },
  leads: { inherited, teamRevisions: async ({ llm }) => (llm === "letta" ? teamRevisions(services) : null) },
  intake: {
    howToCorrect,
    pending: () => services.documents.pending(),
    async onActivated() {
      await services.documents.reread({});
      for (const entity of await services.documents.entities()) {
        await services.books(entity).followWrapper();
        await services.paperwork.reconsider(entity);
      }
    },
  },
});
