import { z } from "zod";
import { DateRange, type ReportRow } from "../../../../src/shared/books/contracts/exchange.ts";
import {
  type Expense,
  ExpenseQuery,
  ExpenseStatus,
  Lack,
  ReferenceField,
} from "../../../../src/shared/books/contracts/expenses.ts";
import type { Fund } from "../../../../src/shared/books/contracts/income.ts";
import { MonthKey } from "../../../../src/shared/books/contracts/months.ts";
import { addExpense, categoriseExpenses } from "../../../../src/shared/books/operations/expenses.ts";
import { daysOf } from "../../../../src/shared/books/reconcile.ts";
import { urlOf } from "../../../../src/shared/core/operation.ts";
import { todayOf } from "../../../../src/shared/documents/contracts/reading.ts";
import {
  exportBeancount,
  exportCsv,
  exportIncome,
  exportJournal,
  exportYear,
  getExpenseReportCsv,
} from "../../../../src/shared/documents/operations/books.ts";
import type { Category } from "../../../../src/shared/finance/contracts/directory.ts";
import { page } from "../frame.tsx";
import { FundSelect, fundsOf } from "../income/parts.tsx";
import {
  Badge,
  Card,
  type Column,
  Dialog,
  Empty,
  Heading,
  type Html,
  LinkButton,
  Name,
  Pager,
  Table,
  Tabs,
} from "../parts/blocks.tsx";
import { UnsortedNote } from "../parts/books.tsx";
import { Call, CategorySelect, Filter, fieldOf, Input, Select, Submit } from "../parts/forms.tsx";
import { categoryName, count, day, money, monthName } from "../parts/words.ts";
import { type Query, useVisit } from "../visit.ts";
import { EntryDialog, expenseDialog } from "./expense-dialog.tsx";

const MARKS: Record<ReferenceField, string> = {
  receipt_url: "Receipt",
  document_url: "Source",
  scanned_statement_url: "Scan",
  moms_ledger: "Ledger",
};

type Props = { categories: Category[]; query: Query };
type WithFunds = Props & { funds: Fund[] };

