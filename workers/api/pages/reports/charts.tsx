import { scaleBand, scaleLinear } from "d3-scale";
import type {
  Activities,
  Figure,
  Report,
  ReportName,
  ReportTable,
} from "../../../../src/shared/books/contracts/reports.ts";
import { Card, type Html } from "../parts/blocks.tsx";
import { money, monthName } from "../parts/words.ts";
import { Amount, figureOf } from "./sheet.tsx";

const [WIDTH, HEIGHT] = [440, 230];
const MARGIN = { top: 10, right: 4, bottom: 24, left: 44 };
const MOST_MONTHS = 24;
const MOST_LABELS = 12;
const MOST_BARS = 6;
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });

const after = (month: string, months: number): string =>
  new Date(Date.UTC(Number(month.slice(0, 4)), Number(month.slice(5)) - 1 + months)).toISOString().slice(0, 7);

function ByMonth({ sums }: { sums: Activities["by_month"] }): Html | null {
  const [first, last] = [sums[0], sums.at(-1)];
  if (!first || !last) return null;
  const months = Array.from({ length: MOST_MONTHS }, (_, at) => after(last.month, at + 1 - MOST_MONTHS)).filter(
    (month) => month >= first.month,
  );
  const shown = sums.filter(({ month }) => months.includes(month));
  const values = shown.flatMap(({ income_cents, expense_cents }) => [income_cents, expense_cents]);
  const x = scaleBand(months, [MARGIN.left, WIDTH - MARGIN.right]).padding(months.length < 4 ? 0.45 : 0.25);
  const y = scaleLinear([Math.min(0, ...values), Math.max(100, ...values)], [HEIGHT - MARGIN.bottom, MARGIN.top]).nice(
    4,
  );
  const half = x.bandwidth() / 2;
  const said = shown.map(
    (sum) => `${monthName(sum.month)}: income ${money(sum.income_cents)}, expenses ${money(sum.expense_cents)}.`,
  );
  const isCrowded = months.length > MOST_LABELS;
  return (
    <Card
      title={`By month, in ${first.currency}`}
      actions={
        <p class="legend small">
          <span class="in">Income</span>
          <span class="out">Expenses</span>
        </p>
      }
    >
      <svg class="chart" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={said.join(" ")}>
        {y.ticks(4).map((tick) => [
          <line class="grid" x1={MARGIN.left} x2={WIDTH - MARGIN.right} y1={y(tick)} y2={y(tick)} />,
          <text x={MARGIN.left - 6} y={y(tick) + 4} text-anchor="end">
            {COMPACT.format(tick / 100)}
          </text>,
        ])}
        {shown.map(({ month, income_cents, expense_cents }, place) => (
          <g>
            <title>{said[place]}</title>
            {[income_cents, expense_cents].map((cents, at) => (
              <rect
                class={at === 0 ? "in" : "out"}
                x={(x(month) ?? 0) + at * half}
                width={half - 1}
                y={y(Math.max(0, cents))}
                height={Math.abs(y(cents) - y(0))}
                rx="1.5"
              />
            ))}
          </g>
        ))}
        {months
          .filter((_, at) => !isCrowded || at % 4 === 0)
          .map((month) => (
            <text x={(x(month) ?? 0) + half} y={HEIGHT - 6} text-anchor="middle">
              {isCrowded ? monthName(month) : monthName(month).slice(0, 3)}
            </text>
          ))}
      </svg>
    </Card>
  );
}

type Bar = { name: string; figure: Figure | null; budget?: Figure | null };
const centsOf = (figure: Figure | null | undefined): number => figure?.amount_cents ?? 0;

/** The largest figures, each with a mark at its budget. */
function Bars({ title, bars, look }: { title: string; bars: Bar[]; look: "in" | "out" }): Html | null {
  const shown = bars
    .filter(({ figure }) => centsOf(figure) > 0)
    .sort((a, b) => centsOf(b.figure) - centsOf(a.figure))
    .slice(0, MOST_BARS);
  if (shown.length < 2) return null;
  const x = scaleLinear(
    [0, Math.max(...shown.flatMap(({ figure, budget }) => [centsOf(figure), centsOf(budget)]))],
    [0, 99],
  );
  const legend = shown.some(({ budget }) => budget) && (
    <p class="legend small">
      <span class="planned">Budget</span>
    </p>
  );
  return (
    <Card title={title} actions={legend}>
      <ul class="plain bars">
        {shown.map(({ name, figure, budget }) => (
          <li>
            <span class="loose">{name}</span>
            <span class="figure">
              <Amount of={figure} />
            </span>
            <svg aria-hidden="true">
              <rect class={look} height="100%" rx="3" width={`${x(centsOf(figure)).toFixed(1)}%`} />
              {budget && <rect class="planned" height="100%" width="3" x={`${x(centsOf(budget)).toFixed(1)}%`} />}
            </svg>
          </li>
        ))}
      </ul>
    </Card>
  );
}

const rowsOf = (table: ReportTable, column: string, section?: string): Bar[] =>
  table.sections
    .filter(({ key }) => key === (section ?? key))
    .flatMap(({ rows }) => rows)
    .map((line) => ({
      name: line.name,
      figure: figureOf(table, line, column),
      budget: figureOf(table, line, "budget"),
    }));

const totalsOf = (table: ReportTable): Bar[] =>
  table.columns.flatMap(({ key, title }) =>
    key === "total" ? [] : { name: title, figure: figureOf(table, table.total, key) },
  );

type Drawn = [title: string, bars: Bar[], look: "in" | "out"];

const BARS: Record<ReportName, (table: ReportTable) => Drawn[]> = {
  activities: (table) => [["Largest expenses", rowsOf(table, "actual", "expenses"), "out"]],
  cash: (table) =>
    table.key === "owed"
      ? [["Most owed", rowsOf(table, "owed"), "out"]]
      : [[`Cash ${table.title.toLowerCase()}`, rowsOf(table, "closing"), "in"]],
  "functional-expenses": (table) => [
    ["By function", totalsOf(table), "out"],
    ["Largest categories", rowsOf(table, "total"), "out"],
  ],
  payees: (table) => [["Paid the most", rowsOf(table, "total"), "out"]],
  givers: (table) => [["Gave the most", rowsOf(table, "gifts", "named"), "in"]],
};

/** Of the first currency, which is the books' own. */
export function Charts({ report }: { report: Report & Partial<Activities> }): Html | null {
  const currency = report.tables[0]?.currency;
  if (!currency) return null;
  const drawn = report.tables.filter((table) => table.currency === currency).flatMap(BARS[report.report]);
  return (
    <div class="charts">
      <ByMonth sums={(report.by_month ?? []).filter((sum) => sum.currency === currency)} />
      {drawn.map(([title, bars, look]) => (
        <Bars title={`${title}, in ${currency}`} bars={bars} look={look} />
      ))}
    </div>
  );
}

export const Headline = ({
  label,
  of,
  currency,
}: {
  label: string;
  of: Figure | null;
  currency: string;
}): Html | null =>
  of && (
    <div class="card tile">
      <strong>
        <Amount of={of} />
      </strong>
      <span class="faint small">
        {label}, {currency}
      </span>
    </div>
  );

/** Income, expenses and what they leave. */
export const Outcome = ({ table }: { table: ReportTable }): Html => (
  <>
    {[
      ...table.sections.map(({ title, total }) => [title, total] as const),
      [table.total?.name ?? "", table.total] as const,
    ].map(([label, line]) => (
      <Headline label={label} of={figureOf(table, line, "actual")} currency={table.currency} />
    ))}
  </>
);
