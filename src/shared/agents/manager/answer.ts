import type { JobStep } from "../../core/job.ts";
import { interruptionOf, Outage } from "../../core/outage.ts";
import { messageOf } from "../../core/refusal.ts";
import { waitsFor } from "../../loop/agents.ts";
import { STOPPED } from "../../loop/contracts/controls.ts";
import { MAX_TIMEOUTS } from "../../loop/contracts/model.ts";
import type { Runtime } from "../../loop/contracts/runtime.ts";
import type { Trace } from "../../loop/contracts/trace.ts";
import { runTasks } from "../../loop/kernel.ts";
import { runIdOf, withTimeouts } from "../../loop/runs.ts";
import { MAX_ATTEMPTS } from "../../work/contracts/jobs.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { type Address, answerJob, type Letter } from "./contracts/mailbox.ts";
import { abandonReply, deliver, noticeUnanswered } from "./deliver.ts";
import { questionOf } from "./question.ts";
import { subjectOf } from "./task.ts";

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
