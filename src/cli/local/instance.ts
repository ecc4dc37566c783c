import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { MiniflareOptions, V4SharedOptions, V4WorkerOptions } from "miniflare";
import { startExecutor } from "../../executor/server.ts";
import { privateFolder } from "../data-folder.ts";
import { ROOT } from "../package.ts";
import { type BuiltWorker, buildWorkers } from "./build.ts";
import { watchDisk } from "./disk.ts";
import { migrate } from "./migrate.ts";
import { convertV4MiniflareOptions, Miniflare } from "./miniflare.ts";
import { preventOrphans } from "./orphans.ts";
import { saveMailIn } from "./outbox.ts";
import { createLocalReader } from "./reader.ts";
import { sealOldTokens } from "./seal-tokens.ts";
import { fireCron, triggerWorker } from "./trigger.ts";

preventOrphans();

export interface InstanceOptions {
  /** Where the state is kept. Without it, in a temporary folder that goes when the instance closes. */
  data?: string;
  /** 0, the default, takes any free port. */
  port?: number;
  /** The Workers' variables. A token is made, and an executor started, unless these name one; "" means none. */
  variables?: Record<string, string>;
  /** More Workers for the same runtime. They get no route. */
  beside?: V4WorkerOptions[];
  /** Changes the Workers' options before they start, so that a benchmark or a simulation can stand between bindings. */
  rewire?: (workers: V4WorkerOptions[]) => V4WorkerOptions[];
  /** For a benchmark that looks into the runtime. */
  probes?: Pick<V4SharedOptions, "inspectorPort" | "handleStructuredLogs">;
  /** Opens Miniflare's own routes to the `email` and `scheduled` handlers. They ask for no token: for tests only. */
  openHandlers?: boolean;
}

export interface Instance {
  url: string;
  token: string;
  miniflare: InstanceType<typeof Miniflare>;
  /** The scheduler's cron expressions. Miniflare fires none by itself. */
  crons: string[];
  fire(cron: string): Promise<void>;
  close(): Promise<void>;
}

export const newToken = (): string => randomBytes(24).toString("base64url");

function miniflareOptions(
  workers: BuiltWorker[],
  shared: V4SharedOptions,
  bindings: Record<string, string>,
  services: V4WorkerOptions["serviceBindings"],
  arrange: (own: V4WorkerOptions[]) => V4WorkerOptions[],
): MiniflareOptions {
  const own = workers.map(
    ({ name, modules, options: { modulesRules: _, ...options } }): V4WorkerOptions => ({
      ...options,
      name,
      modulesRoot: ROOT,
      modules: modules.map((path) => ({ type: "ESModule", path: join(ROOT, path) })),
      bindings,
      serviceBindings: { ...(options.serviceBindings as object), ...services },
      cacheAPI: false,
    }),
  );
  return convertV4MiniflareOptions({ ...shared, workers: arrange(own) });
}

/** Runs the Workers on Miniflare, with an executor beside them, and picks up whatever work was left owing. */
export async function startInstance({
  data,
  port = 0,
  variables = {},
  beside = [],
  rewire = (all) => all,
  probes,
  openHandlers = false,
}: InstanceOptions = {}): Promise<Instance> {
  const workers = await buildWorkers();
  await using cleanUp = new AsyncDisposableStack();
  const folder = data ?? mkdtempSync(join(tmpdir(), "mazda-"));
  mkdirSync(folder, { recursive: true });
  if (!data) cleanUp.defer(() => rmSync(folder, { recursive: true, force: true }));
  const disk = watchDisk(folder);
  cleanUp.defer(disk.close);

  const token = variables.MAZDA_TOKEN ?? newToken();
  const outbox = join(folder, "outbox");
  const bindings: Record<string, string> = { ...variables, MAZDA_TOKEN: token, LOCAL_OUTBOX: outbox };
  if (bindings.MAZDA_EXECUTOR_URL === undefined) {
    bindings.MAZDA_EXECUTOR_TOKEN = newToken();
    const executor = await startExecutor({
      port: 0,
      token: bindings.MAZDA_EXECUTOR_TOKEN,
      variables,
      data: join(folder, "executor"),
    });
    cleanUp.defer(() => executor.close());
    bindings.MAZDA_EXECUTOR_URL = executor.url;
  }

  const reader = createLocalReader(join(ROOT, workers.find(({ name }) => name === "mazda-reader")?.modules[0] ?? ""));
  cleanUp.defer(reader.close);
  const services = { LOCAL_MAIL: saveMailIn(outbox), LOCAL_READER: reader.fetch, LOCAL_DISK: disk.fetch };

  const state = privateFolder(join(folder, "state"));
  const folders = { resourcePersistencePath: state, resourceTmpPath: privateFolder(join(folder, "tmp")) };
  await migrate(folders);
  const shared: V4SharedOptions = {
    ...probes,
    host: "127.0.0.1",
    port,
    cf: false,
    ...folders,
    unsafeTriggerHandlers: openHandlers,
  };
  const secret = newToken();
  const launch = (options: V4SharedOptions): Instance["miniflare"] =>
    new Miniflare(
      miniflareOptions(workers, options, bindings, services, (own) => [
        ...rewire([...own, ...beside]),
        triggerWorker(secret),
      ]),
    );
  await sealOldTokens(state, async () => {
    const unseen = launch({ ...shared, port: 0 });
    await fireCron(unseen, secret, "@tokens").finally(() => unseen.dispose());
  });
  const miniflare = launch(shared);
  cleanUp.defer(() => miniflare.dispose());
  const url = (await miniflare.ready).origin;

  const fire = (cron: string): Promise<void> => fireCron(miniflare, secret, cron);
  await fire("@reboot");

  const running = cleanUp.move();
  const crons = workers.flatMap((worker) => worker.crons);
  return { url, token, miniflare, crons, fire, close: () => running.disposeAsync() };
}
