import type { ManagerDeps } from "./contracts/deps.ts";
import type { Exchange, Letter } from "./contracts/mailbox.ts";
import { ACTIONS } from "./figures/cite.ts";
import { OTHER_ROLES } from "./forward.ts";
import { contextFor } from "./read-tools.ts";
import { centsIn, statementOf } from "./reply/deeds.ts";
import { managerNames } from "./roles.ts";
import type { Lookup, Question } from "./task.ts";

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

export async function questionOf(services: ManagerDeps, message: Letter): Promise<Question> {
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
