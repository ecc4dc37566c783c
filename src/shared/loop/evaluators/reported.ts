// What an agent's own process says of its run: a score, and feedback.
import type { Judgement } from "../../core/verdict.ts";
import type { Evaluation } from "../contracts/agent-package.ts";
import type { Reported } from "../contracts/run.ts";
import type { ToolCallRecord } from "../contracts/trace.ts";
import { privateFacts } from "./private-facts.ts";
import { graded, undecided } from "./scorecard.ts";

/** For an agent that only its owner's code can score. */
export const reportedEvaluation: Evaluation = {
  judge: async (answers) => answers.map(() => undecided("score", "It came with no score, and nothing else judges it.")),
  score: () => ({ right: 0, labelled: 0 }),
  harms: () => false,
  privateFacts,
};

export const withFeedback = (judgement: Judgement, feedback?: string): Judgement =>
  feedback ? { ...judgement, feedback } : judgement;

type Remarks = Pick<Reported, "score" | "feedback">;

const REMARKS_CALL = "process.remarks";

/** A turn reaches the judge only by its output and its calls, so its score and feedback travel as the last call. */
export const callsOf = ({ tool_calls = [], score, feedback }: Reported): ToolCallRecord[] => [
  ...tool_calls,
  { name: REMARKS_CALL, input: null, decision: "ran", result: { score, feedback } satisfies Remarks },
];

/** Takes them off the run's own list, so that its trace shows only the calls that were made. */
const takeRemarks = (calls: ToolCallRecord[] = []): Remarks =>
  (calls.at(-1)?.name === REMARKS_CALL && (calls.pop()?.result as Remarks)) || {};

/** Only an answer that came with no score is put to the evaluation. */
export const heedingRemarks = (evaluation: Evaluation, passScore?: number): Evaluation => ({
  ...evaluation,
  reads_calls: true,
  async judge(answers, setting) {
    const remarks = answers.map(({ tool_calls }) => takeRemarks(tool_calls));
    const unscored = answers.filter((_, at) => remarks[at]?.score === undefined);
    const rulings = (unscored.length > 0 ? await evaluation.judge(unscored, setting) : []).values();
    return remarks.flatMap(({ score, feedback }) => {
      const ruling = score === undefined ? rulings.next().value : graded(score, passScore);
      return ruling && "verdict" in ruling ? withFeedback(ruling, feedback) : (ruling ?? []);
    });
  },
});
