import type { Evaluation } from "../../contracts/agent-package.ts";

const textOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value)).trim();

export const exactEvaluation = (): Evaluation => ({
  judge: async (answers) =>
    answers.map(() => ({ scorecard: [], verdict: "needs_review", failure_type: null, hold: null })),
  score: (output, expected) => ({ right: textOf(output) === textOf(expected) ? 1 : 0, labelled: 1 }),
  harms: () => false,
  privateFacts: () => [],
});
