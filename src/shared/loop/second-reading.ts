import type { Check } from "../core/verdict.ts";
import { REFUSED } from "../core/verdict.ts";
import type { Trace } from "./contracts/trace.ts";

const countOf = ({ judgement }: Trace, result: Check["result"]): number =>
  judgement.scorecard.filter((check) => check.result === result).length;

/** By what was confirmed first: nonsense fails one check and no other is made, so it has the fewest failures. */
const isBetter = (second: Trace, first: Trace): boolean =>
  second.judgement.hold === null ||
  (countOf(second, "pass") - countOf(first, "pass") || countOf(first, "fail") - countOf(second, "fail")) > 0;

/** One trace for a task that the rules held and the model then read: the better answer, and the cost of both. */
export function betterOf(rules: Trace, model: Trace): Trace {
  const work = {
    started_at: rules.started_at,
    duration_ms: rules.duration_ms + model.duration_ms,
    tool_calls: model.tool_calls,
    usage: {
      input_tokens: rules.usage.input_tokens + model.usage.input_tokens,
      output_tokens: rules.usage.output_tokens + model.usage.output_tokens,
      cost_microdollars: model.usage.cost_microdollars,
    },
  };
  const refused = model.judgement.failure_type === REFUSED;
  if (model.outage || (!refused && isBetter(model, rules))) return { ...model, ...work };
  const words = model.output === null ? model.judgement.hold : "The model read it too, and did no better.";
  // A person still gets the rules' reading, but it does not show what the wrapper would have done.
  const unscored = refused && { verdict: model.judgement.verdict, failure_type: REFUSED };
  const judgement = { ...rules.judgement, ...unscored, hold: `${rules.judgement.hold} ${words}` };
  return { ...rules, ...work, judgement };
}
