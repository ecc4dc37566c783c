import { hash } from "node:crypto";
import { ACCOUNTS } from "../test/support/quickbooks.ts";
import type { Action, Agent, Document, Note, Received, Shown } from "./auditor/record.ts";
import type { Client } from "./client.ts";
import { CHAPTER } from "./operations/chapter.ts";
import type { Outside } from "./outside.ts";
import { MANAGER, SERVED } from "./script.ts";

type Escalation = Shown["escalations"][number];

const NOTE_STATUSES = ["open", "resolved", "withdrawn"];

export function receivedBy({ received, company, repository }: Outside): Received {
  const moved = repository.git("rev-parse", "HEAD") === repository.head ? "" : "HEAD has moved.";
  return {
    ...received(),
    quickbooks: company.tables.Purchase.map(({ Id, SyncToken }) => ({
      id: Id,
      updates: Number(SyncToken),
      is_refiled: company.accountOf(Id) === ACCOUNTS.supplies,
    })),
    checkout_changes: repository.git("status", "--porcelain") + moved,
  };
}

/** Reads everything back through the public API. `seen` says when an action was first listed, if that was earlier. */
export async function shownBy({ must, list, fetch }: Client, seen: Map<string, number>): Promise<Shown> {
  const each = async <Item, Result>(path: string, read: (item: Item) => Promise<Result>): Promise<Result[]> =>
    Array.fromAsync(await list<Item>(path), read);
  const hashed = async ({ id, status, reason, run_id }: Document): Promise<Document> => ({
    ...{ id, status, reason, run_id },
    sha256: hash("sha256", await (await fetch(`/v1/documents/${id}/file`)).bytes()),
  });
  return {
    pending: (await must<{ pending: number }>("GET", "/v1/status")).pending,
    jobs: await list("/v1/jobs"),
    notices: await list("/v1/notices?status=all"),
    expenses: await list("/v1/expenses"),
    notes: (await Array.fromAsync(NOTE_STATUSES, (status) => list<Note>(`/v1/review-notes?status=${status}`))).flat(),
    chapter: { expenses: await list(`/v1/expenses?entity=${CHAPTER}`), rows: await list(`/v1/rows?entity=${CHAPTER}`) },
    runs: await list(`/v1/agents/${SERVED}/runs`),
    inbox: await list(`/v1/agents/${MANAGER}/inbox`),
    cases: (await list<{ id: string }>("/v1/agents/mazda/cases")).map(({ id }) => id),
    actions: await each("/v1/actions", async (action: Action) => ({
      ...action,
      seen_at: seen.get(action.id) ?? performance.now(),
    })),
    documents: [...(await each("/v1/documents", hashed)), ...(await each(`/v1/documents?entity=${CHAPTER}`, hashed))],
    agents: await each("/v1/agents", async ({ name }: Agent) => ({
      name,
      wrapper: await must<Agent["wrapper"]>("GET", `/v1/agents/${name}/wrapper`),
      revisions: await list<Agent["revisions"][number]>(`/v1/agents/${name}/revisions`),
      proposals: await list<Agent["proposals"][number]>(`/v1/agents/${name}/proposals`),
    })),
    escalations: await each("/v1/escalations", async ({ id, bug_id, status, reason }: Escalation) => {
      const { stages } = await must<{ stages: { stage: string }[] }>("GET", `/v1/escalations/${id}`);
      return { id, bug_id, status, reason, stages: stages.map(({ stage }) => stage) };
    }),
  };
}
