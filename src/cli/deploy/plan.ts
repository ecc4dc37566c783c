import { dirname, join, resolve } from "node:path";
import { experimental_readRawConfig, type Unstable_RawConfig as RawConfig } from "wrangler";
import { CONFIGS } from "../local/build.ts";
import { section } from "../output.ts";
import { ROOT } from "../package.ts";
import { MARK } from "./ownership.ts";
import { API, isRead, READS, type Variables } from "./settings.ts";

export interface PlannedWorker {
  name: string;
  /** Its paths are absolute, so that it can be written anywhere. */
  config: RawConfig;
  secrets: Variables;
}

export interface Plan {
  /** Each with the Worker whose config holds its migrations. */
  databases: { name: string; migrated_by: string | null }[];
  buckets: string[];
  queues: string[];
  /** Each after those that it is bound to. */
  workers: PlannedWorker[];
  /** Variables that are set, and that no Worker reads. */
  unsent: string[];
}

const distinct = (names: (string | undefined)[]): string[] => [...new Set(names.flatMap((name) => name ?? []))];

function readConfig(file: string): RawConfig {
  const path = join(ROOT, file);
  const config: RawConfig = experimental_readRawConfig({ config: path }).rawConfig;
  const absolute = (relative?: string): string | undefined => relative && resolve(dirname(path), relative);
  return {
    ...config,
    main: absolute(config.main),
    // That step is there to stop a deploy by wrangler alone.
    build: undefined,
    d1_databases: config.d1_databases?.map((each) => ({ ...each, migrations_dir: absolute(each.migrations_dir) })),
  };
}

/** Reversed, so that the API comes last: a new queue has its consumer before an upload can fill it. */
export const readConfigs = (): RawConfig[] => CONFIGS.toReversed().map(readConfig);

const targetsOf = (config: RawConfig): string[] =>
  distinct([
    ...(config.services ?? []).map((binding) => binding.service),
    ...(config.durable_objects?.bindings ?? []).map((binding) => binding.script_name),
  ]).filter((name) => name !== config.name);

/** Cloudflare refuses a binding to a Worker that does not exist yet. */
function inOrder(configs: RawConfig[]): RawConfig[] {
  if (configs.length === 0) return [];
  const names = configs.map((config) => config.name);
  const next = configs.find((config) => !targetsOf(config).some((target) => names.includes(target)));
  if (!next) throw new Error(`The bindings of ${names.join(", ")} form a cycle, so none can be deployed first.`);
  return [next, ...inOrder(configs.filter((config) => config !== next))];
}

function workerOf(config: RawConfig, variables: Variables): PlannedWorker {
  const name = String(config.name);
  const reads = READS[name] ?? [];
  const { MAZDA_DOMAIN: domain, MAZDA_VPC_SERVICE_ID: service_id } = variables;
  const given = { ...(domain && { MAZDA_PUBLIC_URL: `https://${domain}` }), ...variables };
  const vpc = service_id && reads.includes("MAZDA_EXECUTOR_URL");
  return {
    name,
    secrets: Object.fromEntries(Object.entries(given).filter(([variable]) => reads.includes(variable))),
    config: {
      ...config,
      vars: { ...config.vars, [MARK]: "true" },
      // A preview address would serve an old version, with the same books, past any Access rule.
      preview_urls: false,
      // Cloudflare asks for Email Routing before this binding, and an account that answers no mail has none.
      send_email: variables.MAZDA_EMAIL_ADDRESS ? config.send_email : undefined,
      ...(name === API && { workers_dev: !domain }),
      ...(vpc && { vpc_services: [{ binding: "PRIVATE_HOST", service_id }] }),
    },
  };
}

export function planOf(configs: RawConfig[], variables: Variables): Plan {
  const migratorOf = (name: string): string | null =>
    configs.find(({ d1_databases }) => d1_databases?.some((each) => each.database_name === name && each.migrations_dir))
      ?.name ?? null;
  const databases = distinct(
    configs.flatMap(({ d1_databases = [] }) => d1_databases.map((each) => each.database_name)),
  );
  const queuesOf = ({ queues }: RawConfig): (string | undefined)[] => [
    ...(queues?.producers ?? []).map((each) => each.queue),
    ...(queues?.consumers ?? []).flatMap((each) => [each.queue, each.dead_letter_queue]),
  ];
  return {
    databases: databases.map((name) => ({ name, migrated_by: migratorOf(name) })),
    buckets: distinct(configs.flatMap(({ r2_buckets = [] }) => r2_buckets.map((each) => each.bucket_name))),
    queues: distinct(configs.flatMap(queuesOf)),
    workers: inOrder(configs).map((config) => workerOf(config, variables)),
    unsent: Object.keys(variables).filter((name) => !isRead(name)),
  };
}

/** Left without an id, wrangler may give each Worker a database of its own. */
export const pinned = (config: RawConfig, ids: Map<string | undefined, string>): RawConfig => ({
  ...config,
  d1_databases: config.d1_databases?.map((each) => ({ ...each, database_id: ids.get(each.database_name) })),
});

function workerLines({ name, config, secrets }: PlannedWorker): string[] {
  const facts = {
    address: name === API ? [secrets.MAZDA_DOMAIN ?? "workers.dev"] : [],
    crons: config.triggers?.crons ?? [],
    "VPC binding": (config.vpc_services ?? []).map((each) => each.binding),
    "e-mail binding": (config.send_email ?? []).map((each) => each.name),
    secrets: Object.keys(secrets).sort(),
  };
  const told = Object.entries(facts).filter(([, values]) => values.length > 0);
  return [name, ...told.map(([fact, values]) => `  ${fact}: ${values.join(", ")}`)];
}

/** Names secrets, and never gives their values. */
export const describePlan = (plan: Plan): string[] =>
  [
    ...section("Create, where missing:", [
      ...plan.databases.map(({ name }) => `D1 database ${name}`),
      ...plan.buckets.map((name) => `R2 bucket ${name}`),
      ...plan.queues.map((name) => `queue ${name}`),
    ]),
    ...section(
      "Migrate:",
      plan.databases.filter((each) => each.migrated_by).map(({ name }) => `D1 database ${name}`),
    ),
    ...section("Deploy, in this order:", plan.workers.flatMap(workerLines)),
    ...section("Not sent, since no Worker reads them:", plan.unsent),
  ].slice(1);
