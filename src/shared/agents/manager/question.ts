import type { Exchange, Letter } from "../../contracts/mailbox.ts";
import type { Services } from "../../contracts/services.ts";
import { OTHER_ROLES } from "./forward.ts";
import { contextFor } from "./read-tools.ts";
import { managerNames } from "./roles.ts";
import type { Question } from "./task.ts";

const EARLIER_MESSAGES = 10;
const EARLIER_CHARACTERS = 4_000;

const said = (from: string, text: string): Question["thread"][number] => ({
  from,
  text: text.slice(0, EARLIER_CHARACTERS).toWellFormed(),
});

/** A reply is part of the conversation if its asker could read it. */
function turnsOf({ message, reply }: Exchange): Question["thread"] {
  const seen = reply && (reply.status === "sent" || (reply.status === "stored" && message.origin.channel === "inbox"));
  return [said(message.from, message.text), ...(seen ? [said(reply.agent, reply.text)] : [])];
}

export async function questionOf(services: Services, { agent, id, from, text, thread }: Letter): Promise<Question> {
  const [earlier, roles, found] = await Promise.all([
    services.mailboxes.list(agent, { thread, before: id, limit: EARLIER_MESSAGES }),
    managerNames(services),
    contextFor(services, text),
  ]);
  const others = roles.filter((role) => role !== agent);
  const context = [...found, ...(others.length > 0 ? [{ name: OTHER_ROLES, input: null, result: others }] : [])];
  return { text, from, thread: earlier.items.toReversed().flatMap(turnsOf), context, recorded: [] };
}
