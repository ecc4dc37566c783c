import type { Judgement } from "../../core/verdict.ts";
import type { Answer } from "../../loop/contracts/agent-package.ts";
import { COACHING_CALL } from "../../loop/contracts/reviews.ts";
import type { ToolCallRecord } from "../../loop/contracts/trace.ts";
import { textOf } from "../../loop/evaluators/json.ts";
import { failure, passed } from "../../loop/evaluators/scorecard.ts";
import type { Review } from "./reply/review.ts";
import { Question } from "./task.ts";

/** The names under which a trace records a draft that was sent back, and the one from which the reply was made. */
export const OBJECTION = "judge.objection";
export const DRAFT = "reply.draft";

const FIGURES = "figures";
const PASSES: Record<Review["words"], string> = {
  sent: "It states no figure of its own.",
  quoted: "It cites nothing, so its words were quoted as its own.",
  withheld: "Code stated its figures and actions from the records, without its words.",
};

export async function reviewOf(draft: unknown, question: Question, calls: ToolCallRecord[]): Promise<Review> {
  // The words for numbers in each language are made when this loads, which a Worker's start has no time for.
  const { review } = await import("./reply/review.ts");
  const own = calls.filter(
    ({ name, decision }) => decision !== "ran" || ![OBJECTION, DRAFT, COACHING_CALL].includes(name),
  );
  return review(textOf(draft ?? "").trim(), question, own);
}

/** It judges the model's draft. Nothing is held, since what was wrong in a draft is not in the reply made from it. */
export async function judgeReply({ input, output, tool_calls = [] }: Answer): Promise<Judgement> {
  // A run that was made elsewhere has only its output.
  const recorded = tool_calls.findLast(({ name, decision }) => name === DRAFT && decision === "ran");
  const review = await reviewOf(recorded ? recorded.input : output, Question.parse(input), tool_calls);
  if (review.failure) return failure(review.failure.type, FIGURES, review.failure.detail);
  return passed([{ name: FIGURES, result: "pass", detail: PASSES[review.words], evidence: [] }]);
}
