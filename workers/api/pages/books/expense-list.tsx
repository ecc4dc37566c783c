import type { ReportRow } from "../../../../src/shared/books/contracts/exchange.ts";
import { type Expense, ReferenceField } from "../../../../src/shared/books/contracts/expenses.ts";
import { categoriseExpenses } from "../../../../src/shared/books/operations/expenses.ts";
import type { Category } from "../../../../src/shared/finance/contracts/directory.ts";
import { Badge, Card, type Column, Empty, Name, Table } from "../parts/blocks.tsx";
import { Call, CategorySelect, fieldOf, Submit } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { categoryName, count, day, money } from "../parts/words.ts";
import { type Query, useVisit } from "../visit.ts";

const MARKS: Record<ReferenceField, string> = {
  receipt_url: "Receipt",
  document_url: "Source",
  scanned_statement_url: "Scan",
  moms_ledger: "Ledger",
};

type Props = { categories: Category[]; query: Query };

export function ExpenseList({
  expenses,
  categories,
  query,
  empty,
}: Props & { expenses: Expense[]; empty: string }): Html {
  const { href, may } = useVisit();
  const bulk = may(categoriseExpenses) && expenses.length > 0;
  const ticked = fieldOf(categoriseExpenses, "expense_ids");
  const tickAll: Column = [<input type="checkbox" data-ticks={ticked} aria-label="Select all on this page" />, ""];
  return (
    <>
      <Table
        label="Expenses"
        columns={[
          ...(bulk ? [tickAll] : []),
          ["Date", "roomy"],
          "Expense",
          ["Category", "roomy"],
          ["Documents", "roomy"],
          ["Amount", "figure"],
        ]}
        empty={empty}
      >
        {expenses.map((expense) => {
          const { id, parent_id, role, description, date, category, status } = expense;
          const isLine = role === "LINE_ITEM";
          const shownCategory = role === "PARENT" ? "Itemised" : categoryName(categories, category);
          return (
            <tr>
              {bulk && (
                <td>
                  {role !== "PARENT" && (
                    <input
                      type="checkbox"
                      form="bulk"
                      name={ticked}
                      value={id}
                      data-as="each"
                      aria-label={`Select ${description}`}
                    />
                  )}
                </td>
              )}
              <td class="roomy whole">{!isLine && day(date)}</td>
              <td class={isLine ? "line-item" : undefined}>
                <Name to={href("/expenses", { ...query, expense: parent_id ?? id })}>
                  {expense.vendor_key && !isLine ? expense.vendor : description}
                </Name>{" "}
                {status === "NEEDS_VENDOR_KEY" && !isLine && <Badge tone="doubt">Unknown vendor</Badge>}
                {expense.payments.length > 0 && expense.owed_cents > 0 && (
                  <Badge tone="doubt">{money(expense.owed_cents)} owed</Badge>
                )}
                <p class="faint small narrow">
                  {day(date)} · {shownCategory}
                </p>
              </td>
              <td class={category && role !== "PARENT" ? "roomy" : "roomy faint"}>{shownCategory}</td>
              <td class="roomy">
                <span class="steps">
                  {!isLine && ReferenceField.options.map((field) => expense[field] && <Badge>{MARKS[field]}</Badge>)}
                </span>
              </td>
              <td class={isLine ? "figure faint" : "figure"}>{money(expense.amount_cents, expense.currency)}</td>
            </tr>
          );
        })}
      </Table>
      {bulk && (
        <Call to={categoriseExpenses} id="bulk" done="The category is set." undoable class="row bulk">
          <CategorySelect
            name={fieldOf(categoriseExpenses, "category")}
            categories={categories}
            none="Choose a category…"
            aria-label="Category for the selected expenses"
            required
          />
          <Submit>Set for the selected</Submit>
        </Call>
      )}
    </>
  );
}

/** One chart for each currency, since amounts in two are never added or compared. */
export function CategoryChart({ rows, categories, query }: Props & { rows: ReportRow[] }): Html {
  const { href } = useVisit();
  const charts = Array.from(
    Map.groupBy(rows, (row) => row.currency),
    ([currency, own]) => {
      const largest = Math.max(1, ...own.map((row) => row.amount_cents));
      const total = (field: "amount_cents" | "count"): number => own.reduce((sum, row) => sum + row[field], 0);
      return (
        <>
          <p class="tile bare">
            <strong>{money(total("amount_cents"), currency)}</strong>{" "}
            <span class="faint small">in {count(total("count"), "line")}</span>
          </p>
          <ul class="plain bars">
            {own
              .toSorted((a, b) => b.amount_cents - a.amount_cents)
              .map(({ category, amount_cents }) => (
                <li>
                  {category ? (
                    <a href={href("/expenses", { month: query.month, category })}>
                      {categoryName(categories, category)}
                    </a>
                  ) : (
                    <span class="faint">No category</span>
                  )}
                  <span class="figure">{money(amount_cents)}</span>
                  <svg aria-hidden="true">
                    <rect height="100%" rx="3" width={`${Math.max(0, (100 * amount_cents) / largest).toFixed(1)}%`} />
                  </svg>
                </li>
              ))}
          </ul>
        </>
      );
    },
  );
  return (
    <Card title="By category">{charts.length > 0 ? charts : <Empty>Nothing was spent in this month.</Empty>}</Card>
  );
}
