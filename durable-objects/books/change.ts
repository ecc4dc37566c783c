import { isDeepStrictEqual } from "node:util";
import type { References } from "../../src/shared/books/contracts/postings.ts";
import type { DirectoryCache } from "./directory/directory.ts";
import type { Owed } from "./owed.ts";
import { exists, insert } from "./query.ts";
import { history } from "./tables.ts";

/** The actor of what the agent posts, as opposed to what a person does. */
export const INTAKE = "intake";

/** One transaction on the books. Every function that writes takes one, so that nothing changes unrecorded. */
export interface Change {
  /** Shared by all the history rows of the transaction, which can only be undone together. */
  id: string;
  at: string;
  actor: string;
  action: string;
  entity: string | null;
  sql: SqlStorage;
  directory: DirectoryCache;
  newId(prefix: string): string;
  owe(owed: Owed): void;
  /** Runs a step that leaves nothing behind if it throws. */
  savepoint(step: () => void): void;
  /** What it did, in a sentence. Without one, the history words it from the action. */
  summary?: string;
  undoes?: string;
  /** While this is set, evidence whose repayments are to be decided is only listed here. See `matching/postponing.ts`. */
  postponed?: Set<string>;
  /** Told of each expense before it is written, with null for a new one. */
  watch?: (expense_id: string, before: References | null) => void;
}

/** Writes a history row, with null for a row that was not there. False, and no row, when nothing differs. */
export function record(
  change: Change,
  table: string,
  id: string,
  before: object | null,
  after: object | null,
): boolean {
  if (isDeepStrictEqual(before, after)) return false;
  const { sql, id: change_id, at, actor, action } = change;
  insert(sql, history, { change_id, at, actor, action, subject_table: table, subject_id: id, before, after });
  return true;
}

/** Owes the audit log an entry for a change that a person asked for. */
export function audit(change: Change, subject: string, detail: object): void {
  const { id, at, actor, action } = change;
  change.owe({
    type: "audit",
    entry: { id, at, actor, action, subject, detail: { entity: change.entity, ...detail } },
  });
}

export const hasChanged = ({ sql, id }: Change): boolean => exists(sql, "from history where change_id = ?", id);

/** Ends a person's edit: if it changed anything, the history gets its sentence and the audit log its entry. */
export function announce(change: Change, subject: string, summary: string, detail: object): void {
  if (!hasChanged(change)) return;
  change.summary = summary;
  audit(change, subject, { summary, ...detail });
}
