import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { messageOf } from "../../shared/core/refusal.ts";
import { buildWorkers } from "../local/build.ts";
import { indent, say } from "../output.ts";
import { closeOnStop } from "../stop.ts";
import { ensureBucket, ensureDatabase, ensureQueue, migrate, secretNames, upload } from "./account.ts";
import { workersApi } from "./api.ts";
import { attachDomain, type Conflict, domainConflicts, unaskedFaults, workerConflicts } from "./ownership.ts";
import { describePlan, type Plan, type PlannedWorker, pinned, planOf, readConfigs } from "./plan.ts";
import { API, missingFaults, type Variables, valueFaults } from "./settings.ts";
import { openWrangler, type Wrangler } from "./wrangler.ts";

const ADVICE = {
  bundle: "Install Mazda again. In a checkout, run `npm ci` and see that the sources are as they were released.",
  account:
    "Run `npx wrangler login`, or set CLOUDFLARE_API_TOKEN. With more than one account, set CLOUDFLARE_ACCOUNT_ID too.",
  database: "Check that the API token may edit D1.",
  bucket: "Turn R2 on in Cloudflare's dashboard, and check that the API token may edit it.",
  queue: "Check that the account is on the Workers Paid plan, and that the API token may edit Queues.",
  migrate: "The migration that failed was rolled back, and no Worker was changed. Mend what wrangler names.",
  upload:
    "Mend what wrangler names above. The account needs the Workers Paid plan, and a workers.dev subdomain unless MAZDA_DOMAIN is set. To undo changes made to a Worker in Cloudflare's dashboard, add --replace and its name.",
  domain: "The account needs the zone of MAZDA_DOMAIN, and the API token needs Workers Routes on it.",
};

async function step<Result>(title: string, advice: string, work: () => Promise<Result>): Promise<Result> {
  say(`${title}…`);
  return work().catch((error) => {
    const again = "Then run this again: what is done already is kept.";
    throw new Error([`${title} failed.`, messageOf(error), advice, again].join("\n"));
  });
}

function refuse(faults: string[]): void {
  if (faults.length > 0) throw new Error(["Nothing was deployed.", ...faults].join("\n"));
}

const writeConfig = (wrangler: Wrangler, config: PlannedWorker["config"]): string =>
  wrangler.write(`${config.name}.json`, config);

function bundleAll(wrangler: Wrangler, { workers }: Plan): Promise<void> {
  async function bundle({ name, config }: PlannedWorker): Promise<string> {
    const printed = await wrangler.run(["deploy", "--dry-run", "--config", writeConfig(wrangler, config)]);
    return `${name}: ${/Total Upload: (.*)/.exec(printed)?.[1] ?? "bundled"}`;
  }
  return step("Bundling the Workers", ADVICE.bundle, async () => {
    await buildWorkers();
    say(...indent(await pLimit(availableParallelism()).map(workers, bundle)));
  });
}

/** Gives the databases' ids. */
async function createResources(wrangler: Wrangler, plan: Plan): Promise<Map<string, string>> {
  const ids = new Map<string, string>();
  for (const { name } of plan.databases) {
    ids.set(name, await step(`Preparing the database ${name}`, ADVICE.database, () => ensureDatabase(wrangler, name)));
  }
  for (const name of plan.buckets) {
    await step(`Preparing the bucket ${name}`, ADVICE.bucket, () => ensureBucket(wrangler, name));
  }
  for (const name of plan.queues) {
    await step(`Preparing the queue ${name}`, ADVICE.queue, () => ensureQueue(wrangler, name));
  }
  return ids;
}

async function findConflicts(wrangler: Wrangler, { workers }: Plan, domain?: string): Promise<Conflict[]> {
  const api = await workersApi(wrangler);
  const found = await Promise.all(workers.map(({ name }) => workerConflicts(api, name)));
  return [...found.flat(), ...(domain ? await domainConflicts(api, domain) : [])];
}

async function release(wrangler: Wrangler, plan: Plan, variables: Variables, replace: string[]): Promise<void> {
  const domain = variables.MAZDA_DOMAIN?.toLowerCase();
  const deployed = await step("Looking at the account", ADVICE.account, () => secretNames(wrangler, API));
  refuse(missingFaults(variables, deployed));
  const conflicts = await step("Looking for names that are taken", ADVICE.account, () =>
    findConflicts(wrangler, plan, domain),
  );
  refuse(unaskedFaults(conflicts, replace));
  const ids = await createResources(wrangler, plan);
  // A Worker that cannot be built must not leave the database and the others a release ahead of it.
  await bundleAll(wrangler, plan);
  for (const { config } of plan.workers) writeConfig(wrangler, pinned(config, ids));
  for (const { name, migrated_by } of plan.databases) {
    if (migrated_by)
      await step(`Migrating ${name}`, ADVICE.migrate, () => migrate(wrangler, name, `${migrated_by}.json`));
  }
  let address = domain && `https://${domain}`;
  for (const { name, secrets } of plan.workers) {
    const targets = await step(`Deploying ${name}`, ADVICE.upload, () =>
      upload(wrangler, name, secrets, !replace.includes(name)),
    );
    if (name === API) address ??= targets.find((target) => target.endsWith(".workers.dev"));
  }
  if (domain) {
    await step(`Attaching ${domain}`, ADVICE.domain, async () =>
      attachDomain(await workersApi(wrangler), domain, replace),
    );
  }
  say("", `Deployed. For a link to the dashboard, run: mazda sign-in --url ${address ?? "ADDRESS"}`);
}

async function rehearse(wrangler: Wrangler, plan: Plan, variables: Variables): Promise<void> {
  await bundleAll(wrangler, plan);
  const missing = missingFaults(variables, []);
  if (missing.length > 0) say("", "Before a first deploy:", ...indent(missing));
  say("", "This was a dry run. No account was contacted.");
}

export interface DeployOptions {
  dryRun?: boolean;
  /** Hostnames and Workers' names that may be taken from what has them now. */
  replace?: string[];
}

export async function deployAll(variables: Variables, { dryRun, replace = [] }: DeployOptions): Promise<void> {
  refuse(valueFaults(variables));
  const plan = planOf(readConfigs(), variables);
  say(...describePlan(plan), "");
  const wrangler = await closeOnStop(Promise.resolve(openWrangler()));
  const names = replace.map((name) => name.toLowerCase());
  await (dryRun ? rehearse(wrangler, plan, variables) : release(wrangler, plan, variables, names)).finally(
    wrangler.close,
  );
}
