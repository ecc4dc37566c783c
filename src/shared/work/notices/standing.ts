import type { ReferenceAudit } from "../../books/contracts/exchange.ts";
import { counted } from "../../core/wording.ts";
import { someOf } from "../../loop/wording.ts";
import type { WorkDeps } from "../contracts/deps.ts";
import { FAILURES_PAGE } from "../contracts/failures.ts";
import type { StandingNotice } from "../contracts/notices.ts";
import type { Backlog, JobRecord, Pile } from "../contracts/upkeep.ts";

const MOST_JOBS = 20;

/** A file's name must not pass for a line of ours. */
const oneLine = (text: string): string => text.replace(/\s+/g, " ");

const pileLine = (state: string, { count, newest }: Pile): string[] =>
  newest ? [oneLine(`${count} ${state}. The newest is ${newest.name}: ${newest.reason}`)] : [];

function documentsNotice({ held, failed }: Backlog): StandingNotice[] {
  const count = held.count + failed.count;
  if (count === 0) return [];
  const only = count === 1 ? (held.newest ?? failed.newest) : null;
  const notice: StandingNotice = {
    id: "documents",
    kind: held.count > 0 ? "held" : "failed",
    title: `${counted(count, "document needs", "documents need")} a person`,
    detail: [...pileLine("held", held), ...pileLine("failed", failed)].join("\n"),
    path: only ? `/documents/${only.id}` : "/",
    mark: Math.max(held.newest?.seq ?? 0, failed.newest?.seq ?? 0),
  };
  return [notice];
}

function executorNotice({ no_executor: { count, newest } }: Backlog): StandingNotice[] {
  if (!newest) return [];
  const title = `${counted(count, "document waits", "documents wait")} for the executor`;
  return [{ id: "executor", kind: "outage", title, detail: newest.reason ?? "", path: "/", mark: 0 }];
}

const jobNotice = ({ id, reason }: JobRecord): StandingNotice => ({
  id: `job:${id}`,
  kind: "failed",
  title: `The job ${id} gave up`,
  detail: `${oneLine(reason ?? "")}\nOnce the cause is mended, run: mazda jobs --retry ${id}`,
  path: FAILURES_PAGE,
  mark: 0,
});

export async function noticeFailedJobs({ upkeep, notices }: WorkDeps): Promise<void> {
  const { items } = await upkeep.jobs({ status: "failed", limit: MOST_JOBS });
  await notices.stand("job:", items.map(jobNotice));
}

export async function noticeDocuments({ upkeep, notices, documents }: WorkDeps): Promise<void> {
  const backlog = await upkeep.backlog();
  const needy = documentsNotice(backlog);
  // Held documents that are being read again may be held again, and would then be announced as new.
  const settled = needy.length > 0 || (await documents.pending()) <= backlog.waiting.count;
  if (settled) await notices.stand("documents", needy);
  await notices.stand("executor", executorNotice(backlog));
}

export function noticeDeadReferences(
  { notices }: Pick<WorkDeps, "notices">,
  entity: string,
  { dead }: ReferenceAudit,
): Promise<void> {
  // The closing colon keeps one entity's family from taking in another whose name begins alike.
  const id = `references:${entity}:`;
  const names = someOf(dead.map((lost) => oneLine(lost.name ?? lost.document_id)));
  const notice: StandingNotice = {
    id,
    kind: "upkeep",
    title: `${counted(dead.length, "supporting document is", "supporting documents are")} missing from ${entity}`,
    detail: `${names}\nUpload the same files again. For the expenses concerned, run: mazda audit --last`,
    path: "/expenses",
    mark: dead.length,
  };
  return notices.stand(id, dead.length > 0 ? [notice] : []);
}
