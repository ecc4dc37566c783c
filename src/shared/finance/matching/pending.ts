// A pending row may post with another amount, or under a name that shows nothing of the first. Banks also reuse their
// ids, so such a pair is never made one row unasked: it goes to a person.
import { dayOf, isPending } from "./claims.ts";
import { covers, POSTING_DAYS, payeeAgrees, SHIFTS, type Sheet, type Sighting } from "./same-rows.ts";

/** Rows tried for each row, so that two long statements are compared in linear time. */
const TRIED = 50;

export type Suspect<Ours, Theirs> = { ours: Ours; theirs: Theirs; pending: "ours" | "theirs" };

/** The sheets hold only the rows that found no partner. `overlap` says that others did. */
export function suspectRows<Ours extends Sighting, Theirs extends Sighting>(
  ours: Sheet<Ours>,
  theirs: Sheet<Theirs>,
  { overlap }: { overlap: boolean },
): Suspect<Ours, Theirs>[] {
  const isSpent = ({ amount_cents, check_number }: Sighting): boolean => amount_cents > 0 && check_number === null;
  const free = new Set(theirs.rows.filter(isSpent));
  const byId = Map.groupBy(free, ({ bank_id }) => bank_id);
  const byDay = Map.groupBy(free, ({ date }) => dayOf(date));

  /** Whether `later`, on `sheet`, may be what `early` became. */
  function became(early: Sighting, later: Sighting, sheet: Sheet<unknown>, other: Sheet<unknown>): boolean {
    const days = dayOf(later.date) - dayOf(early.date);
    if (days < 0 || days > POSTING_DAYS || early.currency !== later.currency) return false;
    if (isPending(later) && !isPending(early)) return false;
    const isSameId = early.bank_id !== null && early.bank_id === later.bank_id;
    if (early.amount_cents === later.amount_cents) return isSameId;
    // A download of the same days that lacks a row has replaced it.
    const isDropped = overlap && covers(sheet, early) && sheet.last_date >= other.last_date;
    return (isSameId || isPending(early) || isDropped) && payeeAgrees(early, later) === "yes";
  }

  const suspects: Suspect<Ours, Theirs>[] = [];
  for (const row of ours.rows.filter(isSpent)) {
    const sameId = (row.bank_id === null ? [] : (byId.get(row.bank_id) ?? [])).slice(0, TRIED);
    const near = [0, ...SHIFTS]
      .flatMap((days) => byDay.get(dayOf(row.date) + days)?.slice(0, TRIED) ?? [])
      .slice(0, TRIED);
    for (const other of [...sameId, ...near]) {
      if (!free.has(other)) continue;
      const pending = became(other, row, ours, theirs) ? "theirs" : became(row, other, theirs, ours) ? "ours" : null;
      if (!pending) continue;
      free.delete(other);
      suspects.push({ ours: row, theirs: other, pending });
      break;
    }
  }
  return suspects;
}
