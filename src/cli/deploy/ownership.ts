/**
 * A deploy replaces only what is Mazda's own, or what `--replace` names. Wrangler uploads over any Worker of the same
 * name, and with no terminal it takes a domain from its DNS record or its Worker. So it is never given the domain.
 */
import { z } from "zod";
import type { WorkersApi } from "./api.ts";
import { API } from "./settings.ts";

/** A variable that every deploy gives its Workers. */
export const MARK = "DEPLOYED_BY_MAZDA";

const Settings = z.object({
  bindings: z.array(z.object({ name: z.string(), class_name: z.string().nullish() })).nullish(),
});
const Domains = z.array(z.object({ hostname: z.string(), modified: z.boolean().nullish() }));
const Changeset = z.object({ removed: Domains, updated: Domains, conflicting: Domains });

/** Something of another's that the deploy would replace. `name` is a Worker's, or a hostname. */
export interface Conflict {
  name: string;
  reason: string;
}

export async function workerConflicts(api: WorkersApi, name: string): Promise<Conflict[]> {
  const settings = await api("GET", name, "settings");
  if (settings === null) return [];
  // Release 0.1.0 set no mark, and bound each of its Workers to the books.
  const isOurs = Settings.parse(settings).bindings?.some(
    (binding) => binding.name === MARK || (binding.name === "BOOKS" && binding.class_name === "Books"),
  );
  return isOurs ? [] : [{ name, reason: `The account has a Worker named ${name} that is not Mazda's.` }];
}

/** Cloudflare tells these only for a Worker that exists, so a first deploy learns of them after its upload. */
export async function domainConflicts(api: WorkersApi, domain: string): Promise<Conflict[]> {
  const changeset = await api("POST", API, "domains/changeset?replace_state=true", [{ hostname: domain }]);
  if (changeset === null) return [];
  const { removed, updated, conflicting } = Changeset.parse(changeset);
  const each = (domains: z.infer<typeof Domains>, what: string): Conflict[] =>
    domains.map(({ hostname }) => ({ name: hostname, reason: `${hostname} ${what}.` }));
  return [
    ...each(conflicting, "has a DNS record already"),
    ...each(
      updated.filter(({ modified }) => modified),
      "is a custom domain already, of another Worker or with other settings",
    ),
    ...each(removed, `is a custom domain of ${API}, and would be taken off it`),
  ];
}

export const unaskedFaults = (conflicts: Conflict[], replace: string[]): string[] =>
  conflicts
    .filter(({ name }) => !replace.includes(name))
    .map(({ name, reason }) => `${reason} To give that up, deploy with: --replace ${name}`);

export async function attachDomain(api: WorkersApi, domain: string, replace: string[]): Promise<void> {
  const conflicts = await domainConflicts(api, domain);
  const faults = unaskedFaults(conflicts, replace);
  if (faults.length > 0) throw new Error(faults.join("\n"));
  // Without these, Cloudflare itself refuses to replace a record that has appeared since we looked.
  const override = replace.includes(domain);
  const attached = await api("PUT", API, "domains/records", {
    override_scope: true,
    override_existing_origin: override,
    override_existing_dns_record: override,
    origins: [{ hostname: domain }],
  });
  if (attached === null) throw new Error(`Cloudflare has no Worker named ${API}.`);
}
