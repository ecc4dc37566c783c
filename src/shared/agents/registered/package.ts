import { z } from "zod";
import { financeEvaluation, judgeReplies, readingOf } from "../../documents/contracts/evaluation.ts";
import { CaseLabels, ReceiptTask } from "../../documents/contracts/reading.ts";
import type { AgentPackage, Capabilities, Tool, Validation } from "../../loop/contracts/agent-package.ts";
import type { Profile } from "../../loop/contracts/agents.ts";
import type { ToolDescription, Wrapper } from "../../loop/contracts/wrapper.ts";
import { jsonOf, textOf } from "../../loop/evaluators/json.ts";
import { parseFieldLabels } from "../../loop/evaluators/json-fields.ts";
import { recentReplays } from "../../loop/index.ts";
import type { RegisteredDeps } from "./contracts/deps.ts";

/** A rubric, or the owner's code, can grade with no reference answer. */
const NEEDS_NO_LABELS: Validation = { parseCase: ({ input, expected }) => ({ input, expected: expected ?? "" }) };

/** What each of the loop's own evaluations asks of a case's labels. */
const VALIDATIONS: Partial<Record<Profile["evaluation"], Validation>> = {
  json_fields: { parseCase: ({ input, expected }) => ({ input, expected: parseFieldLabels(expected) }) },
  model_judge: NEEDS_NO_LABELS,
  reported: NEEDS_NO_LABELS,
};

/** A receipt stays as it was sent, since the model is to be given just that. */
function checkedReceipt(input: unknown): unknown {
  ReceiptTask.parse(input);
  return input;
}

/** What `evaluation: "finance"` means here: Mazda's verifiers, for an agent that answers in text and posts nothing. */
function readsReceipts(deps: RegisteredDeps): Partial<Capabilities> {
  const { score, privateFacts } = financeEvaluation(deps.judge);
  return {
    validation: {
      admit: deps.requireEntityOf,
      parseInput: checkedReceipt,
      parseCase: ({ input, expected }) => ({
        input: checkedReceipt(input),
        expected: CaseLabels.parse(jsonOf(expected)),
      }),
    },
    world: { frozen: () => deps.paperwork.world("trainDirectory") },
    evaluation: {
      // As in an experiment: its receipts are not headed for the books, so it cannot be a duplicate of what is there.
      judge: (answers, setting) => judgeReplies(deps.judge, answers, { ...setting, mode: "experiment" }),
      score: (output, expected) => score(readingOf(output), expected),
      harms: () => false,
      privateFacts,
      namesArePublic: true,
    },
  };
}

/** The model is offered it and its calls are recorded, but the code is its owner's. */
const describedOnly = ({ name }: ToolDescription): Tool => ({
  name,
  class: "PURE",
  input: z.looseObject({}),
  run: async () => ({ not_run: "This tool cannot be run here. Answer without its result." }),
});

/** An agent that is only data: a wrapper and a profile, with no code on the server. */
export const registeredPackage = (
  deps: RegisteredDeps,
  name: string,
  profile: Profile,
  firstWrapper: Wrapper,
): AgentPackage => ({
  name,
  profile,
  firstWrapper,
  tools: profile.llm === "model" && !profile.plain ? firstWrapper.toolset.map(describedOnly) : [],
  describe: textOf,
  freeform: profile.plain ? undefined : true,
  learning: { replays: (limit) => recentReplays(deps, name, limit) },
  ...(profile.evaluation === "finance" ? readsReceipts(deps) : { validation: VALIDATIONS[profile.evaluation] }),
});
