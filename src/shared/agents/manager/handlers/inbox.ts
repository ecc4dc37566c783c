import { type Handler, handlerFor } from "../../../core/handler.ts";
import { Refusal } from "../../../core/refusal.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import { changeControls } from "../controls.ts";
import * as ops from "../operations/inbox.ts";
import { rateReply } from "../ratings/rate.ts";
import { isManager } from "../roles.ts";

/** The name of the manager that the path names. */
async function managerOf(services: ManagerDeps, agent: string): Promise<string> {
  const { name, profile } = (await services.runtimeOf(agent)).package;
  if (isManager(profile)) return name;
  throw new Refusal(409, `${name} has no mailbox. An agent has one when its profile's evaluation is "figures".`);
}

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
];
