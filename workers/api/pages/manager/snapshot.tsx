import { z } from "zod";
import { ROWS_PAGE } from "../../../../src/shared/agents/manager/figures/cite.ts";
import { describeRows } from "../../../../src/shared/agents/manager/figures/fact.ts";
import { getSnapshot, getStoredSnapshot } from "../../../../src/shared/agents/manager/operations.ts";
import { readWarehouse } from "../../../../src/shared/agents/manager/warehouse.ts";
import {
  type Amount,
  EXCEPTIONS,
  type Flagged,
  type Row,
  type Snapshot,
  TableQuery,
  textOf,
} from "../../../../src/shared/books/contracts/warehouse.ts";
import { managerPage } from "../frame.tsx";
import { Card, type Html, LinkButton, Name, Table, Tile } from "../parts/blocks.tsx";
import { UnsortedNote } from "../parts/books.tsx";
import { Filter, Input } from "../parts/forms.tsx";
import { count, day, inWords, moment, money, monthName } from "../parts/words.ts";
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

const limit = 200;
/** These tables are sums of the expenses, and it is the expenses that make a figure. */
const SUMMED = ["vendors", "categories", "months"];

const isShown = (field: string): boolean => !/(^|_)(id|key|token)$|^currency$/.test(field);
const isMoney = (field: string): boolean => field.endsWith("_cents");

function Cell({ row, field }: { row: Row; field: string }): Html {
  const { href } = useVisit();
  const value = row[field];
  if (isMoney(field)) return <td class="figure">{typeof value === "number" && money(value, textOf(row.currency))}</td>;
  // Only a row of the expenses has a `parent_id`.
  if (field !== "description" || !("parent_id" in row)) return <td>{String(value ?? "")}</td>;
  const expense = String(row.parent_id ?? row.id);
  return (
    <td>
      <Name to={href("/expenses", { month: String(row.date).slice(0, 7), expense })}>{textOf(value) ?? expense}</Name>
    </td>
  );
}

const rowsInput = {
  ...TableQuery.shape,
  table: z.string().max(200).default("expenses"),
  cited: z.coerce.number().int().optional().describe("The total that a reply gave, in cents"),
};

managerPage(
  "Snapshot",
  { path: ROWS_PAGE, summary: "The rows that make a figure which a reply cites", input: rowsInput },
  async ({ services, entity, href }, asked) => {
    const { cited, table, ...query } = asked;
    const read = await readWarehouse(services, {
      ...query,
      limit,
      entity,
      table: SUMMED.includes(table) ? "expenses" : table,
    });
    const { totals, total_rows, rows, next_offset } = read;
    const fields = Object.keys(rows[0] ?? {}).filter(isShown);
    const sums = totals?.map(({ amount_cents, currency }) => money(amount_cents, currency)).join(" and ");
    const title = describeRows(read.table, query);
    return [
      cited !== undefined && cited !== (totals?.[0]?.amount_cents ?? 0) && (
        <p class="note doubt">The reply gave {money(cited, query.currency)}. These rows have changed since.</p>
      ),
      <Card title={title.charAt(0).toUpperCase() + title.slice(1)}>
        <p>
          {count(total_rows, "row")}
          {sums && `, ${sums} in all`}.
        </p>
        <Table
          label="The rows"
          columns={fields.map((field) =>
            isMoney(field) ? [inWords(field.replace(/_cents$/, "")), "figure"] : inWords(field),
          )}
          empty="No row matches."
        >
          {rows.map((row) => (
            <tr>
              {fields.map((field) => (
                <Cell row={row} field={field} />
              ))}
            </tr>
          ))}
        </Table>
        {next_offset !== null && (
          <div class="row">
            <LinkButton to={href(ROWS_PAGE, { ...asked, offset: next_offset })}>Next page</LinkButton>
          </div>
        )}
      </Card>,
    ];
  },
);
