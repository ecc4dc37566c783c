import { z } from "zod";
import { EntityQuery } from "../books/contracts/entities.ts";
import { operation } from "../core/operation.ts";

export const callMcp = operation({
  route: "POST /mcp",
  onFullDisk: true,
  replyNotKept: true,
  summary: "The four finance verifiers, over MCP's Streamable HTTP transport",
  description:
    'It is stateless, and `mazda mcp` offers the same over stdio. An answer is both `structuredContent` and JSON text. A tool that could not look answers `{error}` with `isError`, which never means "no match". `difference_cents` is the computed figure less the printed one. For `check_duplicates` money spent is positive, a near date is within 3 days, and another `currency`, `receipt_number` or `time` tells two purchases apart.\n\n' +
    "`tools/list` gives each tool's arguments. An amount is in currency units, or in cents under a name that ends in `_cents`. The answers are `{adds_up, difference_cents, checks}` for `verify_statement_totals`, `{recognized, vendor_key, matched_by}` for `check_vendor_key`, `{exists, agrees, vendor_category}` for `check_category`, and `{is_exact_duplicate, exact_duplicate_expense_id, fuzzy_duplicate_expense_id}` for `check_duplicates`.",
  roles: ["agent", "trainer", "treasurer"],
  query: EntityQuery,
  body: { description: "A JSON-RPC message", content: { "application/json": { schema: { type: "object" } } } },
  output: z.looseObject({
    jsonrpc: z.literal("2.0"),
    result: z.looseObject({ structuredContent: z.record(z.string(), z.unknown()).optional() }).optional(),
    error: z.looseObject({ message: z.string() }).optional(),
  }),
  replies: { 200: "The JSON-RPC response", 202: { description: "A notification was taken" } },
});
