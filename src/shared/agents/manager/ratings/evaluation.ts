import { z } from "zod";
import { findAmounts, formatCents } from "../../../core/money.ts";
import type { Interruption } from "../../../core/outage.ts";
import type { Judgement } from "../../../core/verdict.ts";
import { currencyIn } from "../../../finance/statement/currency.ts";
import type { Answer, Evaluation, Setting } from "../../../loop/contracts/agent-package.ts";
import type { Case } from "../../../loop/contracts/case.ts";
import type { Judge, Runtime } from "../../../loop/contracts/runtime.ts";
import { modelJudgeEvaluation } from "../../../loop/evaluators/model-judge.ts";
import { privateFacts } from "../../../loop/evaluators/private-facts.ts";
import { failure, isLabelled, passed, undecided } from "../../../loop/evaluators/scorecard.ts";
import { Rating } from "../contracts/mailbox.ts";
import { Question } from "../task.ts";

/** What a case expects: a rating, with the reply that it is about. A text alone is a reply that is right. */
export const Label = z.preprocess(
  (given) => (typeof given === "string" ? { rated_reply: given, verdict: "good" } : given),
  z.object({
    rated_reply: z.string(),
    verdict: Rating.shape.verdict,
    comment: Rating.shape.comment.default(null),
    better_text: Rating.shape.better_text.default(null),
  }),
);
export type Label = z.infer<typeof Label>;

/** A text without its case, spacing and punctuation. A number keeps its point and its sign. */
export const wordsOf = (text: string): string =>
  (
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/-?\p{Sc}?\d+(?:[.,]\d+)*|\p{L}+/gu) ?? []
  ).join(" ");

/** The reply that a person vouched for, if there is one. */
const approvedIn = ({ verdict, rated_reply, better_text }: Label): string | null =>
  better_text ?? (verdict === "good" ? rated_reply : null);

interface Finding {
  /** `unsure`: it takes a reader to tell. `unknown`: the rating does not say what a right reply is. */
  result: "right" | "wrong" | "unsure" | "unknown";
  detail: string;
  /** It tells the asker something that the rating says is wrong. Silence misleads nobody. */
  misleads?: boolean;
}

/** Money only: a count, a date or a cited version may be worded in many right ways. A bare $ is taken as USD. */
const moneyIn = (text: string): { size: string; isNegative: boolean; currency: string | null }[] =>
  text
    .split("\n")
    .flatMap(findAmounts)
    .map(({ cents, sign }) => ({
      size: formatCents(Math.abs(cents)),
      isNegative: cents < 0,
      currency: sign === "$" ? "USD" : sign && (currencyIn(sign) ?? sign),
    }));

const amountsIn = (text: string): Set<string> => new Set(moneyIn(text).map(({ size }) => size));

/** If not, it takes a reader: "a refund of $45" may be -$45.00, and a person's $ may be any dollar. */
function agreesInSignAndCurrency(reply: string, approved: string): boolean {
  const given = moneyIn(reply);
  return moneyIn(approved).every(({ size, isNegative, currency }) =>
    given.some(
      (each) => each.size === size && each.isNegative === isNegative && (!currency || each.currency === currency),
    ),
  );
}

function byAmounts(reply: string, approved: string, rejected: string | null): Finding {
  const [given, wanted, before] = [amountsIn(reply), amountsIn(approved), amountsIn(rejected ?? "")];
  const [missing, extra] = [wanted.difference(given), given.difference(wanted)];
  const wrong = (detail: string, amounts: Set<string>, misleads: boolean): Finding => ({
    result: "wrong",
    detail: `${detail}: ${[...amounts].join(", ")}.`,
    misleads,
  });
  const struck = extra.intersection(before);
  if (struck.size > 0) return wrong("It gives what the correction took out", struck, true);
  if (missing.size > 0) return wrong("It lacks what the approved reply gives", missing, extra.size > 0);
  // Otherwise a reply that lists every amount in the books would always be right.
  if (extra.size > wanted.size) return wrong("It gives too much that the approved reply does not", extra, false);
  // When the rejected reply had the right amounts too, they are not what the rating is about.
  const telling = wanted.size > 0 && (rejected === null || wanted.symmetricDifference(before).size > 0);
  return telling && extra.size === 0 && agreesInSignAndCurrency(reply, approved)
    ? { result: "right", detail: "It gives the approved reply's amounts, and no other." }
    : { result: "unsure", detail: "Its amounts do not settle it." };
}

/** What rules alone can say of a reply to a rated question. */
export function compare(reply: string, label: Label): Finding {
  const words = wordsOf(reply);
  const approved = approvedIn(label);
  const rejected = label.verdict === "bad" ? label.rated_reply : null;
  if (words === "") return { result: "wrong", detail: "It says nothing." };
  if (reply.trim() === approved) return { result: "right", detail: "It is the approved reply." };
  if (rejected !== null && words === wordsOf(rejected)) {
    return { result: "wrong", detail: "It is the reply that was rated bad.", misleads: true };
  }
  if (approved !== null) return byAmounts(reply, approved, rejected);
  return label.comment === null
    ? { result: "unknown", detail: "The rating says that another reply was bad, and not what a good one is." }
    : { result: "unsure", detail: "Only the comment says what was wrong." };
}

/** For the watch after activation. A person's word on this very reply outranks the rules. */
export function overturned(output: unknown, expected: unknown): boolean {
  const label = Label.parse(expected);
  return output === label.rated_reply ? label.verdict === "bad" : compare(String(output), label).result === "wrong";
}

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
  const grader = modelJudgeEvaluation(model, { rubric: RUBRIC }, concurrency);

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
          "verdict" in second
            ? { ...second, score: undefined, scorecard: [...first.scorecard, ...second.scorecard] }
            : second;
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
