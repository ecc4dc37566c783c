import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { SDK_PACKAGE } from "../../src/executor/sdk/load.ts";
import type { Json } from "./server.ts";

export interface SdkRun {
  /** The task, its context, the working directory and the files' names. */
  prompt: string;
  cwd: string;
  /** What was in the working directory when the run began. */
  files: Record<string, Buffer>;
  /** The MCP tools, by their own names. */
  tools: { name: string; description: string; inputSchema: Json }[];
  options: Json;
  /** One at a time. */
  call(name: string, input: object): Promise<{ text: string; is_error: boolean }>;
  /** Aborted when the executor stops the run. */
  signal: AbortSignal;
}

/** Gives the final text, or fields of the SDK's result message. If it throws, the SDK has crashed. */
export type SdkScript = (run: SdkRun) => string | object | Promise<string | object>;

/** 1,000 tokens in and 100 out, for 4,500 microdollars. */
const RESULT = {
  type: "result",
  subtype: "success",
  is_error: false,
  total_cost_usd: 0.0045,
  modelUsage: { model: { inputTokens: 1000, outputTokens: 100, cacheReadInputTokens: 0, cacheCreationInputTokens: 0 } },
  permission_denials: [],
};

function installPackage() {
  const folder = mkdtempSync(join(tmpdir(), "mazda-sdk-"));
  const root = join(folder, "node_modules", SDK_PACKAGE);
  mkdirSync(root, { recursive: true });
  writeFileSync(join(root, "package.json"), JSON.stringify({ name: SDK_PACKAGE, main: "sdk.mjs" }));
  writeFileSync(join(root, "sdk.mjs"), `export * from ${JSON.stringify(new URL("sdk-package.ts", import.meta.url))};`);
  return folder;
}

const filesIn = (cwd: string) =>
  Object.fromEntries(
    readdirSync(cwd, { withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ name }) => [name, readFileSync(join(cwd, name))]),
  );

/**
 * A stand-in for the Claude Agent SDK. Give `variables` to `startServer`, `startExecutor` or `mazda executor`.
 * `messages` answers a script that calls the model.
 */
export async function startSdk(script: SdkScript, messages?: RequestListener) {
  const runs: SdkRun[] = [];
  const resumptions: ((reply: Json, response: ServerResponse) => void)[] = [];

  async function play({ prompt, options, tools }: Json, first: ServerResponse) {
    const stop = new AbortController();
    let waiting = first;
    const hold = (response: ServerResponse) => {
      waiting = response.on("close", () => response.writableEnded || stop.abort());
    };
    hold(first);
    const call: SdkRun["call"] = (name, input) =>
      new Promise((resolve) => {
        const count = resumptions.push((reply, response) => {
          hold(response);
          resolve({ text: reply.content[0].text, is_error: reply.isError });
        });
        waiting.end(JSON.stringify({ id: count - 1, call: { name, arguments: input } }));
      });
    try {
      const run = { prompt, cwd: options.cwd, files: filesIn(options.cwd), tools, options, call, signal: stop.signal };
      runs.push(run);
      const given = await script(run);
      waiting.end(
        JSON.stringify({ result: { ...RESULT, ...(typeof given === "string" ? { result: given } : given) } }),
      );
    } catch (error) {
      waiting.end(JSON.stringify({ crash: String(error) }));
    }
  }

  const server = createServer(async (request, response) => {
    if (messages && request.url === "/v1/messages") return messages(request, response);
    const body: Json = await json(request).catch(() => ({}));
    if (body.reply) resumptions[body.id]?.(body.reply, response);
    else if (body.options) await play(body, response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const folder = installPackage();
  return {
    variables: {
      MAZDA_SDK_PATH: folder,
      MAZDA_ANTHROPIC_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      MAZDA_ANTHROPIC_KEY: "stand-in-key",
    },
    runs,
    async close() {
      server.close().closeAllConnections();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
