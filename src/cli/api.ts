import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import { retryAfterSeconds } from "../shared/core/http.ts";
import {
  type Address,
  type Addressed,
  type Input,
  methodOf,
  type Operation,
  type Output,
  urlOf,
} from "../shared/core/operation.ts";
import type { Page } from "../shared/core/page.ts";
import { type Refused, refusalForTerminal } from "../shared/core/plain.ts";
import { messageOf } from "../shared/core/refusal.ts";
import { getStatus } from "../shared/work/operations.ts";
import { type Received, request } from "./request.ts";

export const POLL_MS = 100;
/** How long one request waits out a rate limit, in all. */
const LIMIT_PATIENCE_SECONDS = 300;

const RESENDS = 3;
const RESEND_MS = 500;

type AnyAddress = Record<string, unknown> | undefined;

type Content = { type: string; body: string | Uint8Array; key?: string };

export interface Connection {
  url: string;
  token: string;
  entity?: string;
}

/** The server's own answer that it will not do something, as opposed to no answer at all. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string | undefined;
  readonly retryAfterSeconds: number | null;

  constructor(response: Received, detail: string, code?: string) {
    super(detail);
    this.code = code;
    this.status = response.status;
    this.retryAfterSeconds = retryAfterSeconds(response.headers, new Date(), Number.POSITIVE_INFINITY);
  }
}

/** For `catch`, where there may be no such thing. */
export function unlessMissing(error: unknown): null {
  if (error instanceof ApiError && error.status === 404) return null;
  throw error;
}

type JsonSchema<Part> = Part extends { content: { "application/json": { schema: infer Schema } } } ? Schema : never;
type Declared<Schema> = Schema extends z.ZodType ? z.output<Schema> : Record<string, unknown>;

/** An operation's input, or the JSON form of a body that its handler reads. */
type Body<Op extends Operation> = Input<Op> | Declared<JsonSchema<Op["body"]>>;
/** Its output, or any other JSON that it declares for a status. */
type Answer<Op extends Operation> = Output<Op> | Declared<JsonSchema<Op["replies"][keyof Op["replies"]]>>;
type Names<Shape> = Shape extends unknown ? keyof Shape : never;
/** TypeScript looks for a field that the operation lacks only in a literal. This finds it in a variable too. */
type Known<Given, Shape> = {
  [Key in keyof Given]: Key extends Names<Shape> ? unknown : string extends Key ? unknown : never;
};
type Item<Op> = Output<Op> extends Page<infer Each> ? Each : never;

export interface Api {
  url: string;
  /** A POST is sent again if no answer comes, under one `key`, so that it is done once. */
  call<Op extends Operation, Given extends Body<Op> & Known<Given, Body<Op>>>(
    op: Op,
    ...given: Addressed<Op, [input?: Given, key?: string]>
  ): Promise<Answer<Op>>;
  /** Every page of a list. */
  list<Op extends Operation>(op: Op, ...address: Addressed<Op>): Promise<Item<Op>[]>;
  upload<Op extends Operation>(
    op: Op,
    address: Address<Op>,
    bytes: Uint8Array,
  ): Promise<{ status: number; body: Output<Op> }>;
  /** A file, as it arrives. */
  download<Op extends Operation>(op: Op, ...address: Addressed<Op>): Promise<AsyncIterable<Uint8Array>>;
  /** How much work is queued or running. */
  pending(): Promise<number>;
  /** Waits until there is none. */
  idle(): Promise<void>;
  /** Looks until there is something. Whether the server is idle is asked first, so that then what is seen is final. */
  until<Found>(look: (idle: boolean) => Promise<Found | null>): Promise<Found>;
}

/** A 429 comes before the server has done anything, so any request may be sent again. */
async function outwaitingLimits(send: () => Promise<Received>): Promise<Received> {
  for (let waited = 0; ; ) {
    const response = await send();
    if (response.status !== 429) return response;
    const seconds = retryAfterSeconds(response.headers, new Date(), Number.POSITIVE_INFINITY) ?? 1;
    waited += seconds;
    if (waited > LIMIT_PATIENCE_SECONDS) return response;
    response.body.destroy();
    await sleep(seconds * 1_000);
  }
}

