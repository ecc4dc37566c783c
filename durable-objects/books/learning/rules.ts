// What the wrapper's rules do to bank rows. None overrules a person, a lesson or a receipt.
import { isDeepStrictEqual } from "node:util";
import type { ContextRule } from "../../../src/shared/core/context-rule.ts";
import { BY_LEARNED_RULE, type PaymentReading } from "../../../src/shared/documents/contracts/payments.ts";
import { MAZDA } from "../../../src/shared/documents/contracts/reading.ts";
import type { Guess } from "../../../src/shared/finance/contracts/guess.ts";
import { isReadBy } from "../../../src/shared/finance/contracts/kinds.ts";
import { isRuledTransfer, TRANSFER_WORDING } from "../../../src/shared/finance/descriptor/transfer-rules.ts";
import { isPurchase, isRow } from "../../../src/shared/finance/matching/claims.ts";
import { FIRST_CATEGORY_RULES } from "../../../src/shared/finance/receipt/category.ts";
import { toCheck, toJudgement } from "../../../src/shared/finance/receipt/verdict.ts";
import type { Trace } from "../../../src/shared/loop/contracts/trace.ts";
import type { Revision } from "../../../src/shared/loop/contracts/wrapper.ts";
import type { Change } from "../change.ts";
import { reviseOpen } from "../directory/catch-up.ts";
import { heldWrapper, holdWrapper } from "../directory/wrapper.ts";
import { closedMonthKeys } from "../editing/locks.ts";
import { type Evidence, evidenceBy, evidenceOf, selectEvidence } from "../evidence.ts";
import { expenseRows } from "../expenses.ts";
import { guessFor } from "../lessons/filing.ts";
import { asText, exists, selectColumn } from "../query.ts";
import type { Filing } from "../tables.ts";
import { taskOf } from "./payments.ts";

/** Rows read at a time, which bounds the memory. */
const STEP = 2_000;
/** The rows of one document or one activation that the watch is told of. */
const MOST_RUNS = 100;

function isSpokenFor(
  { sql, directory }: Change,
  { vouched, decided, vendor_key, expense_id, filing, marks }: Evidence,
): boolean {
  if (filing?.lesson || marks.taught) return true;
  if (Object.keys({ ...vouched, ...decided }).length > 0 || directory.vendor(vendor_key)?.category) return true;
  if (!expense_id) return false;
  return (
    evidenceOf(sql, expense_id).some((other) => isPurchase(other) || other.kind === "moms_ledger") ||
    exists(sql, "from line_items where parent_id = ?", expense_id) ||
    expenseRows(sql, [expense_id]).some(({ voided }) => voided)
  );
}

/** The row, marked if a rule makes it a transfer. Its own wording's flow stays, and holds again once the mark is gone. */
export function underRules(change: Change, row: Evidence): Evidence {
  const { ruled_transfer: was = false, ...marks } = row.marks;
  const isWorded =
    !marks.stated_flow && isRuledTransfer(row.description ?? "", row.worded_flow, change.directory.rules());
  const now = isWorded && (was || !isSpokenFor(change, row));
  return now === was ? row : { ...row, marks: { ...marks, ...(now && { ruled_transfer: true }) } };
}

const isByRule = (guess: Guess | undefined): boolean => guess?.reason?.code === "rule";

/** The guess under the rules in force. One that a rule displaces is kept, so that a rollback brings back that very one. */
function guessNow({ directory }: Change, evidence: Evidence, was: Filing["guess"]): Filing["guess"] {
  const now = guessFor(directory, evidence);
  // The books lack a receipt's text. Where a rule was found in that, the document is read again instead.
  if (isReadBy(evidence.kind, "purchase") && isByRule(was) && !was.displaced) return was;
  if (!isByRule(now)) return isByRule(was) ? (was.displaced ?? now) : was;
  const displaced = isByRule(was) ? was.displaced : was;
  return { ...now, ...(displaced && { displaced }) };
}

/** The evidence with the category that a rule now gives it, or no longer gives it, unless that is more than a guess. */
function reguessed(change: Change, evidence: Evidence): Evidence {
  const { filing, category, vouched } = evidence;
  // An earlier release did not note where a category came from.
  if (vouched.category || (filing ? !filing.lesson && filing.weight : category)) return evidence;
  const was = filing?.guess ?? { payee: null, category: null, reason: null };
  const guess = guessNow(change, evidence, was);
  if (isDeepStrictEqual(guess, was)) return evidence;
  return { ...evidence, filing: { ...filing, guess }, ...(!filing?.lesson && { category: guess.category }) };
}

