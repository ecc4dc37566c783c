import { financeEvaluation, judgeReplies } from "../../documents/reading/evaluation.ts";
import { readingOf } from "../../documents/reading/reply.ts";
import type { Evaluation } from "../../loop/contracts/agent-package.ts";
import type { Judge } from "../../loop/contracts/runtime.ts";

/** Mazda's verifiers for an agent that answers in text and posts nothing. */
export function readingEvaluation(judge: Judge): Evaluation {
  const { score, privateFacts } = financeEvaluation(judge);
  return {
    // As in an experiment: its receipts are not headed for the books, so it cannot be a duplicate of what is there.
    judge: (answers, setting) => judgeReplies(judge, answers, { ...setting, mode: "experiment" }),
    score: (output, expected) => score(readingOf(output), expected),
    harms: () => false,
    privateFacts,
    namesArePublic: true,
  };
}
