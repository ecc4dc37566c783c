// The books' evidence as tasks for the agent.
import { DEFAULT_ENTITY } from "../../../src/shared/books/contracts/entities.ts";
import type { PaymentTask } from "../../../src/shared/documents/contracts/payments.ts";
import { isPurchase, isRow } from "../../../src/shared/finance/matching/claims.ts";
import type { Replay } from "../../../src/shared/loop/contracts/agent-package.ts";
import { type Evidence, evidenceOf, selectEvidence, unitOf } from "../evidence.ts";
import { payeeOf, paymentOf } from "../lessons/filing.ts";
import { byWording } from "../matching/derive.ts";
import { selectColumn } from "../query.ts";
import { statements } from "../tables.ts";

type Store = { sql: SqlStorage; entity: string | null };

const MOST_CHARACTERS = 2_000;
const cut = (text: string | null | undefined): string | null => text?.slice(0, MOST_CHARACTERS) ?? null;

function shortened(evidence: Evidence): PaymentTask["payment"] {
  const payment = paymentOf(evidence);
  return { ...payment, name: cut(payment.name), text: cut(payment.text), bank_category: cut(payment.bank_category) };
}

/** Two sets of books can give an imported expense the same id. A row's is its document's, which they never share. */
export const subjectOf = ({ entity }: Store, { kind, unit_id, id }: Evidence): string =>
  kind === "entry" ? `${id}@${entity}` : unit_id;

/** `lead` is a bank row, or an expense that was typed or imported. */
export function taskOf({ sql, entity }: Store, lead: Evidence): PaymentTask {
  const books = { entity: entity ?? DEFAULT_ENTITY };
  if (!isRow(lead)) return { ...books, payment: shortened(lead) };
  const [row = lead] = byWording(unitOf(sql, lead.unit_id).filter(isRow));
  const { document_id, account, description, check_number, marks } = row;
  const written = evidenceOf(sql, row.expense_id ?? "").find(({ kind }) => kind === "moms_ledger");
  const ofRow = "from statements where document_id = ? and account is ?";
  const [account_type = null] = selectColumn(sql, statements.account_type, ofRow, document_id, account);
  return {
    ...books,
    payment: shortened(written ?? row),
    row: {
      description: description ?? "",
      amount_cents: 0 - row.amount_cents,
      account_type,
      type: cut(marks.type),
      check_number,
      ...(marks.stated_flow && row.worded_flow && { flow: row.worded_flow }),
    },
  };
}

const RECENT_ROWS = 2_000;

/**
 * Recent spending and income that nobody corrected, a row for each payee. People correct what is wrong, so only these
 * can show what a rule would spoil. A receipt confirms that its row is spending.
 */
export function paymentReplays(store: Store, limit: number): Replay[] {
  const recent = selectEvidence(store.sql, "where worded_flow is not null order by seq desc limit ?", RECENT_ROWS)
    .filter(({ flow, vouched, decided }) => flow !== "transfer" && !decided.flow && !vouched.category)
    .filter((row) => payeeOf(row) !== null);
  return [...Map.groupBy(recent, payeeOf).values()].slice(0, limit).flatMap(([row]) => {
    if (!row) return [];
    const isBought = evidenceOf(store.sql, row.expense_id ?? "").some(isPurchase);
    return { subject: row.unit_id, input: taskOf(store, row), confirmed: isBought ? { flow: row.flow } : null };
  });
}
