import type { Setting, Task } from "../../loop/contracts/agent-package.ts";
import type { Llm, Runtime } from "../../loop/contracts/runtime.ts";
import type { Work } from "../../loop/contracts/trace.ts";
import { addUsage, converse } from "../../loop/index.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { withReports } from "./figures/reports.ts";
import { FORWARD, OTHER_ROLES } from "./forward.ts";
import { DRAFT, OBJECTION, reviewOf } from "./judge.ts";
import { sendingBack } from "./prompt.ts";
import { outcomesOf } from "./reply/deeds.ts";
import { render } from "./reply/render.ts";
import { Question } from "./task.ts";

/** One conversation, in which a draft that breaks the contract goes back once. It gives the reply as it is to be read. */
export async function conductReply(
  services: ManagerDeps,
  runtime: Runtime,
  task: Task,
  given: Setting,
  work: Work,
): Promise<string> {
  const question = Question.parse(task.input);
  const alone = !question.context.some(({ name }) => name === OTHER_ROLES);
  const setting = { ...given, wrapper: { ...given.wrapper, toolset: withReports(given.wrapper.toolset) } };
  const tools = setting.wrapper.toolset.filter(({ name }) => !(alone && name === FORWARD));
  let sentBack = false;

  const turn: Llm["turn"] = async (request) => {
    const draft = await runtime.llm.turn({ ...request, tools });
    if (draft.tool_calls.length > 0 || sentBack) return draft;
    const { objection } = await reviewOf(draft.output, question, work.tool_calls);
    if (objection === null) return draft;
    sentBack = true;
    addUsage(work.usage, draft.usage);
    work.tool_calls.push({ name: OBJECTION, input: draft.output, decision: "ran", result: objection });
    request.messages.push(
      { role: "assistant", content: String(draft.output) || "(nothing)", tool_calls: [] },
      { role: "user", content: sendingBack(question, objection) },
    );
    return turn(request);
  };
  const draft = await converse({ ...runtime, llm: { turn } }, task, setting, work);
  const review = await reviewOf(draft, question, work.tool_calls);
  const outcomes = await outcomesOf(services, question, work.tool_calls);
  // The judge passes a run that acted whatever it wrote, and the model's calls have its words.
  if (outcomes.length === 0) work.tool_calls.push({ name: DRAFT, input: draft, decision: "ran", result: review.words });
  return render(review, { question, outcomes, publicUrl: services.publicUrl });
}
