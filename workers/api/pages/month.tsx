import { reviewMonth } from "../../../src/shared/agents/mazda/months.ts";
import { type AccountCheck, MonthKey } from "../../../src/shared/contracts/months.ts";
import { page } from "./frame.tsx";
import { Badge, Card, Empty, Heading, Status, Table, Tile } from "./parts/blocks.tsx";
import { Call, Field, Submit } from "./parts/forms.tsx";
import type { Html } from "./parts/html.ts";
import { count, day, moment, money, monthName } from "./parts/words.ts";
import { useVisit } from "./visit.ts";

const amount = (cents: number | null): Html => <td class="figure">{cents === null ? "–" : money(cents)}</td>;

function Account({ account, statements, uncovered }: AccountCheck): Html {
  const { href } = useVisit();
  return (
    <Card title={account === "default" ? "The default account" : `Account ${account}`}>
      <Table
        label={`Statements of ${account}`}
        columns={["Statement", ["Opening", "figure"], ["Rows", "figure"], ["Closing", "figure"], "Result"]}
        empty="No statement covers this month."
      >
        {statements.map(
          ({ document_id, from, to, opening_cents, rows_cents, closing_cents, difference_cents: off }) => (
            <tr>
              <td>
                <a href={href(`/documents/${document_id}`)}>
                  {day(from)} to {day(to)}
                </a>
              </td>
              {[opening_cents, rows_cents, closing_cents].map(amount)}
              <td>
                {off === null ? (
                  <Badge>No balances printed</Badge>
                ) : (
                  <Badge tone={off ? "bad" : "good"}>{off ? `Off by ${money(off)}` : "Reconciled"}</Badge>
                )}
              </td>
            </tr>
          ),
        )}
      </Table>
      {statements.length > 0 &&
        uncovered.map(({ from, to }) => (
          <p class="note doubt">
            No statement covers {day(from)} to {day(to)}.
          </p>
        ))}
    </Card>
  );
}

page(
  { path: "/months/{month}", summary: "Reconcile a month, and close or reopen it", input: { month: MonthKey } },
  async ({ services, entity, href }, { month }) => {
    const review = await reviewMonth(services, entity, month);
    const { closed, open_items, totals, accounts } = review;
    const list = (show?: string): string => href("/expenses", { month, show });
    const body = (
      <>
        <Heading
          title={monthName(month)}
          about={totals
            .map((total) => `${count(total.expenses, "expense")}, ${money(total.amount_cents, total.currency)}`)
            .join(" · ")}
        >
          <Status of={review.status} />
          <a class="button" href={list()}>
            Back to the expenses
          </a>
        </Heading>
        <div class="tiles">
          <Tile figure={review.without_receipt.count} label="With no receipt" to={list("NONE")} />
          <Tile
            figure={review.without_payment.count}
            label="With no payment"
            to={list("WAITING_FOR_PAYMENT_COUNTERPART")}
          />
          <Tile figure={review.uncategorised.count} label="With no category" to={list()} />
          <Tile figure={review.open_notes.count} label="Open notes" to={href("/review")} />
        </div>
        {accounts.length > 0 ? (
          accounts.map((account) => <Account {...account} />)
        ) : (
          <Card>
            <Empty>There is no bank statement to reconcile with yet.</Empty>
          </Card>
        )}
        {closed ? (
          <Card title="This month is closed">
            <p>
              Closed by {closed.by} on {moment(closed.at)}. {closed.reason}
            </p>
            <Call to={`POST /v1/months/${month}/reopen`} done="The month is open again.">
              <Field label="Why reopen it? This goes in the audit log">
                <input name="reason" required />
              </Field>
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
              <p>Nothing is open.</p>
            )}
            <p class="faint">Once it is closed its expenses cannot change, and a late document waits in Review.</p>
            <Call to={`POST /v1/months/${month}/close`} done="The month is closed.">
              {open_items.length > 0 && (
                <Field label="Why close it with these open? This goes in the audit log">
                  <input name="reason" required />
                </Field>
              )}
              <Submit class="primary">Close {monthName(month)}</Submit>
            </Call>
          </Card>
        )}
      </>
    );
    return { title: monthName(month), section: "Expenses", body };
  },
);
