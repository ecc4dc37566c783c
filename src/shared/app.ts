// The composition root: it makes each module's ports from the Worker's bindings, and each agent's runtime from its profile.

import type { AccessDeps } from "./access/contracts/deps.ts";
import type { RateLimitEnv } from "./access/contracts/rate-limits.ts";
import { type ChannelsEnv, configuredChannels } from "./agents/manager/channels/configured.ts";
import { createCourier } from "./agents/manager/channels/courier.ts";
import type { ManagerDeps } from "./agents/manager/contracts/deps.ts";
import type { Library } from "./agents/manager/contracts/library.ts";
import { ACCOUNTING_MANAGER } from "./agents/manager/contracts/mailbox.ts";
import { managerPackage } from "./agents/manager/package.ts";
import { ratedEvaluation } from "./agents/manager/ratings/evaluation.ts";
import { isManager } from "./agents/manager/roles.ts";
import { d1BotStates } from "./agents/manager/store.ts";
import type { MazdaDeps } from "./agents/mazda/contracts/deps.ts";
import { minionPackages } from "./agents/mazda/minions/package.ts";
import { mazdaPackage } from "./agents/mazda/package.ts";
import type { RegisteredDeps } from "./agents/registered/contracts/deps.ts";
import type { Relay } from "./agents/registered/contracts/relay.ts";
import { registeredPackage } from "./agents/registered/package.ts";
import { createProcessLlm } from "./agents/registered/process-llm.ts";
import type { SuzukiDeps } from "./agents/suzuki/contracts/deps.ts";
import { fileReport } from "./agents/suzuki/escalation/file.ts";
import { suzukiPackage } from "./agents/suzuki/package.ts";
import { specialistPackages } from "./agents/suzuki/specialists.ts";
import { relayedWorkshop } from "./agents/suzuki/workshop.ts";
import type { TrainerDeps } from "./agents/trainer/contracts/deps.ts";
import type { Archived, Vault } from "./backup/contracts/backup.ts";
import type { BackupDeps } from "./backup/contracts/deps.ts";
import { d1Archive } from "./backup/d1.ts";
import { objectArchive } from "./backup/object-archive.ts";
import { r2Archive } from "./backup/r2-archive.ts";
import type { BooksDeps } from "./books/contracts/deps.ts";
import { requireEntityOf } from "./books/entities.ts";
import { readingOf } from "./books/table-reading.ts";
import type { IdempotencyKeys } from "./core/idempotency.ts";
import { createDisk, type DiskEnv } from "./core/platform/disk.ts";
import { createLink } from "./core/platform/link.ts";
import { r2Files } from "./core/platform/r2.ts";
import { retrying } from "./core/platform/retry.ts";
import { type TunnelEnv, tunnelOf } from "./core/platform/tunnel.ts";
import type { Disk } from "./core/storage.ts";
import type { DocumentsDeps } from "./documents/contracts/deps.ts";
import { createExecutor } from "./documents/extract/executor.ts";
import { createPaperwork } from "./documents/paperwork.ts";
import { createReader, type ReaderEnv } from "./documents/reader/client.ts";
import type { Evidence } from "./evidence.ts";
import { type BooksEnv, clock, createEvidence, databaseOf, type EvidenceEnv } from "./evidence.ts";
import type { FleetDeps } from "./fleet/contracts/deps.ts";
import type { Team } from "./fleet/contracts/fleet.ts";
import { Probe } from "./fleet/contracts/sdk.ts";
import { relayedLetta, steadyLetta } from "./fleet/letta/relay.ts";
import { createLettaLlm } from "./fleet/letta-llm.ts";
import { queuePush } from "./fleet/push.ts";
import { d1Fleet } from "./fleet/store.ts";
import { createTeamwork } from "./fleet/teamwork.ts";
import type { AgentPackage } from "./loop/contracts/agent-package.ts";
import type { AgentState } from "./loop/contracts/agent-state.ts";
import type { AgentRecord } from "./loop/contracts/agents.ts";
import type { LoopDeps } from "./loop/contracts/deps.ts";
import type { Judge } from "./loop/contracts/runtime.ts";
import { createRuntime } from "./loop/runtime.ts";
import type { McpDeps } from "./mcp/contracts/deps.ts";
import { FINANCE_TOOLS } from "./mcp/tools.ts";
import type { ModelsDeps } from "./models/contracts/deps.ts";
import { createModels } from "./models/control.ts";
import { configuredModel, configuredTariff, type ModelEnv } from "./models/providers/index.ts";
import type { QuickBooksDeps } from "./quickbooks/contracts/deps.ts";
import type { QuickBooks } from "./quickbooks/contracts/quickbooks.ts";
import { UPKEEPS } from "./upkeeps.ts";
import type { WorkDeps } from "./work/contracts/deps.ts";
import { type NotifyEnv, webhookNotifier } from "./work/notices/webhook.ts";
import { createUpkeep } from "./work/upkeep.ts";

