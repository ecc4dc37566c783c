import { type Handler, handlerFor } from "../core/handler.ts";
import { jsonText } from "../core/http.ts";
import type { McpDeps } from "./contracts/deps.ts";
import * as ops from "./operations.ts";

const handle = handlerFor<McpDeps>();

export const handlers: Handler<McpDeps>[] = [
  handle(ops.callMcp, async (services, { request, read, query: { entity } }) => {
    const { createFinanceServer } = await import("./server.ts");
    const http = await import("@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js");
    const body = jsonText(await read());
    const books = services.books(entity);
    const transport = new http.WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await createFinanceServer(async (tool, input) => {
      // A tool passes over arguments that it does not know, and would answer this one from the wrong books.
      if ((Object(input).entity ?? entity) !== entity) {
        throw new Error(`These tools read the books of ${entity}. For others, connect with ?entity= or --entity.`);
      }
      return tool.run(books, input);
    }).connect(transport);
    // Every reply is JSON, so a caller need not accept an event stream, as the transport insists.
    const headers = new Headers(request.headers);
    headers.set("content-type", "application/json");
    headers.delete("content-length");
    headers.set("accept", "application/json, text/event-stream");
    return transport.handleRequest(new Request(request.url, { method: "POST", headers, body }));
  }),
];
