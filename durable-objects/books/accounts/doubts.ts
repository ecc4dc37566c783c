// Two accounts that show the same payment may be one. To join them could lose a payment, and to keep them apart could
// count one twice. So unless their names or their balances settle it, a person is asked, once for the two.

import { eq } from "drizzle-orm";
import { mayBeOneAccount } from "../../../src/shared/books/accounts/grouping.ts";
import { isRare } from "../../../src/shared/books/accounts/links.ts";
import { pairRows, type Sheet } from "../../../src/shared/finance/matching/same-rows.ts";
import type { Change } from "../change.ts";
import { type Evidence, evidenceBy } from "../evidence.ts";
import { sameAccountNote } from "../matching/note-wording.ts";
import { notesWhere, replaceNotes, setStatus, type WantedNote } from "../matching/review-notes.ts";
import { dbOf, exists, selectColumn } from "../query.ts";
import { reviewNoteExpenses, statementLinks } from "../tables.ts";
import { type Candidate, candidates } from "./placing.ts";
import { type StoredRow, storedRows, toSheet, windowOf } from "./sheets.ts";

/** The first is of the account that began later. */
type Pair = [Candidate, Candidate];

/** By the keys of the two accounts. */
function pairsInDoubt(sql: SqlStorage): Map<string, Pair[]> {
  const links = dbOf(sql).select().from(statementLinks).where(eq(statementLinks.in_doubt, true)).all();
  const all = links.length > 0 ? candidates(sql) : [];
  const bySeq = new Map(all.map((statement) => [statement.seq, statement]));
  const byAccount = Map.groupBy(all, ({ account }) => account);
  const fellows = ({ account }: Candidate): Candidate[] => byAccount.get(account) ?? [];
  const began = (statement: Candidate): number => fellows(statement)[0]?.seq ?? 0;
  const pairs = links.flatMap(({ one, other }): Pair[] => {
    const [a, b] = [bySeq.get(one), bySeq.get(other)];
    if (!a || !b || a.account === b.account || a.currency !== b.currency) return [];
    return [began(a) > began(b) ? [a, b] : [b, a]];
  });
  const grouped = Map.groupBy(pairs, (pair) => JSON.stringify(pair.map(({ account }) => account).sort()));
  return new Map([...grouped].filter(([, [pair]]) => pair && mayBeOneAccount(fellows(pair[0]), fellows(pair[1]))));
}

function noteOn(sql: SqlStorage, key: string, pairs: Pair[]): WantedNote[] {
  const beside = (own: Candidate, other: Candidate): Sheet<StoredRow> =>
    toSheet(own, storedRows(sql, own, windowOf(other) ?? undefined));
  const alike = pairs
    .flatMap(([a, b]) => [...pairRows(beside(a, b), beside(b, a), { known: 0, allowed: () => true })])
    .filter(([row]) => isRare(row));
  const side = (at: 0 | 1): Evidence[] => {
    const sightings = evidenceBy(sql, "unit_id", new Set(alike.map((rows) => rows[at].unit_id)));
    return [...Map.groupBy(sightings, ({ unit_id }) => unit_id).values()].flatMap((unit) => unit.slice(0, 1));
  };
  return alike.length > 0 ? [sameAccountNote(key, side(0), side(1))] : [];
}

export function askAboutAccounts(change: Change): void {
  const { sql } = change;
  const isAnswered = (key: string): boolean =>
    exists(sql, "from review_notes where kind = 'same_account' and key = ? and +status = 'resolved'", key);
  const wanted = [...pairsInDoubt(sql)].flatMap(([key, pairs]) => (isAnswered(key) ? [] : noteOn(sql, key, pairs)));
  const listed = selectColumn(
    sql,
    reviewNoteExpenses.expense_id,
    `from review_notes cross join review_note_expenses on note_id = review_notes.id
     where kind = 'same_account' and +status != 'resolved'`,
  );
  replaceNotes(change, wanted, { same_account: new Set(listed) });
  const keys = new Set(wanted.map(({ key }) => key));
  for (const note of notesWhere(sql, "kind = 'same_account' and +status = 'open'")) {
    if (!keys.has(note.key)) setStatus(change, note, "withdrawn");
  }
}