export * from "./evidence.ts";

export interface Env
  extends EvidenceEnv,
    DiskEnv,
    BooksEnv,
    ChannelsEnv,
    ModelEnv,
    NotifyEnv,
    RateLimitEnv,
    ReaderEnv,
    TunnelEnv {
  /** The scheduler's alone. */
  EMAIL?: SendEmail;
  /** Under `mazda serve`: it saves a message as a file, and answers with the path. */
  LOCAL_MAIL?: Fetcher;
  AGENT: { getByName(agent: string): AgentState & Relay & Archived };
  QUICKBOOKS: { getByName(entity: string): QuickBooks & Archived };
  FILES: R2Bucket;
  LIBRARY: { getByName(name: string): Library & Archived };
  JUDGE: Judge;
  MAZDA_TOKEN?: string;
  MAZDA_REPO_PATH?: string;
  MAZDA_ACCESS_TEAM_URL?: string;
  MAZDA_ACCESS_AUD?: string;
  MAZDA_WEBHOOK_SECRET?: string;
}

/** What the modules declare, together. Only the root and the Workers hold it; a module takes its own `Deps`. */
export type App = WorkDeps &
  LoopDeps &
  ModelsDeps &
  FleetDeps &
  BooksDeps &
  DocumentsDeps &
  QuickBooksDeps &
  McpDeps &
  MazdaDeps &
  RegisteredDeps &
  TrainerDeps &
  SuzukiDeps &
  ManagerDeps &
  AccessDeps &
  BackupDeps & { disk: Disk; idempotencyKeys: IdempotencyKeys };

function privateHost(env: Env): Pick<App, "executor" | "letta" | "sdk" | "probe" | "workshop"> {
  const config = tunnelOf(env);
  if (!config) return { executor: null, letta: null, sdk: null, probe: null, workshop: null };
  const link = createLink(config);
  return {
    executor: createExecutor(config),
    letta: steadyLetta(relayedLetta(link), d1Fleet(databaseOf(env), clock)),
    sdk: link.conversation("/claude_sdk"),
    workshop: relayedWorkshop(link),
    probe: () => link.call("/probe", {}, Probe),
  };
}

function outsideChannels(env: Env): Pick<App, "channels" | "courier"> {
  const channels = configuredChannels(env, d1BotStates(databaseOf(env)), clock);
  return { channels, courier: createCourier(channels, env) };
}

