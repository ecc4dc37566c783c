import { DateRange } from "../../../../src/shared/books/contracts/exchange.ts";
import type { Income } from "../../../../src/shared/books/contracts/expenses.ts";
import { IncomeQuery, NONE } from "../../../../src/shared/books/contracts/income.ts";
import { editIncome, listIncome, listIncomePapers } from "../../../../src/shared/books/operations/income.ts";
import { daysOf } from "../../../../src/shared/books/reconcile.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { incomePage } from "../frame.tsx";
import { Badge, Card, type Html, Name, Pager, Table } from "../parts/blocks.tsx";
import { rowPage, UnsortedNote } from "../parts/books.tsx";
import { Call, Filter, fieldOf, Input, Select, Submit } from "../parts/forms.tsx";
import { categoryName, day, money } from "../parts/words.ts";
import { useVisit } from "../visit.ts";
import { categoryInWords, choicesOf, FundSelect, type Names, namesOf, paperInWords } from "./parts.tsx";

const AT = "/income";

/** A bare deposit teaches no lesson, so each needs its own answer, and that is quickest in the list. */
const Filing = ({ line, names }: { line: Income; names: Names }): Html => (
  <Call to={target(editIncome, { id: line.row_id })} done="The income is saved." undoable class="row">
    <input type="hidden" name={fieldOf(editIncome, "part")} value={line.part} data-as="number" />
    <Select
      name={fieldOf(editIncome, "category")}
      choices={choicesOf(names.categories, "No category")}
      aria-label={`What the ${money(line.amount_cents, line.currency)} of ${day(line.date)} is`}
      required
    />
    <Submit>Set</Submit>
  </Call>
);

function Row({ line, names, editable }: { line: Income; names: Names; editable: boolean }): Html {
  const { href } = useVisit();
  const category = categoryInWords(line, names);
  return (
    <tr class="level">
      <td class="roomy whole">{day(line.date)}</td>
      <td>
        <Name to={href(rowPage(line.row_id))}>{line.giver ?? (line.description || "No description")}</Name>{" "}
        {line.fund && <Badge>{categoryName(names.funds, line.fund)}</Badge>}
        <p class="faint small narrow">
          {day(line.date)} · {category}
        </p>
      </td>
      <td class={line.category ? "roomy" : "roomy faint"}>
        {editable && !line.category ? <Filing line={line} names={names} /> : category}
      </td>
      <td class="figure">{money(line.amount_cents, line.currency)}</td>
    </tr>
  );
}

incomePage(
  "Deposits",
  { path: AT, summary: "Income by category, giver and fund", input: IncomeQuery.omit({ limit: true }).shape },
  async (visit, query) => {
    const { books, read, href, may } = visit;
    const { month } = query;
    const [{ items, next_cursor }, names, months, unsorted, ...papers] = await Promise.all([
      read(listIncome, { ...query, limit: 100 }),
      namesOf(visit),
      books.monthKeys(),
      books.unsorted(month ? daysOf(month) : DateRange.parse({})),
      read(listIncomePapers, { status: "doubtful", limit: 20 }),
      read(listIncomePapers, { status: "waiting", limit: 20 }),
    ]);
    const closed = new Set(months.flatMap((each) => (each.closed ? each.month : [])));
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
            <Row line={line} names={names} editable={may(editIncome) && !closed.has(line.date.slice(0, 7))} />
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
