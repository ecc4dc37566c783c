// What the wrapper's rules do to bank rows. None overrules a person, a lesson or a receipt.
import { isDeepStrictEqual } from "node:util";
import type { ContextRule } from "../../../src/shared/core/context-rule.ts";
import { FIRST_WRAPPER } from "../../../src/shared/documents/contracts/first-wrapper.ts";
import { readPayment } from "../../../src/shared/documents/contracts/payments.ts";
import { MAZDA } from "../../../src/shared/documents/contracts/reading.ts";
import { isRuledTransfer, TRANSFER_WORDING } from "../../../src/shared/finance/descriptor/transfer-rules.ts";
import { isPurchase } from "../../../src/shared/finance/matching/claims.ts";
import { toCheck, toJudgement } from "../../../src/shared/finance/receipt/verdict.ts";
import type { Trace } from "../../../src/shared/loop/contracts/trace.ts";
import type { Revision } from "../../../src/shared/loop/contracts/wrapper.ts";
import type { Change } from "../change.ts";
import { reviseOpen } from "../directory/catch-up.ts";
import { heldWrapper, holdWrapper } from "../directory/wrapper.ts";
import { closedMonthKeys } from "../editing/locks.ts";
import { type Evidence, evidenceBy, evidenceOf, selectEvidence } from "../evidence.ts";
import { expenseRows } from "../expenses.ts";
import { asText, exists, selectColumn } from "../query.ts";
import { taskOf } from "./payments.ts";

/** Rows read at a time, which bounds the memory. */
const STEP = 2_000;
/** Of one statement or one activation: the rows that are looked at for the watch, and those that it is told of. */
const MOST_LOOKED_AT = 2_000;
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

/** Marks and unmarks the rows of open months. */
export function followTransferRules(change: Change): void {
  const { sql, directory } = change;
  const hasAny = directory.rules().some(({ kind }) => kind === TRANSFER_WORDING);
  const which = hasAny ? "worded_flow is not null" : "marks ->> 'ruled_transfer'";
  const closed = new Set(closedMonthKeys(sql));
  const ids = selectColumn(sql, asText("id"), `from evidence where ${which}`);
  for (let start = 0; start < ids.length; start += STEP) {
    const save = evidenceBy(sql, "id", ids.slice(start, start + STEP))
      .filter(({ marks, date }) => !closed.has((marks.entered_on ?? date).slice(0, 7)))
      .flatMap((row) => [underRules(change, row)].filter((ruled) => ruled !== row));
    reviseOpen(change, save, { match: true });
  }
}

const UNOPPOSED = toJudgement([toCheck("rule", "pass", "No person, lesson or receipt says otherwise.")]);

/** Records a live run for each row that a learned rule decided, so that the watch sees it if she corrects one. */
export function oweRuledRuns(change: Change, document_id?: string): void {
  const { sql, directory } = change;
  const held = heldWrapper(sql);
  const first: readonly ContextRule[] = FIRST_WRAPPER.context_strategy.rules;
  if (!held || isDeepStrictEqual(held.rules, first)) return;
  const ofDocument = document_id ? "document_id = ?2" : "?2 is null";
  const clause = `where ${ofDocument} and worded_flow is not null and id = unit_id order by seq desc limit ?1`;
  const runs: Trace[] = [];
  for (const row of selectEvidence(sql, clause, MOST_LOOKED_AT, document_id ?? null)) {
    if (runs.length === MOST_RUNS) break;
    if (row.decided.flow || row.vouched.category) continue;
    const input = taskOf(change, row);
    const output = readPayment(input, directory.get(), directory.rules());
    if (isDeepStrictEqual(output, readPayment(input, directory.get(), first))) continue;
    const [expense] = expenseRows(sql, [row.expense_id ?? ""]);
    if (row.flow !== output.flow || (expense?.category ?? null) !== output.category) continue;
    const { revision_id, versions } = held;
    runs.push({
      ...{ id: `run_${revision_id}_${row.id}`, agent: MAZDA, mode: "live", subject: row.id, revision_id, versions },
      ...{ input, output, tool_calls: [], usage: { input_tokens: 0, output_tokens: 0, cost_microdollars: 0 } },
      ...{ started_at: change.at, duration_ms: 0, judgement: UNOPPOSED, outage: null },
    });
  }
  if (runs.length > 0) change.owe({ type: "runs", runs: runs.reverse() });
}

/** After an activation or a rollback. What a rule does follows from the rules in force alone, so the one undoes the other. */
export function adoptWrapper(change: Change, revision: Revision): void {
  const before = change.directory.rules();
  holdWrapper(change, revision);
  if (isDeepStrictEqual(before, change.directory.rules())) return;
  followTransferRules(change);
  oweRuledRuns(change);
  change.summary = `Brought the open months in line with the rules of ${revision.id}.`;
}
