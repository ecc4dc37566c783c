import type { Setting, Task } from "../../contracts/agent-package.ts";
import type { Llm, Runtime } from "../../contracts/runtime.ts";
import type { Work } from "../../contracts/trace.ts";
import { converse } from "../../loop/kernel.ts";
import { addUsage } from "../../loop/work.ts";
import { FORWARD, OTHER_ROLES } from "./forward.ts";
import { Question } from "./task.ts";

/** The name under which a trace records a draft that the judge sent back. */
const OBJECTION = "judge.objection";

/** One conversation, in which a draft that the judge would hold goes back once, with the reason. */
export function conductReply(runtime: Runtime, task: Task, setting: Setting, work: Work): Promise<unknown> {
  const alone = !Question.parse(task.input).context.some(({ name }) => name === OTHER_ROLES);
  const tools = setting.wrapper.toolset.filter(({ name }) => !(alone && name === FORWARD));
  let sentBack = false;

  const turn: Llm["turn"] = async (request) => {
    const draft = await runtime.llm.turn({ ...request, tools });
    if (draft.tool_calls.length > 0 || sentBack) return draft;
    // Without a case's labels, which must not reach the model in the judge's reason.
    const answer = { subject: task.subject, input: task.input, output: draft.output, tool_calls: work.tool_calls };
    const [ruling] = await runtime.evaluation.judge([answer], setting);
    if (!ruling || !("verdict" in ruling) || ruling.hold === null) return draft;
    sentBack = true;
    addUsage(work.usage, draft.usage);
    work.tool_calls.push({ name: OBJECTION, input: draft.output, decision: "ran", result: ruling.hold });
    request.messages.push(
      { role: "assistant", content: String(draft.output) || "(nothing)", tool_calls: [] },
      { role: "user", content: `That reply was not sent. ${ruling.hold} Write the whole reply again.` },
    );
    return turn(request);
  };
  return converse({ ...runtime, llm: { turn } }, task, setting, work);
}
