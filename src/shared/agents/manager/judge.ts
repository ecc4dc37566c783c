import type { Answer } from "../../contracts/agent-package.ts";
import type { Judgement } from "../../contracts/verdict.ts";
import { failure, passed } from "../../loop/evaluators/scorecard.ts";
import { Question } from "./task.ts";

export function judgeReply({ input, output, tool_calls = [] }: Answer): Judgement {
  const read = [...Question.parse(input).context, ...tool_calls.filter(({ decision }) => decision === "ran")];
  const known = JSON.stringify(read.map(({ result }) => result));
  const amounts = String(output).match(/\$[\d,]+(?:\.\d\d)?/g) ?? [];
  const invented = amounts.filter((amount) => !known.includes(amount.replace(/\D/g, "")));
  if (invented.length === 0) return passed([]);
  const hold = `No tool result has ${invented.join(", ")}.`;
  return { ...failure("unsourced_figure", "figures", hold), hold };
}
