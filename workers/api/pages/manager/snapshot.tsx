import { z } from "zod";
import { getSnapshot, getStoredSnapshot } from "../../../../src/shared/agents/manager/operations.ts";
import {
  type Amount,
  EXCEPTIONS,
  type Flagged,
  type Snapshot,
} from "../../../../src/shared/books/contracts/warehouse.ts";
import { managerPage } from "../frame.tsx";
import { Card, Name, Table, Tile } from "../parts/blocks.tsx";
import { Filter, Input } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { UnsortedNote } from "../parts/money.tsx";
import { day, inWords, moment, money, monthName } from "../parts/words.ts";
import { useVisit } from "../visit.ts";

const AT = "/manager/snapshot";

const sums = (totals: Amount[]): string => totals.map((sum) => money(sum.amount_cents, sum.currency)).join(" and ");

function Exceptions({ title, flagged: { count, totals, newest } }: { title: string; flagged: Flagged }): Html {
  const { href } = useVisit();
  return (
    <Card title={title}>
      <p class="faint">
        {sums(totals)} in all.{count > newest.length && ` These are the newest ${newest.length}.`}
      </p>
      <Table label={`${title}: the newest`} columns={["Expense", "Date", ["Amount", "figure"]]}>
        {newest.map(({ id, date, description, amount_cents, currency }) => (
          <tr>
            <td>
              <Name to={href("/expenses", { month: date.slice(0, 7), expense: id })}>{description || id}</Name>
            </td>
            <td>{day(date)}</td>
            <td class="figure">{money(amount_cents, currency)}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

/** With these, the page has every total that a reply can cite from a snapshot. */
function OtherFigures({ snapshot }: { snapshot: Snapshot }): Html {
  const { spent, spent_by_year, spent_by_category, deposits, balances } = snapshot;
  const figures = [
    ...spent.map((sum) => ({ ...sum, label: "Spent in all" })),
    ...spent_by_year.map((sum) => ({ ...sum, label: `Spent in ${sum.year}` })),
    ...spent_by_category.map((sum) => ({ ...sum, label: `Spent: ${inWords(sum.category ?? "no category")}` })),
    ...deposits.map((sum) => ({ ...sum, label: "Deposits in all" })),
    ...balances.map(({ account, on, currency, closing_cents }) => ({
      currency,
      amount_cents: closing_cents,
      label: `Balance of ${account} on ${on}`,
    })),
  ];
  return (
    <Card title="Totals and balances">
      <Table label="Totals and balances" columns={["Figure", ["Amount", "figure"]]} empty="Nothing yet.">
        {figures.map(({ label, amount_cents, currency }) => (
          <tr>
            <td>{label}</td>
            <td class="figure">{money(amount_cents, currency)}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

const input = { id: z.string().trim().max(100).optional() };

managerPage("Snapshot", { path: AT, summary: "The books in totals and exceptions", input }, async (visit, { id }) => {
  const { read, href } = visit;
  const current = await read(getSnapshot);
  const shown = id ? await read(getStoredSnapshot, { id }) : current;
  const { snapshot_id, taken_at, exceptions, spent_by_month, unsorted } = shown;
  return [
    <p>
      Snapshot <code>{snapshot_id}</code>, taken {moment(taken_at)}.{" "}
      {snapshot_id === current.snapshot_id ? (
        "The books have not changed since."
      ) : (
        <a href={href(AT)}>There is a newer one.</a>
      )}
    </p>,
    <div class="tiles">
      {EXCEPTIONS.map((kind) => (
        <Tile figure={exceptions[kind].count.toLocaleString("en-US")} label={inWords(kind)} />
      ))}
      <Tile figure={exceptions.open_review_notes} label="Open review notes" to={href("/review")} />
      <Tile figure={exceptions.held_documents} label="Held, and in no total" to={href("/review")} />
    </div>,
    exceptions.statement_breaks.count > 0 && (
      <Card title={`Statements that do not add up: ${exceptions.statement_breaks.count}`}>
        {exceptions.statement_breaks.newest.map((text) => (
          <p class="note doubt">{text}</p>
        ))}
      </Card>
    ),
    ...EXCEPTIONS.map(
      (kind) => exceptions[kind].count > 0 && <Exceptions title={inWords(kind)} flagged={exceptions[kind]} />,
    ),
    <Card title="Spent">
      <UnsortedNote sums={unsorted} />
      <Table
        label="Spent by month"
        columns={["Month", ["Expenses", "figure"], ["Total", "figure"]]}
        empty="Nothing yet."
      >
        {spent_by_month.map(({ month, count, amount_cents, currency }) => (
          <tr>
            <td>
              <Name to={href(`/months/${month}`)}>{monthName(month)}</Name>
            </td>
            <td class="figure">{count.toLocaleString("en-US")}</td>
            <td class="figure">{money(amount_cents, currency)}</td>
          </tr>
        ))}
      </Table>
    </Card>,
    <OtherFigures snapshot={shown} />,
    <Card>
      <Filter at={AT} button="Show it">
        <Input label="The id of a snapshot that a reply cites" name="id" value={id} placeholder="snap_…" />
      </Filter>
    </Card>,
  ];
});
