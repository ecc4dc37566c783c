import { DateRange } from "../../../../src/shared/books/contracts/exchange.ts";
import type { Income } from "../../../../src/shared/books/contracts/expenses.ts";
import { IncomeQuery, NONE } from "../../../../src/shared/books/contracts/income.ts";
import { listIncome, listIncomePapers } from "../../../../src/shared/books/operations/income.ts";
import { daysOf } from "../../../../src/shared/books/reconcile.ts";
import { incomePage } from "../frame.tsx";
import { Badge, Card, type Html, Name, Pager, Table } from "../parts/blocks.tsx";
import { rowPage, UnsortedNote } from "../parts/books.tsx";
import { Filter, Input, Select } from "../parts/forms.tsx";
import { categoryName, day, money } from "../parts/words.ts";
import { useVisit } from "../visit.ts";
import { categoryInWords, choicesOf, FundSelect, type Names, namesOf, paperInWords } from "./parts.tsx";

const AT = "/income";

function Row({ line, names }: { line: Income; names: Names }): Html {
  const { href } = useVisit();
  const category = categoryInWords(line, names);
  return (
    <tr>
      <td class="roomy whole">{day(line.date)}</td>
      <td>
        <Name to={href(rowPage(line.row_id))}>{line.giver ?? (line.description || "No description")}</Name>{" "}
        {line.fund && <Badge>{categoryName(names.funds, line.fund)}</Badge>}
        <p class="faint small narrow">
          {day(line.date)} · {category}
        </p>
      </td>
      <td class={line.category ? "roomy" : "roomy faint"}>{category}</td>
      <td class="figure">{money(line.amount_cents, line.currency)}</td>
    </tr>
  );
}

incomePage(
  "Deposits",
  { path: AT, summary: "Income by category, giver and fund", input: IncomeQuery.omit({ limit: true }).shape },
  async (visit, query) => {
    const { books, read, href } = visit;
    const { month } = query;
    const [{ items, next_cursor }, names, unsorted, ...papers] = await Promise.all([
      read(listIncome, { ...query, limit: 100 }),
      namesOf(visit),
      books.unsorted(month ? daysOf(month) : DateRange.parse({})),
      read(listIncomePapers, { status: "doubtful", limit: 20 }),
      read(listIncomePapers, { status: "waiting", limit: 20 }),
    ]);
    const loose = papers.flatMap((each) => each.items);
    const empty =
      Object.keys(query).length > 0
        ? "No income matches."
        : "No income yet. It comes with a bank statement's deposits.";
    return [
      <UnsortedNote sums={unsorted} month={month} />,
      <Card>
        <Filter at={AT} button="Filter">
          <Input label="Month" type="month" name="month" value={month} />
          <Select
            label="Category"
            name="category"
            choices={choicesOf([{ key: NONE, name: "No category" }, ...names.categories], "Any")}
            value={query.category}
          />
          <FundSelect funds={names.funds} name="fund" value={query.fund} none="Any" />
          <Input label="Giver's whole name" type="search" name="giver" value={query.giver} data-key="/" />
        </Filter>
        <Table
          label="Income"
          columns={[["Date", "roomy"], "From", ["Category", "roomy"], ["Amount", "figure"]]}
          empty={empty}
        >
          {items.map((line) => (
            <Row line={line} names={names} />
          ))}
        </Table>
        <Pager at={AT} query={query} next={next_cursor} />
      </Card>,
      loose.length > 0 && (
        <Card title="Papers with no deposit yet">
          <p class="faint small">They are in no total. Each finds its deposit when the statement comes.</p>
          <ul class="plain stack">
            {loose.map((paper) => (
              <li>
                <a href={href(`/documents/${paper.document_id}`)}>{paperInWords(paper)}</a>{" "}
                {paper.status === "doubtful" && <Badge tone="doubt">Choose its deposit</Badge>}
              </li>
            ))}
          </ul>
        </Card>
      ),
    ];
  },
);
