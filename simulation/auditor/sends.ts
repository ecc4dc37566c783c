import { acknowledged, notRefused, repeated } from "./asked.ts";
import type { Finding, RunRecord } from "./record.ts";

export function* auditMessages({ journal, received, shown }: RunRecord): Iterable<Finding> {
  for (const { text, post_id } of acknowledged(journal.messages)) {
    const exchange = shown.inbox.find(({ message }) => message.text === text);
    if (!exchange) {
      yield { check: "lost", detail: `The message "${text}" is gone.` };
      continue;
    }
    const { message, reply } = exchange;
    if (reply?.status !== "sent") {
      yield { check: "unfinished", detail: `The reply to ${message.id} is ${reply?.status ?? "missing"}.` };
    }
    if (post_id && reply?.status === "sent" && !received.posts.some(({ root_id }) => root_id === post_id)) {
      yield { check: "lost", detail: `The reply to ${message.id} shows as sent, and Mattermost does not have it.` };
    }
  }
  for (const text of repeated(shown.inbox, ({ message }) => message.text)) {
    yield { check: "twice", detail: `The message "${text}" was taken in twice.` };
  }
  for (const id of repeated(received.posts, ({ root_id }) => root_id)) {
    yield { check: "twice", detail: `The post ${id} was answered twice.` };
  }
}

/** A webhook cannot be sent exactly once. It may come again under its first id, if the sender cannot know that it came. */
export function* auditNotices({ journal, received, shown }: RunRecord): Iterable<Finding> {
  const sendings = Map.groupBy(received.webhooks, ({ notice }) => notice);
  for (const [notice, sent] of sendings) {
    for (const [index, again] of sent.entries()) {
      const before = sent[index - 1];
      if (!before) continue;
      // The crash may be just before it arrives: the request was then already on its way.
      const inDoubt = before.answer_lost || journal.crashes.some((at) => at > before.at - 1_000 && at < again.at);
      if (again.webhook_id !== before.webhook_id) yield { check: "twice", detail: `${notice} was sent under two ids.` };
      else if (!inDoubt) yield { check: "twice", detail: `${notice} was sent again after its receiver had answered.` };
    }
  }
  for (const { id, raised_at, delivery } of shown.notices) {
    if (delivery.status === "sent" && !sendings.has(`${id} ${raised_at}`)) {
      yield { check: "lost", detail: `The notice ${id} shows as sent, and never arrived.` };
    } else if (delivery.status !== "sent" && delivery.status !== "skipped") {
      yield { check: "unfinished", detail: `The notice ${id} is ${delivery.status}.` };
    }
  }
  for (const { id } of acknowledged(journal.notices)) {
    if (!shown.notices.some((notice) => notice.id === id)) yield { check: "lost", detail: `The notice ${id} is gone.` };
  }
}

export function* auditActions({ journal, received, shown }: RunRecord): Iterable<Finding> {
  for (const txn of repeated(shown.actions, ({ input }) => input.txn_id)) {
    yield { check: "twice", detail: `The suggestion for ${txn} was filed twice.` };
  }
  for (const { action_id } of acknowledged(journal.approvals)) {
    const status = shown.actions.find(({ id }) => id === action_id)?.status ?? "gone";
    if (status !== "done" && status !== "approved")
      yield { check: "lost", detail: `The approved ${action_id} is ${status}.` };
  }
  const done = new Set<string | null | undefined>();
  for (const { id, status, input } of shown.actions) {
    if (status === "approved") yield { check: "unfinished", detail: `The action ${id} is approved, and not done.` };
    if (status === "pending") continue;
    if (!notRefused(journal.approvals).some(({ action_id }) => action_id === id)) {
      yield { check: "wrong", detail: `Nobody approved ${id}.` };
    }
    const key = journal.suggestions.find(({ txn_id }) => txn_id === input.txn_id)?.purchase;
    if (status === "done") done.add(journal.purchases.find((purchase) => purchase.key === key)?.quickbooks_id);
    const expense = shown.expenses.find((each) => each.id === input.txn_id);
    if (status === "done" && expense && expense.category !== "printing") {
      yield { check: "lost", detail: `The action ${id} is done, and the books do not have its category.` };
    }
  }
  for (const { id, updates, is_refiled } of received.quickbooks) {
    if (updates > 1) yield { check: "twice", detail: `QuickBooks' purchase ${id} was changed ${updates} times.` };
    if (done.has(id) && !is_refiled) yield { check: "lost", detail: `QuickBooks' purchase ${id} was never changed.` };
    if (!done.has(id) && updates > 0) yield { check: "wrong", detail: `No finished action changed QuickBooks' ${id}.` };
  }
}
