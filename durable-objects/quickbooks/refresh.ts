import type { JobStep } from "../../src/shared/core/job.ts";
import {
  EXTRACT_TABLES,
  type ExtractTable,
  IntuitFault,
  type TablePage,
} from "../../src/shared/quickbooks/contracts/intuit.ts";
import type { Connection } from "../../src/shared/quickbooks/contracts/quickbooks.ts";
import { type Context, notice } from "./context.ts";
import { countStaged, dropStaged, showStaged, stage } from "./extracts.ts";
import { expireAccess, withCompany } from "./grant.ts";

// Intuit pages by position, and may give rows that were made in the same second in another order each time. So pages
// overlap, rows are kept by id, and a table is whole only when it has as many ids as positions.

interface Cursor {
  /** Of the next page. The first row's is 1. */
  position: number;
  /** The last position that has been read. */
  reached: number;
  /** The next page must begin with a row made before this time, or a deletion has moved the rows up. */
  before: number | null;
}

const FIRST_PAGE: Cursor = { position: 1, reached: 0, before: null };

const hasShifted = ({ before }: Cursor, [first]: TablePage): boolean =>
  before !== null && !(first && first.created < before);

/** Null at the table's end. `attempt` varies the overlap, so that a second reading does not miss what the first did. */
function nextCursor({ position, reached }: Cursor, page: TablePage, attempt: number): Cursor | null {
  const end = position + page.length - 1;
  const last = page.at(-1);
  if (!last || end <= reached) return null;
  // The page may end among rows of one time. The next has all of those, and one row more.
  const tie = page.findIndex(({ created }) => created === last.created);
  if (tie >= 2) return { position: position + tie - 1, reached: end, before: last.created };
  const step = Math.max(1, Math.floor(page.length / (2 + (attempt % 3))));
  return { position: position + step, reached: end, before: null };
}

const MAX_ROWS = 200_000;
/** Waits, and tables begun again, that one refresh puts up with. The next night tries anew. */
const MAX_SETBACKS = 30;

interface Progress {
  /** The first is being read. */
  left: ExtractTable[];
  setbacks: number;
  /** None at the start of a table. */
  cursor?: Cursor;
}

const progressOf = ({ storage }: Context): Progress | null => storage.kv.get<Progress>("refresh") ?? null;

export const refreshState = (context: Context): Pick<Connection, "refreshing" | "refresh_problem"> => ({
  refreshing: progressOf(context) !== null,
  refresh_problem: context.storage.kv.get<string | null>("refresh_problem") ?? null,
});

/** One that is under way begins again, so that the extracts hold whatever was there when they were asked for. */
export function beginRefresh(context: Context): void {
  dropStaged(context);
  expireAccess(context);
  context.storage.kv.put<Progress>("refresh", { left: [...EXTRACT_TABLES], setbacks: 0 });
  context.tell({ refresh: context.entity });
}

export function endRefresh(context: Context, problem: string | null): void {
  dropStaged(context);
  context.storage.kv.delete("refresh");
  context.storage.kv.put("refresh_problem", problem);
  notice(context, "extracts", problem);
}

/** True once the table is whole. */
async function readPage(context: Context, progress: Progress, table: ExtractTable): Promise<boolean> {
  const { cursor = FIRST_PAGE, setbacks } = progress;
  const goTo = (to: Cursor): void => context.storage.kv.put<Progress>("refresh", { ...progress, cursor: to });
  if (cursor.reached > MAX_ROWS) throw new IntuitFault("refused", `The company has over ${MAX_ROWS} ${table}.`);
  const page = await withCompany(context, (api) => api.page(table, cursor.position));
  const rows = page.map(({ row }) => row);
  stage(context, table, rows);
  const isShifted = hasShifted(cursor, page);
  const next = !isShifted && nextCursor(cursor, page, setbacks);
  if (next) {
    goTo(next);
    return false;
  }
  const missing = cursor.position + page.length - 1 - countStaged(context, table);
  if (!isShifted && missing === 0) return true;
  // With rows missing, another reading adds to this one. Otherwise one that was read has been deleted since.
  if (isShifted || missing < 0) dropStaged(context, [table]);
  goTo(FIRST_PAGE);
  throw new IntuitFault("unavailable", `The ${table} changed, or changed order, while they were being read.`, 0);
}

function setBack(context: Context, progress: Progress, fault: IntuitFault): JobStep {
  if (fault.kind === "unavailable" && progress.setbacks < MAX_SETBACKS) {
    context.storage.kv.put<Progress>("refresh", { ...progress, setbacks: progress.setbacks + 1 });
    context.storage.kv.put("refresh_problem", fault.message);
    return { wait_seconds: fault.retry_after_seconds, reason: fault.message };
  }
  // A lapsed connection has a notice of its own.
  endRefresh(context, fault.kind === "lapsed" ? null : fault.message);
  return "done";
}

export async function advanceRefresh(context: Context): Promise<JobStep> {
  const progress = progressOf(context);
  const [table, ...left] = progress?.left ?? [];
  if (!progress || !table) return "done";
  try {
    if (!(await readPage(context, progress, table))) return "again";
  } catch (error) {
    if (!(error instanceof IntuitFault)) throw error;
    return setBack(context, progressOf(context) ?? progress, error);
  }
  if (left.length > 0) {
    context.storage.kv.put<Progress>("refresh", { left, setbacks: progress.setbacks });
    return "again";
  }
  showStaged(context);
  endRefresh(context, null);
  return "done";
}
