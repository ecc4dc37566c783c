import type { Answer, Evaluation, Tool } from "../../contracts/agent-package.ts";
import type { Judge } from "../../contracts/services.ts";

/** The judge has no catalogue, so it is shown a call as one that ran only if the tool reads. The others echo the model. */
const withSources = (answer: Answer, catalogue: Tool[]): Answer => ({
  ...answer,
  tool_calls: answer.tool_calls?.flatMap((call) => {
    const tool = catalogue.find(({ name }) => name === call.name);
    if (!tool || call.decision === "refused") return [];
    return tool.class === "PURE" ? call : { ...call, decision: "held" as const };
  }),
});

export const figuresEvaluation = (judge: Judge, catalogue: Tool[]): Pick<Evaluation, "judge" | "reads_calls"> => ({
  reads_calls: true,
  judge: (answers, setting) =>
    judge.judge(
      "figures",
      answers.map((answer) => withSources(answer, catalogue)),
      setting,
    ),
});
