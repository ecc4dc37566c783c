import { z } from "zod";
import { EntityQuery } from "../books/contracts/entities.ts";
import { operation } from "../core/operation.ts";

export const callMcp = operation({
  route: "POST /mcp",
  onFullDisk: true,
  replyNotKept: true,
  summary: "The four finance verifiers, over MCP's Streamable HTTP transport",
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
