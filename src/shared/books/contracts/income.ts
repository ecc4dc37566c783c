import { z } from "zod";
import { Cents } from "../../core/cents.ts";
import { PageQuery } from "../../core/page.ts";
import { CalendarDate } from "../../core/time.ts";
import { Gift, IncomePaperKind, RevenueLine } from "../../finance/contracts/income.ts";
import { Name } from "./editing.ts";
import { BankRow, CategoryBy, IncomeMark, MonthFilter } from "./expenses.ts";
import { Remembering } from "./lessons.ts";

/** In a filter: the income that has no category, giver or fund. */
export const NONE = "none";

const Filter = z.string().max(200).optional();

export const IncomeQuery = PageQuery.extend({
  month: MonthFilter.optional(),
  from: CalendarDate.optional(),
  to: CalendarDate.optional(),
  category: Filter.describe("A key, or `none`"),
  category_by: CategoryBy.optional(),
  giver: Filter.describe("A name or a key, or `none`"),
  fund: Filter.describe("A key, or `none`"),
});
export type IncomeQuery = z.infer<typeof IncomeQuery>;

export const IncomeEdit = z
  .strictObject({
    ...IncomeMark.shape,
    part: z.int().min(1).optional().describe("Of a deposit in parts, which one, from 1. All of them unless given"),
    ...Remembering.shape,
  })
  .meta({ id: "IncomeEdit" });
export type IncomeEdit = z.infer<typeof IncomeEdit>;

export const NewIncomeCategory = z
  .strictObject({ name: Name, line: RevenueLine.optional().describe("Of Form 990, Part VIII; 11 unless given") })
  .meta({ id: "NewIncomeCategory" });
export type NewIncomeCategory = z.infer<typeof NewIncomeCategory>;

export const FundKind = z.enum(["fund", "program"]);
export type FundKind = z.infer<typeof FundKind>;

export const Fund = z
  .object({
    key: z.string(),
    name: z.string(),
    kind: FundKind,
    restricted: z.boolean().describe("Its givers said what it may be spent on"),
    opening_cents: Cents.describe("What it held before anything in these books, in their own currency"),
  })
  .meta({ id: "Fund" });
export type Fund = z.infer<typeof Fund>;

export const ListedFund = Fund.extend({
  currency: z.string().describe("The books' own. Money in another is not in these sums"),
  income_cents: Cents,
  expense_cents: Cents.describe("Paid or owed"),
  balance_cents: Cents,
}).meta({ id: "ListedFund" });
export type ListedFund = z.infer<typeof ListedFund>;

export const FundEdit = z
  .strictObject({ ...Fund.omit({ key: true }).shape, name: Name })
  .partial()
  .meta({ id: "FundEdit" });
export type FundEdit = z.infer<typeof FundEdit>;

export const NewFund = FundEdit.extend({ name: Name }).meta({ id: "NewFund" });
export type NewFund = z.infer<typeof NewFund>;

export const PaperStatus = z
  .enum(["supports", "waiting", "doubtful"])
  .describe("`waiting`: no deposit fits. `doubtful`: a person is asked which deposit it is about");
export type PaperStatus = z.infer<typeof PaperStatus>;

export const IncomePaper = z
  .object({
    document_id: z.string(),
    kind: IncomePaperKind,
    date: CalendarDate.nullable(),
    currency: z.string(),
    total_cents: Cents,
    gifts: z
      .array(Gift)
      .describe("They sum to the total. Where those on the paper do not, it is one gift with no giver"),
    status: PaperStatus,
    row_id: z.string().nullable().describe("The deposit that it supports"),
    candidates: z.array(BankRow).describe("While it supports none: up to 20 deposits of its amount"),
  })
  .meta({ id: "IncomePaper" });
export type IncomePaper = z.infer<typeof IncomePaper>;

export const PAPER_NAMES: Record<IncomePaperKind, string> = {
  deposit_slip: "deposit slip",
  count_sheet: "count sheet",
  gift_notice: "gift notice",
};
