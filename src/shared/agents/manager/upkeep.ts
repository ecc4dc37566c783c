import { and, eq, sql } from "drizzle-orm";
import { Refusal } from "../../core/refusal.ts";
import { runIdOf } from "../../loop/index.ts";
import { splitId } from "../../work/contracts/failures.ts";
import type { ModuleUpkeep, WithDb } from "../../work/contracts/module-upkeep.ts";
import { retry } from "./actions/decide.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { answerJob } from "./contracts/mailbox.ts";
import { actions, blanketRules, bots, letters } from "./tables.ts";
import { subjectOf } from "./task.ts";

async function answerAgain({ db, traces, newId }: WithDb<ManagerDeps>, agent: string, id: string): Promise<boolean> {
  const failed = and(eq(letters.agent, agent), eq(letters.id, id), eq(letters.status, "failed"));
  if ((await db.$count(letters, failed)) === 0) return false;
  // First, so that the run's id is free by the time that the message is queued.
  await traces.renameUnanswered(await runIdOf(agent, subjectOf(id)), newId("run"));
  return (await db.update(letters).set({ status: "queued", reason: null }).where(failed).returning()).length > 0;
}

async function retryMessage(deps: WithDb<ManagerDeps>, name: string): Promise<boolean> {
  const [agent, id] = splitId(name);
  const owed =
    (await answerAgain(deps, agent, id)) ||
    // Not `owed`: it may have gone out, so the courier must look before it sends, or else not send.
    (await deps.mailboxes.amend({ agent, id }, { status: "sending" }, "failed"));
  if (!owed) return false;
  await deps.notices.close([`message:${agent}:${id}`]);
  await deps.jobs.add([answerJob({ agent, id })]);
  return true;
}

export const upkeep: ModuleUpkeep<ManagerDeps> = {
  async checkErasable({ db }, agent) {
    if ((await db.$count(actions, eq(actions.agent, agent))) === 0) return;
    throw new Refusal(
      409,
      `${agent} has prepared actions, which are part of the books' record. You can turn its automation off.`,
    );
  },
  erase: ({ db }, agent) =>
    db.batch([
      db.delete(letters).where(eq(letters.agent, agent)),
      db.delete(bots).where(eq(bots.agent, agent)),
      db.delete(blanketRules).where(eq(blanketRules.agent, agent)),
    ]),
  failures: {
    action: {
      query: `select id, 'Posting: ' || summary as title, reason, '/manager/actions' as path
        from actions where owed = 1 and blocked`,
      retry: (deps, id) => retry(deps, id).then(() => true),
    },
    message: {
      query: `select agent || ':' || id as id, 'Answering ' || "from" || ' as ' || agent as title,
          coalesce(reply ->> 'reason', reason) as reason, null as path
        from letters where status = 'failed' or reply ->> 'status' = 'failed'`,
      retry: retryMessage,
    },
  },
  needs: {
    // Without it, a message whose run was made and whose reply was not yet stored would be answered anew.
    traces: [
      sql`exists (select 1 from letters where agent = old.agent and id = substr(old.subject, length('message:') + 1)
        and +status != 'answered')`,
    ],
  },
};
