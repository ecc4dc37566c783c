import type { JobStep } from "../../core/job.ts";
import { interruptionOf, Outage } from "../../core/outage.ts";
import { messageOf } from "../../core/refusal.ts";
import { maySend, STOPPED } from "../../loop/contracts/controls.ts";
import { MAX_TIMEOUTS } from "../../loop/contracts/model.ts";
import type { Runtime } from "../../loop/contracts/runtime.ts";
import type { Trace } from "../../loop/contracts/trace.ts";
import { runIdOf, runTasks, waitsFor, withTimeouts } from "../../loop/index.ts";
import { FAILURES_PAGE } from "../../work/contracts/failures.ts";
import { MAX_ATTEMPTS } from "../../work/contracts/lease.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { type Address, answerJob, type Exchange, type Letter, type Reply } from "./contracts/mailbox.ts";
import { ACTIONS } from "./figures/cite.ts";
import { OTHER_ROLES } from "./forward.ts";
import { contextFor } from "./read-tools.ts";
import { centsIn, statementOf } from "./reply/deeds.ts";
import { managerNames } from "./roles.ts";
import { type Lookup, type Question, subjectOf } from "./task.ts";

const EARLIER_MESSAGES = 10;
const EARLIER_CHARACTERS = 4_000;
const ACTIONS_READ = 200;
const OTHER_ACTIONS = 5;

const said = (from: string, text: string): Question["thread"][number] => ({
  from,
  text: text.slice(0, EARLIER_CHARACTERS).toWellFormed(),
});

/** A reply is part of the conversation if its asker could read it. */
function turnsOf({ message, reply }: Exchange): Question["thread"] {
  const seen = reply && (reply.status === "sent" || (reply.status === "stored" && message.origin.channel === "inbox"));
  return [said(message.from, message.text), ...(seen ? [said(reply.agent, reply.text)] : [])];
}

/** Those of this thread and the latest others, each with its status as the records have it now. */
async function actionsFor(
  services: ManagerDeps,
  agent: string,
  entity: string | null,
  earlier: Exchange[],
): Promise<Lookup[]> {
  const { items } = await services.actions.list({ agent, limit: ACTIONS_READ });
  const given = earlier.flatMap(({ message }) => centsIn(message.text));
  const result = items
    .map((action) => ({ action, in_this_thread: earlier.some(({ message }) => message.id === action.message_id) }))
    .filter(({ action, in_this_thread }) => in_this_thread || !entity || (action.posting?.entity ?? entity) === entity)
    .filter(({ in_this_thread }, at) => in_this_thread || at < OTHER_ACTIONS)
    .map(({ action, in_this_thread }) => ({
      statement: statementOf(action, given),
      pending: action.status === "pending",
      in_this_thread,
    }));
  return result.length > 0 ? [{ name: ACTIONS, input: {}, result }] : [];
}

async function questionOf(services: ManagerDeps, message: Letter): Promise<Question> {
  const { agent, id, from, text, thread } = message;
  const { items: earlier } = await services.mailboxes.list(agent, { thread, before: id, limit: EARLIER_MESSAGES });
  // A follow-up stays with the books of its thread.
  const entity = message.entity ?? earlier.find((exchange) => exchange.message.entity)?.message.entity ?? null;
  const [roles, found, actions] = await Promise.all([
    managerNames(services),
    contextFor(services, text, entity),
    actionsFor(services, agent, entity, earlier),
  ]);
  const others = roles.filter((role) => role !== agent);
  const context = [
    ...found,
    ...actions,
    ...(others.length > 0 ? [{ name: OTHER_ROLES, input: null, result: others }] : []),
  ];
  return { text, from, entity, thread: earlier.toReversed().flatMap(turnsOf), context, recorded: [] };
}

const UNKNOWN = "Sending was interrupted, and it may have gone out. It is not sent again.";

/** Tells a person of a message that will get no reply unless they act. */
const noticeUnanswered = ({ notices }: ManagerDeps, { agent, id }: Letter, reason: string): Promise<void> =>
  notices.raise({
    id: `message:${agent}:${id}`,
    kind: "failed",
    title: `${agent} could not answer a message`,
    detail: `${reason}\nA program finds the message under ${id}.`,
    path: FAILURES_PAGE,
  });

async function abandonReply(services: ManagerDeps, message: Letter, reason: string): Promise<void> {
  await noticeUnanswered(services, message, reason);
  await services.mailboxes.amend(message, { status: "failed", reason });
}

