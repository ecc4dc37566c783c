import {
  type CompanyApi,
  type Intuit,
  IntuitFault,
  type SealedTokens,
  type Tokens,
} from "../../src/shared/quickbooks/contracts/intuit.ts";
import type { Withheld } from "../archive/index.ts";
import { audit, type Context, notice } from "./context.ts";

/** An access token this near its end could lapse on its way. */
const MARGIN_MS = 120_000;
const LAPSED = "Intuit no longer accepts the connection. Nothing is read or posted until a person connects again.";
const LOCKED =
  "The connection was made with another MAZDA_QUICKBOOKS_CLIENT_SECRET, so its tokens cannot be read. Connect again.";

interface Company {
  id: string;
  name: string;
}

export const companyOf = ({ storage }: Context): Company | null => storage.kv.get<Company>("company") ?? null;

/** `expires_at` is outside the seal, so that it can be changed with no key. */
type Grant = SealedTokens & Pick<Tokens, "expires_at">;

/** Tokens that the present key cannot open count as lapsed. They are kept, since the right key may come back. */
export function grantOf({ storage }: Context): Grant | "lapsed" | null {
  return storage.kv.get("locked") ? "lapsed" : (storage.kv.get<Grant | "lapsed">("grant") ?? null);
}

export const whyLapsed = ({ storage }: Context): string => (storage.kv.get("locked") ? LOCKED : LAPSED);

export async function tokensOf(context: Context): Promise<Tokens | null> {
  const grant = grantOf(context);
  if (!grant || grant === "lapsed") return null;
  const tokens = await context.vault?.open(grant);
  return tokens ? { ...tokens, expires_at: grant.expires_at } : null;
}

/** With no key, they cannot be kept. */
export const sealed = async ({ vault }: Context, tokens: Tokens): Promise<Grant | "lapsed"> =>
  vault ? { ...(await vault.seal(tokens)), expires_at: tokens.expires_at } : "lapsed";

/** A copy that had the tokens would post beside the original, and each renewal would end the other's connection. */
export const SECRETS: Withheld = {
  tables: ["authorisations"],
  values: ({ locked: _, ...all }) => (all.grant ? { ...all, grant: "lapsed" } : all),
};

function noticeLapse(context: Context): void {
  const isLapsed = grantOf(context) === "lapsed";
  notice(context, "lapsed", isLapsed ? `${companyOf(context)?.name}: ${whyLapsed(context)}` : null);
}

export function setGrant(context: Context, grant: Grant | "lapsed" | null): void {
  context.storage.kv.put("grant", grant);
  context.storage.kv.delete("locked");
  noticeLapse(context);
}

/**
 * When the object starts: seals tokens that were stored in the clear, and finds out whether the key has changed. True if
 * there is news.
 */
export async function checkGrant(context: Context): Promise<boolean> {
  const { storage, vault } = context;
  const stored = storage.kv.get<Grant | Tokens | "lapsed" | null>("grant");
  if (!stored || stored === "lapsed") return false;
  if ("refresh" in stored) {
    setGrant(context, await sealed(context, stored));
    return true;
  }
  const isLocked = vault !== null && (await vault.open(stored)) === null;
  if (isLocked === Boolean(storage.kv.get("locked"))) return false;
  storage.kv.put("locked", isLocked);
  noticeLapse(context);
  return true;
}

/** The next call then renews the refresh token too, which lapses when it is left unused. */
export function expireAccess(context: Context): void {
  const grant = grantOf(context);
  if (grant && grant !== "lapsed") context.storage.kv.put("grant", { ...grant, expires_at: 0 });
}

async function renew(context: Context, intuit: Intuit, { refresh }: Tokens): Promise<Tokens> {
  try {
    const tokens = await intuit.renew(refresh);
    // The old refresh token may be dead from now on, so nothing goes on until the new one is on disk.
    context.storage.kv.put("grant", await sealed(context, tokens));
    await context.storage.sync();
    return tokens;
  } catch (error) {
    if (!(error instanceof IntuitFault && error.kind === "lapsed")) throw error;
    setGrant(context, "lapsed");
    audit(context, "quickbooks", "lapsed", { company: companyOf(context) });
    throw new IntuitFault("lapsed", LAPSED);
  }
}

/** Makes one call with a live token. The object runs these one at a time, or two renewals would race. */
export async function withCompany<Result>(
  context: Context,
  call: (api: CompanyApi) => Promise<Result>,
): Promise<Result> {
  const { intuit, clock } = context;
  const [company, held] = [companyOf(context), await tokensOf(context)];
  if (typeof intuit === "string") throw new IntuitFault("refused", intuit);
  if (grantOf(context) === "lapsed") throw new IntuitFault("lapsed", whyLapsed(context));
  if (!company || !held) throw new IntuitFault("refused", "QuickBooks was disconnected. Connect it again.");

  const attempt = ({ access }: Tokens): Promise<Result> => call(intuit.company(company.id, access));
  if (held.expires_at - MARGIN_MS <= clock.now().getTime()) return attempt(await renew(context, intuit, held));
  try {
    return await attempt(held);
  } catch (error) {
    if (!(error instanceof IntuitFault && error.kind === "unauthorised")) throw error;
    return attempt(await renew(context, intuit, held));
  }
}
