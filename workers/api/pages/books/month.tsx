import { MonthKey } from "../../../../src/shared/books/contracts/months.ts";
import { closeMonth, getMonth, reopenMonth } from "../../../../src/shared/books/operations/months.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { page } from "../frame.tsx";
import { Badge, Card, Empty, Heading, LinkButton, Status, Tile } from "../parts/blocks.tsx";
import { Call, fieldOf, Input, Submit } from "../parts/forms.tsx";
import { count, moment, money, monthName } from "../parts/words.ts";
import { AccountCard, Outstanding } from "./reconciling.tsx";

page(
  { path: "/months/{month}", summary: "Reconcile a month, and close or reopen it", input: { month: MonthKey } },
  async ({ read, href }, { month }) => {
    const review = await read(getMonth, { month });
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
          <Badge tone={review.reconciled ? "good" : "doubt"}>
            {review.reconciled ? "Reconciled" : "Not reconciled"}
          </Badge>
          <Status of={review.status} />
          <LinkButton to={list()}>Back to the expenses</LinkButton>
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
          accounts.map((account) => <AccountCard month={month} {...account} />)
        ) : (
          <Card>
            <Empty>There is no bank statement to reconcile with yet.</Empty>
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
              <p>Nothing is open.</p>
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
    return { title: monthName(month), section: "Expenses", body };
  },
);