/** Sends a reply that is owed, if the agent's controls allow it at this moment. */
async function deliver(services: ManagerDeps, message: Letter, { status, text }: Reply): Promise<JobStep> {
  if (status !== "owed" && status !== "sending") return "done";
  const { mailboxes, courier } = services;
  const again = status === "sending";
  const { mode, stopped } = await services.agent(message.agent).controls();
  if (mode === "shadow") {
    if (again) await abandonReply(services, message, UNKNOWN);
    else await mailboxes.amend(message, { status: "stored", reason: null }, "owed");
    return "done";
  }
  if (stopped) {
    await mailboxes.amend(message, { reason: STOPPED });
    return { wait_seconds: null, reason: STOPPED };
  }
  // Recorded first: after a crash the courier is then told that the reply may have gone out.
  if (!(await mailboxes.amend(message, { status: "sending" }, status))) return "again";
  const isAllowed = async (): Promise<boolean> => maySend(await services.agent(message.agent).controls());
  const outcome = await courier.send(message, text, { again, isAllowed }).catch(async (error) => {
    const unsent = !again && error instanceof Outage && !error.maybe_billed;
    await mailboxes.amend(message, { status: unsent ? "owed" : "sending", reason: messageOf(error) });
    throw error;
  });
  if (outcome === "sent") await mailboxes.amend(message, { status: "sent", delivery: "sent", reason: null });
  else if (outcome === "unknown") await abandonReply(services, message, UNKNOWN);
  else {
    const reason = `A local server sends no e-mail. To send this one, open ${outcome.saved_as} in your mail program.`;
    await mailboxes.amend(message, { status: "saved", reason });
  }
  return "done";
}

const IN_TURN = "It waits for an earlier message of its thread to be answered.";

async function obstacleTo(services: ManagerDeps, runtime: Runtime, message: Letter): Promise<string | null> {
  if ((await services.agent(message.agent).controls()).stopped) return STOPPED;
  return waitsFor(runtime) ?? ((await services.mailboxes.nextIn(message))?.id === message.id ? null : IN_TURN);
}

/** The message's one run. It throws an `Outage` while the message must wait. */
async function runFor(services: ManagerDeps, runtime: Runtime, message: Letter): Promise<Trace> {
  const subject = subjectOf(message.id);
  const id = await runIdOf(message.agent, subject);
  const [earlier] = await services.traces.get([id]);
  if (earlier && !earlier.outage) return earlier;
  const reason = await obstacleTo(services, runtime, message);
  if (reason) throw new Outage({ reason, retry_after_seconds: null });

  const [revision, input] = await Promise.all([runtime.persistence.activeRevision(), questionOf(services, message)]);
  const [made] = await runTasks(runtime, { revision, mode: "live", world: null, tasks: [{ subject, input }] });
  const run = { ...(made as Trace), id };
  const outage = run.outage && withTimeouts(run.outage, earlier?.outage?.timeouts ?? 0);
  // A run that never reached the model has nothing to show, and would be reviewed as stalled.
  if (!outage || outage.timeouts > 0 || run.tool_calls.length > 0) {
    await services.traces.replaceInterrupted({ ...run, outage });
  }
  if (outage && outage.timeouts < MAX_TIMEOUTS) throw new Outage(outage);
  return run;
}

async function giveUp(services: ManagerDeps, message: Letter, reason: string): Promise<void> {
  await noticeUnanswered(services, message, reason);
  await services.mailboxes.note(message, "failed", reason);
}

async function compose(services: ManagerDeps, runtime: Runtime, message: Letter): Promise<void> {
  const run = await runFor(services, runtime, message).catch(async (error) => {
    await services.mailboxes.note(message, "queued", interruptionOf(error)?.reason ?? messageOf(error));
    throw error;
  });
  const { hold } = run.judgement;
  if (typeof run.output !== "string" || hold !== null)
    return giveUp(services, message, hold ?? "The model gave no reply.");
  const { mode } = await services.agent(message.agent).controls();
  await services.mailboxes.answer({
    agent: message.agent,
    message_id: message.id,
    text: run.output,
    delivery: "shadow",
    // Only what is owed is ever sent, so going live later sends nothing that was made before.
    status: mode === "live" ? "owed" : "stored",
    reason: null,
    run_id: run.id,
    created_at: services.now().toISOString(),
    rating: null,
  });
}

/** The `answer` job. Each step is recorded, so that another attempt goes on from it. */
export async function answerMessage(
  services: ManagerDeps,
  runtime: Runtime,
  address: Address,
  attempts: number,
): Promise<JobStep> {
  const { mailboxes, jobs } = services;
  const found = await mailboxes.get(address);
  if (!found) return "done";
  const { message } = found;
  // The last attempt only gives up. Were it to crash too, the message would hold up its thread for ever.
  const spent = attempts >= MAX_ATTEMPTS;
  const cause = `It was tried ${attempts - 1} times. ${(found.reply ?? message).reason ?? "Each try was interrupted."}`;
  if (message.status === "queued")
    await (spent ? giveUp(services, message, cause) : compose(services, runtime, message));
  try {
    const reply = (await mailboxes.get(address))?.reply;
    if (!reply) return "done";
    if (!spent) return await deliver(services, message, reply);
    if (reply.status === "owed" || reply.status === "sending") await abandonReply(services, message, cause);
    return "done";
  } finally {
    const next = await mailboxes.nextIn(message);
    if (next) await jobs.add([answerJob(next)]);
  }
}
