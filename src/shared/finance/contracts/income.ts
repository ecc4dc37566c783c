import { z } from "zod";
import { Cents } from "../../core/cents.ts";

/** The lines of Form 990, Part VIII. */
export const RevenueLine = z.enum(["1a", "1b", "1c", "1d", "1e", "1f", "2", "3", "6a", "7a", "8a", "9a", "10a", "11"]);
export type RevenueLine = z.infer<typeof RevenueLine>;

export const REVENUE_LINES: Record<RevenueLine, string> = {
  "1a": "Federated campaigns",
  "1b": "Membership dues",
  "1c": "Gifts at fundraising events",
  "1d": "Related organisations",
  "1e": "Government grants",
  "1f": "Other contributions, gifts and grants",
  "2": "Program service revenue",
  "3": "Investment income",
  "6a": "Rents",
  "7a": "Sales of assets",
  "8a": "Income from fundraising events",
  "9a": "Gaming",
  "10a": "Sales of inventory",
  "11": "Other revenue",
};

/** Line 1 is what was given, as opposed to earned. */
export const isContribution = (line: RevenueLine): boolean => /^1[a-f]$/.test(line);

export const IncomeCategory = z
  .object({ key: z.string(), name: z.string(), line: RevenueLine.describe("Its line of Form 990, Part VIII") })
  .meta({ id: "IncomeCategory" });
export type IncomeCategory = z.infer<typeof IncomeCategory>;

export const Gift = z
  .object({
    amount_cents: Cents,
    giver: z.string().nullable(),
    fund: z.string().nullable(),
    category: z.string().nullable().describe("A guess from the paper's words"),
  })
  .meta({ id: "Gift" });
export type Gift = z.infer<typeof Gift>;

export const IncomePaperKind = z.enum(["deposit_slip", "count_sheet", "gift_notice"]);
export type IncomePaperKind = z.infer<typeof IncomePaperKind>;

/** What a paper about money that came in says. Its gifts' funds are as it prints them. */
export interface IncomePaperReading {
  kind: IncomePaperKind;
  /** None if it has no date, and two where nothing settles the order of day and month. */
  dates: string[];
  /** Null where it shows none. */
  currency: string | null;
  total_cents: number;
  /** What was left after a processor's fee, or after cash was taken. */
  net_cents: number | null;
  /** They sum to the total. Where those on the paper do not, it is one gift from nobody. */
  gifts: Gift[];
}
