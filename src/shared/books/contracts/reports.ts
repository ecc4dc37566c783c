// Every report has one shape, so that one function can draw any of them, and one can write any as CSV or as text.

import { z } from "zod";
import { Cents, Currency } from "../../core/cents.ts";
import { PageQuery } from "../../core/page.ts";
import { CalendarDate } from "../../core/time.ts";
import { FunctionalClass } from "../../finance/contracts/directory.ts";
import { MonthKey } from "./months.ts";

export const ReportName = z.enum(["activities", "cash", "functional-expenses", "payees", "givers"]);
export type ReportName = z.infer<typeof ReportName>;

export const REPORT_TITLES: Record<ReportName, string> = {
  activities: "Statement of activities",
  cash: "Cash by account and fund",
  "functional-expenses": "Functional expenses",
  payees: "Payees' totals for Form 1099",
  givers: "Givers' totals",
};

export const CLASS_NAMES: Record<FunctionalClass, string> = {
  program: "Program services",
  management_and_general: "Management and general",
  fundraising: "Fundraising",
};

export const Basis = z.enum(["accrual", "cash"]);
export type Basis = z.infer<typeof Basis>;

const Year = z.coerce.number().int().min(1900).max(2199);

export const ReportQuery = z.object({
  from: CalendarDate.optional(),
  to: CalendarDate.optional(),
  year: Year.optional().describe("A calendar year, in place of `from` and `to`"),
  basis: Basis.optional().describe(
    "`accrual` counts an expense on its own date, and `cash` as it is paid. Cash, payees and givers are always `cash`",
  ),
  fund: z.string().min(1).max(200).optional().describe("Only this fund or program, by key or name"),
});
export type ReportQuery = z.infer<typeof ReportQuery>;

export const FigureQuery = ReportQuery.extend({
  report: ReportName,
  figure: z.string().min(1).max(1_000).describe("Which of the report's figures"),
});
export type FigureQuery = z.infer<typeof FigureQuery>;

export const FigureRowsQuery = FigureQuery.extend(PageQuery.shape);
export type FigureRowsQuery = z.infer<typeof FigureRowsQuery>;

export const Figure = z
  .object({
    amount_cents: z.int(),
    query: FigureQuery.describe("`GET /v1/reports/rows` with this query lists the rows that sum to it"),
  })
  .meta({ id: "Figure" });
export type Figure = z.infer<typeof Figure>;

export const ReportLine = z
  .object({
    key: z.string(),
    name: z.string(),
    note: z.string().nullable().describe("A few words to show beside the name"),
    figures: z.array(Figure.nullable()).describe("One for each column; null where there is none"),
  })
  .meta({ id: "ReportLine" });
export type ReportLine = z.infer<typeof ReportLine>;

export const ReportSection = z.object({
  key: z.string(),
  title: z.string(),
  rows: z.array(ReportLine),
  total: ReportLine.nullable(),
});
export type ReportSection = z.infer<typeof ReportSection>;

/**
 * The keys of each report's tables, with their sections and columns:
 * - `activities`: `income`, `expenses`; `actual`, and for a period `budget`, `variance` (if it has a budget), `last_year`.
 *   Where a restricted fund has money, `unrestricted` and `restricted` come before `actual`.
 * - `accounts`: `cash`, `debts`; and `funds`: `unrestricted`, `restricted`; both `opening`, `in`, `out`, `closing`,
 *   with `other` before `closing` where a line needs it to add up.
 * - `owed`: `bills`, `persons`; `owed`.
 * - `functional`: a section for each line of the form; `total`, the three functional classes, `unassigned`.
 * - `payees`: `review`, `below`, `other`; `direct`, `card`, `total`.
 * - `givers`: `named`, `unnamed`; `gifts`, `other`, `total`.
 */
export const ReportTable = z
  .object({
    key: z.string(),
    title: z.string(),
    currency: z.string().describe("Each currency has tables of its own"),
    columns: z.array(z.object({ key: z.string(), title: z.string() })),
    sections: z.array(ReportSection),
    total: ReportLine.nullable(),
  })
  .meta({ id: "ReportTable" });
export type ReportTable = z.infer<typeof ReportTable>;

