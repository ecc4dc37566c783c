import { auditJob } from "../../src/shared/agents/mazda/exchange/audit.ts";
import { improveJob } from "../../src/shared/contracts/proposal.ts";
import type { Services } from "../../src/shared/contracts/services.ts";
import { agentNames } from "../../src/shared/runtime.ts";

async function sweep({ documents, jobs }: Services, restarted: boolean): Promise<void> {
  await documents.sweep({ restarted });
  await jobs.sweep({ restarted });
}

async function nightly(services: Services): Promise<void> {
  const [agents, entities] = await Promise.all([agentNames(services), services.documents.entities()]);
  await services.jobs.add([...agents.map(improveJob), ...entities.map(auditJob)]);
}

/** By the expressions in wrangler.toml. `mazda serve` fires `@reboot` as it starts; Cloudflare never does. */
export const crons: Record<string, (services: Services) => Promise<void>> = {
  "@reboot": (services) => sweep(services, true),
  "* * * * *": (services) => sweep(services, false),
  "0 8 * * *": nightly,
};
