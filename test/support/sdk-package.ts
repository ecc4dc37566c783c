import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import type { Json } from "./server.ts";

/** The stand-in's `query`. It runs in the executor, which may be another process, and asks the test what to do next. */
export async function* query({ prompt, options }: Json) {
  const { abortController, mcpServers, ...plain } = options;
  const post = async (body: object): Promise<Json> => {
    const init = { method: "POST", body: JSON.stringify(body), signal: abortController.signal };
    return (await fetch(options.env.ANTHROPIC_BASE_URL, init)).json();
  };
  const client = new Client({ name: "stand-in", version: "1" });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await mcpServers.mazda.instance.connect(far);
  await client.connect(near);
  yield { type: "system", subtype: "init" };

  let next = await post({ prompt, options: plain, tools: (await client.listTools()).tools });
  while (next.call) {
    const reply = await client.callTool(next.call, undefined, { signal: abortController.signal });
    next = await post({ id: next.id, reply });
  }
  if (next.crash) throw new Error(next.crash);
  yield next.result;
  // As the real one does.
  if (next.result.is_error) throw new Error("Claude Code returned an error result.");
}
