import { type ChildProcess, execFileSync, type SpawnOptions, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Hono } from "hono";
import { OpenAI } from "openai";
import { restLetta } from "../../src/shared/fleet/letta/rest.ts";
import { listening } from "../support/letta-rest.ts";
import type { Script } from "../support/letta-script.ts";
import { lettaPython, postgresql } from "./install.ts";
import { MODEL, startScriptedModel } from "./letta-model.ts";
import { freePort } from "./llama.ts";

const NOBODY = 65_534;
const LOG_CHARACTERS = 8_000;

/** A program that is running once `isReady` says so. */
async function started(command: string[], options: SpawnOptions, isReady: (log: string) => boolean) {
  const [program = "", ...args] = command;
  const child: ChildProcess = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  // PostgreSQL takes its own children down on this signal, and not on SIGKILL.
  const kill = () => child.kill("SIGQUIT");
  const exited = once(child, "exit");
  process.once("exit", kill);
  let log = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on("data", (chunk) => {
      log = (log + chunk).slice(-LOG_CHARACTERS);
    });
  }
  while (!isReady(log)) {
    if (child.exitCode !== null || child.signalCode !== null) throw new Error(`${program} did not start:\n${log}`);
    await sleep(200);
  }
  return {
    async close() {
      process.off("exit", kill);
      child.kill("SIGINT");
      await exited;
    },
  };
}

async function startPostgres(password: string) {
  const folder = mkdtempSync(join(tmpdir(), "mazda-postgres-"));
  // It will not run as root, and no other user can read root's cache: so root installs it beside the data.
  const isRoot = process.getuid?.() === 0;
  const prefix = postgresql(isRoot ? join(folder, "programs") : undefined);
  if (isRoot) chownSync(folder, NOBODY, NOBODY);
  const options = { ...(isRoot && { uid: NOBODY, gid: NOBODY }), cwd: folder, env: { PATH: process.env.PATH } };
  const port = await freePort();
  writeFileSync(join(folder, "password"), password);
  const init = ["-D", "data", "-U", "letta", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--no-sync"];
  execFileSync(join(prefix, "bin", "initdb"), init, { ...options, encoding: "utf8" });
  const command = [join(prefix, "bin", "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", `${port}`, "-k", "", "-F"];
  const server = await started(command, options, (log) => log.includes("ready to accept connections"));
  return {
    uri: `postgresql://letta:${password}@127.0.0.1:${port}/postgres?sslmode=disable`,
    async close() {
      await server.close();
      rmSync(folder, { recursive: true });
    },
  };
}

/** The scripted model only streams, and this server asks for whole replies. */
async function startWholeReplies(origin: string) {
  const client = new OpenAI({ baseURL: `${origin}/v1`, apiKey: "test-key", maxRetries: 0 });
  const app = new Hono()
    .get("/v1/models", () => client.models.list().asResponse())
    .post("/v1/chat/completions", async (c) => {
      const whole = await client.chat.completions.stream(await c.req.json()).finalChatCompletion();
      return c.json({ ...whole, created: Math.floor(Date.now() / 1_000) });
    })
    .onError((error, c) => c.json({ error: { message: error.message } }, error.status ?? 500));
  return listening(app);
}

/** Letta's Python server and its database on loopback, with `script` as its model. Give the executor `variables`. */
export async function startLettaRest({ script }: { script: Script }) {
  const python = lettaPython();
  const database = await startPostgres(randomUUID());
  const home = mkdtempSync(join(tmpdir(), "mazda-letta-rest-"));
  const refused = join(home, "refused.txt");
  writeFileSync(refused, "");
  const [port, token] = [await freePort(), randomUUID()];
  const url = `http://127.0.0.1:${port}`;
  const handle = `openai-proxy/${MODEL}`;
  const letta = restLetta({ url, token, model: handle });
  const scripted = await startScriptedModel(script, async (id) => (await letta.read(id)).name);
  const model = await startWholeReplies(scripted.origin);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    PYTHONUNBUFFERED: "1",
    LETTA_PG_URI: database.uri,
    LETTA_SERVER_SECURE: "true",
    LETTA_SERVER_PASSWORD: token,
    LETTA_DISABLE_TRACING: "true",
    LETTA_TRACK_PROVIDER_TRACE: "false",
    LETTA_DISABLE_SQLALCHEMY_POOLING: "false",
    DO_NOT_TRACK: "1",
    OPENAI_BASE_URL: `${model.url}/v1`,
    OPENAI_API_KEY: "test-key",
  };
  const command = [python, join(import.meta.dirname, "letta_server.py"), `${port}`, refused];
  async function closeTheRest() {
    await Promise.all([database.close(), model.close(), scripted.close()]);
    rmSync(home, { recursive: true });
  }
  const isReady = (log: string) => log.includes("Uvicorn running on");
  const server = await started(command, { cwd: home, env }, isReady).catch(async (error) => {
    await closeTheRest();
    throw error;
  });
  return {
    url,
    token,
    model: handle,
    variables: { MAZDA_LETTA_URL: url, MAZDA_LETTA_TOKEN: token, MAZDA_LETTA_MODEL: handle },
    /** The hosts that it tried to reach, other than this one. */
    refused: () => readFileSync(refused, "utf8"),
    close: () => server.close().then(closeTheRest),
  };
}
