import { on, once } from "node:events";
import WebSocket from "ws";
import { z } from "zod";
import { Outage } from "../../core/outage.ts";
import { Refusal } from "../../core/refusal.ts";
import { down, misconfigured, wrongToken } from "./faults.ts";

const COMMAND_MS = 30_000;
const MAX_FRAME_BYTES = 32_000_000;

export interface Address {
  url: string;
  token: string;
  /** For one command. The server answers nothing to a command that it does not understand. */
  timeout_ms?: number;
}

const Frame = z.looseObject({ type: z.string(), request_id: z.string().nullish() });
export type Frame = z.infer<typeof Frame>;

export interface Socket {
  send(frame: Frame): void;
  /** Every frame from now on. It throws an `Outage` when the socket closes, or the reason when `signal` aborts. */
  frames(signal: AbortSignal): AsyncIterable<Frame>;
  /** A long reply comes in parts, and each but the last has `done: false`. */
  askAll<Reply>(type: string, fields: object, reply: z.ZodType<Reply>): Promise<Reply[]>;
  ask<Reply>(type: string, fields: object, reply: z.ZodType<Reply>): Promise<Reply>;
  tell(type: string, fields: object): Promise<void>;
}

export function parsed<Shape>(shape: z.ZodType<Shape>, value: unknown): Shape {
  const result = shape.safeParse(value);
  if (result.success) return result.data;
  throw down(`Letta answered in a form that Mazda does not know. ${z.prettifyError(result.error)}`);
}

function frameOf(data: unknown): Frame {
  try {
    return Frame.parse(JSON.parse(String(data)));
  } catch {
    throw misconfigured("MAZDA_LETTA_URL is a WebSocket, but not that of Letta's App Server.");
  }
}

async function opened({ url, token, timeout_ms = COMMAND_MS }: Address): Promise<WebSocket> {
  const address = new URL(url);
  if (!address.pathname.endsWith("/ws")) address.pathname = `${address.pathname.replace(/\/$/, "")}/ws`;
  const ws = new WebSocket(address, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
    handshakeTimeout: timeout_ms,
    maxPayload: MAX_FRAME_BYTES,
  });
  let status: number | undefined;
  // An error with no listener would end the process. The close that follows it is what callers are told of.
  ws.on("error", () => null);
  ws.on("unexpected-response", (_request, response) => {
    status = response.statusCode;
    ws.terminate();
  });
  await once(ws, "open").catch(() => {
    if (status === 401 || status === 403) throw wrongToken();
    throw down(`Letta cannot be reached at MAZDA_LETTA_URL${status ? ` (HTTP ${status})` : ""}.`);
  });
  return ws;
}

function socketOn(ws: WebSocket, timeoutMs: number): Socket {
  const dropped = (): Outage => down("The connection to Letta was lost.");
  const send = (frame: Frame): void => ws.send(JSON.stringify(frame), () => null);
  let asked = 0;

  function frames(signal: AbortSignal): AsyncIterable<Frame> {
    if (ws.readyState !== WebSocket.OPEN) throw dropped();
    signal.throwIfAborted();
    // Listening begins here and not at the first `next`, or what comes between the two would be missed.
    const messages = on(ws, "message", { signal, close: ["close"] });
    return (async function* (): AsyncGenerator<Frame> {
      try {
        for await (const [data] of messages) yield frameOf(data);
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof Outage) throw error;
      }
      throw dropped();
    })();
  }

  async function askAll<Reply>(type: string, fields: object, reply: z.ZodType<Reply>): Promise<Reply[]> {
    const request_id = `mazda-${++asked}`;
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(down(`Letta did not answer ${type} in time.`)), timeoutMs);
    const parts: Reply[] = [];
    try {
      const coming = frames(late.signal);
      send({ ...fields, type, request_id });
      for await (const frame of coming) {
        if (frame.request_id !== request_id) continue;
        if (frame.success === false) {
          const gone = /^Agent .* not found$/s.test(String(frame.error));
          throw new Refusal(gone ? 404 : 422, `Letta refused ${type}: ${frame.error}`);
        }
        parts.push(parsed(reply, frame));
        if (frame.done !== false) break;
      }
      return parts;
    } finally {
      clearTimeout(timer);
    }
  }

  return {
    send,
    frames,
    askAll,
    ask: async (type, fields, reply) => parsed(reply, (await askAll(type, fields, Frame))[0]),
    tell: async (type, fields) => void (await askAll(type, fields, Frame)),
  };
}

/** Each piece of work has a socket of its own: the server cancels a socket's turn when it closes, and no other's. */
export async function withSocket<Result>(address: Address, work: (socket: Socket) => Promise<Result>): Promise<Result> {
  const ws = await opened(address);
  try {
    return await work(socketOn(ws, address.timeout_ms ?? COMMAND_MS));
  } finally {
    ws.close();
  }
}
