import type { Evaluation } from "../contracts/agent-package.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import type { Choices, Choosing } from "../contracts/runtime.ts";
import { exactEvaluation } from "../evaluators/exact.ts";
import { jsonFieldsEvaluation } from "../evaluators/json-fields.ts";
import { modelJudgeEvaluation } from "../evaluators/model-judge.ts";
import { heedingRemarks, reportedEvaluation } from "../evaluators/reported.ts";

/** The package's own, or else the one that its profile names. A run that was given a score keeps it, whichever that is. */
export function createEvaluation({ judge, choices }: LoopDeps, agent: Choosing): Evaluation {
  const { profile, evaluation } = agent.package;
  const known: Choices["evaluation"] = {
    exact: () => exactEvaluation(judge, profile),
    json_fields: () => jsonFieldsEvaluation(judge, profile),
    model_judge: () => modelJudgeEvaluation(agent.model, profile, agent.settings.concurrency),
    reported: () => reportedEvaluation,
    ...choices.evaluation,
  };
  const chosen = evaluation ?? known[profile.evaluation]?.(agent);
  if (!chosen) throw new Error(`This application has no evaluation called ${profile.evaluation}.`);
  return {
    ...(profile.llm === "process" ? heedingRemarks(chosen, profile.pass_score) : chosen),
    score: (output, expected, judgement) =>
      judgement?.score === undefined
        ? chosen.score(output, expected, judgement)
        : { right: judgement.score, labelled: 1 },
  };
}
