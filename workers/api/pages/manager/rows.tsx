import { z } from "zod";
import { ROWS_PAGE } from "../../../../src/shared/agents/manager/figures/cite.ts";
import { describeRows } from "../../../../src/shared/agents/manager/figures/fact.ts";
import { readWarehouse } from "../../../../src/shared/agents/manager/warehouse.ts";
import { type Row, TableQuery } from "../../../../src/shared/books/contracts/warehouse.ts";
import { textOf } from "../../../../src/shared/books/tally.ts";
import { managerPage } from "../frame.tsx";
import { Card, LinkButton, Name, Table } from "../parts/blocks.tsx";
import type { Html } from "../parts/html.ts";
import { count, inWords, money } from "../parts/words.ts";
import { useVisit } from "../visit.ts";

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

const input = {
  ...TableQuery.shape,
  table: z.string().max(200).default("expenses"),
  cited: z.coerce.number().int().optional().describe("The total that a reply gave, in cents"),
};

managerPage(
  "Snapshot",
  { path: ROWS_PAGE, summary: "The rows that make a figure which a reply cites", input },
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
