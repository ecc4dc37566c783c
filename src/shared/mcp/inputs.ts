import { z } from "zod";
import { Currency } from "../core/cents.ts";
import { parseAmount } from "../core/money.ts";
import { CalendarDate } from "../core/time.ts";
import { MAX_STATEMENT_ROWS } from "../finance/contracts/statement.ts";

const MAX_CENTS = 1e13;
const Text = z.string().max(1_000).nullish();

const Units = z
  .union([z.number(), z.string().max(40)])
  .describe('In currency units, such as 12.5 or "12.50"')
  .transform((amount, context) => {
    // A program's bare "12.500" is twelve and a half.
    const cents = parseAmount(amount, /^-?[\d.]+$/.test(String(amount)) ? "." : "typed");
    if (cents === null) context.addIssue({ code: "custom", message: `"${amount}" is not an amount in whole cents` });
    return cents ?? z.NEVER;
  });
const Cents = z.int().min(-MAX_CENTS).max(MAX_CENTS);

const Row = z.union(
  [
    Units,
    z.object({ amount_cents: Cents }).transform((row) => row.amount_cents),
    z.object({ amount: Units }).transform((row) => row.amount),
  ],
  { error: "expected an amount in whole cents, or an object with amount or amount_cents" },
);
const Rows = z.array(Row).max(MAX_STATEMENT_ROWS).nullish();

/** Each printed figure, by the names that it is taken under. Every name may also end in `_cents`. */
const FIGURES = {
  total: ["total", "printed_total", "expected_total", "statement_total"],
  opening: ["opening_balance", "opening"],
  closing: ["closing_balance", "closing"],
  money_in: ["money_in", "total_deposits", "total_credits"],
  money_out: ["money_out", "total_withdrawals", "total_debits"],
};
type Figure = keyof typeof FIGURES;

const figureFields = Object.values(FIGURES)
  .flat()
  .flatMap((name) => [
    [name, Units.nullish()],
    [`${name}_cents`, Cents.nullish()],
  ]);

export const TotalsInput = z
  .object({ rows: Rows, transactions: Rows, items: Rows })
  .extend(Object.fromEntries(figureFields) as Record<never, never>)
  .transform((input, context) => {
    const refuse = (message: string): void => context.addIssue({ code: "custom", message });
    const figure = (which: Figure): number | null => {
      const names = FIGURES[which].flatMap((name) => [name, `${name}_cents`]);
      const given = Object.entries(input).flatMap(([name, cents]) =>
        names.includes(name) && typeof cents === "number" ? [cents] : [],
      );
      if (new Set(given).size > 1) refuse(`${which} is given twice, with different amounts`);
      return given[0] ?? null;
    };
    const lists = [input.rows, input.transactions, input.items].filter((list) => Array.isArray(list));
    if (lists.length !== 1) refuse("Give one of rows, transactions or items");
    return {
      amounts_cents: lists[0] ?? [],
      total_cents: figure("total"),
      opening_cents: figure("opening"),
      closing_cents: figure("closing"),
      money_in_cents: figure("money_in"),
      money_out_cents: figure("money_out"),
    };
  });

export const VendorInput = z
  .object({ id_light: Text, description: Text, vendor_key: Text })
  .refine((query) => Object.values(query).some(Boolean), "Give id_light, description or vendor_key");

export const CategoryInput = z.object({ vendor_key: Text, category: z.string().min(1).max(1_000) });

export const DuplicatesInput = z.object({
  id_light: Text,
  expense_date: CalendarDate.nullish(),
  amount: Units.nullish(),
  description: Text,
  currency: Currency.nullish(),
  receipt_number: Text,
  time: z
    .string()
    .regex(/^(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?$/, "expected a time such as 14:05")
    .nullish(),
});
