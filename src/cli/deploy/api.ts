// Cloudflare's API, for the few things that wrangler has no command for, with wrangler's own login.
import { z } from "zod";
import type { Wrangler } from "./wrangler.ts";

const Login = z.union([z.object({ token: z.string() }), z.object({ key: z.string(), email: z.string() })]);
const User = z.object({ accounts: z.array(z.object({ id: z.string() })) });
const Reply = z.object({
  success: z.boolean(),
  errors: z.array(z.object({ code: z.number(), message: z.string() })).nullish(),
  result: z.unknown(),
});

const NO_SUCH_WORKER = 10007;
const TIMEOUT_MS = 60_000;

/** Asks about one Worker. Gives null if there is none of that name. */
export type WorkersApi = (method: string, worker: string, path: string, body?: unknown) => Promise<unknown>;

async function accountId(wrangler: Wrangler): Promise<string> {
  const named = process.env.CLOUDFLARE_ACCOUNT_ID ?? process.env.CF_ACCOUNT_ID;
  if (named) return named;
  const [only, other] = User.parse(JSON.parse(await wrangler.run(["whoami", "--json"]))).accounts;
  if (!only || other) throw new Error("This login does not have exactly one account.");
  return only.id;
}

export async function workersApi(wrangler: Wrangler): Promise<WorkersApi> {
  const { CLOUDFLARE_API_BASE_URL, CF_API_BASE_URL } = process.env;
  const base = CLOUDFLARE_API_BASE_URL ?? CF_API_BASE_URL ?? "https://api.cloudflare.com/client/v4";
  const scripts = `${base}/accounts/${await accountId(wrangler)}/workers/scripts`;
  const login = Login.parse(JSON.parse(await wrangler.run(["auth", "token", "--json"])));
  const credentials: Record<string, string> =
    "token" in login
      ? { authorization: `Bearer ${login.token}` }
      : { "x-auth-key": login.key, "x-auth-email": login.email };

  return async (method, worker, path, body) => {
    const response = await fetch(`${scripts}/${worker}/${path}`, {
      method,
      headers: { ...credentials, "content-type": "application/json" },
      body: JSON.stringify(body),
      redirect: "error",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const reply = Reply.safeParse(await response.json().catch(() => null)).data;
    if (reply?.success) return reply.result ?? {};
    const errors = reply?.errors ?? [];
    if (errors.some(({ code }) => code === NO_SUCH_WORKER)) return null;
    const causes = errors.map(({ code, message }) => `${message} [code: ${code}]`);
    throw new Error([`Cloudflare answered ${response.status}.`, ...causes].join(" "));
  };
}
