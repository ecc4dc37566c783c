// A report as it is read and printed. Outside a visit, as in a saved file, nothing in it is a link.

import { type Child, type PropsWithChildren, useContext } from "hono/jsx";
import type { Figure, Report, ReportLine, ReportTable } from "../../../../src/shared/books/contracts/reports.ts";
import { daysOf } from "../../../../src/shared/books/reconcile.ts";
import { Card, Empty, type Html } from "../parts/blocks.tsx";
import { count, day, money } from "../parts/words.ts";
import { type Query, VisitContext } from "../visit.ts";

export const ROWS_PAGE = "/reports/rows";

const LONG_MONTH = new Intl.DateTimeFormat("en-US", { month: "long", year: "numeric", timeZone: "UTC" });

export function periodName({ from, to }: { from?: string | null; to?: string | null }): string {
  if (!from || !to) return from ? `From ${day(from)}` : to ? `Up to ${day(to)}` : "All dates";
  const month = daysOf(from.slice(0, 7));
  return month.from === from && month.to === to ? LONG_MONTH.format(new Date(from)) : `${day(from)} to ${day(to)}`;
}

export const basisName = ({ basis }: Pick<Report, "basis">): string => `${basis === "cash" ? "Cash" : "Accrual"} basis`;

export function Link({
  to,
  query,
  children,
  ...rest
}: PropsWithChildren<{ to: string; query?: Query; class?: string }>): Html {
  const visit = useContext(VisitContext);
  return visit ? (
    <a href={visit.href(to, query)} {...rest}>
      {children}
    </a>
  ) : (
    <span {...rest}>{children}</span>
  );
}

export const Amount = ({ of, currency }: { of: Figure | null | undefined; currency?: string }): Html | null =>
  of ? (
    <Link to={ROWS_PAGE} query={of.query} class={of.amount_cents === 0 ? "amount faint" : "amount"}>
      {money(of.amount_cents, currency)}
    </Link>
  ) : null;

export const figureOf = (table: ReportTable, line: ReportLine | null | undefined, column: string): Figure | null =>
  line?.figures[table.columns.findIndex(({ key }) => key === column)] ?? null;

export const Title = ({
  owner,
  title,
  about,
  children,
}: PropsWithChildren<{ owner: string | null; title: string; about: Child[] }>): Html => (
  <div class="heading">
    <div>
      {owner && <p class="owner">{owner}</p>}
      <h1>{title}</h1>
      <p class="faint">{about.filter(Boolean).join(" · ")}</p>
    </div>
    <div class="row unprinted">{children}</div>
  </div>
);

/** The columns that answer a report's question. A phone shows that figure beside the name, and the others below. */
const MAIN = ["actual", "closing", "owed", "total"];

const Line = ({ line, look, columns }: { line: ReportLine; look: string; columns: ReportTable["columns"] }): Html => (
  <tr class={look}>
    <th scope="row">
      {line.name}
      {line.note && <span class="faint small">{line.note}</span>}
    </th>
    {columns.map(({ key, title }, at) => (
      <td class={MAIN.includes(key) ? "figure main" : "figure"} data-label={title}>
        <Amount of={line.figures[at]} />
      </td>
    ))}
  </tr>
);

export function FigureTable({ table, title = table.title }: { table: ReportTable; title?: string }): Html {
  const { columns, sections, total, currency } = table;
  return (
    <Card title={title}>
      <section class="scroll" aria-label={`${title}, in ${currency}`} tabindex={0}>
        <table class="statement">
          <thead>
            <tr>
              <th>In {currency}</th>
              {columns.map((column) => (
                <th class={MAIN.includes(column.key) ? "figure main" : "figure"}>{column.title}</th>
              ))}
            </tr>
          </thead>
          {sections.map((section) => (
            <tbody>
              <tr class="group">
                <th scope="rowgroup" colspan={columns.length + 1}>
                  <span>{section.title}</span>
                </th>
              </tr>
              {section.rows.map((line) => (
                <Line columns={columns} line={line} look="item" />
              ))}
              {section.total && (section.rows.length !== 1 || section.total.name !== "Total") && (
                <Line columns={columns} line={section.total} look="subtotal" />
              )}
            </tbody>
          ))}
          {total && (
            <tbody>
              <Line columns={columns} line={total} look="total" />
            </tbody>
          )}
        </table>
      </section>
    </Card>
  );
}

export const Nothing = ({ children }: PropsWithChildren): Html => (
  <Card>
    <Empty>{children}</Empty>
  </Card>
);

export const Unsorted = ({ unsorted }: Pick<Report, "unsorted">): Html => (
  <>
    {unsorted.map(({ currency, count: rows, out_cents, in_cents, query }) => (
      <p class="note doubt">
        <Link to={ROWS_PAGE} query={query}>
          {count(rows, "unsorted bank row")}
        </Link>
        , counted as neither income nor expense:{" "}
        {Object.entries({ out: out_cents, in: in_cents })
          .flatMap(([way, cents]) => (cents === 0 ? [] : `${money(cents, currency)} ${way}`))
          .join(" and ")}
        .
      </p>
    ))}
  </>
);

export const Notes = ({ notes }: { notes: string[] }): Html => (
  <ul class="plain faint small notes">
    {notes.map((note) => (
      <li>{note}</li>
    ))}
  </ul>
);
