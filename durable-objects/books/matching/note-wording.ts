// Notes name documents by id and expenses by what they show, never by a file's name or path.

import { formatCents } from "../../../src/shared/core/money.ts";
import { counted } from "../../../src/shared/core/wording.ts";
import { aboutKind } from "../../../src/shared/finance/contracts/kinds.ts";
import { type Claim, isPurchase, isRow, type Party } from "../../../src/shared/finance/matching/claims.ts";
import type { Doubt } from "../../../src/shared/finance/matching/decide.ts";
import type { Evidence } from "../evidence.ts";
import { rivalOf } from "./derive.ts";
import type { WantedNote } from "./review-notes.ts";

const MAX_NAMED = 3;
const MAX_LINKED = 20;

const nounOf = (kind: Evidence["kind"]): string =>
  kind === "entry" ? kind : aboutKind(kind === "reference" ? "other" : kind).noun;

function conflictDetail(evidence: Evidence, rival: Evidence): string {
  const [ours, theirs] = [evidence, rival].map(({ kind, document_id }) => `${nounOf(kind)} ${document_id}`);
  return isPurchase(evidence)
    ? `The ${ours} shows the same purchase as the ${theirs}, which keeps its place. The purchase is counted once. If its total was misread, correct it.`
    : `The ${ours} overlaps the ${theirs}, which keeps its place on the expenses that they share. Each is counted once.`;
}

/** Two documents have one note, however many expenses they meet on and whichever holds the field. */
export const conflictNotes = (expense_id: string, linked: Evidence[]): WantedNote[] =>
  linked.flatMap((evidence) => {
    const rival = rivalOf(evidence, linked);
    if (!rival) return [];
    return {
      kind: "conflicting_reference",
      key: [evidence.document_id, rival.document_id].sort().join(),
      detail: conflictDetail(evidence, rival),
      document_id: evidence.document_id,
      other_document_id: rival.document_id,
      expense_ids: [expense_id],
      subjects: [],
      candidates: [],
    };
  });

function describe(claim: Claim): string {
  const { kind, date, amount_cents, currency, vendor, description } = claim;
  const noun = isRow(claim) ? "bank row" : kind === "moms_ledger" ? "ledger entry" : nounOf(kind);
  const name = (isRow(claim) ? description : vendor) ?? "no name";
  return `the ${noun} "${name.slice(0, 80)}" (${date || "no date"}, ${formatCents(amount_cents)} ${currency})`;
}

function list(claims: Claim[], word: "or" | "and"): string {
  const more = claims.length - MAX_NAMED;
  return [...claims.slice(0, MAX_NAMED).map(describe), ...(more > 0 ? [`${more} more`] : [])].join(` ${word} `);
}

const COUNTED_ONCE = "Meanwhile the money is counted once.";
const COUNTED_TWICE = "Meanwhile both count, because the first is in a closed month. Reopen it to match them.";

function possibleMatch(subjects: Claim[], candidates: Claim[]): string {
  const isSameSum = subjects[0]?.amount_cents === candidates[0]?.amount_cents;
  const isJoined = subjects.some(({ expense_id }) => candidates.some((other) => other.expense_id === expense_id));
  return `${isSameSum ? "The amount fits but the payee" : "The payee fits but the amount"} does not: ${list(subjects, "or")} may belong with ${list(candidates, "or")}. ${isSameSum || isJoined ? COUNTED_ONCE : COUNTED_TWICE}`;
}

const QUESTIONS: Record<Doubt["kind"], (subjects: Claim[], candidates: Claim[]) => string> = {
  ambiguous_match: (subjects, candidates) =>
    `These fit equally well: ${list(subjects, "or")} may belong with ${list(candidates, "or")}. ${COUNTED_ONCE}`,
  possible_match: possibleMatch,
  possible_payment: (subjects, candidates) =>
    `The amount, the date or the payee leaves doubt: ${list(subjects, "and")} may have been paid by ${list(candidates, "and")}. ${COUNTED_ONCE}`,
  possible_repayment: (subjects, candidates) =>
    `The sum fits but the payee does not: ${list(subjects, "and")} may have been paid, or paid back, by ${list(candidates, "and")}. ${COUNTED_ONCE}`,
  check_differs: (subjects, candidates) =>
    `A check cleared for another amount than the ledger has: ${list(subjects, "or")} has the number of ${list(candidates, "or")}. The bank's amount is counted. If that is wrong, tell the bank.`,
};