export const Report = z
  .object({
    report: ReportName,
    title: z.string(),
    basis: Basis,
    from: CalendarDate.nullable(),
    to: CalendarDate.nullable(),
    fund: z.string().nullable().describe("The name of the one fund or program that it covers"),
    tables: z.array(ReportTable).describe("None where the period has no money"),
    unsorted: z
      .array(
        z.object({ currency: z.string(), count: z.int(), out_cents: z.int(), in_cents: z.int(), query: FigureQuery }),
      )
      .describe("Bank rows that are neither income nor expense yet. Their rows sum to `in_cents` less `out_cents`"),
    notes: z.array(z.string()).describe("What a reader should know, in sentences. The first gives the basis"),
  })
  .meta({ id: "Report" });
export type Report = z.infer<typeof Report>;

const Activity = z.object({ currency: z.string(), income_cents: z.int(), expense_cents: z.int() });

export const Activities = Report.extend({
  totals: z.array(Activity),
  by_month: z.array(Activity.extend({ month: z.string() })),
}).meta({ id: "Activities" });
export type Activities = z.infer<typeof Activities>;

export const FigureRow = z
  .object({
    kind: z.enum(["expense", "income", "transfer", "unsorted", "budget", "balance"]),
    date: z.string(),
    description: z.string(),
    party: z.string().nullable().describe("The payee's or the giver's name"),
    category: z.string().nullable().describe("Its name"),
    account: z.string().nullable().describe("Its name"),
    amount_cents: z.int().describe("What it adds to the figure"),
    expense_id: z.string().nullable(),
    row_id: z.string().nullable().describe("Of the bank row"),
    document_ids: z.array(z.string()).describe("Its papers. None for what a person typed"),
  })
  .meta({ id: "FigureRow" });
export type FigureRow = z.infer<typeof FigureRow>;

export const FigureRows = z
  .object({
    title: z.string().describe("The figure's line and column"),
    currency: z.string(),
    amount_cents: z.int().describe("The figure, which the rows of all the pages sum to"),
    items: z.array(FigureRow),
    next_cursor: z.string().nullable(),
  })
  .meta({ id: "FigureRows" });
export type FigureRows = z.infer<typeof FigureRows>;

export const BudgetYear = z
  .string()
  .regex(/^(19|2[01])\d\d(-(0[1-9]|1[0-2]))?$/, "expected a year, or a fiscal year's first month as YYYY-MM");

const Planned = Cents.refine((cents) => cents >= 0, "a budget is never negative");

export const BudgetChange = z
  .strictObject({
    currency: Currency.optional(),
    lines: z
      .array(
        z
          .strictObject({
            category: z.string().min(1).max(200).describe("A key or a name, of income or of expense"),
            amount_cents: Planned.nullable()
              .optional()
              .describe("For the year, spread evenly. Null takes the line out"),
            months: z.array(Planned).length(12).optional().describe("In its place: the cents of each month"),
          })
          .refine(
            ({ amount_cents, months }) => (amount_cents === undefined) !== (months === undefined),
            "give either amount_cents or months",
          ),
      )
      .max(1_000),
  })
  .meta({ id: "BudgetChange" });
export type BudgetChange = z.infer<typeof BudgetChange>;

export const Budget = z
  .object({
    months: z.array(z.string()).describe("Its twelve months"),
    currency: z.string(),
    lines: z
      .array(
        z.object({
          category: z.string(),
          name: z.string(),
          kind: z.enum(["income", "expense"]),
          amount_cents: z.int().nullable().describe("Null where the category has no budget"),
          months: z.array(z.int()),
        }),
      )
      .describe("One for each category"),
  })
  .meta({ id: "Budget" });
export type Budget = z.infer<typeof Budget>;

const Percent = z.number().min(0).max(100).multipleOf(0.01);

export const Shares = z.record(FunctionalClass, Percent);
export type Shares = z.infer<typeof Shares>;

export const AllocationChange = z
  .strictObject({
    line: z.string().min(1).max(3).nullable().optional().describe("Of Form 990, Part IX. Null is the usual one"),
    shares: z
      .partialRecord(FunctionalClass, Percent)
      .nullable()
      .optional()
      .describe("Percentages that come to 100. Null gives it all to the category's own class"),
    from: MonthKey.optional().describe("Its first month. Unless given, the one after the category's last closed month"),
  })
  .meta({ id: "AllocationChange" });
export type AllocationChange = z.infer<typeof AllocationChange>;

export const Allocation = z
  .object({
    category: z.string(),
    name: z.string(),
    line: z.string(),
    line_name: z.string(),
    shares: Shares,
    from: MonthKey.nullable(),
  })
  .meta({ id: "Allocation" });
export type Allocation = z.infer<typeof Allocation>;
