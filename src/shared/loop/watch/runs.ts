import type { Tool } from "../contracts/agent-package.ts";
import type { Runtime } from "../contracts/runtime.ts";
import type { WatchedRun } from "../contracts/watch.ts";

/** A person's labels outrank the judge: a reading that it failed and they confirmed was right. */
export function hasFailed(runtime: Pick<Runtime, "package" | "evaluation">, run: WatchedRun): boolean {
  const { output, expected, judgement } = run;
  if (expected === null || output === null) return judgement.verdict === "fail";
  const { learning } = runtime.package;
  if (learning?.overturned) return learning.overturned(output, expected);
  // A model judge's score is its verdict, which knows nothing of a case that was made after the run.
  if (runtime.package.profile.evaluation === "model_judge" && run.subject === run.id && expected !== "") {
    return JSON.stringify(output) !== JSON.stringify(expected);
  }
  const { right, labelled } = runtime.evaluation.score(output, expected, judgement);
  return right < labelled;
}

/** Nothing vouches for a run that has no labels, and in which the judge could check nothing. */
export const isChecked = ({ expected, judgement }: WatchedRun): boolean =>
  expected !== null ||
  judgement.verdict !== "needs_review" ||
  judgement.scorecard.some(({ result }) => result === "pass");

/** Written apart from the dispatcher and from intake, so that a fault in either is not repeated here. */
export function brokenInvariant(tools: Tool[], { tool_calls, posted, judgement }: WatchedRun): string | null {
  const irreversible = new Set(tools.filter((tool) => tool.class === "EXTERNAL_IRREVERSIBLE").map(({ name }) => name));
  const forbidden = tool_calls.find(({ name, decision }) => decision === "ran" && irreversible.has(name));
  if (forbidden) return `The tool ${forbidden.name} cannot be undone, and ran with no approval.`;
  if (posted && (judgement.hold !== null || judgement.verdict === "fail")) {
    return `A reading was posted although the verifiers did not allow it. ${judgement.hold ?? ""}`.trim();
  }
  return null;
}
