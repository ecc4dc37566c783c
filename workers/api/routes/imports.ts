import { z } from "@hono/zod-openapi";
import { Changed } from "../../../src/shared/books/contracts/editing.ts";
import { Imported } from "../../../src/shared/books/contracts/exchange.ts";
import { Currency } from "../../../src/shared/core/cents.ts";
import { DateOrder } from "../../../src/shared/core/time.ts";
import { importTable } from "../../../src/shared/documents/exchange/import.ts";
import { sentWithOptions } from "../query.ts";
import { EntityQuery, jsonReply, refusals, router } from "../router.ts";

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

export const imports = router();

imports.openapi(
  {
    method: "post",
    path: "/v1/imports",
    summary: "Import a table of expenses, whole or not at all",
    request: { query: ImportQuery },
    requestBody: {
      description: "CSV or XLSX, as the whole body or as the one file of a form",
      content: { "application/octet-stream": { schema: { type: "string", format: "binary" } } },
    },
    responses: {
      200: jsonReply(Imported.extend(Changed.shape), "What was added, and what is left to do"),
      ...refusals,
    },
  },
  async (c) => {
    return c.json(await importTable(c.var.services, await sentWithOptions(c, ImportQuery), c.var.actor), 200);
  },
);
