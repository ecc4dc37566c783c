import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { SDK_PACKAGE, SDK_VERSION } from "../../src/executor/sdk/load.ts";
import type { Json } from "../support/server.ts";
import { CACHE } from "./install.ts";

export interface ModelTurn {
  /** The text of the first message: the task, its context, the working directory and the files' names. */
  prompt: string;
  cwd: string;
  /** The paths of the task's files. */
  files: string[];
  /** `Read`, `Glob`, `Grep`, and `mcp__mazda__NAME` for each offered tool. */
  tools: string[];
  /** Of every tool call so far, so its length says how far the run has come. */
  results: { text: string; is_error: boolean }[];
  body: Json;
  headers: IncomingHttpHeaders;
  /** Aborted when the SDK hangs up. */
  signal: AbortSignal;
}

/** The final text, a tool call, or an HTTP error. */
export type ModelMove =
  | string
  | { text: string; stop_reason: string }
  | { location: string }
  | { tool: string; input: object }
  | { status: number; type?: string; message?: string };

/** The folder that holds the real SDK, installed from npm the first time. */
export function sdkFolder() {
  const folder = join(CACHE, `claude-agent-sdk-${SDK_VERSION}`);
  // npm writes this last.
  if (!existsSync(join(folder, "package-lock.json"))) {
    const flags = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"];
    execFileSync("npm", ["install", ...flags, `${SDK_PACKAGE}@${SDK_VERSION}`], { stdio: "inherit" });
  }
  return folder;
}

const blocksOf = (content: Json): Json[] => (typeof content === "string" ? [{ text: content }] : (content ?? []));
const textOf = (content: Json) =>
  blocksOf(content)
    .map((block) => block.text ?? `[${block.type}]`)
    .join("\n")
    .replace(/<system-reminder>[\s\S]*?<\/system-reminder>/g, "")
    .trim();

function turnOf(body: Json, headers: IncomingHttpHeaders, signal: AbortSignal): ModelTurn {
  const prompt = textOf(body.messages[0].content);
  const last = (label: string) => [...prompt.matchAll(new RegExp(`^${label}: (.*)$`, "gm"))].at(-1)?.[1];
  const cwd = last("Working directory") ?? "";
  const files = (last("Files put there for this task")?.split(", ") ?? []).map((name) => join(cwd, name));
  const results = body.messages
    .flatMap((message: Json) => blocksOf(message.content))
    .filter((block: Json) => block.type === "tool_result")
    .map((block: Json) => ({ text: textOf(block.content), is_error: block.is_error === true }));
  return {
    prompt,
    cwd,
    files,
    tools: (body.tools ?? []).map(({ name }: Json) => name),
    results,
    body,
    headers,
    signal,
  };
}

/** Every reply counts 1,000 tokens in and 100 out. */
function reply(response: ServerResponse, model: string, move: ModelMove) {
  if (typeof move !== "string" && "status" in move) {
    const error = { type: move.type ?? "api_error", message: move.message ?? "scripted failure" };
    response.writeHead(move.status, { "content-type": "application/json" });
    return response.end(JSON.stringify({ type: "error", error }));
  }
  if (typeof move !== "string" && "location" in move) return response.writeHead(307, move).end();
  const id = randomUUID().replaceAll("-", "");
  const [content_block, delta, stop_reason] =
    typeof move === "string"
      ? [{ type: "text", text: "" }, { type: "text_delta", text: move }, "end_turn"]
      : "text" in move
        ? [{ type: "text", text: "" }, { type: "text_delta", text: move.text }, move.stop_reason]
        : [
            { type: "tool_use", id: `toolu_${id}`, name: move.tool, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(move.input) },
            "tool_use",
          ];
  const usage = { input_tokens: 1000, output_tokens: 1 };
  const events = {
    message_start: { message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage } },
    content_block_start: { index: 0, content_block },
    content_block_delta: { index: 0, delta },
    content_block_stop: { index: 0 },
    message_delta: { delta: { stop_reason }, usage: { output_tokens: 100 } },
    message_stop: {},
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const [type, data] of Object.entries(events)) {
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  }
  return response.end();
}

/** The real SDK on a scripted model. Give `variables` to `startServer`, `startExecutor` or `mazda executor`. */
export async function startLiveSdk(script: (turn: ModelTurn) => ModelMove | Promise<ModelMove>) {
  const folder = sdkFolder();
  const turns: ModelTurn[] = [];
  const server = createServer(async (request, response) => {
    if (request.url?.split("?")[0] !== "/v1/messages") return response.writeHead(404).end();
    const gone = new AbortController();
    response.on("close", () => response.writableEnded || gone.abort());
    try {
      const turn = turnOf(await json(request), request.headers, gone.signal);
      turns.push(turn);
      return reply(response, turn.body.model, await script(turn));
    } catch (error) {
      return reply(response, "", { status: 400, type: "invalid_request_error", message: `The script threw ${error}` });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    variables: {
      MAZDA_SDK_PATH: folder,
      MAZDA_ANTHROPIC_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      MAZDA_ANTHROPIC_KEY: "scripted-key",
    },
    turns,
    close: async () => server.close().closeAllConnections(),
  };
}
