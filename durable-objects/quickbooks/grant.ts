import { type CompanyApi, type Intuit, IntuitFault, type Tokens } from "../../src/shared/contracts/intuit.ts";
import type { Withheld } from "../archive/index.ts";
import { audit, type Context, notice } from "./context.ts";

/** An access token this near its end could lapse on its way. */
const MARGIN_MS = 120_000;
export const LAPSED =
  "Intuit no longer accepts the connection. Nothing is read or posted until a person connects again.";

export interface Company {
  id: string;
  name: string;
}

export const companyOf = ({ storage }: Context): Company | null => storage.kv.get<Company>("company") ?? null;

export const grantOf = ({ storage }: Context): Tokens | "lapsed" | null =>
  storage.kv.get<Tokens | "lapsed">("grant") ?? null;

/** A copy that had the tokens would post beside the original, and each renewal would end the other's connection. */
export const SECRETS: Withheld = {
  tables: ["authorisations"],
  values: (all) => (all.grant ? { ...all, grant: "lapsed" } : all),
};

export function setGrant(context: Context, grant: Tokens | "lapsed" | null): void {
  context.storage.kv.put("grant", grant);
  notice(context, "lapsed", grant === "lapsed" ? `${companyOf(context)?.name}: ${LAPSED}` : null);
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
    context.storage.kv.put("grant", tokens);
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
  const [company, held] = [companyOf(context), grantOf(context)];
  if (typeof intuit === "string") throw new IntuitFault("refused", intuit);
  if (held === "lapsed") throw new IntuitFault("lapsed", LAPSED);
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
