import { callMcp } from "../../shared/mcp/operations/mcp.ts";
import type { Answer } from "../../shared/mcp/tools.ts";
import { connect } from "../connect.ts";
import { booksCommand, type ServerOptions } from "../options.ts";

/** Finds the server at each call, so that it may start or restart after the MCP client has. */
async function forward(options: ServerOptions, name: string, input: unknown): Promise<Answer> {
  const message = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } };
  const { result, error } = await connect(options).call(callMcp, {}, message);
  return result?.structuredContent ?? { error: error?.message ?? "The server gave no result." };
}

export const mcp = booksCommand("mcp")
  .description("offer the finance verifiers to an MCP client over stdio")
  .action(async (options: ServerOptions): Promise<void> => {
    const { createFinanceServer } = await import("../../shared/mcp/server.ts");
    const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
    await createFinanceServer(({ name }, input) => forward(options, name, input)).connect(new StdioServerTransport());
  });