export function doubtNote({ kind, ...doubt }: Doubt, placed: Map<string, Evidence>): WantedNote {
  const leads = (parties: Party[]): Evidence[] =>
    parties
      .flatMap(({ claims }) => placed.get(claims[0]?.id ?? "") ?? [])
      .sort((a, b) => a.unit_id.localeCompare(b.unit_id))
      .slice(0, kind.endsWith("_match") ? MAX_LINKED : undefined);
  const [subjects, candidates] = [leads(doubt.subjects), leads(doubt.candidates)];
  return {
    kind,
    // A note that was dismissed comes back only with another candidate.
    key: [...subjects, ...candidates].map(({ unit_id }) => unit_id).join(),
    detail: QUESTIONS[kind](subjects, candidates),
    document_id: subjects[0]?.document_id ?? null,
    other_document_id: candidates[0]?.document_id ?? null,
    expense_ids: [...subjects, ...candidates].flatMap(({ expense_id }) => expense_id ?? []),
    subjects: subjects.map(({ id }) => id),
    candidates: candidates.map(({ id }) => id),
  };
}

export const unconfirmedNote = (document_id: string): WantedNote => ({
  kind: "unconfirmed_entries",
  key: document_id,
  detail: `The picture ${document_id} has checks that could not be read, or that no bank row confirms by number and amount. Send the bank's statement, or type them beside the picture.`,
  document_id,
  other_document_id: null,
  expense_ids: [],
  subjects: [],
  candidates: [],
});

/** Of rows that are worded alike, the first posted first. */
export function unsortedNote(rows: Evidence[]): WantedNote {
  const [row] = rows as [Evidence];
  const others = rows.length > 1 ? ` The same goes for ${counted(rows.length - 1, "more row")} like it.` : "";
  const choices =
    row.amount_cents > 0
      ? "spending, or money moved to your own account or cash box"
      : "income, a refund, or money from your own account";
  return {
    kind: "unsorted_row",
    key: row.unit_id,
    detail: `It is not clear whether ${describe({ ...row, amount_cents: Math.abs(row.amount_cents) })} is ${choices}. It is in no total until you say.${others}`,
    document_id: row.document_id,
    other_document_id: null,
    expense_ids: [],
    subjects: rows.map(({ id }) => id),
    candidates: [],
  };
}

export const repeatNote = (pending: Evidence, posted: Evidence): WantedNote => ({
  kind: "possible_repeat",
  key: [pending.unit_id, posted.unit_id].sort().join(),
  detail: `One payment may be counted twice: ${describe(pending)} may have been pending, and have posted as ${describe(posted)}. If so, the first is to be voided.`,
  document_id: pending.document_id,
  other_document_id: posted.document_id,
  expense_ids: [pending, posted].flatMap(({ expense_id }) => expense_id ?? []),
  subjects: [pending.id],
  candidates: [posted.id],
});

/** `ours` and `theirs` are the rows that look alike, in two accounts. */
export const sameAccountNote = (key: string, ours: Evidence[], theirs: Evidence[]): WantedNote => ({
  kind: "same_account",
  key,
  detail: `Money may be counted twice: the statements ${ours[0]?.document_id} and ${theirs[0]?.document_id} were taken for two accounts, and both accounts show ${list(ours, "and")}. Meanwhile it counts in each. If they are one account, it is to count once.`,
  document_id: ours[0]?.document_id ?? null,
  other_document_id: theirs[0]?.document_id ?? null,
  expense_ids: [...ours, ...theirs].flatMap(({ expense_id }) => expense_id ?? []),
  subjects: ours.map(({ id }) => id),
  candidates: theirs.map(({ id }) => id),
});