export function createApp(env: Env): App {
  const app: App = {
    runtimeOf: (name) => createRuntime(app, name),
    agentNames: () => agentNames(app),
    teams: () => teams(app),
    packageOf: (name, record) => packageOf(app, name, record),
    choices: {
      llm: {
        letta: (agent) => createLettaLlm(app, agent.package, agent.settings),
        process: (agent) => createProcessLlm(app, agent),
      },
      evaluation: { figures: ({ model, settings }) => ratedEvaluation(app.judge, model, settings.concurrency) },
    },
    models: createModels(() => app),
    paperwork: createPaperwork(() => app),
    teamwork: createTeamwork(() => app),
    requireEntityOf: (input) => requireEntityOf(app.entities, input),
    tableReading: readingOf,
    escalate: (report, once) => fileReport(app, report, { once }),
    onConfigured: () => app.documents.wake(),
    onActivated: (agent) => queuePush(app, agent),
    vault: () => createVault(env),
    ...createEvidence(env),
    files: r2Files(env.FILES),
    disk: createDisk(env),
    ...createReader(env),
    judge: env.JUDGE,
    model: (profile) => configuredModel(env, profile, clock),
    tariff: (model) => configuredTariff(env, model),
    agent: (name) => env.AGENT.getByName(name),
    relay: (name) => env.AGENT.getByName(name),
    books: (entity) => env.BOOKS.getByName(entity),
    quickbooks: (entity) => env.QUICKBOOKS.getByName(entity),
    hasCompany: async (entity) => (await env.QUICKBOOKS.getByName(entity).connection()).company !== null,
    library: () => env.LIBRARY.getByName("library"),
    readBlocks: async (report) => (await import("./agents/suzuki/report/index.ts")).readBlocks(report),
    repoPath: env.MAZDA_REPO_PATH || undefined,
    publicUrl: env.MAZDA_PUBLIC_URL || undefined,
    upkeep: createUpkeep(UPKEEPS, () => ({ ...app, db: databaseOf(env) })),
    owing: ({ object, name }) => app[object](name),
    notifier: webhookNotifier(env, clock),
    ...outsideChannels(env),
    ...privateHost(env),
  };
  return app;
}

const packages = new Map<string, (app: App) => AgentPackage>([
  ["mazda", mazdaPackage],
  ["suzuki", suzukiPackage],
  [ACCOUNTING_MANAGER, managerPackage],
]);

export const teams = (app: App): Team[] => [
  { orchestrator: mazdaPackage(app), members: minionPackages(app, FINANCE_TOOLS), uses_sdk: true },
  { orchestrator: suzukiPackage(app), members: specialistPackages(app), uses_sdk: false },
];

/** A team's member exists once it has a record. Until then its name is free, and an agent registered under it keeps it. */
function packageOf(app: App, name: string, record: AgentRecord | null): AgentPackage | undefined {
  if (record?.first_wrapper && isManager(record.profile)) {
    const role = { name, profile: record.profile, firstWrapper: record.first_wrapper };
    return managerPackage(app, role);
  }
  if (record?.first_wrapper) return registeredPackage(app, name, record.profile, record.first_wrapper);
  const builtIn = packages.get(name)?.(app);
  if (builtIn || !record) return builtIn;
  return teams(app)
    .flatMap((team) => team.members)
    .find((member) => member.name === name);
}

export const agentNames = async ({ agents }: Evidence): Promise<string[]> => [
  ...new Set([...packages.keys(), ...(await agents.names())]),
];

export const isRestoring = async ({ DB }: EvidenceEnv): Promise<boolean> =>
  (await d1Archive(retrying(DB)).restoring()) !== null;

/** Only `mazda serve` binds an outbox. */
export const isLocal = (env: Env): boolean => Boolean(env.LOCAL_OUTBOX);

export function createVault(env: Env): Vault {
  const namespaces = { agent: env.AGENT, books: env.BOOKS, quickbooks: env.QUICKBOOKS, library: env.LIBRARY };
  return {
    evidence: d1Archive(retrying(env.DB)),
    files: r2Archive(env.FILES),
    object: (store) => objectArchive(namespaces, store),
    // A Worker cannot list objects. Books and QuickBooks enter their entity in D1 at their first change.
    async objects() {
      const app = createApp(env);
      const [named, entities] = await Promise.all([agentNames(app), app.entities.list()]);
      // A team's member can spend before it has a record.
      const members = teams(app).flatMap((team) => team.members.map(({ name }) => name));
      const agents = [...new Set([...named, ...members])].map((name) => `agent/${name}`);
      return [...agents, ...entities.flatMap(({ key }) => [`books/${key}`, `quickbooks/${key}`]), "library/library"];
    },
  };
}
