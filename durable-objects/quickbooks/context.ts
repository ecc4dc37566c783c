import type { DrizzleSqliteDODatabase } from "drizzle-orm/durable-sqlite";
import type { Books } from "../../src/shared/books/contracts/books.ts";
import type { Clock } from "../../src/shared/core/time.ts";
import type { Evidence } from "../../src/shared/evidence.ts";
import type { Intuit, Vault } from "../../src/shared/quickbooks/contracts/intuit.ts";
import { extractJob, QUICKBOOKS_PAGE } from "../../src/shared/quickbooks/contracts/quickbooks.ts";
import type { AuditEntry } from "../../src/shared/work/contracts/audit.ts";
import type { NewNotice } from "../../src/shared/work/contracts/notices.ts";

export type News = { audit: AuditEntry } | { raise: NewNotice } | { close: string } | { refresh: string };

/** What each part of the object works with. Writes with no await between them are committed together. */
export interface Context {
  entity: string;
  storage: DurableObjectStorage;
  db: DrizzleSqliteDODatabase;
  clock: Clock;
  books: Books;
  /** Or why it is not configured. */
  intuit: Intuit | string;
  /** Null when there is no client secret to make its key from. */
  vault: Vault | null;
  /** Another entity that is connected, or is connecting, to this company. */
  sharer(company_id: string): Promise<string | null>;
  /** When the action was suggested. */
  suggestedAt(action_id: string): Promise<string | undefined>;
  /** Whether the action's agent is stopped, or in shadow mode. */
  isHalted(action_id: string): Promise<boolean>;
  tell(news: News): void;
}

export function audit({ entity, clock, tell }: Context, actor: string, action: string, detail: object): void {
  const entry = { id: clock.newId("aud"), at: clock.now().toISOString(), actor, subject: entity, detail };
  tell({ audit: { ...entry, action: `quickbooks.${action}` } });
}

const TITLES = {
  lapsed: "QuickBooks must be connected again.",
  extracts: "The QuickBooks extracts could not be refreshed.",
};

/** With no detail, the cause is gone. */
export function notice({ entity, tell }: Context, cause: keyof typeof TITLES, detail: string | null): void {
  const id = `quickbooks:${cause}:${entity}`;
  const path = `${QUICKBOOKS_PAGE}?entity=${entity}`;
  tell(detail === null ? { close: id } : { raise: { id, kind: "outage", title: TITLES[cause], detail, path } });
}

export function topicOf(news: News): string {
  if ("audit" in news) return news.audit.id;
  return "refresh" in news ? "refresh" : "notices";
}

export async function deliverNews(evidence: Evidence, news: News): Promise<void> {
  if ("audit" in news) return evidence.audit.add([news.audit]);
  if ("raise" in news) return evidence.notices.raise(news.raise);
  if ("close" in news) return evidence.notices.close([news.close]);
  // The nightly refresh visits only the entities that are known.
  await evidence.entities.add(news.refresh);
  await evidence.jobs.add([extractJob(news.refresh)]);
}
