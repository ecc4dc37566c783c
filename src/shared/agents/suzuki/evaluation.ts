import { z } from "zod";
import type { Check, Judgement } from "../../core/verdict.ts";
import type { Evaluation } from "../../loop/contracts/agent-package.ts";
import type { Case } from "../../loop/contracts/case.ts";
import { privateFacts } from "../../loop/evaluators/private-facts.ts";
import { failed, failure, passed, undecided } from "../../loop/evaluators/scorecard.ts";
import { HuntResult, type ProofStep } from "./contracts/hunt.ts";
import { HuntTask } from "./hunt/stage.ts";

/** A case's label is no agent's output: it is how far the executor could take any hunt of this defect. */
export const Goal = z.object({ goal: z.enum(["verified", "proven"]) });
export type Goal = z.infer<typeof Goal>;

const SHORT_COMMIT = 7;

const checkOf = ({ name, holds, detail, run }: ProofStep): Check => ({
  name,
  result: holds ? "pass" : run || name !== "document_reprocessed" ? "fail" : "doubt",
  detail,
  evidence: run ? [`${run.command}: ${run.stopped ?? `exit ${run.exit_code}`}`] : [],
});

/** What a hunt must reach, in order, each named for the failure to reach it. */
function milestones(result: HuntResult, expected: unknown): [failure_type: string, reached: boolean][] {
  const reprocessed = result.proof.some(({ name, run }) => name === "document_reprocessed" && run !== null);
  const goal = Goal.safeParse(expected).data?.goal ?? (reprocessed ? "proven" : "verified");
  const all: [string, boolean][] = [
    ["not_reproduced", result.reproduction_achieved],
    [result.patch_produced ? "not_verified" : "no_patch", result.fix_verified && !result.has_failed_stages],
    ["document_still_fails", result.proven],
  ];
  return goal === "proven" ? all : all.slice(0, -1);
}

export function judgeHunt(output: unknown, expected: unknown): Judgement {
  const result = HuntResult.safeParse(output).data;
  if (!result) return failure("other", "output", "It is not the result of a hunt.");
  const missed = milestones(result, expected).find(([, reached]) => !reached);
  // It was returned as outcome B, and no command can say whether that was right.
  if (!expected && !result.has_failed_stages && !result.fix_verified) return undecided("hunt", result.summary);
  const whole: Check = { name: "hunt", result: missed ? "fail" : "pass", detail: result.summary, evidence: [] };
  const scorecard = [...result.proof.map(checkOf), whole];
  return missed ? failed(missed[0], scorecard) : passed(scorecard);
}

function factsOf(labelled: Case): string[] {
  const task = HuntTask.safeParse(labelled.input).data;
  if (!task) return privateFacts(labelled);
  // A slug of a word or two is a phrase that any lesson might use.
  const slug = task.bug_id.split(/[-_]/).length > 3 ? [task.bug_id] : [];
  const commit = task.commit ? [task.commit.slice(0, SHORT_COMMIT)] : [];
  const { bug_description, metadata, run_id, commit: whole } = task;
  const report = privateFacts({ ...labelled, input: { bug_description, metadata, run_id, whole } });
  const described = privateFacts({ ...labelled, input: bug_description });
  return [...new Set([...report, ...described, ...slug, ...commit])];
}

/** A hunt's result is made from commands that the executor ran, so no model's word reaches a verdict or a score. */
export const huntEvaluation: Evaluation = {
  judge: async (answers) => answers.map(({ output, expected }) => judgeHunt(output, expected)),
  score(output, expected) {
    const result = HuntResult.safeParse(output).data;
    if (!result) return { right: 0, labelled: Goal.safeParse(expected).data?.goal === "proven" ? 3 : 2 };
    const steps = milestones(result, expected);
    const missed = steps.findIndex(([, reached]) => !reached);
    return { right: missed < 0 ? steps.length : missed, labelled: steps.length };
  },
  // Nothing that a hunt makes takes effect until a person fetches it.
  harms: () => false,
  privateFacts: factsOf,
};
