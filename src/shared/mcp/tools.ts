import { z } from "zod";
import type { FinanceTool, ToolBooks } from "../books/contracts/books.ts";
import { CalendarDate } from "../core/time.ts";
import { verifyStatementTotals } from "../finance/statement/arithmetic/totals.ts";
import { indexVendors } from "../finance/vendors.ts";
import { checkCategory, checkVendorKey } from "../finance/verifiers.ts";
import { CategoryInput, DuplicatesInput, TotalsInput, VendorInput } from "./inputs.ts";

export type Answer = Record<string, unknown>;
export type { FinanceTool, ToolBooks };

const ISSUES_SHOWN = 5;
const ID_LIGHT = /^(.+)_(\d\d)_(\d\d)_(\d\d)_-?(\d{1,11})_(\d\d)$/;

function tool<Input extends z.ZodType>(
  name: string,
  description: string,
  input: Input,
  answer: (input: z.output<Input>, books: ToolBooks) => Promise<Answer>,
): FinanceTool {
  async function run(books: ToolBooks, given: unknown): Promise<Answer> {
    const result = input.safeParse(given ?? {});
    if (result.success) return answer(result.data, books);
    throw new Error(z.prettifyError({ issues: result.error.issues.slice(0, ISSUES_SHOWN) }));
  }
  return { name, description, input, run };
}

async function checkDuplicates(input: z.output<typeof DuplicatesInput>, books: ToolBooks): Promise<Answer> {
  const [, key, month, day, year, units, cents] = ID_LIGHT.exec(input.id_light ?? "") ?? [];
  const handle = CalendarDate.safeParse(`20${year}-${month}-${day}`).data;
  const date = input.expense_date ?? handle;
  const amount_cents = input.amount ?? (handle ? Number(`${units}${cents}`) : null);
  if (!date || amount_cents === null) {
    throw new Error("Give expense_date and amount, or an id_light such as elm_cafe_03_31_26_9_72.");
  }
  const { vendors, settings } = await books.directory();
  const { vendor_key } = checkVendorKey(indexVendors(vendors), input);
  const found = await books.lookUpDuplicates({
    handle: key && handle ? { vendor_key: key, date: handle, amount_cents: Number(`${units}${cents}`) } : null,
    date,
    amount_cents,
    vendor_key,
    name: input.description || key?.replaceAll("_", " ") || null,
    currency: input.currency ?? null,
    home_currency: settings.currency,
    number: input.receipt_number || null,
    time: input.time ?? null,
  });
  return { is_exact_duplicate: found.exact_duplicate_expense_id !== null, ...found };
}

export const FINANCE_TOOLS: readonly FinanceTool[] = [
  tool(
    "verify_statement_totals",
    "Whether rows or items add up to the printed total or balances, and the difference in cents. Money out is negative.",
    TotalsInput,
    async (query) => verifyStatementTotals(query),
  ),
  tool(
    "check_vendor_key",
    "Whether a vendor key, an id_light, or a printed name or bank description stands for a known vendor.",
    VendorInput,
    async (query, books) => checkVendorKey(indexVendors((await books.directory()).vendors), query),
  ),
  tool(
    "check_category",
    "Whether a category key exists, and agrees with the vendor's own category.",
    CategoryInput,
    async ({ vendor_key = null, category }, books) => checkCategory(await books.directory(), { vendor_key, category }),
  ),
  tool(
    "check_duplicates",
    "Whether the books have this expense already, or one with the same amount, a like vendor and a near date.",
    DuplicatesInput,
    checkDuplicates,
  ),
];
