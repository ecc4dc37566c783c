import { z } from "zod";
import { financeEvaluation } from "../../documents/contracts/evaluation.ts";
import { FIRST_WRAPPER } from "../../documents/contracts/first-wrapper.ts";
import { directoryFor } from "../../documents/contracts/hidden-lessons.ts";
import { isPayment, PaymentLabels, PaymentTask, readPayment } from "../../documents/contracts/payments.ts";
import { CaseLabels, MAZDA, type MazdaWorld, ReceiptTask } from "../../documents/contracts/reading.ts";
import { readReceipt } from "../../finance/receipt/reading.ts";
import type { AgentPackage, Replay, Validation, Worlds } from "../../loop/contracts/agent-package.ts";
import { jsonOf } from "../../loop/evaluators/json.ts";
import type { MazdaDeps } from "./contracts/deps.ts";
import { MEMORY_FILES } from "./memory-files.ts";
import { inherited } from "./minions/evaluation.ts";
import { mazdaOnModel } from "./on-model.ts";
import { guessIn, onlyGuesses, overturned } from "./overturned.ts";
import { adviseOnSettings, proposeRules } from "./propose.ts";
import { termsOf } from "./terms.ts";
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

/** Documents and bank rows share the room, and the rows take at most half. */
async function allReplays(services: MazdaDeps, limit: number): Promise<Replay[]> {
  const rows: Replay[] = [];
  for (const entity of await services.documents.entities()) {
    const room = Math.floor(limit / 2) - rows.length;
    if (room > 0) rows.push(...(await services.books(entity).paymentReplays(room)));
  }
  return [...(await replays(services, limit - rows.length)), ...rows];
}

const PaymentCase = z.object({
  input: PaymentTask,
  expected: PaymentLabels.refine(
    (labels) => Object.keys(labels).length > 0,
    "expected at least one of flow, vendor and category",
  ),
});

function validationOf(services: MazdaDeps): Validation {
  const receipts = receiptValidation(services, (labels) => CaseLabels.parse(labels));
  return {
    ...receipts,
    parseInput: (input) => (isPayment(input) ? PaymentTask : ReceiptTask).parse(input),
    parseCase: (given) =>
      isPayment(given.input)
        ? PaymentCase.parse({ ...given, expected: jsonOf(given.expected) })
        : receipts.parseCase(given),
  };
}

export const describeReceipt = (input: unknown): string =>
  ReceiptTask.safeParse(input).data?.text ?? JSON.stringify(input);

export const receiptValidation = (
  services: MazdaDeps,
  parseLabels: (labels: unknown) => unknown,
): Required<Validation> => ({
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

/** The bookkeeper: it reads receipts and invoices, and its rules sort bank rows. */
export const mazdaPackage = (services: MazdaDeps): AgentPackage => ({
  name: MAZDA,
  profile: { llm: "rules", evaluation: "finance" },
  firstWrapper: FIRST_WRAPPER,
  tools: [...TOOLS, delegateTool(services)],
  describe: describeReceipt,
  validation: validationOf(services),
  world: worldsOf(services),
  rules: {
    answer(input, setting) {
      const task = isPayment(input) ? PaymentTask.parse(input) : ReceiptTask.parse(input);
      const [directory, { rules }] = [directoryFor(setting, task), setting.wrapper.context_strategy];
      if ("payment" in task) return readPayment(task, directory, rules);
      return readReceipt(task, directory, rules, (setting.world as MazdaWorld).today);
    },
    propose: proposeRules,
    advise: adviseOnSettings,
  },
  onModel: mazdaOnModel(services),
  onHost: ON_LETTA,
  memoryFiles: MEMORY_FILES,
  evaluation: financeEvaluation(services.judge),
  learning: {
    replays: (limit) => allReplays(services, limit),
    overturned,
    onlyGuesses,
    guessIn,
    terms: (proposal, cases) => termsOf(services, proposal, cases),
  },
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
