import type { Account } from "../../../../src/shared/books/contracts/accounts.ts";
import { type BankRow, BankRowQuery } from "../../../../src/shared/books/contracts/expenses.ts";
import { listRows } from "../../../../src/shared/books/operations/payments.ts";
import { page } from "../frame.tsx";
import { Card, Heading, LinkButton, Name, Pager, Table, Tabs } from "../parts/blocks.tsx";
import type { Html } from "../parts/html.ts";
import { accountName, partsInWords, rowPage, whenAndWhere } from "../parts/rows.tsx";
import { money, monthName } from "../parts/words.ts";
import { accountsOf, useVisit } from "../visit.ts";

const AT = "/rows";
const TABS = { "": "All", unsorted: "Unsorted", deposit: "Deposits", transfer: "Transfers" };

function Row({ row, accounts }: { row: BankRow; accounts: Account[] }): Html {
  const { href } = useVisit();
  return (
    <tr>
      <td>
        <Name to={href(rowPage(row.id))}>{row.description || "No description"}</Name>
        <p class="faint small">
          {whenAndWhere(row, accounts)} · {partsInWords(row)}
        </p>
      </td>
      <td class="figure">{money(row.amount_cents, row.currency)}</td>
    </tr>
  );
}

const input = BankRowQuery.omit({ limit: true }).shape;

page({ path: AT, summary: "The bank's rows, each with what it is", input }, async (visit, query) => {
  const { read, href } = visit;
  const { flow = "", month, account } = query;
  const [{ items, next_cursor }, accounts] = await Promise.all([
    read(listRows, { ...query, limit: 100 }),
    accountsOf(visit),
  ]);
  const tabs = Object.entries(TABS).map(([each, name]) => ({
    name,
    to: href(AT, { flow: each, month, account }),
    current: each === flow,
  }));
  const title = "Bank rows";
  const scope = [month ? monthName(month) : "All months", account && accountName(accounts, account)].filter(Boolean);
  const body = (
    <>
      <Heading title={title} about={`${scope.join(" · ")} · Open a row to sort it, split it, or pay receipts with it.`}>
        <LinkButton to={href("/expenses", { month })}>Back to the expenses</LinkButton>
      </Heading>
      <Tabs label="Kinds of row" tabs={tabs} />
      <Card>
        <Table label={title} columns={["Row", ["Amount", "figure"]]} empty="There is none.">
          {items.map((row) => (
            <Row row={row} accounts={accounts} />
          ))}
        </Table>
        <Pager at={AT} query={query} next={next_cursor} />
      </Card>
    </>
  );
  return { title, section: "Expenses", body };
});