function ExpenseList({
  expenses,
  categories,
  funds,
  query,
  empty,
}: WithFunds & { expenses: Expense[]; empty: string }): Html {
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
          const guess = role !== "PARENT" && expense.category_source?.by === "guess" && expense.category_source.why;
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
                {expense.fund && <Badge>{categoryName(funds, expense.fund)}</Badge>}
                {status === "NEEDS_VENDOR_KEY" && !isLine && <Badge tone="doubt">Unknown vendor</Badge>}
                {expense.payments.length > 0 && expense.owed_cents > 0 && (
                  <Badge tone="doubt">{money(expense.owed_cents)} owed</Badge>
                )}
                <p class="faint small narrow">
                  {day(date)} · {shownCategory}
                  {guess && " (guess)"}
                </p>
                {guess && query.show === "guess" && <p class="faint small roomy">{guess}</p>}
              </td>
              <td class={category && role !== "PARENT" ? "roomy" : "roomy faint"}>
                {shownCategory}{" "}
                {guess && (
                  <span class="faint" title={guess}>
                    (guess)
                  </span>
                )}
              </td>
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
function CategoryChart({ rows, categories, query }: Props & { rows: ReportRow[] }): Html {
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
                    <a href={href("/expenses", { month: query.month, show: "category" })}>No category</a>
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

const ALL = "all";
const SHOWS = {
  "": "All",
  guess: "Guessed category",
  NEEDS_VENDOR_KEY: "Unknown vendor",
  category: "No category",
  payment: "No payment yet",
  receipt: "No receipt",
  COUNTERPART_DOCUMENT_LINKED: "Matched",
  voided: "Voided",
};
const MONTHS = Object.fromEntries(
  Array.from({ length: 12 }, (_, at) => [at + 1, monthName(`2000-${String(at + 1).padStart(2, "0")}`).slice(0, 3)]),
);

const Filters = ({ query, categories, funds }: WithFunds): Html => (
  <div class="finders">
    <Filter at="/expenses" button="Search">
      <Input
        label="Search all months"
        placeholder="Name or sum"
        type="search"
        name="q"
        value={String(query.q ?? "")}
        data-key="/"
      />
    </Filter>
    <Filter at="/expenses" button="Filter">
      {["month", "q", "vendor_key"].map(
        (name) => query[name] && <input type="hidden" name={name} value={String(query[name])} />,
      )}
      <CategorySelect
        label="Category"
        name="category"
        categories={categories}
        value={String(query.category)}
        none="Any"
      />
      <FundSelect funds={funds} name="fund" value={String(query.fund ?? "")} none="Any" />
      <Select label="Show" name="show" choices={SHOWS} value={String(query.show ?? "")} />
    </Filter>
  </div>
);

function ExportDialog({ month, year, close }: { month: string | null; year: string; close: string }): Html {
  const { href } = useVisit();
  const range = month ? daysOf(month) : {};
  const files = {
    "Expenses as CSV": exportCsv,
    "Income as CSV": exportIncome,
    "Journal as CSV": exportJournal,
    Beancount: exportBeancount,
    "Report by category": getExpenseReportCsv,
  };
  return (
    <Dialog title="Export" close={close}>
      <h3>{month ? monthName(month) : "All months"}</h3>
      <div class="row">
        {Object.entries(files).map(([label, file]) => (
          <a class="button" href={href(urlOf(file), range)} download>
            {label}
          </a>
        ))}
      </div>
      <h3>A fiscal year with all its documents</h3>
      <Filter at={urlOf(exportYear)} button="Download the ZIP">
        <Select label="It starts in" name={fieldOf(exportYear, "start_month")} choices={MONTHS} value="1" />
        <Input label="Of the year" type="number" name={fieldOf(exportYear, "year")} value={year} required />
      </Filter>
    </Dialog>
  );
}

const input = {
  ...ExpenseQuery.pick({ q: true, category: true, fund: true, vendor_key: true, cursor: true }).shape,
  month: MonthKey.or(z.literal(ALL)).optional(),
  show: ExpenseQuery.shape.status.or(z.enum(["voided", "guess", ...Lack.options])),
  /** Opens its dialog. */
  expense: z.string().optional(),
  /** Opens its month. */
  shown: z.string().optional(),
  open: z.enum(["add", "export"]).optional(),
};

page(
  { path: "/expenses", summary: "The expenses of a month, with a chart by category", input },
  async (visit, given) => {
    const { books, services, href, may } = visit;
    const { expense: opened, shown, open, ...filters } = given;
    const named = opened ?? shown;
    const [directory, funds, months, expense] = await Promise.all([
      books.directory(),
      fundsOf(visit),
      books.monthKeys(),
      named ? books.getExpense({ id: named }) : null,
    ]);
    const today = todayOf(services.now());
    const own = expense?.date.slice(0, 7);
    const tab =
      (shown ? own : given.month) ?? own ?? (given.q || given.vendor_key ? ALL : (months.at(-1)?.month ?? ALL));
    const month = tab === ALL ? undefined : tab;
    const query = { ...filters, month: tab };
    const { show, ...rest } = filters;
    const narrowed: Partial<ExpenseQuery> = {
      voided: show === "voided" ? "true" : undefined,
      category_by: show === "guess" ? show : undefined,
      lacks: Lack.safeParse(show).data,
      status: ExpenseStatus.safeParse(show).data,
    };
    const close = href("/expenses", query);
    const [{ items, next_cursor }, report, unsorted, dialog] = await Promise.all([
      books.listExpenses({ ...rest, ...narrowed, month, limit: 100, order: "newest" }),
      month ? books.reportRows(daysOf(month)) : null,
      books.unsorted(month ? daysOf(month) : DateRange.parse({})),
      opened && expense ? expenseDialog(visit, { expense, directory, close }) : null,
    ]);
    const { categories } = directory;
    const closed = months.some((each) => each.month === month && each.closed);
    const tabs = [ALL, ...months.map((each) => each.month).reverse()].map((key) => ({
      name: key === ALL ? "All months" : monthName(key),
      to: href("/expenses", { ...query, month: key, cursor: null }),
      current: key === tab,
    }));
    const empty =
      months.length === 0
        ? "No expense yet. Drop in some paperwork on Home, or add one by hand."
        : "No expense matches.";
    const body = (
      <>
        <Heading title="Expenses">
          {closed && <Badge tone="good">This month is closed</Badge>}
          {month && (
            <LinkButton to={href(`/months/${month}`)}>{closed ? "Reconciliation" : "Close the month"}</LinkButton>
          )}
          <LinkButton to={href("/rows", { month })}>Bank rows</LinkButton>
          <LinkButton to={href("/expenses", { ...query, open: "export" })}>Export</LinkButton>
          {may(addExpense) && (
            <a class="button primary" href={href("/expenses", { ...query, open: "add" })} data-key="n">
              Add an expense
            </a>
          )}
        </Heading>
        <Tabs label="Months" tabs={tabs} />
        <UnsortedNote sums={unsorted} month={month} />
        <div class={report ? "columns wide" : undefined}>
          <Card>
            <Filters funds={funds} query={query} categories={categories} />
            <ExpenseList funds={funds} expenses={items} categories={categories} query={query} empty={empty} />
            <Pager at="/expenses" query={query} next={next_cursor} />
          </Card>
          {report && <CategoryChart rows={report} categories={categories} query={query} />}
        </div>
        {dialog}
        {open === "add" && <EntryDialog funds={funds} directory={directory} close={close} today={today} />}
        {open === "export" && <ExportDialog month={month ?? null} year={(month ?? today).slice(0, 4)} close={close} />}
      </>
    );
    return { title: "Expenses", section: "Expenses", body };
  },
);
