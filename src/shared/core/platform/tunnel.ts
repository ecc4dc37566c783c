import { z } from "zod";
import { retryAfterSeconds } from "../http.ts";
import { OutageCode } from "../outage.ts";

/** Above the 20 s that the executor holds a request, and below the 100 s at which a tunnel cuts one. */
const TIMEOUT_MS = 60_000;
const LONGEST_WAIT_SECONDS = 300;

/** Cloudflare's own errors may be problem documents too, but they name a type. */
const OurProblem = z.object({
  type: z.literal("about:blank").optional(),
  detail: z.string(),
  code: OutageCode.optional().catch(undefined),
});
const Running = z.object({ status: z.literal("running") });

/** A Workers VPC binding. */
export interface Vpc {
  fetch(url: string, init: RequestInit): Promise<Response>;
}

export interface TunnelEnv {
  MAZDA_EXECUTOR_URL?: string;
  MAZDA_EXECUTOR_TOKEN?: string;
  MAZDA_TUNNEL_CLIENT_ID?: string;
  MAZDA_TUNNEL_CLIENT_SECRET?: string;
  PRIVATE_HOST?: Vpc;
}

export interface TunnelConfig {
  url: string;
  token: string;
  /** An Access service token. */
  client_id?: string;
  client_secret?: string;
  vpc?: Vpc;
  timeout_ms?: number;
}

/** The executor was not heard. It may have had the request all the same. */
export interface Down {
  outcome: "down";
  code: "no_executor";
  reason: string;
  retry_after_seconds: number;
  /** It may pass within seconds. Wrong credentials do not. */
  brief: boolean;
}

/** The executor's own "no". */
export interface Refused {
  outcome: "refused";
  status: number;
  detail: string;
  code?: OutageCode;
  retry_after_seconds: number | null;
}

export type Sent<Value> = { outcome: "answer"; value: Value } | { outcome: "running" } | Refused | Down;

export interface Message {
  path: string;
  body: string | Uint8Array<ArrayBuffer>;
  headers: Record<string, string>;
}

/** Gives undefined for an answer that is not the one expected. */
export type Reader<Value> = (response: Response) => Promise<Value | undefined>;

export const down = (cause: string, retry_after_seconds: number, brief = true): Down => ({
  outcome: "down",
  code: "no_executor",
  reason: `The executor is not working: ${cause}`,
  retry_after_seconds,
  brief,
});

const SERVICE_TOKEN =
  "Set MAZDA_TUNNEL_CLIENT_ID and MAZDA_TUNNEL_CLIENT_SECRET to an unexpired service token that a Service Auth policy admits.";
const NOT_OURS =
  "its answer was cut short, or came from something else, such as a sign-in page. Check MAZDA_EXECUTOR_URL, and that the executor is of this release.";
const NO_VPC =
  "the Workers VPC binding cannot reach it. Check that cloudflared (2025.7 or later, over QUIC) and the executor are running, and the VPC service's host and port.";

const CAUSES: Record<number, string> = {
  404: "nothing is routed to it (HTTP 404). Check MAZDA_EXECUTOR_URL against the hostname in cloudflared's ingress rules.",
  502: "the Tunnel is up, but nothing answers behind it (HTTP 502). Start the executor, on the port in cloudflared's ingress rule.",
  524: "Cloudflare stopped waiting for it (HTTP 524). See whether the private host is overloaded, and restart the executor if it hangs.",
  530: "the Tunnel is down (HTTP 530, error 1033). Check that the private host is on, and start cloudflared there.",
};

/** What a status means when the executor did not send it. */
function proxyFault(status: number, asked: number | null): Down {
  if (status >= 300 && status < 400) {
    return down(`its address redirects, as Cloudflare Access does to its sign-in page. ${SERVICE_TOKEN}`, asked ?? 60);
  }
  if (status === 401 || status === 403) {
    return down(`Cloudflare Access turned the request away (HTTP ${status}). ${SERVICE_TOKEN}`, asked ?? 60, false);
  }
  if (status < 300) return down(NOT_OURS, asked ?? 30);
  const other = `something in front of it answered HTTP ${status}. Check that it runs at MAZDA_EXECUTOR_URL.`;
  return down(CAUSES[status] ?? other, asked ?? 30);
}

export const json =
  <Value>(schema: z.ZodType<Value>): Reader<Value> =>
  async (response) =>
    schema.safeParse(await response.json()).data;

async function heard<Value>(response: Response, read: Reader<Value>): Promise<Sent<Value>> {
  const { status } = response;
  const asked = retryAfterSeconds(response.headers, new Date(), LONGEST_WAIT_SECONDS);
  if (status === 200) {
    const value = await read(response).catch(() => undefined);
    return value === undefined ? proxyFault(status, asked) : { outcome: "answer", value };
  }
  const body: unknown = await response.json().catch(() => null);
  if (status === 202 && Running.safeParse(body).success) return { outcome: "running" };
  const { detail, code } = OurProblem.safeParse(body).data ?? {};
  if (!detail) return proxyFault(status, asked);
  if (status !== 401) return { outcome: "refused", status, detail, code, retry_after_seconds: asked };
  return down("it refused the token. Give the Workers and the executor the same MAZDA_EXECUTOR_TOKEN.", 60, false);
}

/** One POST to the private host: directly, through Access, or over a VPC binding. It never throws. */
export async function send<Value>(config: TunnelConfig, message: Message, read: Reader<Value>): Promise<Sent<Value>> {
  const { token, client_id, client_secret, vpc } = config;
  const signal = AbortSignal.timeout(config.timeout_ms ?? TIMEOUT_MS);
  const url = config.url.replace(/\/$/, "") + message.path;
  const init: RequestInit = {
    method: "POST",
    headers: {
      ...message.headers,
      authorization: `Bearer ${token}`,
      ...(client_id && { "cf-access-client-id": client_id }),
      ...(client_secret && { "cf-access-client-secret": client_secret }),
    },
    body: message.body,
    // A followed redirect would hand the document and the tokens to an address that nobody configured.
    redirect: "manual",
    signal,
  };
  try {
    return await heard(await (vpc ? vpc.fetch(url, init) : fetch(url, init)), read);
  } catch {
    if (signal.aborted) return down("it did not answer in time. See whether the private host is overloaded.", 30);
    return down(vpc ? NO_VPC : "it cannot be reached. Check that it runs at MAZDA_EXECUTOR_URL.", 15);
  }
}

export function tunnelOf(env: TunnelEnv): TunnelConfig | null {
  if (!env.MAZDA_EXECUTOR_URL) return null;
  return {
    url: env.MAZDA_EXECUTOR_URL,
    token: env.MAZDA_EXECUTOR_TOKEN ?? "",
    client_id: env.MAZDA_TUNNEL_CLIENT_ID,
    client_secret: env.MAZDA_TUNNEL_CLIENT_SECRET,
    vpc: env.PRIVATE_HOST,
  };
}
