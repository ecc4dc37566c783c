// Which rows of two statements are one movement of money. Rows pair off one to one, so twins stay two.
import type { StatementRow } from "../contracts/statement.ts";
import { descriptorNames } from "../descriptor/names.ts";
import { squash } from "../words.ts";
import { type Claim, dayOf, isPending } from "./claims.ts";

// A pending row may post with another amount, or under a name that shows nothing of the first. Banks also reuse their
// ids, so such a pair is never made one row unasked: it goes to a person.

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

export type Sighting = Pick<StatementRow, "date" | "posted_date" | "description" | "bank_id" | "check_number"> &
  Pick<Claim, "amount_cents" | "currency" | "vendor" | "vendor_key"> & {
    /** The bank's id of the row that this one takes back. */
    corrects?: string | null;
  };

/** One statement's rows of one account. */
export interface Sheet<Row> {
  kind: string;
  /** The days that it covers, by its rows and its printed period. */
  first_date: string;
  last_date: string;
  period: { from: string; to: string } | null;
  /** In the order in which they should be given partners. */
  rows: Row[];
}

/** The most days between a purchase and its posting, over a long weekend. */
export const POSTING_DAYS = 5;
/**
 * Rows tried for each row and day, so that two long statements are compared in linear time. Equal texts and ids are
 * found by key, so only a crowd of reworded rows meets it.
 */
const TRIED = 50;
const SHIFTS = Array.from({ length: POSTING_DAYS }, (_, days) => [days + 1, -days - 1]).flat();

function payeeAgrees(a: Sighting, b: Sighting): "yes" | "no" | "unknown" {
  if (a.check_number && a.check_number === b.check_number) return "yes";
  if (a.vendor_key && a.vendor_key === b.vendor_key) return "yes";
  if (squash(a.description) === squash(b.description)) return "yes";
  if (!a.vendor || !b.vendor) return "unknown";
  const answer = descriptorNames(a.description, b.vendor);
  return answer === "no" ? descriptorNames(b.description, a.vendor) : answer;
}

const differ = (a: string | null, b: string | null): boolean => a !== null && b !== null && a !== b;

const takesBack = (a: Sighting, b: Sighting): boolean =>
  !!a.corrects && a.corrects === b.bank_id && a.corrects !== b.corrects;

const compatible = (a: Sighting, b: Sighting): boolean =>
  a.currency === b.currency &&
  !takesBack(a, b) &&
  !takesBack(b, a) &&
  !differ(a.check_number, b.check_number) &&
  !differ(a.posted_date, b.posted_date);

export const covers = ({ first_date, last_date }: Sheet<unknown>, { date }: Sighting): boolean =>
  date >= first_date && date <= last_date;

/** Some banks number the rows of every file from 1, and such ids say nothing of a row in another file. */
export function countsFromOne(rows: Sighting[]): boolean {
  const numbers = new Set(rows.map(({ bank_id }) => Number(/^\D*(\d+)$/.exec(bank_id ?? "")?.[1])));
  return rows.length > 1 && numbers.size === rows.length && numbers.values().every((number) => number <= rows.length);
}

