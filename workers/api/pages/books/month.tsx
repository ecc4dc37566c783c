import { shift } from "../../../../src/shared/books/accounts/balances.ts";
import { NONE } from "../../../../src/shared/books/contracts/income.ts";
import {
  type AccountMonth,
  type Month,
  MonthKey,
  type MonthReview,
  type StatementCheck,
} from "../../../../src/shared/books/contracts/months.ts";
import { closeMonth, getMonth, listMonths, reopenMonth } from "../../../../src/shared/books/operations/months.ts";
import { daysOf, gapsOf } from "../../../../src/shared/books/reconcile.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { page } from "../frame.tsx";
import { Badge, Card, Empty, Heading, type Html, LinkButton, Status, Table, Tile } from "../parts/blocks.tsx";
import { BalanceForm, balanceInWords } from "../parts/books.tsx";
import { Call, fieldOf, Input, Submit } from "../parts/forms.tsx";
import { count, day, moment, money, monthName } from "../parts/words.ts";
import { useVisit } from "../visit.ts";

const Line = ({ label, figure, strong }: { label: string; figure: string; strong?: boolean }): Html => (
  <tr>
    <td>{strong ? <strong>{label}</strong> : label}</td>
    <td class="figure">{strong ? <strong>{figure}</strong> : figure}</td>
  </tr>
);

function Sums(account: AccountMonth): Html {
  const { opening_cents, closing_cents, difference_cents, books_difference_cents, only_until } = account;
  const balance = (cents: number | null): string =>
    cents === null ? "Not known" : balanceInWords(cents, account.kind);
  const moved = {
    "Money in": account.income_cents,
    "Expenses paid": -account.paid_cents,
    Transfers: account.transfers_cents,
    "Not yet sorted": account.unsorted_cents,
  };
  const byBooks = opening_cents === null ? null : opening_cents + account.rows_cents - books_difference_cents;
  const off = (difference_cents ?? 0) + books_difference_cents;
  return (
    <Table label={`The month of ${account.name}`} columns={["This month", [account.currency, "figure"]]}>
      {[
        <Line label="Opening balance" figure={balance(opening_cents)} />,
        ...Object.entries(moved).flatMap(([label, cents]) =>
          cents === 0 ? [] : <Line label={label} figure={money(cents)} />,
        ),
        <Line label="Closing balance by the books" figure={balance(byBooks)} strong />,
        <Line
          label={only_until ? `By the bank, known only to ${day(only_until)}` : "Closing balance by the bank"}
          figure={balance(closing_cents)}
          strong
        />,
        off !== 0 && <Line label="Difference" figure={money(off)} strong />,
      ]}
    </Table>
  );
}

function faultOf({ difference_cents, carried_difference_cents }: StatementCheck): string | null {
  if (difference_cents) return `its rows miss its closing balance by ${money(difference_cents)}`;
  return carried_difference_cents
    ? `it opens ${money(carried_difference_cents)} away from where the last one closed`
    : null;
}

