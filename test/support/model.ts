import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Json } from "./caller.ts";

export interface Asked {
  system: string;
  user: string;
  body: Json;
}

/** Text, a whole assistant message, or an HTTP failure. */
export type Scripted =
  string | { message: Json; finish_reason?: string } | { status: number; headers?: Record<string, string> };

const textOf = (content: Json): string =>
  typeof content === "string" ? content : (content ?? []).map((part: Json) => part.text ?? "").join("");

/** A connection that is cut, or a 200 with this for its whole body. */
export type Broken = { cut: true } | { raw: Json };

/** A scripted OpenAI-compatible model on loopback. Set `script` to change what it answers. */
export async function startModel(script: (asked: Asked) => Scripted | Broken | Promise<Scripted> = () => "") {
  const calls: Asked[] = [];
  const server = createServer(async (request, response) => {
    if (request.method === "HEAD") return void response.end();
    const body: Json = await json(request);
    const said = (role: string) => textOf(body.messages.findLast((message: Json) => message.role === role)?.content);
    const asked = { system: said("system"), user: said("user"), body };
    calls.push(asked);
    const reply = await model.script(asked);
    response.setHeader("content-type", "application/json");
    if (typeof reply !== "string" && "cut" in reply) return void request.socket.destroy();
    if (typeof reply !== "string" && "raw" in reply) return void response.end(JSON.stringify(reply.raw));
    if (typeof reply !== "string" && "status" in reply) {
      response.writeHead(reply.status, reply.headers).end(JSON.stringify({ error: { message: "Scripted failure." } }));
      return;
    }
    const message = { role: "assistant", ...(typeof reply === "string" ? { content: reply } : reply.message) };
    const tokens = (value: unknown) => Math.ceil(JSON.stringify(value).length / 4);
    const usage = model.usage ?? { prompt_tokens: tokens(body.messages), completion_tokens: tokens(message) };
    const given = typeof reply === "string" ? undefined : reply.finish_reason;
    const finish_reason = given ?? (message.tool_calls ? "tool_calls" : "stop");
    response.end(
      JSON.stringify({ id: "reply", model: body.model, choices: [{ index: 0, message, finish_reason }], usage }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const model = {
    script,
    calls,
    /** What each reply says that it used, in place of a count of its characters. */
    usage: null as object | null,
    variables: { MAZDA_MODEL_URL: url, MAZDA_MODEL_KEY: "test-key", MAZDA_MODEL: "scripted" },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  return model;
}
