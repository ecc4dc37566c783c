import { type Handler, handlerFor } from "../../core/handler.ts";
import { parsed } from "../../core/operation.ts";
import { slicePage } from "../../core/page.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Controls } from "../../loop/contracts/controls.ts";
import { addRule, revokeRule } from "./actions/blanket.ts";
import { abandon, actionOf, decide, retry, reverse } from "./actions/decide.ts";
import { differs, stateInWords } from "./actions/state.ts";
import { receiveMail } from "./channels/mail/receive.ts";
import { channelStates } from "./channels/states.ts";
import { type PendingAction, ShownAction } from "./contracts/actions.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { answerJob } from "./contracts/mailbox.ts";
import * as ops from "./operations.ts";
import { rateReply } from "./ratings/rate.ts";
import { isManager } from "./roles.ts";
import { shelveFile } from "./shelve.ts";
import { readWarehouse, snapshotOf } from "./warehouse.ts";

const NEWEST_MESSAGES = 50;

/** Changes an agent's controls, and wakes whatever waited for them. */
export async function changeControls(
  services: ManagerDeps,
  agent: string,
  change: Partial<Controls>,
  actor: string,
): Promise<void> {
  await services.agent(agent).changeControls(agent, change, actor);
  await services.jobs.wake(agent);
  await services.documents.wake();
  // A job that is just about to wait is missed by `wake`. Added again, it looks once more.
  const { items } = await services.mailboxes.list(agent, { limit: NEWEST_MESSAGES });
  const waiting = items.filter(({ message, reply }) => message.status === "queued" || reply?.status === "owed");
  await services.jobs.add(waiting.map(({ message }) => answerJob(message)));
}

/** The name of the manager that the path names. */
async function managerOf(services: ManagerDeps, agent: string): Promise<string> {
  const { name, profile } = (await services.runtimeOf(agent)).package;
  if (isManager(profile)) return name;
  throw new Refusal(409, `${name} has no mailbox. An agent has one when its profile's evaluation is "figures".`);
}

/** Parsing drops the fields that only its job needs. */
const shown = (action: PendingAction): ShownAction =>
  ShownAction.parse({ ...action, state: stateInWords(action), differs: differs(action) });

const handle = handlerFor<ManagerDeps>();

export const handlers: Handler<ManagerDeps>[] = [
  handle(ops.sendMessage, async (services, { params, query, input: { id: given, from, text, thread } }) => {
    const id = String(given);
    const letter = { agent: await managerOf(services, params.agent), id, from, text, thread: thread ?? id, ...query };
    const fresh = await services.mailboxes.receive({ ...letter, origin: { channel: "inbox" } });
    return { id, duplicate: !fresh };
  }),
  handle(
    ops.listMessages,
    async (services, { params, query }) =>
      await services.mailboxes.list(await managerOf(services, params.agent), query),
  ),
  handle(ops.getMessage, async (services, { params }) => {
    const address = { agent: await managerOf(services, params.agent), id: params.id };
    const exchange = await services.mailboxes.get(address);
    if (!exchange) throw new Refusal(404, `${address.agent} has no message ${address.id}.`);
    return exchange;
  }),
  handle(ops.listReplies, async (services, { params, query }) => {
    const page = await services.mailboxes.list(await managerOf(services, params.agent), { ...query, answered: true });
    return { ...page, items: page.items.flatMap(({ reply }) => reply ?? []) };
  }),
  handle(
    ops.getControls,
    async (services, { params }) => await (await services.runtimeOf(params.agent)).persistence.state.controls(),
  ),
  handle(ops.changeControls, async (services, { actor, params, input }) => {
    const { package: agent, persistence } = await services.runtimeOf(params.agent);
    await changeControls(services, agent.name, input, actor);
    return persistence.state.controls();
  }),
  handle(ops.rateReply, (services, { actor, params: { agent, message_id: id }, input }) =>
    rateReply(services, { agent, id }, input, actor),
  ),
  handle(ops.listChannels, async (services, { query }) => slicePage(await channelStates(services), query)),
  handle(ops.receiveEmail, async (services, { read, query }) => {
    const raw = await read();
    if (raw.length === 0) throw new Refusal(422, "The file is empty. A program sends its bytes as the request's body.");
    return receiveMail(services, { raw, ...query });
  }),
  handle(ops.listActions, async (services, { query }) => {
    const page = await services.actions.list(query);
    return { ...page, items: page.items.map(shown) };
  }),
  handle(ops.getAction, async (services, { params }) => shown(await actionOf(services, params.id))),
  handle(ops.approveAction, async (services, { actor, params }) =>
    shown(await decide(services, params.id, "approved", actor)),
  ),
  handle(ops.rejectAction, async (services, { actor, params, input }) => {
    const [{ id }, { reason }] = [params, input];
    return shown(await decide(services, id, "rejected", actor, reason || null));
  }),
  handle(ops.reverseAction, async (services, { actor, params }) => shown(await reverse(services, params.id, actor))),
  handle(ops.retryAction, async (services, { params }) => shown(await retry(services, params.id))),
  handle(ops.abandonAction, async (services, { actor, params }) => shown(await abandon(services, params.id, actor))),
  handle(ops.listBlanketRules, async (services, { query }) =>
    slicePage(await services.actions.rules({ revoked: true }), query),
  ),
  handle(ops.addBlanketRule, async (services, { actor, input: wanted }) => {
    await services.runtimeOf(wanted.agent);
    return addRule(services, wanted, actor);
  }),
  handle(ops.revokeBlanketRule, (services, { actor, params }) => revokeRule(services, params.id, actor)),
  handle(ops.addLibraryFile, (services, { actor, query }) =>
    shelveFile(services, { ...query, ...parsed(ops.Named, query) }, actor),
  ),
  handle(ops.listLibrary, (services, { query }) => services.library().documents(query)),
  handle(ops.searchLibrary, async (services, { query: { q, limit } }) => ({
    items: await services.library().search(q, limit),
    next_cursor: null,
  })),
  handle(ops.removeLibraryFile, (services, { actor, params }) => services.library().remove(params.id, actor)),
  handle(ops.listLibraryVersions, (services, { query }) => services.library().versions(query)),
  handle(ops.restoreLibraryVersion, (services, { actor, params, input }) =>
    services.library().restore(params.id, input.name, actor),
  ),
  handle(ops.deleteLibraryVersion, (services, { actor, params }) => services.library().removeVersion(params.id, actor)),
  handle(ops.getRules, (services, { query }) => services.library().rules(query.version)),
  handle(ops.putRules, (services, { actor, input }) => services.library().editRules(input, actor)),
  handle(ops.listRuleVersions, (services, { query }) => services.library().ruleVersions(query)),
  handle(ops.getSnapshot, (services, { query }) => snapshotOf(services, query.entity)),
  handle(ops.getStoredSnapshot, async (services, { params, query }) => {
    const books = services.books(query.entity);
    return books.storedSnapshot(params.id);
  }),
  handle(ops.readTable, async (services, { params, query }) => {
    const asked = { ...query, ...params };
    return { ...(await readWarehouse(services, asked)) };
  }),
];
