import { CaseLabels, ReceiptTask } from "../../documents/reading/task.ts";
import type { AgentPackage } from "../../loop/contracts/agent-package.ts";
import type { Profile } from "../../loop/contracts/agents.ts";
import { jsonOf } from "../../loop/evaluators/json.ts";
import { parseFieldLabels } from "../../loop/evaluators/json-fields.ts";

/** A receipt stays as it was sent, since the model is to be given just that. */
function checkedReceipt(input: unknown): unknown {
  ReceiptTask.parse(input);
  return input;
}

/** What each evaluation asks of a task and of its labels. */
export const PARSERS: Partial<Record<Profile["evaluation"], Pick<AgentPackage, "parseCase" | "parseInput">>> = {
  json_fields: { parseCase: ({ input, expected }) => ({ input, expected: parseFieldLabels(expected) }) },
  finance: {
    parseInput: checkedReceipt,
    parseCase: ({ input, expected }) => ({
      input: checkedReceipt(input),
      expected: CaseLabels.parse(jsonOf(expected)),
    }),
  },
  // A rubric can grade with no reference answer.
  model_judge: { parseCase: ({ input, expected }) => ({ input, expected: expected ?? "" }) },
};
