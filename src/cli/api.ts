import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "../shared/core/page.ts";
import { messageOf } from "../shared/core/refusal.ts";
import { retryAfterSeconds } from "../shared/core/retry-after.ts";

export const POLL_MS = 100;
/** How long one request waits out a rate limit, in all. */
const LIMIT_PATIENCE_SECONDS = 300;

const RESENDS = 3;
const RESEND_MS = 500;

export type Query = Record<string, string | undefined>;

type Content = { type: string; body: string | Uint8Array; key?: string };

export interface Connection {
  url: string;
  token: string;
  entity?: string;
}

/** The server's own answer that it will not do something, as opposed to no answer at all. */
export class ApiError extends Error {
  readonly status: number;
  readonly retryAfterSeconds: number | null;

  constructor(response: Response, detail: string) {
    super(detail);
    this.status = response.status;
    this.retryAfterSeconds = retryAfterSeconds(response.headers, new Date(), Number.POSITIVE_INFINITY);
  }
}

export interface Api {
  url: string;
  get<Reply>(path: string, query?: Query): Promise<Reply>;
  /** Every page of a list. */
  list<Item>(path: string, query?: Query): Promise<Item[]>;
  /** It has an `Idempotency-Key`, a new one unless given, and is sent again if its answer is lost. */
  post<Reply>(path: string, body?: unknown, key?: string): Promise<Reply>;
  put<Reply>(path: string, body: unknown): Promise<Reply>;
  patch<Reply>(path: string, body: unknown): Promise<Reply>;
  delete<Reply>(path: string, query?: Query): Promise<Reply>;
  postFile<Reply>(path: string, bytes: Uint8Array, query: Query): Promise<{ status: number; body: Reply }>;
  /** A file, as it arrives. */
  download(path: string, query: Query): Promise<AsyncIterable<Uint8Array>>;
  /** How much work is queued or running. */
  pending(): Promise<number>;
  /** Waits until there is none. */
  idle(): Promise<void>;
}

/** A path whose variable parts stay one segment each, whatever the user typed. */
export const route = (parts: TemplateStringsArray, ...values: string[]): string =>
  String.raw(parts, ...values.map(encodeURIComponent));

/** A 429 comes before the server has done anything, so any request may be sent again. */
async function outwaitingLimits(send: () => Promise<Response>): Promise<Response> {
  for (let waited = 0; ; ) {
    const response = await send();
    if (response.status !== 429) return response;
    const seconds = retryAfterSeconds(response.headers, new Date(), Number.POSITIVE_INFINITY) ?? 1;
    waited += seconds;
    if (waited > LIMIT_PATIENCE_SECONDS) return response;
    await response.body?.cancel();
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
  function noAnswer(error: Error): never {
    const cause = error.cause ?? error;
    throw new NoAnswer(`No answer from the server at ${url}: ${messageOf(cause)}`, { cause });
  }

  async function request(method: string, path: string, query: Query, content?: Content): Promise<Response> {
    const target = new URL(url.replace(/\/$/, "") + path);
    for (const [name, value] of Object.entries({ entity, ...query })) {
      if (value !== undefined) target.searchParams.set(name, value);
    }
    const headers = {
      authorization: `Bearer ${token}`,
      ...(content && { "content-type": content.type }),
      ...(content?.key && { "idempotency-key": content.key }),
    };
    const init: RequestInit = { method, headers, body: content?.body, redirect: "error" };
    return outwaitingLimits(() => fetch(target, init)).catch(noAnswer);
  }

  async function replyOf<Reply>(response: Response): Promise<{ status: number; body: Reply }> {
    const type = response.headers.get("content-type") ?? "";
    if (!type.includes("json")) throw new ApiError(response, `${url} answered ${response.status}, and not in JSON.`);
    const body = (await response.json().catch(noAnswer)) as Reply & { detail?: string };
    if (!response.ok) throw new ApiError(response, body.detail ?? `${url} answered ${response.status}.`);
    return { status: response.status, body };
  }

  const send = async <Reply>(...sent: Parameters<typeof request>): Promise<{ status: number; body: Reply }> =>
    replyOf(await request(...sent));

  async function download(path: string, query: Query): Promise<AsyncIterable<Uint8Array>> {
    const response = await request("GET", path, query);
    if (!response.ok) await replyOf(response);
    if (!response.body) throw new ApiError(response, `${url} answered with no file.`);
    return response.body;
  }

  const get = async <Reply>(path: string, query: Query = {}): Promise<Reply> =>
    (await send<Reply>("GET", path, query)).body;

  const sendJson = async <Reply>(method: string, path: string, body: unknown, key?: string): Promise<Reply> =>
    (await send<Reply>(method, path, {}, { type: "application/json", body: JSON.stringify(body), key })).body;

  async function list<Item>(path: string, query: Query = {}): Promise<Item[]> {
    const items: Item[] = [];
    let cursor: string | undefined;
    do {
      const page: Page<Item> = await get(path, { ...query, limit: "1000", cursor });
      items.push(...page.items);
      cursor = page.next_cursor ?? undefined;
    } while (cursor);
    return items;
  }

  const pending = async (): Promise<number> => (await get<{ pending: number }>("/v1/status")).pending;

  async function idle(): Promise<void> {
    while ((await pending()) > 0) await sleep(POLL_MS);
  }

  return {
    url: url.replace(/\/$/, ""),
    get,
    list,
    download,
    pending,
    idle,
    post: (path, body = {}, key = randomUUID()) => resending(() => sendJson("POST", path, body, key)),
    put: (path, body) => sendJson("PUT", path, body),
    patch: (path, body) => sendJson("PATCH", path, body),
    delete: async <Reply>(path: string, query: Query = {}) => (await send<Reply>("DELETE", path, query)).body,
    postFile: (path, body, query) => send("POST", path, query, { type: "application/octet-stream", body }),
  };
}
