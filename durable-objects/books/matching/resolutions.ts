import type { Resolution, ReviewNote } from "../../../src/shared/books/contracts/review-notes.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { isPurchase, isRow } from "../../../src/shared/finance/matching/claims.ts";
import { answerSameAccount } from "../accounts/account-edits.ts";
import { audit, type Change } from "../change.ts";
import { type Evidence, evidenceBy, evidenceOf, selectEvidence, unitOf } from "../evidence.ts";
import { currentRow } from "../expenses.ts";
import { edit, type Serving } from "../methods.ts";
import { dropPending } from "../posting/pending.ts";
import { acceptNewRules, declineNewRules } from "../upgrade/answers.ts";
import { revise } from "./attachments.ts";
import { shun, together } from "./decisions.ts";
import { confirmed } from "./payments.ts";
import { getNoteRow, listReviewNotes, type NoteRow, setStatus, toNote } from "./review-notes.ts";

/** Puts the later document ahead of the one that holds the field, wherever the two meet. */
function preferOther(change: Change, note: NoteRow): void {
  if (note.kind !== "conflicting_reference") throw new Refusal(422, "This note is not about two references.");
  const { sql } = change;
  const met = selectEvidence(
    sql,
    "where document_id = ? and expense_id in (select expense_id from review_note_expenses where note_id = ?)",
    note.document_id,
    note.id,
  );
  const save = met.map((evidence) => {
    const first = evidenceOf(sql, evidence.expense_id ?? "")[0]?.position ?? 0;
    return { ...evidence, position: first - 1 };
  });
  revise(change, { save });
}

/** Ties a ledger entry to the expense that a person chose for it. */
function placeEntry(change: Change, entry: Evidence, chosen: Evidence, note: NoteRow): void {
  const { sql } = change;
  const linked = evidenceOf(sql, chosen.expense_id ?? "");
  const unit = unitOf(sql, entry.unit_id);
  if (linked.some(isRow)) {
    revise(change, { save: together([...linked, ...unit]) });
    return;
  }
  // With no row to tie it to yet, it is kept from the other candidates.
  const others = evidenceBy(sql, "id", JSON.parse(note.candidates)).filter(({ id }) => id !== chosen.id);
  revise(change, { save: [...unit.map((each) => shun(each, others)), ...others.map((each) => shun(each, unit))] });
}

const sidesOf = ({ sql }: Change, note: NoteRow): [Evidence[], Evidence[]] => [
  evidenceBy(sql, "id", JSON.parse(note.subjects)),
  evidenceBy(sql, "id", JSON.parse(note.candidates)),
];

/** The documents of each of these, or the sightings and ledger entries of each row. */
function wholeOf({ sql }: Change, side: Evidence[]): Evidence[] {
  const whole = side.flatMap((one) =>
    isPurchase(one)
      ? evidenceOf(sql, one.expense_id ?? "").filter((each) => isPurchase(each) && each.match_id === one.match_id)
      : unitOf(sql, one.unit_id),
  );
  return [...new Map(whole.map((each) => [each.id, each])).values()];
}

/** The one pair that these ids name, by its own or by its expenses'. Meanwhile the books have paired the two sides off, so an expense may be on both. */
function chosenPair(change: Change, note: NoteRow, ids: string[]): [Evidence, Evidence] {
  const sides = sidesOf(change, note);
  const members = new Set(sides.flat().map(({ id }) => id));
  const wanted = ids.filter((id) => !members.has(id)).map((id) => currentRow(change.sql, id).id);
  const [subjects = [], candidates = []] = sides.map((side) => {
    const picked = side.filter(({ id }) => ids.includes(id));
    // Ledger entries have no expense to be named by.
    return picked.length > 0 ? picked : side.every(({ expense_id }) => !expense_id) ? side.slice(0, 1) : side;
  });
  const pairs = subjects.flatMap((subject) =>
    candidates.map((candidate): [Evidence, Evidence] => [subject, candidate]),
  );
  const named = pairs.filter((pair) => wanted.every((id) => pair.some(({ expense_id }) => expense_id === id)));
  const within = named.filter((pair) => pair.every(({ expense_id }) => wanted.includes(expense_id ?? "")));
  const inOrder = within.filter(([subject]) => subject.expense_id === wanted[0]);
  const [pair] = [named, within, inOrder].find((some) => some.length === 1) ?? [];
  if (!pair) throw new Refusal(422, "Name one of this note's expenses on each side of the match that has several.");
  return pair;
}

