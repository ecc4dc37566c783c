import { z } from "zod";
import { optional } from "../../books/contracts/warehouse.ts";
import { PageQuery } from "../../core/page.ts";
import { Refusal } from "../../core/refusal.ts";
import { clip } from "../../core/wording.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { ACCOUNTING_MANAGER, type Exchange } from "./contracts/mailbox.ts";
import { folded } from "./entity-names.ts";

const EXCHANGES = 10;
const TEXT_CHARACTERS = 700;

export const HistoryQuery = z.object({
  role: z.string().max(200).describe(`Whose mailbox, such as ${ACCOUNTING_MANAGER}`),
  since: z
    .string()
    .refine(
      (text) => /^\d{4}(-|$)/.test(text) && !Number.isNaN(Date.parse(text)),
      "expected YYYY-MM-DD, or an ISO time",
    )
    .describe("YYYY-MM-DD"),
  cursor: optional(PageQuery.shape.cursor).describe("An earlier result's next_cursor"),
});
export type HistoryQuery = z.infer<typeof HistoryQuery>;

/** A reply that the judge or a person turned down must not be quoted again. */
function toEntry({ message, reply }: Exchange): object {
  const stands = reply && reply.status !== "held" && reply.rating?.verdict !== "bad";
  return {
    id: clip(message.id, 100),
    from: clip(message.from, 100),
    received_at: message.received_at,
    text: clip(message.text, TEXT_CHARACTERS),
    reply: stands ? clip(reply.text, TEXT_CHARACTERS) : null,
    delivery: stands ? reply.delivery : null,
  };
}

export async function readHistory(services: ManagerDeps, { role, since, cursor }: HistoryQuery): Promise<object> {
  const roles = [...new Set([ACCOUNTING_MANAGER, ...(await services.agents.names())])];
  const agent = [folded(role), `${folded(role)}_manager`]
    .map((wanted) => roles.find((name) => folded(name) === wanted))
    .find(Boolean);
  if (!agent) throw new Refusal(404, `There is no role "${role}". There are: ${roles.join(", ")}.`);
  const query = { since: new Date(since).toISOString(), limit: EXCHANGES, cursor };
  const { items, next_cursor } = await services.mailboxes.list(agent, query);
  return { role: agent, messages: items.map(toEntry), next_cursor };
}
