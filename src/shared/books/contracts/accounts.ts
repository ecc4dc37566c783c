import { z } from "zod";
import { Cents } from "../../core/cents.ts";
import { CalendarDate, isLikelyDate, UNLIKELY_YEAR } from "../../core/time.ts";

/** `person` is what is owed to someone who paid with her own money. */
export const AccountKind = z.enum(["checking", "savings", "card", "wallet", "cash", "person"]);
export type AccountKind = z.infer<typeof AccountKind>;

export const Days = z.object({ from: z.string(), to: z.string() });
export type Days = z.infer<typeof Days>;

export const Account = z
  .object({
    key: z.string().describe("The upload's `account` where one was given, else what its files call it"),
    name: z.string(),
    kind: AccountKind,
    currency: z.string(),
    balance_cents: Cents.nullable().describe("What is owed is negative. Null until a balance is printed or typed"),
    balance_on: CalendarDate.nullable(),
    periods: z.array(Days).describe("The runs of days that its statements cover"),
    statements: z.array(Days.extend({ document_id: z.string() })),
    typed_balances: z.array(z.object({ date: CalendarDate, balance_cents: Cents })),
  })
  .meta({ id: "Account" });
export type Account = z.infer<typeof Account>;

const AccountName = z.string().trim().min(1).max(200);

export const NewAccount = z.strictObject({ name: AccountName, kind: AccountKind }).meta({ id: "NewAccount" });
export type NewAccount = z.infer<typeof NewAccount>;

export const AccountEdit = NewAccount.partial().meta({ id: "AccountEdit" });
export type AccountEdit = z.infer<typeof AccountEdit>;

export const TypedBalance = z
  .strictObject({
    date: CalendarDate.describe("The balance is that at the end of this day"),
    balance_cents: Cents.nullable().optional().describe("Null forgets the one that was typed for this day"),
    owed_cents: Cents.optional().describe("In its place: what is owed, as a card's statement prints it"),
  })
  .refine(
    ({ balance_cents, owed_cents }) => (balance_cents === undefined) !== (owed_cents === undefined),
    "give either balance_cents or owed_cents",
  )
  .refine(({ date, balance_cents }) => balance_cents === null || isLikelyDate(date), {
    path: ["date"],
    error: UNLIKELY_YEAR,
  })
  .meta({ id: "TypedBalance" });
export type TypedBalance = z.infer<typeof TypedBalance>;