function AccountCard({ month, ...account }: AccountMonth & { month: string }): Html {
  const { href } = useVisit();
  const { name, reconciled, statements, mismatches, opening_cents, closing_cents, only_until } = account;
  const { from, to } = daysOf(month);
  const wanted = opening_cents === null ? shift(from, -1) : closing_cents === null || only_until ? to : null;
  const verdict = (
    <Badge tone={reconciled ? "good" : wanted ? "doubt" : "bad"}>
      {reconciled ? "Reconciled" : wanted ? "Needs a balance" : "Does not agree"}
    </Badge>
  );
  return (
    <Card title={name} actions={verdict}>
      <Sums {...account} />
      {mismatches.map(({ expense_id, description, date, voided, books_cents, bank_cents }) => (
        <p class="note bad">
          <a href={href("/expenses", { month: date.slice(0, 7), expense: expense_id })}>{description}</a>, {day(date)}:
          the bank has {money(bank_cents)}, but{" "}
          {voided ? "it is voided in the books" : `the books have ${money(books_cents)}`}.
        </p>
      ))}
      {statements.map((statement) => (
        <p class={faultOf(statement) ? "note bad" : "faint"}>
          <a href={href(`/documents/${statement.document_id}`)}>
            Statement of {day(statement.from)} to {day(statement.to)}
          </a>
          {faultOf(statement) && `: ${faultOf(statement)}.`}
        </p>
      ))}
      {gapsOf(account).map((gap) => (
        <p class="note doubt">
          No statement covers {day(gap.from)} to {day(gap.to)}.
        </p>
      ))}
      {wanted && <p>Send a statement that prints the balance, or type it here from the bank's own.</p>}
      {wanted && <BalanceForm account={account.account} kind={account.kind} date={wanted} />}
    </Card>
  );
}

const checkName = (number: string | null, payee: string | null): string =>
  [number ? `Check ${number}` : "A check", payee].filter(Boolean).join(" to ");

export function Outstanding({ outstanding_checks, differing_checks, unpaid_bills }: MonthReview): Html {
  const { href } = useVisit();
  return (
    <>
      {differing_checks.length > 0 && (
        <Card title="Checks that cleared for another amount">
          <Table
            label="Checks that cleared for another amount"
            columns={["Check", ["In the ledger", "figure"], ["At the bank", "figure"]]}
          >
            {differing_checks.map(({ check_number, payee, ledger_cents, bank_cents }) => (
              <tr>
                <td>{checkName(check_number, payee)}</td>
                <td class="figure">{money(ledger_cents)}</td>
                <td class="figure">{money(bank_cents)}</td>
              </tr>
            ))}
          </Table>
        </Card>
      )}
      {outstanding_checks.length > 0 && (
        <Card title="Checks that had not cleared">
          <Table label="Outstanding checks" columns={["Check", "Written", ["Amount", "figure"]]}>
            {outstanding_checks.map(({ check_number, payee, date, amount_cents }) => (
              <tr>
                <td>{checkName(check_number, payee)}</td>
                <td>{date ? day(date) : "No date"}</td>
                <td class="figure">{money(amount_cents)}</td>
              </tr>
            ))}
          </Table>
        </Card>
      )}
      {unpaid_bills.length > 0 && (
        <Card title="Bills still unpaid">
          <Table label="Unpaid bills" columns={["Bill", "Dated", ["Owed", "figure"]]}>
            {unpaid_bills.map(({ expense_id, description, date, owed_cents, currency }) => (
              <tr>
                <td>
                  <a href={href("/expenses", { month: date.slice(0, 7), expense: expense_id })}>{description}</a>
                </td>
                <td>{day(date)}</td>
                <td class="figure">{money(owed_cents, currency)}</td>
              </tr>
            ))}
          </Table>
        </Card>
      )}
    </>
  );
}

const spent = ({ totals }: Month): string =>
  totals
    .map((total) => `${count(total.expenses, "expense")}, ${money(total.amount_cents, total.currency)}`)
    .join(" · ");

const MONTHS_LISTED = 1_000;

page({ path: "/months", summary: "The months, open and closed", input: {} }, async ({ read, href }) => {
  const { items } = await read(listMonths, { limit: MONTHS_LISTED });
  const body = (
    <>
      <Heading title="Months" about="Open a month to check it against the bank, and to close it." />
      <Card>
        <Table
          label="Months"
          columns={["Month", "Status", "Spent"]}
          empty="No month yet. Each comes with its first expense."
        >
          {items.toReversed().map((each) => (
            <tr>
              <td>
                <a class="whole" href={href(`/months/${each.month}`)}>
                  {monthName(each.month)}
                </a>
              </td>
              <td>
                <Status of={each.status} />
              </td>
              <td>{spent(each)}</td>
            </tr>
          ))}
        </Table>
      </Card>
    </>
  );
  return { title: "Months", section: "Months", body };
});

page(
  { path: "/months/{month}", summary: "Reconcile a month, and close or reopen it", input: { month: MonthKey } },
  async ({ read, href }, { month }) => {
    const review = await read(getMonth, { month });
    const { closed, open_items, accounts } = review;
    const list = (show?: string): string => href("/expenses", { month, show });
    const questions = href("/review", { month });
    const deposits = { some: review.uncategorised_income, to: href("/income", { month, category: NONE }) };
    const tiles = [
      { some: review.without_receipt, label: "With no receipt", to: list("receipt") },
      { some: review.without_payment, label: "With no payment", to: list("payment") },
      { some: review.uncategorised, label: "With no category", to: list("category") },
      { ...deposits, label: "Deposits with no category" },
      { some: review.open_notes, label: "Open notes", to: `${questions}&sort=note` },
      { some: review.held_documents, label: "Held documents", to: `${questions}&sort=held` },
    ].filter(({ some }) => some.count > 0);
    const body = (
      <>
        <Heading title={monthName(month)} about={spent(review)}>
          <Badge tone={review.reconciled ? "good" : "doubt"}>
            {review.reconciled ? "Reconciled" : "Not reconciled"}
          </Badge>
          <Status of={review.status} />
          <LinkButton to={list()}>Its expenses</LinkButton>
          <LinkButton to={href("/reports/packet", { month })}>Board packet</LinkButton>
        </Heading>
        <div class="tiles few">
          {tiles.map(({ some, label, to }) => (
            <Tile figure={some.count} label={label} to={to} />
          ))}
        </div>
        {accounts.length > 0 ? (
          accounts.map((account) => <AccountCard month={month} {...account} />)
        ) : (
          <Card>
            <Empty>
              There is no bank statement to reconcile with yet. <a href={href("/")}>Add one on Home</a>.
            </Empty>
          </Card>
        )}
        <Outstanding {...review} />
        {closed ? (
          <Card title="This month is closed">
            <p>
              Closed by {closed.by} on {moment(closed.at)}. {closed.reason}
            </p>
            <Call to={target(reopenMonth, { month })} done="The month is open again.">
              <Input label="Why reopen it? This goes in the audit log" name={fieldOf(reopenMonth, "reason")} required />
              <Submit>Reopen the month</Submit>
            </Call>
          </Card>
        ) : (
          <Card title="Close the month">
            {open_items.length > 0 ? (
              <ul>
                {open_items.map((item) => (
                  <li>{item}</li>
                ))}
              </ul>
            ) : (
              deposits.some.count === 0 && <p>Nothing is open.</p>
            )}
            {deposits.some.count > 0 && (
              <p class="note doubt">
                <a href={deposits.to}>{count(deposits.some.count, "deposit")} with no category</a> would stay so in the
                reports while the month is closed.
              </p>
            )}
            <p class="faint">
              Once it is closed its figures cannot change, and a document that would change them waits in Review.
            </p>
            <Call to={target(closeMonth, { month })} done="The month is closed.">
              {open_items.length > 0 && (
                <Input
                  label="Why close it with these open? This goes in the audit log"
                  name={fieldOf(closeMonth, "reason")}
                  required
                />
              )}
              <Submit class="primary">Close {monthName(month)}</Submit>
            </Call>
          </Card>
        )}
      </>
    );
    return { title: monthName(month), section: "Months", body };
  },
);
