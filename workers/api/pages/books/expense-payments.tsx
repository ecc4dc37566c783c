import type { Account } from "../../../../src/shared/books/contracts/accounts.ts";
import type { Expense } from "../../../../src/shared/books/contracts/expenses.ts";
import { unvoidExpense, voidExpense } from "../../../../src/shared/books/operations/expenses.ts";
import { markExpensePaid, reclassifyRow, unmatchExpense } from "../../../../src/shared/books/operations/payments.ts";
import { type Target, target } from "../../../../src/shared/core/operation.ts";
import { LinkButton } from "../parts/blocks.tsx";
import { Action, Call, fieldOf, Submit } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { Line } from "../parts/money.tsx";
import { rowPage, whenAndWhere } from "../parts/rows.tsx";
import { useVisit } from "../visit.ts";

/** What cash or a gift card paid. */
const unbanked = ({ amount_cents, owed_cents, payments }: Expense): number =>
  payments.reduce((rest, payment) => rest - payment.amount_cents, amount_cents - owed_cents);

export function Payments({ expense, accounts }: { expense: Expense; accounts: Account[] }): Html {
  const { href } = useVisit();
  const { id, payments, owed_cents, currency, amount_cents } = expense;
  const rest = unbanked(expense);
  return (
    <ul class="plain lines-of-money" aria-label="Payments">
      {payments.map((payment) => (
        <Line
          name={amount_cents < 0 ? "Refunded by a bank row" : "Paid by a bank row"}
          to={href(rowPage(payment.row_id))}
          cents={payment.amount_cents}
          currency={currency}
          actions={
            payments.length > 1 && (
              <Call to={target(unmatchExpense, { id })} done="The payment is an expense of its own." undoable>
                <Submit name={fieldOf(unmatchExpense, "row_id")} value={payment.row_id} class="quiet">
                  It did not pay for this
                </Submit>
              </Call>
            )
          }
        >
          {whenAndWhere(payment, accounts)}
        </Line>
      ))}
      {rest !== 0 && (
        <Line name="Not through the bank" cents={rest} currency={currency}>
          Cash, a gift card, or a change by hand
        </Line>
      )}
      {owed_cents !== 0 && (
        <Line
          name={owed_cents > 0 ? "Still owed" : "Still to be refunded"}
          cents={Math.abs(owed_cents)}
          currency={currency}
        />
      )}
    </ul>
  );
}

type StandingProps = { expense: Expense; accounts: Account[]; close: string; isWholeRow: boolean };

export function Standing({ expense, accounts, close, isWholeRow }: StandingProps): Html {
  const { href } = useVisit();
  const { id, payments, owed_cents, amount_cents, voided } = expense;
  const matched = expense.status === "COUNTERPART_DOCUMENT_LINKED";
  const row = matched ? undefined : payments[0]?.row_id;
  const act = (
    to: Target<typeof voidExpense | typeof unvoidExpense | typeof unmatchExpense | typeof markExpensePaid>,
    label: string,
    done: string,
  ): Html => (
    <Action
      to={to}
      next={close}
      done={done}
      undoable
      label={label}
      look={to.operation === voidExpense ? "danger" : undefined}
    />
  );
  const purses = accounts.filter(({ kind }) => kind === "cash" || kind === "person");
  const controls = [
    <LinkButton to={href(`/expenses/${id}/match`)}>
      {!row && owed_cents + unbanked(expense) > 0 ? "Find its payment" : "Match it with another"}
    </LinkButton>,
    owed_cents !== 0 &&
      act(
        target(markExpensePaid, { id }),
        matched ? "The rest was paid in cash" : "It was paid in cash",
        "Marked as paid.",
      ),
    owed_cents !== 0 && purses.length > 0 && (
      <Call to={target(markExpensePaid, { id })} next={close} done="Marked as paid." undoable>
        {purses.map(({ key, name, kind }) => (
          <Submit name={fieldOf(markExpensePaid, "account")} value={key}>
            Paid {kind === "cash" ? "from" : "by"} {name}
          </Submit>
        ))}
      </Call>
    ),
    matched && act(target(unmatchExpense, { id }), "Undo the match", "The payment is an expense of its own."),
    row && [
      <LinkButton to={href(rowPage(row))}>Split it, or pay receipts with it</LinkButton>,
      // Of a row in parts, this would turn the other parts too.
      isWholeRow && (
        <Call to={target(reclassifyRow, { id: row })} next={close} done="It is no longer an expense." undoable>
          <Submit name={fieldOf(reclassifyRow, "flow")} value={amount_cents < 0 ? "deposit" : "transfer"}>
            {amount_cents < 0 ? "It is a deposit, not a refund" : "It is a transfer, not an expense"}
          </Submit>
        </Call>
      ),
    ],
    act(target(voidExpense, { id }), "Void it", "The expense is voided."),
  ];
  return (
    <details open={voided}>
      <summary>Payment, match and voiding</summary>
      <div class="row">
        {voided ? act(target(unvoidExpense, { id }), "Restore it", "The expense counts again.") : controls}
      </div>
    </details>
  );
}
