import { z } from "zod";
import { asOutage, interruptionOf, Outage } from "../../../core/outage.ts";
import type { AgentPackage, Task } from "../../../loop/contracts/agent-package.ts";
import type { Runtime } from "../../../loop/contracts/runtime.ts";
import type { InnerRun, ToolCallRecord } from "../../../loop/contracts/trace.ts";
import type { Wrapper } from "../../../loop/contracts/wrapper.ts";
import { jsonOf, textOf } from "../../../loop/evaluators/json.ts";
import {
  addUsage,
  converse,
  createContext,
  createDispatcher,
  createModelLlm,
  createPrompt,
  describeRule,
  type KernelRuntime,
  noWork,
  outOfTime,
  section,
} from "../../../loop/index.ts";
import { SevenPointReport, SUZUKI } from "../contracts/hunt.ts";
import { assignable, MAX_CALLS, type Specialist, specialistPackage } from "../specialists.ts";
import { READING, workshopOf } from "../workshop-tools.ts";
import { cloneOf, type Desk } from "./stage.ts";

/** It leaves the rest of a queue's 15 minutes for the call or the command that is under way. */
export const CONVERSATION_MINUTES = 8;
/** A hunt's state is one row of D1, and files and output would soon fill it. */
const KEPT_CHARACTERS = 400;

export const NEEDS_A_MODEL = "It waits for Suzuki's profile to name the `model` or the `letta` runtime.";

const WRITE_REPORT = `Write the seven-point report, before anything is patched: what failed; whether it is C (the source must change) or B (it need not); the SOLID principle that is broken and the design pattern that fits, or null; the interfaces that change; how you and the refactor split the work; and the tests that will prove it.
A small, local fix is yours. Only one that crosses components or boundaries takes the second hop.`;

interface Question {
  /** The commit that the worktree is put back to. */
  commit: string;
  facts: Record<string, unknown>;
}

interface Speaker<Answer> extends Pick<InnerRun, "revision_id"> {
  agent: AgentPackage;
  wrapper: Wrapper;
  guidance: string;
  answer: z.ZodType<Answer>;
}

export const treeOf = (desk: Desk): { clone: string; tree: string } => ({ clone: cloneOf(desk).id, tree: "repair" });

function clipped(value: unknown): unknown {
  const text = textOf(value);
  return text.length <= KEPT_CHARACTERS ? value : `${text.slice(0, KEPT_CHARACTERS).toWellFormed()}…`;
}

export const kept = (call: ToolCallRecord): ToolCallRecord => ({
  ...call,
  input: clipped(call.input),
  result: clipped(call.result),
});

/** Suzuki's choice of runtime and model, with another package's tools and answer, and an end to its time. */
function runtimeFor({ context }: Desk, suzuki: Runtime, given: AgentPackage, deadline: number): KernelRuntime {
  const { services } = context;
  const agent = { ...given, profile: suzuki.package.profile };
  if (agent.profile.llm === "rules") throw new Outage({ reason: NEEDS_A_MODEL, retry_after_seconds: null });
  const llm =
    agent.profile.llm === "letta" ? services.teamwork.llm(agent, suzuki.settings) : createModelLlm(agent, suzuki.model);
  const tool = createDispatcher(agent.tools, () => services.agent(SUZUKI));
  const inTime = <Result>(work: () => Promise<Result>): Promise<Result> =>
    services.now().getTime() < deadline ? work() : Promise.reject(outOfTime());
  return {
    ...suzuki,
    package: agent,
    prompt: createPrompt(agent),
    llm: { turn: (request) => inTime(() => llm.turn(request)) },
    tool: { dispatch: (...call) => inTime(() => tool.dispatch(...call)) },
  };
}

