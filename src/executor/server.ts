import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { createApp } from "./app.ts";
import { sdkSettings } from "./config.ts";
import { createConversations } from "./conversations.ts";
import { lettaRoutes } from "./letta.ts";
import { createModels } from "./ocr/models.ts";
import { createOcrPool, OCR_PROCESSES, type Reading } from "./ocr/pool.ts";
import { sdkRoutes } from "./sdk/routes.ts";
import { createSdkRunner } from "./sdk/runner.ts";
import { stepRoutes } from "./steps.ts";
import { createWorkQueue } from "./work-queue.ts";
import { workshopSettings } from "./workshop/config.ts";
import { workshopRoutes } from "./workshop/routes.ts";
import { createWorkshop } from "./workshop/workshop.ts";

export type ExecutorOptions = {
  port: number;
  token: string;
  host?: string;
  /** Its settings, by their MAZDA_* names. */
  variables?: Record<string, string>;
  /** Where it keeps finished runs and its own working folders. Without it, a temporary folder that goes at close. */
  data?: string;
  /** How long a request waits for its result before it is answered 202. */
  hold_ms?: number;
  /** How many files may be running or waiting. Each stays in memory until it is read. */
  max_pending?: number;
};
export type RunningExecutor = { url: string; close(): Promise<void> };

/** The listener gives a look-alike. `bodyLimit` copies a request that states no length, and Node copies only its own. */
const nodesOwn = ({ url, method, headers, body, signal }: Request): Request =>
  new Request(url, { method, headers, body, signal, duplex: "half" });

export async function startExecutor(options: ExecutorOptions): Promise<RunningExecutor> {
  if (options.token.trim() === "") throw new Error("The executor needs a token. Set MAZDA_EXECUTOR_TOKEN.");
  const settings = sdkSettings(options.variables ?? {});
  const repositories = workshopSettings(options.variables ?? {});
  const pool = createOcrPool();
  // A throw-away server is given no variables, and must not download what the machine was told not to.
  const models = createModels({
    folder: options.variables?.MAZDA_OCR_MODELS ?? (process.env.MAZDA_OCR_MODELS || undefined),
  });
  let hadModels = false;
  async function read(bytes: Uint8Array): Promise<Reading> {
    const files = await models.get();
    // What Tesseract read before the models came must not be given again.
    if (files && !hadModels) ocr.forget();
    hadModels = files !== null;
    return pool.read(bytes, files);
  }
  const ocr = createWorkQueue(read, {
    concurrency: OCR_PROCESSES,
    maxPending: options.max_pending ?? 32,
    maxResults: 256,
    isGivenOnce: ({ outcome }) => outcome === "interrupted",
  });
  const holdMs = options.hold_ms ?? 20_000;
  const data = options.data ?? (await mkdtemp(join(tmpdir(), "mazda-executor-")));
  const conversations = createConversations({ folder: join(data, "runs"), holdMs });
  const sdk = await createSdkRunner(settings, data);
  const workshop = await createWorkshop(repositories, data);
  const routes = [
    stepRoutes(conversations),
    lettaRoutes(options.variables ?? {}, conversations),
    sdkRoutes(sdk, conversations, join(data, "runs")),
    workshopRoutes(workshop, conversations),
  ];
  const app = createApp({ token: options.token, ocr, engine: models.state, render: pool.render, holdMs, routes });
  // The executor shares its process with `mazda serve`, whose Request and Response must stay Node's own.
  const server = createServer(
    getRequestListener((request) => app.fetch(nodesOwn(request)), { overrideGlobalObjects: false }),
  );
  await once(server.listen(options.port, options.host ?? "127.0.0.1"), "listening");
  const { address, family, port } = server.address() as AddressInfo;
  return {
    url: `http://${family === "IPv6" ? `[${address}]` : address}:${port}`,
    async close(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      conversations.close();
      models.close();
      await Promise.all([closed, pool.close(), sdk.close(), workshop.close()]);
      if (!options.data) await rm(data, { recursive: true, force: true });
    },
  };
}
