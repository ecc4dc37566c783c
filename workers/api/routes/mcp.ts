import { z } from "@hono/zod-openapi";
import { EntityQuery, jsonReply, refusals, router } from "../router.ts";

export const mcp = router();

mcp.openapi(
  {
    method: "post",
    path: "/mcp",
    summary: "The four finance verifiers, over MCP's Streamable HTTP transport",
    request: { query: EntityQuery },
    // Not a zod schema: the transport checks the message, and answers a bad one in JSON-RPC's own terms.
    requestBody: { description: "A JSON-RPC message", content: { "application/json": { schema: { type: "object" } } } },
    responses: {
      200: jsonReply(z.looseObject({ jsonrpc: z.literal("2.0") }), "The JSON-RPC response"),
      202: { description: "A notification was taken" },
      ...refusals,
    },
  },
  async (c) => {
    const { createFinanceServer } = await import("../../../src/shared/mcp/server.ts");
    const http = await import("@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js");
    const { entity } = c.req.valid("query");
    const books = c.var.services.books(entity);
    const transport = new http.WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await createFinanceServer(async (tool, input) => {
      // A tool passes over arguments that it does not know, and would answer this one from the wrong books.
      if ((Object(input).entity ?? entity) !== entity) {
        throw new Error(`These tools read the books of ${entity}. For others, connect with ?entity= or --entity.`);
      }
      return tool.run(books, input);
    }).connect(transport);
    // Every reply is JSON, so a caller need not accept an event stream, as the transport insists.
    const headers = new Headers(c.req.raw.headers);
    headers.set("accept", "application/json, text/event-stream");
    return transport.handleRequest(new Request(c.req.raw, { headers }));
  },
);
