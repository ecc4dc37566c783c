import { z } from "zod";
import type { Days } from "../../../../src/shared/books/contracts/accounts.ts";
import { REPORT_TITLES, ReportName, ReportQuery } from "../../../../src/shared/books/contracts/reports.ts";
import { fiscalYear } from "../../../../src/shared/books/exchange/archive.ts";
import { listFunds } from "../../../../src/shared/books/operations/income.ts";
import { REPORTS } from "../../../../src/shared/books/operations/reports.ts";
import { daysOf } from "../../../../src/shared/books/reconcile.ts";
import { pathOf } from "../../../../src/shared/core/operation.ts";
import { page } from "../frame.tsx";
import { Filter, Input, Select } from "../parts/forms.tsx";
import { monthName } from "../parts/words.ts";
import { Charts, Outcome } from "./charts.tsx";
import { BASES, latestMonth, ownerOf, PrintButton, pageOf, ReportTabs } from "./section.tsx";
import { basisName, FigureTable, Notes, Nothing, periodName, Title, Unsorted } from "./sheet.tsx";

/** The first is the default. It ends with the books, so that the budget and last year cover the same months. */
function periodsOf(report: ReportName, month: string): [name: string, days: Partial<Days>][] {
  const year = Number(month.slice(0, 4));
  const years = [year, year - 1].map((each): [string, Days] => [`All of ${each}`, fiscalYear(each)]);
  if (report === "payees" || report === "givers") return years;
  const quarter = Math.ceil(Number(month.slice(5)) / 3);
  const monthOf = (number: number): Days => daysOf(`${year}-${String(number).padStart(2, "0")}`);
  return [
    [`${year} so far`, { from: fiscalYear(year).from, to: daysOf(month).to }],
    [monthName(month), daysOf(month)],
    [`Q${quarter} ${year}`, { from: monthOf(quarter * 3 - 2).from, to: monthOf(quarter * 3).to }],
    ...years,
    ["All dates", {}],
  ];
}

const input = { ...ReportQuery.shape, dates: z.literal("all").optional() };

for (const name of ReportName.options) {
  const [at, title] = [pageOf(name), REPORT_TITLES[name]];
  page({ path: at, summary: title, input }, async (visit, given) => {
    const { read, href } = visit;
    const { dates, ...asked } = given;
    const { basis, fund } = asked;
    const periods = periodsOf(name, await latestMonth(visit));
    const isChosen = Boolean(dates ?? asked.from ?? asked.to ?? asked.year);
    const query = { ...asked, ...(!isChosen && periods[0]?.[1]) };
    const [report, funds, owner] = await Promise.all([
      read(REPORTS[name].json, query),
      read(listFunds, { limit: 500 }),
      ownerOf(visit),
    ]);
    const { from, to, tables, unsorted, notes } = report;
    const current = periods.find(([, days]) => (days.from ?? null) === from && (days.to ?? null) === to);
    const choices = { "": "All funds", ...Object.fromEntries(funds.items.map((each) => [each.key, each.name])) };
    const body = (
      <>
        <ReportTabs current={name} kept={given} />
        <Title owner={owner} title={title} about={[report.fund, periodName(report), basisName(report)]}>
          <a class="button" href={href(pathOf(REPORTS[name].csv), query)} download>
            Download CSV
          </a>
          <PrintButton />
        </Title>
        <div class="stack unprinted">
          <nav class="row filters" aria-label="Periods">
            {periods.map((period) => (
              <a
                class="button quiet"
                href={href(at, { basis, fund, ...period[1], dates: period[1].from ? null : "all" })}
                aria-current={period === current ? "true" : undefined}
              >
                {period[0]}
              </a>
            ))}
          </nav>
          <Filter at={at} button="Show">
            {name === "payees" ? (
              <Input label="Calendar year" type="number" name="year" min="1900" max="2199" value={to?.slice(0, 4)} />
            ) : (
              <>
                <input type="hidden" name="dates" value="all" />
                <Input label="From" type="date" name="from" value={from} />
                <Input label="To" type="date" name="to" value={to} />
              </>
            )}
            {(name === "activities" || name === "functional-expenses") && (
              <Select label="Basis" name="basis" choices={BASES} value={report.basis} />
            )}
            {funds.items.length > 0 && <Select label="Fund or program" name="fund" choices={choices} value={fund} />}
          </Filter>
        </div>
        <Unsorted unsorted={unsorted} />
        {name === "activities" && tables[0] && (
          <div class="tiles">
            <Outcome table={tables[0]} />
          </div>
        )}
        <Charts report={report} />
        {tables.map((table) => (
          <FigureTable table={table} />
        ))}
        {tables.length === 0 && (
          <Nothing>
            There is nothing to report for these dates.{" "}
            <span class="unprinted">
              Choose others, or <a href={href("/")}>send in statements and receipts</a>.
            </span>
          </Nothing>
        )}
        <Notes
          notes={[...notes, ...(unsorted.length === 0 && tables.length > 0 ? ["No bank row is unsorted."] : [])]}
        />
      </>
    );
    return { title, section: "Reports", body };
  });
}
