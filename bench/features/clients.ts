// The SDK, and the verifiers as an MCP client calls them.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { connect } from "../../src/sdk/index.ts";
import { addRun } from "../../src/shared/loop/operations.ts";
import { FINANCE_TOOLS } from "../../src/shared/mcp/tools.ts";
import { AGENT, casesOf, MONTH, many, words } from "./inputs.ts";
import type { Feature, Site } from "./site.ts";

export const declaredCalls = (): Feature[] => [
  ...Object.keys(connect(AGENT, { url: "http://127.0.0.1", token: "unused" })).map(
    (name): Feature => ({ via: "SDK", name }),
  ),
  ...FINANCE_TOOLS.map(({ name }): Feature => ({ via: "MCP", name })),
];

export async function useSdk({ api, instance, time, idle, seed, scale }: Site, round: number): Promise<void> {
  const input = words(seed, `reported ${round}`, 12);
  const [old, name] = [connect(AGENT, instance), `own-${round}`];
  await time({ via: "SDK", name: "wrapper" }, () => old.wrapper());
  await time({ via: "SDK", name: "report" }, () => old.report({ input, output: "YES", expected: "YES" }));
  await idle();

  const own = connect(name, instance);
  await time({ via: "SDK", name: "register" }, () => own.register({ wrapper: { system_message: "Answer." } }));
  const cases = casesOf(seed, name, 200 * scale);
  await time({ via: "SDK", name: "addCases", note: "all the cases" }, () => own.addCases(cases));
  const stop = new AbortController();
  const serving = own.serve(() => ({ output: "YES" }), { signal: stop.signal, concurrency: 1 });
  const run = (): Promise<unknown> => api.call(addRun, { agent: name }, { input, expected: "YES" });
  try {
    await run();
    await idle();
    await time({ via: "SDK", name: "serve", note: "one task" }, run);
  } finally {
    stop.abort();
    await serving;
  }
}

export async function useMcp({ instance, time, scale }: Site): Promise<void> {
  const calls = {
    verify_statement_totals: { rows: many(100 * scale, () => "-1.25"), total: -125 * scale },
    check_vendor_key: { description: "POS PURCHASE HARBOR SUPPLY #1042" },
    check_category: { category: "printing" },
    check_duplicates: { expense_date: `${MONTH}-12`, amount: "52.00", description: "Harbor Supply" },
  };
  const client = new Client({ name: "bench", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${instance.token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", instance.url), { requestInit }));
  try {
    await time({ via: "route", name: "POST /mcp", note: "tools/list" }, () => client.listTools());
    for (const [name, given] of Object.entries(calls)) {
      const { isError, content } = await time({ via: "MCP", name }, () => client.callTool({ name, arguments: given }));
      if (isError) throw new Error(`${name}: ${JSON.stringify(content)}`);
    }
  } finally {
    await client.close();
  }
}