async function ask<Answer>(desk: Desk, suzuki: Runtime, who: Speaker<Answer>, question: Question): Promise<Answer> {
  const { services, id, task: hunted, setting } = desk.context;
  const { agent, wrapper, guidance, revision_id } = who;
  const deadline = services.now().getTime() + CONVERSATION_MINUTES * 60_000;
  const runtime = runtimeFor(desk, suzuki, agent, deadline);
  const tree = treeOf(desk);
  await workshopOf(services).checkout(tree, question.commit);

  const { test_command, commands } = cloneOf(desk).repository;
  const { bug_id, bug_description, metadata } = hunted;
  const facts = { bug_id, bug_description, metadata, repository: { test_command, commands }, ...question.facts };
  // It has no key: a conversation that was replayed would count on edits that the checkout has just undone.
  const task: Task = { subject: id, input: { tree, guidance, facts }, deadline };
  const run: InnerRun = { agent: agent.name, revision_id, ...noWork() };
  const hear = async (asked: Task): Promise<z.ZodSafeParseResult<Answer>> =>
    who.answer.safeParse(jsonOf(await converse(runtime, asked, { ...setting, wrapper }, run)));

  let result: unknown = null;
  try {
    let heard = await hear(task);
    if (!heard.success) {
      const fault = `It was not the JSON that was asked for. What you did in the clone still stands.\n${z.prettifyError(heard.error)}`;
      heard = await hear({ ...task, coaching: { attempt: 1, run_id: id, advice: [fault] } });
    }
    if (!heard.success)
      throw new Error(`The answer of ${agent.name} was malformed twice.\n${z.prettifyError(heard.error)}`);
    result = heard.data;
    return heard.data;
  } catch (error) {
    // Begun again, it would run out of time again, and be paid for each time.
    const late = interruptionOf(error)?.code === "out_of_time";
    throw late ? new Error(`${agent.name} had not answered after ${CONVERSATION_MINUTES} minutes.`) : error;
  } finally {
    const { work } = desk.state;
    const tool_calls = run.tool_calls.slice(0, MAX_CALLS).map(kept);
    const input = { stage: desk.envelope.stage };
    work.tool_calls.push({ name: agent.name, input, decision: "ran", result, run: { ...run, tool_calls } });
    addUsage(work.usage, run.usage);
    addUsage(desk.envelope.usage, run.usage);
  }
}

/** They go with the task and not into the specialist's wrapper, so that its agent in Letta stays as it is. */
const lessonsOf = (wrapper: Wrapper): string =>
  section("Suzuki's rules", wrapper.context_strategy.rules.map(describeRule)) +
  section(
    "Suzuki's lessons",
    createContext()
      .notes(wrapper)
      .map(({ text }) => text),
  );

/** A specialist that `mazda fleet setup` has not made works from its first wrapper. */
export async function consult<Answer>(desk: Desk, member: Specialist<Answer>, question: Question): Promise<Answer> {
  const { services, setting } = desk.context;
  const suzuki = await services.runtimeOf(SUZUKI).catch(asOutage);
  const agent = specialistPackage(services, member);
  const record = await services.agents.get(member.name).catch(asOutage);
  if (record?.first_wrapper && suzuki.package.profile.llm === "letta") {
    const reason = `It waits for the specialist ${member.name}: a registered agent has that name.`;
    throw new Outage({ reason, retry_after_seconds: null });
  }
  const active =
    record && !record.first_wrapper
      ? await services.agent(agent.name).activeRevision(agent.firstWrapper).catch(asOutage)
      : null;
  const revision = { wrapper: active?.wrapper ?? agent.firstWrapper, revision_id: active?.id ?? null };
  const speaker = { agent, ...revision, guidance: lessonsOf(setting.wrapper), answer: member.answer };
  return ask(desk, suzuki, speaker, question);
}

export async function writeReport(desk: Desk, question: Question): Promise<SevenPointReport> {
  const { services, setting, revision_id } = desk.context;
  const suzuki = await services.runtimeOf(SUZUKI).catch(asOutage);
  // Without its id, the schema is written out whole and not as a reference.
  const answer = z.object(SevenPointReport.shape);
  const agent = { ...suzuki.package, ...assignable(services, { actions: READING, answer }) };
  return ask(desk, suzuki, { agent, wrapper: setting.wrapper, revision_id, guidance: WRITE_REPORT, answer }, question);
}