/** The server's silence, after which a request may or may not have been done. */
export class NoAnswer extends Error {}

/** A refused connection carried nothing, so there is no answer to wait for. */
const neverSent = ({ cause }: NoAnswer): boolean => Object(cause).code === "ECONNREFUSED";

async function resending<Reply>(send: () => Promise<Reply>): Promise<Reply> {
  for (let resent = 0; ; resent++) {
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof NoAnswer) || resent === RESENDS || (resent === 0 && neverSent(error))) throw error;
      await sleep(RESEND_MS * 2 ** resent);
    }
  }
}

export function createApi({ url, token, entity }: Connection): Api {
  function noAnswer(cause: Error): never {
    throw new NoAnswer(`No answer from the server at ${url}: ${messageOf(cause)}`, { cause });
  }

  async function ask(op: Operation, address: AnyAddress, content?: Content): Promise<Received> {
    const [method, target] = [methodOf(op), url.replace(/\/$/, "") + urlOf(op, { entity, ...address })];
    const headers = {
      authorization: `Bearer ${token}`,
      ...(content && { "content-type": content.type }),
      ...(content?.key && { "idempotency-key": content.key }),
    };
    return outwaitingLimits(() => request(target, { method, headers, body: content?.body })).catch(noAnswer);
  }

  async function replyOf<Reply>(response: Received): Promise<{ status: number; body: Reply }> {
    const type = response.headers.get("content-type") ?? "";
    if (!type.includes("json")) {
      response.body.destroy();
      throw new ApiError(response, `${url} answered ${response.status}, and not in JSON.`);
    }
    const body = (await json(response.body).catch(noAnswer)) as Reply & Partial<Refused> & { code?: string };
    if (!response.ok) {
      const { detail = `${url} answered ${response.status}.`, errors, code } = body;
      throw new ApiError(response, refusalForTerminal({ detail, errors }), code);
    }
    return { status: response.status, body };
  }

  const send = async <Reply>(...sent: Parameters<typeof ask>): Promise<{ status: number; body: Reply }> =>
    replyOf(await ask(...sent));

  async function download(op: Operation, address?: AnyAddress): Promise<AsyncIterable<Uint8Array>> {
    const response = await ask(op, address);
    if (!response.ok) await replyOf(response);
    return response.body;
  }

  async function call<Reply>(op: Operation, address?: AnyAddress, input: unknown = {}, key?: string): Promise<Reply> {
    const method = methodOf(op);
    if (method === "GET" || method === "DELETE") return (await send<Reply>(op, address)).body;
    const content = { type: "application/json", body: JSON.stringify(input) };
    if (method !== "POST") return (await send<Reply>(op, address, content)).body;
    const keyed = { ...content, key: key ?? crypto.randomUUID() };
    return (await resending(() => send<Reply>(op, address, keyed))).body;
  }

  async function list<Item>(op: Operation, address?: AnyAddress): Promise<Item[]> {
    const items: Item[] = [];
    let cursor: string | undefined;
    do {
      const page: Page<Item> = await call(op, { ...address, limit: "1000", cursor });
      items.push(...page.items);
      cursor = page.next_cursor ?? undefined;
    } while (cursor);
    return items;
  }

  const pending = async (): Promise<number> => (await call<Output<typeof getStatus>>(getStatus)).pending;

  async function idle(): Promise<void> {
    while ((await pending()) > 0) await sleep(POLL_MS);
  }

  async function until<Found>(look: (idle: boolean) => Promise<Found | null>): Promise<Found> {
    for (;;) {
      const found = await look((await pending()) === 0);
      if (found !== null) return found;
      await sleep(POLL_MS);
    }
  }

  return {
    url: url.replace(/\/$/, ""),
    call,
    list,
    download,
    pending,
    idle,
    until,
    upload: (op, address, body) => send(op, address, { type: "application/octet-stream", body }),
  };
}
