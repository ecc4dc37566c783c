import { randomUUID } from "node:crypto";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import {
  CallToolRequestSchema,
  CallToolResultSchema,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import type { Answerer, AskedCall, OfferedTool, ToolResult } from "../../shared/core/conversation.ts";
import { Outage } from "../../shared/core/outage.ts";
import { messageOf } from "../../shared/core/refusal.ts";
import type { Endpoint } from "../config.ts";
import { FREE } from "./outcome.ts";

export const MCP_SERVER = "mazda";

/** The SDK's own `tool()` wants a zod shape, and a caller's tools come as JSON Schema. */
export function offerTools(tools: OfferedTool[], answer: Answerer, giveUp: (error: unknown) => void): McpServer {
  const mcp = new McpServer({ name: MCP_SERVER, version: "1" }, { capabilities: { tools: {} } });
  mcp.server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ name, description, input_schema }) => ({
      name,
      description,
      inputSchema: { ...input_schema, type: "object" },
    })),
  }));
  mcp.server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: input = {} } }) => {
    const id = randomUUID();
    // The SDK prices a run only at its end. Left to it, a failure here would be one more tool result to work around.
    const results = await answer([{ id, name, input }], FREE).catch((error: unknown) => {
      giveUp(error);
      throw error;
    });
    const result = results.find(({ call_id }) => call_id === id);
    const text = result?.content ?? "The tool gave no result.";
    return { content: [{ type: "text", text }], isError: result?.is_error ?? true };
  });
  return mcp;
}

interface Verifiers extends AsyncDisposable {
  tools: OfferedTool[];
  answer: Answerer;
}

/** The tools of the api's `/mcp`. They are called from here, so that the SDK never holds the api's token. */
export async function connectVerifiers({ url, secret }: Endpoint, signal: AbortSignal): Promise<Verifiers> {
  const client = new Client({ name: "mazda-executor", version: "1" });
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: { authorization: `Bearer ${secret}` } },
    fetch: (address, init) => fetch(address, { ...init, redirect: "error" }),
  });
  async function down(error: unknown): Promise<never> {
    await client.close();
    const reason = `The verifiers at MAZDA_SDK_MCP_URL cannot be used: ${messageOf(error).slice(0, 300)}`;
    throw new Outage({ reason, retry_after_seconds: 30 });
  }
  async function call({ id, name, input }: AskedCall): Promise<ToolResult> {
    const reply = await client.callTool({ name, arguments: input as Record<string, unknown> }).catch(down);
    const { content, isError = false } = CallToolResultSchema.parse(reply);
    const texts = content.flatMap((part) => (part.type === "text" ? part.text : []));
    return { call_id: id, content: texts.join("\n"), is_error: isError };
  }
  await client.connect(transport, { signal }).catch(down);
  const { tools } = await client.listTools({}, { signal }).catch(down);
  return {
    tools: tools.map(({ name, description = "", inputSchema }) => ({ name, description, input_schema: inputSchema })),
    answer: (calls) => Promise.all(calls.map(call)),
    [Symbol.asyncDispose]: () => client.close(),
  };
}
