import { z } from "zod";
import type { ModelRequest, ToolCall } from "../../contracts/model.ts";
import type { Tokens } from "./prices.ts";

export interface Endpoint {
  url: string;
  key: string | null;
  model: string;
}

/** A request as it goes out, after whatever its service refused has been left out. */
export interface Sending extends ModelRequest {
  max_output_tokens: number;
  /** OpenAI's reasoning models refuse `max_tokens`, which is the only name that many other servers know. */
  newer_bound?: boolean;
}

export interface Said {
  text: string;
  tool_calls: ToolCall[];
  /** Null when the service did not count them. */
  tokens: Tokens | null;
}

/** All that differs between two APIs. */
export interface Dialect {
  /** The variables to check when the key or the address is refused. */
  variables: { url: string; key: string };
  /** One attempt. Throws the client library's error, which has the `status` and `headers` of any reply. */
  send(endpoint: Endpoint, request: Sending, signal: AbortSignal): Promise<Response>;
  /** Null when the body is not a reply of this API. */
  read(body: unknown): Said | null;
}

export const Count = z.int().min(0).max(1_000_000_000);

/**
 * Options that both client libraries take. They add headers from the environment, and no option stops that, so the
 * headers are replaced here. A redirect is not followed: it would carry the key and the document to another address.
 */
export const clientOptions = (
  { url, key }: Endpoint,
  headers: Record<string, string>,
  signal: AbortSignal,
): { baseURL: string; apiKey: string; maxRetries: 0; timeout: number; logLevel: "off"; fetch: typeof fetch } => ({
  baseURL: url,
  // With no key of their own the libraries would look for one.
  apiKey: key ?? "none",
  maxRetries: 0,
  // The signal is the timeout: it covers the reply's body too.
  timeout: 3_600_000,
  logLevel: "off",
  fetch: (target, init) =>
    fetch(target, {
      method: init?.method,
      body: init?.body,
      headers: { accept: "application/json", "content-type": "application/json", "user-agent": "mazda", ...headers },
      redirect: "manual",
      signal,
    }),
});