/** `known` is the number of rows that the two are already known to share, and that are left out of both. */
export function pairRows<Ours extends Sighting, Theirs extends Sighting>(
  ours: Sheet<Ours>,
  theirs: Sheet<Theirs>,
  { known, allowed }: { known: number; allowed: (ours: Ours, theirs: Theirs) => boolean },
): Map<Ours, Theirs> {
  const pairs = new Map<Ours, Theirs>();
  if (ours.period && theirs.period && (ours.period.to < theirs.period.from || theirs.period.to < ours.period.from)) {
    return pairs;
  }
  const taken = new Set<Theirs>();

  // Only rows of one amount can pair. Taken an amount at a time, two long statements need little time or memory.
  const theirsByAmount = Map.groupBy(theirs.rows.toReversed(), ({ amount_cents }) => amount_cents);
  const oursByAmount = Map.groupBy(
    ours.rows.filter(({ amount_cents }) => theirsByAmount.has(amount_cents)),
    ({ amount_cents }) => amount_cents,
  );

  /** Pairs rows of equal amount and key whose dates, of either sort, are one of `shifts` apart. */
  function pass(
    shifts: number[],
    keyOf: (row: Sighting) => string | null,
    fits: (a: Ours, b: Theirs) => boolean,
  ): Ours[] {
    const placesOf = (row: Sighting): [string, number][] => {
      const key = keyOf(row);
      const dates = row.posted_date && row.posted_date !== row.date ? [row.date, row.posted_date] : [row.date];
      return key === null ? [] : dates.map((date) => [key, dayOf(date)]);
    };
    return [...oursByAmount].flatMap(([amount, own]) => {
      const rest = own.filter((row) => !pairs.has(row));
      const free = theirsByAmount.get(amount)?.filter((row) => !taken.has(row)) ?? [];
      if (rest.length === 0 || free.length === 0) return [];
      const filed = new Map<string, Map<number, Theirs[]>>();
      for (const row of free) {
        for (const [key, day] of placesOf(row)) {
          const byDay = filed.get(key) ?? new Map<number, Theirs[]>();
          if (!byDay.get(day)?.push(row)) filed.set(key, byDay.set(day, [row]));
        }
      }
      const places = rest.map(placesOf);
      for (const shift of shifts) {
        for (const [at, row] of rest.entries()) {
          for (const [key, day] of places[at] ?? []) {
            const queue = pairs.has(row) ? undefined : filed.get(key)?.get(day + shift);
            if (!queue) continue;
            while (taken.has(queue.at(-1) as Theirs)) queue.pop();
            const twin = queue
              .slice(-TRIED)
              .findLast(
                (other) => !taken.has(other) && compatible(row, other) && fits(row, other) && allowed(row, other),
              );
            if (!twin) continue;
            pairs.set(row, twin);
            taken.add(twin);
          }
        }
      }
      return rest.filter((row) => pairs.has(row));
    });
  }

  function unpair(rows: Ours[]): void {
    for (const row of rows) {
      taken.delete(pairs.get(row) as Theirs);
      pairs.delete(row);
    }
  }

  const alike = (a: Sighting, b: Sighting): boolean => payeeAgrees(a, b) === "yes";
  const notOther = (a: Sighting, b: Sighting): boolean => payeeAgrees(a, b) !== "no";
  const notTwoVendors = (a: Sighting, b: Sighting): boolean => !differ(a.vendor_key, b.vendor_key);
  const byText = ({ description }: Sighting): string => squash(description);
  const byMerchant = ({ vendor_key, vendor }: Sighting): string | null => vendor_key ?? vendor;
  const byAmount = (): string => "";

  /** The rows that both should show if they are of one account, and of those how many they do. */
  const expected = (): number =>
    known +
    Math.max(
      ours.rows.filter((row) => pairs.has(row) || covers(theirs, row)).length,
      theirs.rows.filter((row) => taken.has(row) || covers(ours, row)).length,
    );
  const shared = (): number => known + pairs.size;

  pass([0], byText, () => true);
  pass([0], byMerchant, () => true);
  pass([0, ...SHIFTS], ({ check_number }) => check_number, alike);
  pass([0, ...SHIFTS], ({ bank_id }) => bank_id, alike);
  // A pending row often names no merchant at all.
  pass(
    [0, ...SHIFTS],
    ({ bank_id }) => bank_id,
    (a, b) => isPending(a) !== isPending(b) || notOther(a, b),
  );
  pass([0], byAmount, alike);
  pass([0], byAmount, notOther);

  // One gives the day of the purchase and the other the day of posting. But a daily purchase on the last day of one
  // statement and the first of the next looks just so, and is two. So the rest of the two must bear the overlap out.
  const twoViews = ours.kind !== theirs.kind;
  const shifted = (a: Sighting, b: Sighting): boolean =>
    (twoViews || covers(theirs, a) || covers(ours, b)) && alike(a, b);
  const tentative = [...pass(SHIFTS, byMerchant, shifted), ...pass(SHIFTS, byAmount, shifted)];
  const isWhole = pairs.size === Math.min(ours.rows.length, theirs.rows.length);
  const meet = ours.first_date <= theirs.last_date && theirs.first_date <= ours.last_date;
  const isNear = (end: "first_date" | "last_date"): boolean =>
    Math.abs(dayOf(ours[end]) - dayOf(theirs[end])) <= POSTING_DAYS;
  const isBorneOut = meet
    ? isWhole || 2 * shared() > expected()
    : isWhole && isNear("first_date") && isNear("last_date");
  if (!isBorneOut) unpair(tentative);

  // Where the two plainly show the same days, a row that each has and the other lacks has been reworded.
  if (shared() > 0 && 2 * shared() >= expected()) pass([0], byAmount, notTwoVendors);

  // A printed statement may word and date every row otherwise than the export does, but it lists the same amounts.
  if (twoViews && meet) {
    const isInBoth = (a: Sighting, b: Sighting): boolean => covers(theirs, a) || covers(ours, b);
    const reworded = pass([0, ...SHIFTS], byAmount, (a, b) => isInBoth(a, b) && notTwoVendors(a, b));
    if (shared() < 2 || 4 * shared() < 3 * expected()) unpair(reworded);
  }
  return pairs;
}
