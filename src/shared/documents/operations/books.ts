import { z } from "zod";
import { Changed } from "../../books/contracts/editing.ts";
import { Entity, EntityKey, EntityQuery } from "../../books/contracts/entities.ts";
import {
  Attached,
  DateRange,
  ExpenseReport,
  Imported,
  NewReference,
  ReferenceAudit,
  Repaired,
} from "../../books/contracts/exchange.ts";
import { MonthKey } from "../../books/contracts/months.ts";
import { Basis } from "../../books/contracts/reports.ts";
import { Currency } from "../../core/cents.ts";
import { operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { DateOrder } from "../../core/time.ts";
import { Settings, SettingsChange } from "../../finance/contracts/directory.ts";

const RangeQuery = DateRange.extend(EntityQuery.shape);
const YearQuery = EntityQuery.extend({
  year: z.coerce.number().int().min(1900).max(2999).describe("The year in which the fiscal year starts"),
  start_month: z.coerce.number().int().min(1).max(12).default(1),
});

export const exportCsv = operation({
  route: "GET /v1/exports/expenses.csv",
  summary: "The expenses by date, as expenses.csv",
  description:
    "Each purchase is there once, paid or not. A line item's money is in `line_amount`, so `amount` sums rightly. Text that a spreadsheet would run or take for a number gets a `'` in front, which an import takes off. An import passes over `account`, `check_number`, `paid_on`, `owed` and `fund`.",
  roles: READERS,
  query: RangeQuery,
  replies: { 200: { description: "The file" } },
});

export const exportBeancount = operation({
  route: "GET /v1/exports/expenses.beancount",
  summary: "The books in double entry, with each account's balances asserted, for Beancount",
  description:
    "It is on the accrual basis. Beside your accounts and categories it has Liabilities:Owed (unpaid bills), Assets:Transfers (what is left there went to an account that the books lack), Assets:In-Transit (rows posted in the month after their date), Equity:Unsorted, Equity:Payments (cash or gift cards from no named account), Equity:Opening-Balances and Equity:Differences. A balance that the rows do not explain gets a flagged entry in the last, so that account, and not `bean-check`, shows whether the books agree with the bank.",
  roles: READERS,
  query: RangeQuery,
  replies: { 200: { description: "The file" } },
});

export const exportIncome = operation({
  ...exportCsv,
  route: "GET /v1/exports/income.csv",
  summary: "The income, with its givers, categories, funds and accounts",
  description: "It has each part of each deposit. Money in is positive.",
});

export const exportJournal = operation({
  ...exportCsv,
  route: "GET /v1/exports/journal.csv",
  summary: "The books in double entry, a posting on each line",
  description: "The entries and accounts are those of the Beancount export.",
});

export const getBoardPacket = operation({
  route: "GET /v1/months/{month}/packet",
  summary: "A month's board packet, as one HTML file that needs no server and prints well",
  roles: READERS,
  params: z.object({ month: MonthKey }),
  query: YearQuery.omit({ year: true }).extend({ basis: Basis.default("accrual") }),
  replies: { 200: { description: "The file" } },
});

export const exportYear = operation({
  route: "GET /v1/exports/year.zip",
  summary: "A fiscal year with its documents",
  description:
    "It has each document once, the four exports with references into the archive, `balances.csv`, `report.csv`, `missing.txt`, any `unsorted.txt`, and `reports/`. Its tables are all of one moment, and the books answer nothing else while they are read.",
  roles: READERS,
  query: YearQuery,
  replies: { 200: { description: "The archive" } },
});

export const getExpenseReport = operation({
  route: "GET /v1/reports/expenses",
  summary: "Spending by month, category and functional class",
  roles: READERS,
  query: RangeQuery,
  output: ExpenseReport,
  replies: { 200: "The sums, in each currency" },
});

export const getExpenseReportCsv = operation({
  route: "GET /v1/reports/expenses.csv",
  summary: "The rows of that report, as CSV",
  roles: READERS,
  query: RangeQuery,
  replies: { 200: { description: "The file" } },
});

const listed = (item: string, expected: string): z.ZodType<string[], string | undefined> =>
  z
    .string()
    .regex(new RegExp(`^(${item})(,(${item}))*$`), `expected ${expected}, with commas between`)
    .optional()
    .transform((text) => text?.split(",") ?? []);

const ImportQuery = EntityQuery.extend({
  dry_run: z.stringbool().default(false),
  date_order: DateOrder.optional().describe("Used where the file's own dates do not settle it"),
  currency: Currency.optional().describe("Of the rows that name none"),
  corrects: listed("\\d+:\\w+", "LINE:EXPENSE")
    .transform((pairs) =>
      pairs.map((pair) => pair.split(":")).map(([line, expense_id = ""]) => ({ line: Number(line), expense_id })),
    )
    .describe("Lines that correct an earlier import's expense, as LINE:EXPENSE with commas between"),
  new: listed("\\d+|all", "line numbers or all")
    .transform((lines) => lines.map((line) => (line === "all" ? line : Number(line))))
    .describe("Lines that are other purchases, however alike. `all` answers every open question so"),
});

export const importExpenses = operation({
  route: "POST /v1/imports",
  summary: "Import a table of expenses, whole or not at all",
  description:
    "The table is CSV or XLSX, with headings for a date and an amount. It may also have `vendor`, `description`, `category`, `currency` and the files `receipt_url`, `document_url`, `scanned_statement_url` and `moms_ledger`. Case, spaces and punctuation do not matter, usual names such as Payee, Memo and Total are known, and the reply lists the columns that were not used. `amount_cents` may stand for `amount`. Money spent is positive, `NULL` and `\\N` are empty, and a row with a `parent_id` is a line item of the row with that `id`. A row is known by its date, amount, currency, vendor and description, or by its id if Mazda exported it. One that differs in one field from a row that has gone from an earlier import of the same table corrects that expense. Where that is in doubt the answer is 409, naming the lines: send it again with `corrects` or `new`.",
  roles: ["treasurer"],
  query: ImportQuery,
  file: true,
  output: Imported.extend(Changed.shape),
  replies: { 200: "What was added, and what is left to do" },
});

export const importReferences = operation({
  route: "POST /v1/imports/references",
  summary: "Attach stored documents to expenses, never replacing a reference",
  roles: ["treasurer"],
  query: EntityQuery,
  input: z.strictObject({ references: z.array(NewReference).max(1_000) }),
  output: Changed.extend({ items: z.array(Attached) }),
  replies: { 200: "The result of each" },
});

export const auditReferences = operation({
  route: "POST /v1/audits/references",
  summary: "Start the audit that every reference resolves",
  description:
    "It also runs each day at 08:00 UTC. Uploading the same bytes again restores a dead reference. It lists each scan that is the receipt of several unrelated expenses.",
  roles: ["treasurer"],
  query: EntityQuery,
  output: z.object({ job_id: z.string() }),
  replies: { 202: "Queued" },
});

export const getReferenceAudit = operation({
  route: "GET /v1/audits/references",
  summary: "The latest finished audit",
  roles: READERS,
  query: EntityQuery,
  output: ReferenceAudit,
  replies: { 200: "What it found" },
});

export const repairSharedReceipt = operation({
  route: "POST /v1/repairs/shared-receipt",
  summary: "Move a statement that was filed as a receipt to document_url",
  roles: ["treasurer"],
  query: EntityQuery,
  input: z.strictObject({ document_id: z.string() }),
  output: Repaired.extend(Changed.shape),
  replies: { 200: "The expenses changed, and those left as they were" },
});

export const listEntities = operation({
  route: "GET /v1/entities",
  summary: "Every entity that has books here",
  roles: READERS,
  query: PageQuery,
  output: pageOf(Entity),
  replies: { 200: "A page of entities" },
});

export const putEntity = operation({
  route: "POST /v1/entities",
  summary: "Add an entity, or name one that exists",
  description:
    "Give the name that its paperwork prints: that name is never read as a vendor, and marks its own invoices and transfers. Documents that show it are read again.",
  roles: ["treasurer"],
  query: z.object({ only_new: z.stringbool().optional().describe("Refuse a key that is in use") }),
  input: Entity,
  output: Entity,
  replies: { 200: "The entity" },
});

export const setUp = operation({
  route: "PUT /v1/organisation",
  summary: "Name the organisation, and take the currency and the date order from its country",
  description: "Where both orders of day and month are in use, as in Canada, the date order stays unset.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: z.strictObject({
    name: Entity.shape.name,
    country: z.string().trim().toUpperCase().max(100).describe("Its ISO 3166 code, such as US"),
  }),
  output: Settings.extend({ name: z.string() }),
  replies: { 200: "The name, and the settings as they are now" },
});

export const deleteEntity = operation({
  route: "DELETE /v1/entities/{key}",
  summary: "Delete books that hold no expense, bank row or document, other than voided ones",
  description: "They must have no QuickBooks company. It cannot be undone.",
  roles: ["treasurer"],
  params: z.object({ key: EntityKey }),
  output: Entity,
  replies: { 200: "The entity that was deleted" },
});

export const getSettings = operation({
  route: "GET /v1/settings",
  summary: "The date order and the currency",
  roles: READERS,
  query: EntityQuery,
  output: Settings,
  replies: { 200: "`date_order` is null until it is set" },
});

export const changeSettings = operation({
  route: "PUT /v1/settings",
  summary: "Change the settings given, and read again the held documents and those whose dates they decide",
  description:
    "A date that a person gave is never changed, nor is a closed month. An import is not read again: undo it and import anew.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: SettingsChange,
  output: Settings.extend(Changed.shape),
  replies: { 200: "All the settings" },
});
