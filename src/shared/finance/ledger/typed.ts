// Lays a person's typing over what was read from a picture, and says what the books may take of the result.
import type { EntryLink, PictureEntry, ReadEntry, TypedEntry } from "../contracts/entries.ts";
import type { LedgerEntry, StatementAnswer } from "../contracts/statement.ts";
import { checkDigits } from "../matching/claims.ts";

/** Later typing replaces earlier. An added entry is named for what it says, so that sending it twice adds it once. */
export function mergeTyping(earlier: TypedEntry[], given: TypedEntry[]): TypedEntry[] {
  const all = new Map(earlier.map((entry) => [entry.id, entry]));
  const sameAs = (entry: TypedEntry): TypedEntry | undefined =>
    earlier.find(({ check_number, date, payee, amount_cents }) =>
      entry.check_number
        ? checkDigits(entry.check_number) === checkDigits(check_number ?? null)
        : date === entry.date && payee === entry.payee && amount_cents === entry.amount_cents,
    );
  for (const entry of given) {
    const id = entry.id ?? sameAs(entry)?.id ?? `added-${all.size + 1}`;
    all.set(id, { ...entry, id });
  }
  return [...all.values()];
}

function asTyped(typed: TypedEntry, read: ReadEntry | undefined): ReadEntry {
  const { id = "", check_number = null, date = null, payee = null, memo = null, amount_cents, omit } = typed;
  if (omit && read) return { ...read, status: "omitted" };
  return {
    id,
    status: omit ? "omitted" : amount_cents ? "typed" : "illegible",
    check_number: checkDigits(check_number),
    date,
    payee,
    memo,
    amounts: amount_cents ? [amount_cents] : [],
    as_read: read?.as_read ?? null,
    line: read?.line ?? null,
  };
}

/** `accept` is a person's word for every entry that has an amount, and `skip_lines` leaves lines out. */
export function withTyping(read: ReadEntry[], { entries = [], accept, skip_lines }: StatementAnswer): ReadEntry[] {
  const typed = new Map(entries.map((entry) => [entry.id, entry]));
  const skipped = new Set(skip_lines);
  const overlaid = read.map((entry): ReadEntry => {
    const own = typed.get(entry.id);
    typed.delete(entry.id);
    if (own) return asTyped(own, entry);
    if (skipped.has((entry.line ?? -1) + 1)) return { ...entry, status: "omitted" };
    return accept && entry.amounts.length > 0
      ? { ...entry, status: "typed", amounts: entry.amounts.slice(0, 1) }
      : entry;
  });
  return [...overlaid, ...typed.values().map((entry) => asTyped(entry, undefined))];
}

/**
 * An entry that nobody typed goes in once for each reading of its amount, and with no date: a misread one would keep
 * a receipt from its check. An illegible one goes in with no number, so that it can only wait.
 */
export const forBooks = (entries: ReadEntry[]): LedgerEntry[] =>
  entries.flatMap(({ status, check_number, date, payee, memo, amounts, line }): LedgerEntry[] => {
    if (status === "omitted") return [];
    const unread = { check_number: null, date: null, payee: null, memo: null, amount_cents: 0, line };
    if (status === "illegible") return [{ ...unread, picture: "unconfirmed" }];
    return amounts.map((amount_cents) => {
      const entry = { check_number, date, payee, memo, amount_cents, line };
      return status === "typed"
        ? entry
        : { ...entry, date: null, picture: status === "agreed" ? status : "unconfirmed" };
    });
  });

export function withLinks(entries: ReadEntry[], links: EntryLink[]): PictureEntry[] {
  const byPlace = Map.groupBy(links, ({ line, check_number }) => `${line} ${check_number}`);
  return entries.map(({ amounts, ...entry }) => {
    const own = entry.status === "omitted" ? [] : byPlace.get(`${entry.line} ${entry.check_number}`);
    const link = own?.find(({ amount_cents }) => amounts.includes(amount_cents));
    return {
      ...entry,
      status: link && entry.status !== "typed" ? "confirmed" : entry.status,
      amount_cents: link?.amount_cents ?? amounts[0] ?? null,
      expense_id: link?.expense_id ?? null,
    };
  });
}
