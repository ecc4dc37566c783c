import { z } from "zod";
import { retryAfterSeconds } from "../../core/http.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Clock } from "../../core/time.ts";
import { type CompanyApi, type Intuit, IntuitFault, type LivePurchase, type Tokens } from "../contracts/intuit.ts";
import { Purchase, purchaseRow, SOURCES } from "./rows.ts";

const TIMEOUT_MS = 30_000;
/** The throttle counts requests by the minute. */
const THROTTLED_SECONDS = 60;
const LONGEST_WAIT_SECONDS = 3_600;

interface Reply {
  status: number;
  /** Undefined when it is not JSON. */
  body: unknown;
}

/** Gives any answer that a second try would not change. */
export async function ask(url: string | URL, init: RequestInit): Promise<Reply> {
  // A followed redirect would hand a token to an address that nobody configured.
  const response = await fetch(url, { ...init, redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(
    () => Promise.reject(new IntuitFault("unavailable", "QuickBooks did not answer.")),
  );
  const { status, headers } = response;
  const body = await response.json().catch(() => undefined);
  if (status === 429) {
    const seconds = retryAfterSeconds(headers, new Date(), LONGEST_WAIT_SECONDS) ?? THROTTLED_SECONDS;
    throw new IntuitFault("unavailable", "QuickBooks asks for fewer requests (HTTP 429).", seconds);
  }
  if (status >= 500 || status === 408) throw new IntuitFault("unavailable", `QuickBooks answered HTTP ${status}.`);
  return { status, body };
}

/** An answer that was cut off looks like any other that cannot be read, so neither shows that a write failed. */
export function read<Schema extends z.ZodType>(schema: Schema, body: unknown): z.output<Schema> {
  const result = schema.safeParse(body);
  if (!result.success) throw new IntuitFault("unavailable", "QuickBooks gave an answer that cannot be read.");
  return result.data;
}

const Faulty = z.object({
  Fault: z.object({
    type: z.string().optional(),
    Error: z.array(z.object({ code: z.coerce.string(), Message: z.string(), Detail: z.string() }).partial()),
  }),
});
const AnyFaulty = z.union([Faulty, z.object({ QueryResponse: Faulty }).transform((body) => body.QueryResponse)]);

const CLOSED = "Its period is closed in QuickBooks. Reopen the period there, or change the purchase by hand.";

/** A fault may come with any status, 200 included. */
function faultIn({ status, body }: Reply): IntuitFault | null {
  if (status === 401) return new IntuitFault("unauthorised", "QuickBooks does not accept the connection (HTTP 401).");
  const fault = AnyFaulty.safeParse(body).data?.Fault;
  if (!fault) return status === 200 ? null : new IntuitFault("refused", `QuickBooks answered HTTP ${status}.`);
  const { code = "unnumbered", Message, Detail } = fault.Error[0] ?? {};
  if (code === "5010") return new IntuitFault("stale", "Someone is changing the purchase in QuickBooks.");
  if (code === "6200" || code === "6210") return new IntuitFault("refused", CLOSED);
  // 600 is a request id that it has seen, so the first request with it may yet go through.
  const passing = code === "600" || fault.type === "SystemFault";
  const said = `QuickBooks answered with fault ${code}: ${(Detail || Message || "no reason").slice(0, 300)}`;
  return new IntuitFault(passing ? "unavailable" : "refused", said);
}

const MINOR_VERSION = "75";
/** The most that a query gives. */
const PAGE_ROWS = 1_000;

const CompanyInfo = z.object({ CompanyInfo: z.object({ CompanyName: z.string() }) });
/** With no rows, the entity's key is left out. */
const Queried = z.object({ QueryResponse: z.record(z.string(), z.unknown()) });

/** Rows with no time count as made at one time, which paging copes with. */
const Created = z
  .object({ MetaData: z.object({ CreateTime: z.string().optional() }).optional() })
  .transform(({ MetaData }) => Date.parse(MetaData?.CreateTime ?? "") || 0);

function livePurchase(body: unknown): LivePurchase {
  const purchase = read(z.object({ Purchase }), body).Purchase;
  return {
    row: purchaseRow(purchase),
    sync_token: purchase.SyncToken,
    movedTo: (value) =>
      JSON.stringify({
        ...purchase,
        Line: purchase.Line.map((line) => ({
          ...line,
          AccountBasedExpenseLineDetail: { ...line.AccountBasedExpenseLineDetail, AccountRef: { value } },
        })),
      }),
  };
}

function companyApi(base: string, realm: string, access_token: string): CompanyApi {
  const company = encodeURIComponent(realm);

  async function call(path: string, query: Record<string, string> = {}, body?: string): Promise<unknown> {
    const url = new URL(`${base.replace(/\/$/, "")}/v3/company/${company}/${path}`);
    url.search = new URLSearchParams({ ...query, minorversion: MINOR_VERSION }).toString();
    const headers = {
      authorization: `Bearer ${access_token}`,
      accept: "application/json",
      ...(body && { "content-type": "application/json" }),
    };
    const reply = await ask(url, { method: body ? "POST" : "GET", headers, body });
    const fault = faultIn(reply);
    if (fault) throw fault;
    return reply.body;
  }

  return {
    name: async () => read(CompanyInfo, await call(`companyinfo/${company}`)).CompanyInfo.CompanyName,
    async page(table, position) {
      const { entity, filter, row } = SOURCES[table];
      const query = `select * from ${entity}${filter} orderby MetaData.CreateTime startposition ${position} maxresults ${PAGE_ROWS}`;
      const found = read(
        z.array(z.unknown()).default([]),
        read(Queried, await call("query", { query })).QueryResponse[entity],
      );
      return found.map((each) => ({ row: read(row, each), created: read(Created, each) }));
    },
    purchase: async (id) => livePurchase(await call(`purchase/${encodeURIComponent(id)}`)),
    update: async ({ id, body }) => livePurchase(await call("purchase", { requestid: id }, body)),
  };
}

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
