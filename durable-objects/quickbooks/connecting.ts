import { and, eq, gt, lte } from "drizzle-orm";
import { Refusal } from "../../src/shared/core/refusal.ts";
import { type Intuit, IntuitFault } from "../../src/shared/quickbooks/contracts/intuit.ts";
import type { Authorising, Callback, Connection } from "../../src/shared/quickbooks/contracts/quickbooks.ts";
import { audit, type Context } from "./context.ts";
import { currentExtracts, forgetExtracts } from "./extracts.ts";
import { companyOf, grantOf, sealed, setGrant, tokensOf, whyLapsed } from "./grant.ts";
import { forgetMappings } from "./mappings.ts";
import { beginRefresh, endRefresh, refreshState } from "./refresh.ts";
import { authorisations } from "./tables.ts";

const STATE_MS = 600_000;

function intuitOf({ intuit }: Context): Intuit {
  if (typeof intuit === "string") throw new Refusal(409, intuit);
  return intuit;
}

function standing(context: Context): Pick<Connection, "status" | "detail"> {
  if (typeof context.intuit === "string") return { status: "not_configured", detail: context.intuit };
  const grant = grantOf(context);
  if (grant === "lapsed") return { status: "lapsed", detail: whyLapsed(context) };
  return grant ? { status: "connected", detail: null } : { status: "not_connected", detail: "Connect a company." };
}

export function connection(context: Context): Connection {
  const { refreshed_at = null, rows = {} } = currentExtracts(context) ?? {};
  return { ...standing(context), company: companyOf(context), ...refreshState(context), refreshed_at, rows };
}

export function authorise(context: Context, request: Authorising, actor: string): { id: string; url: string } {
  const { db, clock, entity } = context;
  // Intuit sends every entity's browser back to one address, so the state says whose it is.
  const id = `${entity}.${clock.newId("a")}${clock.newId("b")}`;
  const intuit = intuitOf(context);
  const redirect_uri = intuit.redirectUri(request.redirect_uri);
  const url = intuit.authorisationUrl(id, redirect_uri);
  const now = clock.now().getTime();
  db.delete(authorisations).where(lte(authorisations.expires_at, now)).run();
  const attempt = { state: id, actor, redirect_uri, replacing: request.replace, expires_at: now + STATE_MS };
  db.insert(authorisations).values(attempt).run();
  return { id, url };
}

function authorisation({ db, clock }: Context, state: string, actor: string): typeof authorisations.$inferSelect {
  const isLive = gt(authorisations.expires_at, clock.now().getTime());
  const isTheirs = and(eq(authorisations.state, state), eq(authorisations.actor, actor), isLive);
  const found = db.select().from(authorisations).where(isTheirs).get();
  if (found) return found;
  throw new Refusal(409, "This attempt to connect is used, over ten minutes old, or someone else's. Start again.");
}

export const authorisationUrl = (context: Context, state: string, actor: string): string =>
  intuitOf(context).authorisationUrl(state, authorisation(context, state, actor).redirect_uri);

function notConnected(error: unknown): never {
  if (!(error instanceof IntuitFault)) throw error;
  throw new Refusal(error.kind === "unavailable" ? 503 : 409, `Nothing was connected. ${error.message}`);
}

/** Two entities would pair one purchase with an expense each, and undo each other's changes to it. */
export async function guardUnshared(context: Context, company_id: string): Promise<void> {
  const other = await context.sharer(company_id);
  if (!other) return;
  throw new Refusal(409, `A QuickBooks company serves one entity, and ${other} has this one. Disconnect that first.`);
}

export async function connect(context: Context, { state, code, realmId }: Callback, actor: string): Promise<void> {
  const intuit = intuitOf(context);
  const { redirect_uri, replacing } = authorisation(context, state, actor);
  context.db.delete(authorisations).where(eq(authorisations.state, state)).run();
  if (!code || !realmId) throw new Refusal(409, "QuickBooks gave no access to a company, so nothing was connected.");
  const before = companyOf(context);
  const replaced = before && before.id !== realmId ? before : null;
  if (replaced && !replacing) {
    const choice = 'Connect that company, or choose "Connect another company", which drops them.';
    throw new Refusal(409, `The mappings of these books are those of ${replaced.name}. ${choice}`);
  }
  // Before the code is used, since new tokens for a company may end those that it gave before.
  await guardUnshared(context, realmId);

  const tokens = await intuit.exchange(code, redirect_uri).catch(notConnected);
  // The company's id came through the browser. Reading its name shows that the tokens are for it.
  const company = { id: realmId, name: await intuit.company(realmId, tokens.access).name().catch(notConnected) };
  const [old, grant] = [await tokensOf(context), await sealed(context, tokens)];
  endRefresh(context, null);
  if (replaced) {
    forgetMappings(context);
    forgetExtracts(context);
  }
  context.storage.kv.put("company", company);
  setGrant(context, grant);
  audit(context, actor, "connected", { company, replaced });
  beginRefresh(context);
  if (replaced && old) await intuit.revoke(old.refresh);
}

export async function disconnect(context: Context, actor: string): Promise<{ revoked: boolean }> {
  if (!grantOf(context)) return { revoked: false };
  const tokens = await tokensOf(context);
  setGrant(context, null);
  endRefresh(context, null);
  audit(context, actor, "disconnected", { company: companyOf(context) });
  const { intuit } = context;
  return { revoked: tokens !== null && typeof intuit !== "string" && (await intuit.revoke(tokens.refresh)) };
}
