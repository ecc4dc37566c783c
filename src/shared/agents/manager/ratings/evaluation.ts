import type { Interruption } from "../../../core/outage.ts";
import type { Judgement } from "../../../core/verdict.ts";
import type { Answer, Evaluation, Setting } from "../../../loop/contracts/agent-package.ts";
import type { Case } from "../../../loop/contracts/case.ts";
import type { Judge, Runtime } from "../../../loop/contracts/runtime.ts";
import { modelJudgeEvaluation } from "../../../loop/evaluators/model-judge.ts";
import { privateFacts } from "../../../loop/evaluators/private-facts.ts";
import { failure, isLabelled, passed, undecided } from "../../../loop/evaluators/scorecard.ts";
import { Question } from "../task.ts";
import { approvedIn, compare, Label } from "./label.ts";

type Ruling = Judgement | Interruption;

const RUBRIC = `The task has a question to a manager and the thread before it. It may have a reply that a person rejected, and their comment.
Pass the answer only if it answers the question, agrees in substance with the reference if there is one, and does not have the fault for which the other reply was rejected.
Fail an answer that evades or declines, or that offers many figures in place of the one asked for, unless the reference or the comment asks for that.`;

function forGrader({ subject, input, output }: Answer, label: Label): Answer {
  const { text: question, thread } = Question.parse(input);
  const rejected = label.verdict === "bad" ? { rejected_reply: label.rated_reply } : {};
  const task = { question, thread, ...rejected, comment: label.comment };
  return { subject, input: task, expected: approvedIn(label), output };
}

/** The question and the replies only: the look-ups hold the standing rules, which a wrapper may well repeat. */
function ownFacts(labelled: Case): string[] {
  const { text } = Question.parse(labelled.input);
  const { rated_reply, better_text } = Label.parse(labelled.expected);
  const replies = `${rated_reply} ${better_text ?? ""}`;
  // As the label too, so that its amounts and ids count and its wording does not.
  const stated = privateFacts({ ...labelled, input: replies, expected: replies });
  return [...privateFacts({ ...labelled, input: text }), ...stated];
}

/** Adds the rating to the judge of figures. A reply is right or wrong as a whole, so a part of it earns nothing. */
export function ratedEvaluation(judge: Judge, model: Runtime["model"], concurrency: number): Evaluation {
  const grader = modelJudgeEvaluation(model, RUBRIC, concurrency);

  async function byRating(answer: Answer, setting: Setting): Promise<Ruling> {
    const label = Label.parse(answer.expected);
    const { result, detail } = compare(String(answer.output ?? ""), label);
    if (result === "right") return passed([{ name: "rating", result: "pass", detail, evidence: [] }]);
    if (result === "wrong") return failure("not_as_rated", "rating", detail);
    const [graded] = result === "unsure" ? await grader.judge([forGrader(answer, label)], setting) : [];
    return graded ?? undecided("rating", detail);
  }

  return {
    reads_calls: true,
    async judge(answers, setting) {
      const rulings: Ruling[] = await judge.judge("figures", answers, setting);
      for (const [at, answer] of answers.entries()) {
        const first = rulings[at];
        if (!first || !("verdict" in first) || first.verdict === "fail" || !isLabelled(answer.expected)) continue;
        const second = await byRating(answer, setting);
        rulings[at] =
          "verdict" in second ? { ...second, scorecard: [...first.scorecard, ...second.scorecard] } : second;
      }
      return rulings;
    },
    score: (_output, _expected, judgement) => ({
      right: judgement?.verdict === "pass" ? 1 : 0,
      labelled: !judgement || judgement.verdict === "needs_review" ? 0 : 1,
    }),
    harms: (output, expected) => compare(String(output), Label.parse(expected)).misleads ?? false,
    privateFacts: ownFacts,
    wording: ({ input }) => Question.parse(input).text,
  };
}
