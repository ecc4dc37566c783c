import { z } from "zod";
import { Changed } from "../../books/contracts/editing.ts";
import { EntityQuery } from "../../books/contracts/entities.ts";
import { Attached, Imported, NewReference, ReferenceAudit, Repaired } from "../../books/contracts/exchange.ts";
import { Currency } from "../../core/cents.ts";
import { operation, READERS } from "../../core/operation.ts";
import { DateOrder } from "../../core/time.ts";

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
