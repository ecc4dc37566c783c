import { z } from "zod";
import { Refusal } from "../../core/refusal.ts";
import type { Clock } from "../../core/time.ts";
import { type Intuit, IntuitFault, type Tokens } from "../contracts/intuit.ts";
import { companyApi } from "./company.ts";
import { ask, read } from "./http.ts";

export interface IntuitEnv {
  MAZDA_QUICKBOOKS_CLIENT_ID?: string;
  MAZDA_QUICKBOOKS_CLIENT_SECRET?: string;
  MAZDA_QUICKBOOKS_API_URL?: string;
  MAZDA_QUICKBOOKS_AUTHORIZE_URL?: string;
  MAZDA_QUICKBOOKS_TOKEN_URL?: string;
  MAZDA_QUICKBOOKS_REVOKE_URL?: string;
  MAZDA_QUICKBOOKS_REDIRECT_URL?: string;
}

const SCOPE = "com.intuit.quickbooks.accounting";

const Address = z.url().refine((text) => {
  const url = URL.parse(text);
  return url?.protocol === "https:" || /^http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/.test(url?.origin ?? "");
});
const Configuration = z.object({
  MAZDA_QUICKBOOKS_CLIENT_ID: z.string().regex(/^[!-~]+$/),
  MAZDA_QUICKBOOKS_CLIENT_SECRET: z.string().regex(/^[!-~]+$/),
  MAZDA_QUICKBOOKS_API_URL: Address,
  MAZDA_QUICKBOOKS_AUTHORIZE_URL: Address,
  MAZDA_QUICKBOOKS_TOKEN_URL: Address,
  MAZDA_QUICKBOOKS_REVOKE_URL: Address.optional(),
  MAZDA_QUICKBOOKS_REDIRECT_URL: Address.optional(),
});

const PRODUCTION = "quickbooks.api.intuit.com";
const NEEDS_PUBLIC_ADDRESS = `For a real company, Intuit sends the browser back only to an https address with a public name, and not to this computer. Add https://developer.intuit.com/v2/OAuth2Playground/RedirectUrl, or an https address of your own, to the app's redirect addresses at developer.intuit.com. Set MAZDA_QUICKBOOKS_REDIRECT_URL to it, and restart. Then connect, and paste the address that the browser ends on into the QuickBooks page, or give it to: mazda quickbooks --finish ADDRESS`;

function isPublic(address: string): boolean {
  const { protocol, hostname } = new URL(address);
  return protocol === "https:" && /\.[a-z][a-z0-9-]*$/.test(hostname) && !hostname.endsWith(".localhost");
}

const Granted = z.object({ access_token: z.string().min(1), refresh_token: z.string().min(1), expires_in: z.number() });
const Denied = z.object({ error: z.string().regex(/^[a-z_]{1,40}$/) });

/** Or what is wrong with the configuration, which repeats no value. */
export function configuredIntuit(env: IntuitEnv, clock: Clock): Intuit | string {
  const { data: config, error } = Configuration.safeParse(env);
  if (!config) {
    const names = [...new Set(error.issues.map(({ path }) => String(path[0])))];
    const addresses = names.some((name) => name.endsWith("_URL")) ? " An address must begin https://." : "";
    return `QuickBooks is not configured. Set ${names.join(", ")}.${addresses}`;
  }
  const { MAZDA_QUICKBOOKS_CLIENT_ID: client_id, MAZDA_QUICKBOOKS_TOKEN_URL: tokenUrl } = config;
  const authorization = `Basic ${btoa(`${client_id}:${config.MAZDA_QUICKBOOKS_CLIENT_SECRET}`)}`;
  const headers = { authorization, accept: "application/json" };

  async function grant(fields: Record<string, string>): Promise<Tokens> {
    const { status, body } = await ask(tokenUrl, { method: "POST", headers, body: new URLSearchParams(fields) });
    if (status === 200) {
      const { access_token, refresh_token, expires_in } = read(Granted, body);
      return { access: access_token, refresh: refresh_token, expires_at: clock.now().getTime() + expires_in * 1_000 };
    }
    const cause = Denied.safeParse(body).data?.error ?? `HTTP ${status}`;
    if (cause === "invalid_grant")
      throw new IntuitFault("lapsed", "Intuit no longer accepts the grant. Connect again.");
    throw new IntuitFault("refused", `Intuit gave no token (${cause}). Check the MAZDA_QUICKBOOKS_* variables.`);
  }

  return {
    redirectUri(ours) {
      const address = config.MAZDA_QUICKBOOKS_REDIRECT_URL ?? ours;
      const isProduction = new URL(config.MAZDA_QUICKBOOKS_API_URL).hostname === PRODUCTION;
      if (isProduction && !isPublic(address)) throw new Refusal(409, NEEDS_PUBLIC_ADDRESS);
      return address;
    },
    authorisationUrl(state, redirect_uri) {
      const url = new URL(config.MAZDA_QUICKBOOKS_AUTHORIZE_URL);
      const query = { client_id, response_type: "code", scope: SCOPE, redirect_uri, state };
      url.search = new URLSearchParams(query).toString();
      return url.href;
    },
    exchange: (code, redirect_uri) => grant({ grant_type: "authorization_code", code, redirect_uri }),
    renew: (refresh_token) => grant({ grant_type: "refresh_token", refresh_token }),
    async revoke(token) {
      const url = config.MAZDA_QUICKBOOKS_REVOKE_URL;
      if (!url) return false;
      const json = { ...headers, "content-type": "application/json" };
      const reply = await ask(url, { method: "POST", headers: json, body: JSON.stringify({ token }) }).catch(
        () => null,
      );
      return reply?.status === 200;
    },
    company: (realm, access_token) => companyApi(config.MAZDA_QUICKBOOKS_API_URL, realm, access_token),
  };
}