const RULED = "(marks ->> 'ruled_transfer' or filing ->> '$.guess.reason.code' = 'rule')";

const hasLearned = (rules: readonly ContextRule[]): boolean =>
  rules.some(
    (rule) =>
      rule.kind === TRANSFER_WORDING ||
      (rule.kind === "category_keyword" && !FIRST_CATEGORY_RULES.some((first) => isDeepStrictEqual(first, rule))),
  );

/** Brings the open months in line with the rules in force. Gives the last of what it changed. */
export function followRules(change: Change): Evidence[] {
  const { sql, directory } = change;
  const closed = new Set(closedMonthKeys(sql));
  const which = hasLearned(directory.rules()) ? "kind != 'reference'" : RULED;
  const ids = selectColumn(sql, asText("id"), `from evidence where ${which} order by seq`);
  let changed: Evidence[] = [];
  for (let start = 0; start < ids.length; start += STEP) {
    const read = (): Evidence[] => evidenceBy(sql, "id", ids.slice(start, start + STEP));
    const moved = read()
      .filter((each) => isRow(each) && !closed.has((each.marks.entered_on ?? each.date).slice(0, 7)))
      .flatMap((row) => [underRules(change, row)].filter((ruled) => ruled !== row));
    reviseOpen(change, moved, { match: true });
    const refiled = read().flatMap((each) => [reguessed(change, each)].filter((ruled) => ruled !== each));
    reviseOpen(change, refiled, { match: false });
    changed = [...changed, ...moved, ...refiled].slice(-MOST_RUNS);
  }
  return changed;
}

const UNOPPOSED = toJudgement([toCheck(BY_LEARNED_RULE, "pass", "No person, lesson or receipt says otherwise.")]);

/** The row that this evidence is or describes, and what the books made of it, if a learned rule decided that. */
function ruledRow({ sql }: Change, evidence: Evidence): { row: Evidence; output: PaymentReading } | null {
  if (evidence.flow === "transfer" && evidence.marks.ruled_transfer && !evidence.marks.taught && !evidence.decided.flow)
    return { row: evidence, output: { flow: "transfer", vendor: null, category: null } };
  const [expense] = expenseRows(sql, [evidence.expense_id ?? ""]);
  const linked = evidenceOf(sql, expense?.id ?? "");
  const row = linked.find(isRow);
  const { guess } = evidence.filing ?? {};
  // A receipt has a run of its own.
  if (!row?.flow || linked.some(isPurchase) || expense?.category_by !== "guess") return null;
  const { vendor, category } = expense;
  return isByRule(guess) && guess?.category === category ? { row, output: { flow: row.flow, vendor, category } } : null;
}

/** Records a live run for each row that a learned rule decided, so that the watch sees it if she corrects one. */
function oweRuns(change: Change, among: Evidence[]): void {
  const held = among.length > 0 && heldWrapper(change.sql);
  if (!held) return;
  const { revision_id, versions } = held;
  const runs = among.flatMap((evidence): Trace | [] => {
    const { row, output } = ruledRow(change, evidence) ?? {};
    if (!row) return [];
    const subject = row.unit_id;
    return {
      ...{ id: `run_${revision_id}_${subject}`, agent: MAZDA, mode: "live", subject, revision_id, versions },
      ...{
        input: taskOf(change, row),
        output,
        tool_calls: [],
        usage: { input_tokens: 0, output_tokens: 0, cost_microdollars: 0 },
      },
      ...{ started_at: change.at, duration_ms: 0, judgement: UNOPPOSED, outage: null },
    };
  });
  if (runs.length > 0) change.owe({ type: "runs", runs });
}

/** Call once a statement or a ledger is posted. */
export function oweRuledRuns(change: Change, document_id: string): void {
  if (!hasLearned(change.directory.rules())) return;
  oweRuns(change, selectEvidence(change.sql, `where document_id = ? and ${RULED} limit ?`, document_id, MOST_RUNS));
}

/** After an activation or a rollback. What a rule does follows from the rules in force alone, so the one undoes the other. */
export function adoptWrapper(change: Change, revision: Revision): void {
  const before = change.directory.rules();
  holdWrapper(change, revision);
  if (isDeepStrictEqual(before, change.directory.rules())) return;
  const changed = followRules(change).map(({ id }) => id);
  oweRuns(change, evidenceBy(change.sql, "id", changed));
  change.summary = `Brought the open months in line with the rules of ${revision.id}.`;
}
