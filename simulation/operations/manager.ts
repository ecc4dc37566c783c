import type { Action, Expense, Outcome, Purchase } from "../auditor/record.ts";
import { askToFile, MANAGER } from "../script.ts";
import { reconnectIfLapsed } from "./quickbooks.ts";
import { ask, type Operation, type Stage } from "./stage.ts";

export type ManagerOperation = "inbox message" | "Mattermost message" | "suggestion" | "action approved" | "notice";

const MOST_UNANSWERED = 4;

/** `unbooked` are purchases that only QuickBooks has. */
export function managerOperations(stage: Stage, unbooked: Iterator<Purchase>): Record<ManagerOperation, Operation> {
  const { client, journal, chance, outside } = stage;
  const byCents = new Map(journal.purchases.map((purchase) => [purchase.cents, purchase]));
  /** One whose facts have changed stays pending for good. */
  const refused = new Set<string>();
  let [serial, posted] = [0, 0];

  function write(words: string): Promise<Outcome> {
    const id = `message-${serial++}`;
    const letter = {
      id,
      from: "treasurer",
      text: `${words} (${id})`,
      ...(chance.happens(0.3) && { thread: "shared" }),
    };
    const path = `/v1/agents/${MANAGER}/inbox`;
    return ask(
      stage,
      journal.messages,
      () => client.send("POST", path, letter),
      () => ({ text: letter.text, post_id: null }),
    );
  }

  async function inBoth(): Promise<{ txn_id: string; purchase: number } | undefined> {
    const expenses = await client.peek<Expense>("/v1/expenses?order=newest", 50);
    const pairs = expenses.flatMap(({ id, amount_cents, receipt_url, document_url }) => {
      const purchase = byCents.get(amount_cents);
      const isSettled = receipt_url && document_url;
      return purchase?.quickbooks_id && isSettled ? [{ txn_id: id, purchase: purchase.key }] : [];
    });
    return pairs.find((pair) => !journal.suggestions.some(({ purchase }) => purchase === pair.purchase));
  }

  return {
    "inbox message": () => write("How are the books?"),

    async "Mattermost message"() {
      // The bot reads once a minute, and the posts of a whole run would pile up before it.
      if (posted - outside.replies().length >= MOST_UNANSWERED && chance.happens(0.9)) return null;
      posted++;
      const text = `How are the books? (post-${serial++})`;
      journal.messages.push({ text, post_id: outside.say(text), outcome: "acknowledged" });
      return "acknowledged";
    },

    async suggestion() {
      const paired = await inBoth();
      const spare: Purchase | undefined = paired ? undefined : unbooked.next().value;
      const suggestion = paired ?? (spare && { txn_id: String(spare.quickbooks_id), purchase: spare.key });
      if (!suggestion) return null;
      journal.suggestions.push(suggestion);
      return write(askToFile(suggestion.txn_id));
    },

    async "action approved"() {
      await reconnectIfLapsed(stage);
      const pending = await client.peek<Action>("/v1/actions?status=pending", 20);
      const action = chance.pick(pending.filter(({ id }) => !refused.has(id)));
      if (!action) return null;
      const path = `/v1/actions/${action.id}/approve`;
      const outcome = await ask(
        stage,
        journal.approvals,
        () => client.send("POST", path),
        () => ({ action_id: action.id }),
      );
      if (outcome === "refused") refused.add(action.id);
      return outcome;
    },

    notice: () =>
      ask(
        stage,
        journal.notices,
        () => client.send("POST", "/v1/notices/test"),
        (body) => ({ id: body?.id ?? null }),
      ),
  };
}