function choose(change: Change, note: NoteRow, expense_ids: string[]): void {
  if (note.kind === "unsorted_row") throw new Refusal(422, "Say what the row is instead, by reclassifying it.");
  if (note.kind === "check_differs") return;
  if (note.kind === "possible_payment" || note.kind === "possible_repayment") {
    const save = sidesOf(change, note)[0].flatMap((bill) => confirmed(change, wholeOf(change, [bill])));
    revise(change, { save });
    return;
  }
  if (JSON.parse(note.candidates).length === 0) throw new Refusal(422, "This note is not about a match.");
  const [subject, candidate] = chosenPair(change, note, expense_ids);
  if (note.kind === "possible_repeat") dropPending({ ...change, owe: () => undefined }, subject);
  else if (subject.kind === "moms_ledger") placeEntry(change, subject, candidate, note);
  else {
    const [ours, theirs] = [unitOf(change.sql, subject.unit_id), unitOf(change.sql, candidate.unit_id)];
    // An invoice and its receipt have no row to be tied to, so they become one unit.
    const joined = isRow(candidate) ? ours : ours.map((each) => ({ ...each, unit_id: candidate.unit_id }));
    revise(change, { save: together([...joined, ...theirs]) });
  }
}

const COUNTED_ONCE: NoteRow["kind"][] = ["ambiguous_match", "possible_match", "possible_payment", "possible_repayment"];

/** To dismiss a match is to say that the two sides are different money, so each then counts. */
function keepApart(change: Change, note: NoteRow): void {
  const [subjects, candidates] = sidesOf(change, note);
  const theirs = [...new Set(candidates.map(({ unit_id }) => unit_id))].flatMap((id) => unitOf(change.sql, id));
  const ours = wholeOf(change, subjects).filter(({ id }) => !theirs.some((other) => other.id === id));
  revise(change, { save: [...ours.map((each) => shun(each, theirs)), ...theirs.map((each) => shun(each, ours))] });
}

export function resolveNote(change: Change, id: string, resolution: Resolution): ReviewNote {
  const { sql } = change;
  const note = getNoteRow(sql, id);
  if (note.status !== "open") throw new Refusal(409, `The review note ${id} is ${note.status} already.`);
  if (resolution.action === "prefer_other") preferOther(change, note);
  if (note.kind === "new_rules") {
    const instead = resolution.action === "choose" ? acceptNewRules(change, note) : declineNewRules(change, note);
    if (instead) return toNote(sql, getNoteRow(sql, instead));
  } else if (note.kind === "same_account") {
    const [[ours], [theirs]] = sidesOf(change, note);
    answerSameAccount(change, [ours?.account ?? "", theirs?.account ?? ""], resolution.action === "choose");
  } else if (resolution.action === "choose") choose(change, note, resolution.expense_ids);
  if (resolution.action === "dismiss" && COUNTED_ONCE.includes(note.kind)) keepApart(change, note);
  setStatus(change, getNoteRow(sql, id), "resolved");
  audit(change, id, resolution);
  return toNote(sql, getNoteRow(sql, id));
}

export const noteOperations = {
  listReviewNotes: ({ sql }, query) => listReviewNotes(sql, query),
  resolveReviewNote: edit("note.resolved", (change, { id, ...resolution }) => resolveNote(change, id, resolution)),
} satisfies Serving;
