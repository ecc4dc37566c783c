// Books from before payments were allocated. Their evidence is kept as it was matched until it has been tried under the
// present rules, a batch at a time. What would change no figure is let go, and the rest stays kept and is asked about.

import { isRefusal } from "../../../src/shared/core/refusal.ts";
import { classifyRow } from "../../../src/shared/finance/descriptor/classify.ts";
import { isRow } from "../../../src/shared/finance/matching/claims.ts";
import { allStatements } from "../accounts/placing.ts";
import type { Change } from "../change.ts";
import { lockedAmong } from "../editing/locks.ts";
import { type Evidence, evidenceBy, selectEvidence } from "../evidence.ts";
import { revise } from "../matching/attachments.ts";
import { shun } from "../matching/decisions.ts";
import { notesWhere, replaceNotes, type WantedNote } from "../matching/review-notes.ts";
import { released } from "../matching/standing.ts";
import { openWorkspace } from "../matching/workspace.ts";
import { exists, jsonBatches, selectColumn } from "../query.ts";
import { expenses } from "../tables.ts";
import { withEditsOverlaid } from "./old-edits.ts";
import { type Difference, rehearse } from "./rehearsal.ts";
import { newRulesNote } from "./wording.ts";

/** About a second's work, during which the books answer nobody. */
const BATCH = 1_500;
const UNTRIED = "indexed by evidence_untried where decided ->> 'kept' = 'untried'";

export const isUpgrading = (sql: SqlStorage): boolean => exists(sql, `from evidence ${UNTRIED}`);

/**
 * Lets evidence go, and words its rows anew. A row that was a transfer or a refund stays one: that may have come from
 * its file's column of types, which was not stored. A voided row must still be an expense when it is brought back.
 */
export function underNewRules(sql: SqlStorage, evidence: Evidence[]): Evidence[] {
  const types = new Map(allStatements(sql).map((each) => [`${each.document_id} ${each.account}`, each.account_type]));
  const voided = new Set(selectColumn(sql, expenses.id, "from expenses where voided = 1"));
  return evidence.map(released).map((each) => {
    if (!isRow(each)) return withEditsOverlaid(sql, each);
    if (voided.has(each.expense_id ?? "")) return each;
    if (each.worded_flow !== "purchase" && each.worded_flow !== "deposit") return each;
    const { description, amount_cents, check_number } = each;
    const row = { description: description ?? "", amount_cents: -amount_cents, check_number, type: null };
    return { ...each, worded_flow: classifyRow(row, types.get(`${each.document_id} ${each.account}`) ?? null) };
  });
}

/** To dismiss a match left no mark on its evidence then. It is a settled note whose two sides share no expense. */
function withDismissals(sql: SqlStorage, batch: Evidence[]): Evidence[] {
  const byId = new Map(batch.map((each) => [each.id, each]));
  const notes = notesWhere(sql, " kind in ('ambiguous_match', 'possible_match') and +status = 'resolved'");
  for (const { subjects, candidates } of notes) {
    const sides: string[][] = [JSON.parse(subjects), JSON.parse(candidates)];
    if (!sides.flat().some((id) => byId.has(id))) continue;
    const [ours = [], theirs = []] = sides.map((ids) => evidenceBy(sql, "id", ids));
    if (ours.some(({ expense_id }) => expense_id && theirs.some((other) => other.expense_id === expense_id))) continue;
    for (const [side, others] of [
      [ours, theirs],
      [theirs, ours],
    ] as const) {
      for (const each of side.flatMap(({ id }) => byId.get(id) ?? [])) byId.set(each.id, shun(each, others));
    }
  }
  return [...byId.values()];
}

/** Without a revision, since it changes no link. */
function keep(sql: SqlStorage, evidence: Evidence[]): void {
  for (const batch of jsonBatches(evidence.map(({ id, decided }) => [id, { ...decided, kept: true }])))
    sql.exec("update evidence set decided = value ->> 1 from json_each(?) where evidence.id = value ->> 0", batch);
}

/** Like rows, such as each month's move to savings, are one question. Those of closed months are another. */
function questionsOf(sql: SqlStorage, differences: Difference[]): Difference[][] {
  const locked = lockedAmong(
    sql,
    differences.flatMap(({ before }) => before.map(({ id }) => id)),
  );
  const topicOf = (difference: Difference): unknown => {
    const [row, ...others] = difference.resorted;
    if (!row || others.length > 0 || difference.evidence.some(({ unit_id }) => unit_id !== row.unit_id))
      return difference;
    return [row.vendor, row.flow, row.amount_cents > 0, difference.before.some(({ id }) => locked.has(id))].join();
  };
  return [...Map.groupBy(differences, topicOf).values()];
}

export function upgradeBatch(change: Change): void {
  const { sql } = change;
  const seeds = selectEvidence(sql, `${UNTRIED} order by date limit ${BATCH}`);
  const whole = [...seeds, ...openWorkspace(sql, seeds).companions(seeds)];
  const old = withDismissals(
    sql,
    whole.filter(({ decided }) => decided.kept === "untried"),
  );
  const trying = new Map(old.map((each) => [each.id, each]));
  const renewed = underNewRules(sql, old);
  const save = (): Evidence[] => renewed.filter(({ id }) => trying.has(id));
  const ownOf = (differences: Difference[]): Evidence[] =>
    differences.flatMap(({ evidence }) => evidence.flatMap(({ id }) => trying.get(id) ?? []));

  const notes: WantedNote[] = [];
  // What is held back may have been the partner of something else, so the rest is tried again.
  for (let found = rehearse(change, save()); found.length > 0 && trying.size > 0; found = rehearse(change, save())) {
    const direct = questionsOf(
      sql,
      found.filter((difference) => ownOf([difference]).length > 0),
    );
    for (const question of direct.length > 0 ? direct : [found]) {
      const kept = direct.length > 0 ? ownOf(question) : [...trying.values()];
      keep(sql, kept);
      for (const { id } of kept) trying.delete(id);
      notes.push(
        newRulesNote(
          question,
          kept.map(({ id }) => id),
        ),
      );
    }
  }
  try {
    change.savepoint(() => revise(change, { save: save(), bulk: true }));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    // A closed month stands in the way of matching these afresh.
    revise(change, { save: save(), bulk: true, match: false });
  }
  replaceNotes(change, notes);
}
