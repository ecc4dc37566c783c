import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { messageOf } from "../core/refusal.ts";
import { type Answer, FINANCE_TOOLS, type FinanceTool } from "./tools.ts";

const reply = (answer: Answer): CallToolResult => ({
  content: [{ type: "text", text: JSON.stringify(answer) }],
  structuredContent: answer,
  isError: "error" in answer,
});

/** The SDK's `McpServer` would answer bad arguments with bare text, where callers rely on a structured `{error}`. */
export function createFinanceServer(call: (tool: FinanceTool, input: unknown) => Promise<Answer>): Server {
  const server = new Server({ name: "mazda-finance", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: FINANCE_TOOLS.map(({ name, description, input }) => ({
      name,
      description,
      inputSchema: z.toJSONSchema(input, { io: "input" }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const tool = FINANCE_TOOLS.find(({ name }) => name === params.name);
    if (!tool) return reply({ error: `There is no tool named "${params.name}".` });
    return reply(await call(tool, params.arguments).catch((error: unknown) => ({ error: messageOf(error) })));
  });
  return server;
}
