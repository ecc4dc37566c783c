// A person's answer to whether her earlier books are to be counted by the present rules.

import { isPurchase, isRow } from "../../../src/shared/finance/matching/claims.ts";
import type { Change } from "../change.ts";
import { guardDate } from "../editing/locks.ts";
import { type Evidence, evidenceBy, selectEach } from "../evidence.ts";
import { revise } from "../matching/attachments.ts";
import { shun, together } from "../matching/decisions.ts";
import { type NoteRow, openNote, replaceNotes, setStatus } from "../matching/review-notes.ts";
import { type Difference, datesOf, rehearse } from "./rehearsal.ts";
import { underNewRules } from "./steps.ts";
import { newRulesNote } from "./wording.ts";

function renewed({ sql }: Change, note: NoteRow): Evidence[] {
  // A row's unit outlasts the download that first showed it.
  const subjects = selectEach(sql, "on evidence.id = value or unit_id = value", JSON.parse(note.subjects));
  const units = evidenceBy(sql, "unit_id", new Set(subjects.map(({ unit_id }) => unit_id)));
  return underNewRules(
    sql,
    units.filter(({ decided }) => decided.kept),
  );
}

/** If the change is no longer the one that the note shows, nothing is applied, and this gives the note that shows it. */
export function acceptNewRules(change: Change, note: NoteRow): string | null {
  const save = renewed(change, note);
  const differences = rehearse(change, save);
  const wanted = newRulesNote(differences, JSON.parse(note.subjects));
  if (differences.length > 0 && wanted.key !== note.key) {
    setStatus(change, note, "withdrawn");
    replaceNotes(change, [wanted]);
    return openNote(change, wanted);
  }
  for (const date of new Set(differences.flatMap(datesOf))) guardDate(change.sql, date);
  revise(change, { save });
  return null;
}

/** The books as they are, written down as her own decisions. */
function asDecided({ evidence, resorted }: Difference, renewing: Map<string, Evidence>): Evidence[] {
  const expenses = Map.groupBy(evidence, ({ expense_id, unit_id }) => expense_id ?? unit_id);
  return [...expenses.values()].flatMap((linked) => {
    const others = evidence.filter((each) => !linked.includes(each));
    const own = linked.map((stored) => {
      const each = renewing.get(stored.id) ?? stored;
      const flow = resorted.some(({ unit_id }) => unit_id === each.unit_id) && each.flow;
      const sorted = flow ? { ...each, decided: { ...each.decided, flow } } : each;
      return others.length > 0 ? shun(sorted, others) : sorted;
    });
    return own.some(isRow) && own.some(isPurchase) ? together(own) : own;
  });
}

/** Where decisions can hold the figures, the evidence is let go, so that a late receipt or payment still finds it. */
export function declineNewRules(change: Change, note: NoteRow): void {
  const renewing = new Map(renewed(change, note).map((each) => [each.id, each]));
  const decided = rehearse(change, [...renewing.values()]).flatMap((difference) => asDecided(difference, renewing));
  const save = [...new Map([...renewing, ...decided.map((each) => [each.id, each] as const)]).values()];
  if (rehearse(change, save).length === 0) revise(change, { save });
}
