import { eq } from "drizzle-orm";
import type { Job } from "../../src/shared/core/job.ts";
import type { Clock } from "../../src/shared/core/time.ts";
import type { Evidence } from "../../src/shared/evidence.ts";
import type { Approval, NewProposal, StatusChange } from "../../src/shared/loop/contracts/proposal.ts";
import type { AuditEntry } from "../../src/shared/work/contracts/audit.ts";
import { proposals, type Store } from "./tables.ts";

/** What one transaction owes the evidence store. */
export interface News {
  filed: NewProposal[];
  changes: StatusChange[];
  approvals: Approval[];
  audit: AuditEntry[];
  jobs: Job[];
}

export interface Transaction extends Store {
  clock: Clock;
  news: News;
}

export const noNews = (): News => ({ filed: [], changes: [], approvals: [], audit: [], jobs: [] });

/** One transaction may change several proposals, so all news of them keeps its order. */
export const topicOf = ({ filed, changes, approvals, audit }: News): string =>
  filed.length + changes.length + approvals.length > 0 ? "proposals" : (audit[0]?.id ?? "jobs");

export async function deliverNews(evidence: Evidence, news: News): Promise<void> {
  await evidence.proposals.record(news);
  await evidence.audit.add(news.audit);
  await evidence.jobs.add(news.jobs);
}

export function audit({ news, clock }: Transaction, entry: Omit<AuditEntry, "id" | "at">): void {
  news.audit.push({ id: clock.newId("audit"), at: clock.now().toISOString(), ...entry });
}

/** The only way that a status changes, so the evidence store's copy and the audit trail miss none. */
export function changeStatus(transaction: Transaction, actor: string, change: StatusChange): void {
  const { id, status, ...detail } = change;
  transaction.db.update(proposals).set({ status }).where(eq(proposals.id, id)).run();
  transaction.news.changes.push(change);
  audit(transaction, { actor, action: `proposal.${status}`, subject: id, detail });
}
