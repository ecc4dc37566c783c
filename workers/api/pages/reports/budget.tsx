import { z } from "zod";
import { type Budget, BudgetYear } from "../../../../src/shared/books/contracts/reports.ts";
import { fiscalYear } from "../../../../src/shared/books/exchange/archive.ts";
import { editBudget, getActivities, getBudget, importBudget } from "../../../../src/shared/books/operations/reports.ts";
import { addUp } from "../../../../src/shared/core/money.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { page } from "../frame.tsx";
import { Card, Heading, type Html, Table } from "../parts/blocks.tsx";
import { AmountInput, Call, Filter, fieldOf, Input, Submit, SubmitRow } from "../parts/forms.tsx";
import { money } from "../parts/words.ts";
import { FirstMonth, latestMonth, pageOf, ReportTabs } from "./section.tsx";
import { Amount, figureOf, periodName } from "./sheet.tsx";

const input = { year: BudgetYear.optional(), start_month: z.coerce.number().int().min(1).max(12).optional() };

page({ path: pageOf("budget"), summary: "Enter a year's budget", input }, async (visit, given) => {
  const { read, may } = visit;
  const [year = 0, month = given.start_month ?? 1] = (given.year ?? (await latestMonth(visit)).slice(0, 4))
    .split("-")
    .map(Number);
  const [key, days] = [
    month === 1 ? String(year) : `${year}-${String(month).padStart(2, "0")}`,
    fiscalYear(year, month),
  ];
  const [{ lines, currency }, { tables }] = await Promise.all([
    read(getBudget, { year: key }),
    read(getActivities, days),
  ]);
  const table = tables.find((each) => each.currency === currency);
  const actual = new Map(table?.sections.flatMap(({ rows }) => rows).map((row) => [row.key, row]));
  const planned = (kind: string): number => addUp(lines.map((line) => (line.kind === kind && line.amount_cents) || 0));

  const Line = ({ category, name, amount_cents, at }: Budget["lines"][number] & { at: number }): Html => (
    <tr>
      <td>{name}</td>
      {["last_year", "actual"].map((column) => (
        <td class="figure roomy">{table && <Amount of={figureOf(table, actual.get(category), column)} />}</td>
      ))}
      <td class="figure">
        {may(editBudget) ? (
          <>
            <input type="hidden" name={fieldOf(editBudget, `lines.${at}.category`)} value={category} />
            <AmountInput
              name={fieldOf(editBudget, `lines.${at}.amount_cents`)}
              cents={amount_cents}
              aria-label={`Budget for ${name}`}
              data-empty="null"
            />
          </>
        ) : (
          amount_cents !== null && money(amount_cents)
        )}
      </td>
    </tr>
  );
  const sides = Object.entries({ income: "Income", expense: "Expenses" }).map(([kind, title]) => (
    <Card title={title} actions={<span class="faint">{money(planned(kind), currency)} budgeted</span>}>
      <Table
        label={title}
        columns={["Category", ["Year before", "figure roomy"], ["So far", "figure roomy"], ["Budget", "figure"]]}
        empty="There is no such category."
      >
        {lines.flatMap((line, at) => (line.kind === kind ? <Line {...line} at={at} /> : []))}
      </Table>
    </Card>
  ));
  const body = (
    <>
      <ReportTabs current="budget" />
      <Heading
        title="Budget"
        about={`${periodName(days)}. An amount is for the whole year, and is spread evenly over its months.`}
      />
      <Filter at={pageOf("budget")} button="Show">
        <Input label="Year" type="number" name="year" min="1900" max="2199" value={year} />
        <FirstMonth value={month} />
      </Filter>
      <Call to={target(importBudget, { year: key })} done="The budget is imported." undoable>
        <label class="field">
          <span>Import a spreadsheet with the columns Category and Budget</span>
          <input type="file" accept=".csv,.xlsx" required />
        </label>
        <Submit>Import</Submit>
      </Call>
      {may(editBudget) ? (
        <Call to={target(editBudget, { year: key })} done="The budget is saved." undoable class="stack budget">
          {sides}
          <SubmitRow class="primary">Save the budget</SubmitRow>
        </Call>
      ) : (
        sides
      )}
    </>
  );
  return { title: "Budget", section: "Reports", body };
});
