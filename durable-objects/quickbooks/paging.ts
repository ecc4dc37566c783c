// Intuit pages by position, and may give rows that were made in the same second in another order each time. So pages
// overlap, rows are kept by id, and a table is whole only when it has as many ids as positions.
import type { TablePage } from "../../src/shared/quickbooks/contracts/intuit.ts";

export interface Cursor {
  /** Of the next page. The first row's is 1. */
  position: number;
  /** The last position that has been read. */
  reached: number;
  /** The next page must begin with a row made before this time, or a deletion has moved the rows up. */
  before: number | null;
}

export const FIRST_PAGE: Cursor = { position: 1, reached: 0, before: null };

export const hasShifted = ({ before }: Cursor, [first]: TablePage): boolean =>
  before !== null && !(first && first.created < before);

/** Null at the table's end. `attempt` varies the overlap, so that a second reading does not miss what the first did. */
export function nextCursor({ position, reached }: Cursor, page: TablePage, attempt: number): Cursor | null {
  const end = position + page.length - 1;
  const last = page.at(-1);
  if (!last || end <= reached) return null;
  // The page may end among rows of one time. The next has all of those, and one row more.
  const tie = page.findIndex(({ created }) => created === last.created);
  if (tie >= 2) return { position: position + tie - 1, reached: end, before: last.created };
  const step = Math.max(1, Math.floor(page.length / (2 + (attempt % 3))));
  return { position: position + step, reached: end, before: null };
}
