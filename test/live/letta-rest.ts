import { type ChildProcess, execFileSync, type SpawnOptions, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lettaPython, postgresql } from "./install.ts";
import { freePort } from "./llama.ts";

const NOBODY = 65_534;
const LOG_CHARACTERS = 200_000;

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
    log: () => log,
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

/** Letta's Python server and its database on loopback, with the OpenAI-compatible model at `modelUrl`. */
export async function startRestServer(modelUrl: string) {
  const python = lettaPython();
  const database = await startPostgres(randomUUID());
  const home = mkdtempSync(join(tmpdir(), "mazda-letta-rest-"));
  const refused = join(home, "refused.txt");
  writeFileSync(refused, "");
  const [port, token] = [await freePort(), randomUUID()];
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    PYTHONUNBUFFERED: "1",
    LETTA_PG_URI: database.uri,
    LETTA_SERVER_SECURE: "true",
    LETTA_SERVER_PASSWORD: token,
    LETTA_DISABLE_TRACING: "true",
    DO_NOT_TRACK: "1",
    OPENAI_BASE_URL: modelUrl,
    OPENAI_API_KEY: "test-key",
  };
  const command = [python, join(import.meta.dirname, "letta_server.py"), `${port}`, refused];
  const server = await started(command, { cwd: home, env }, (log) => log.includes("Uvicorn running on")).catch(
    async (error) => {
      await database.close();
      throw error;
    },
  );
  return {
    url: `http://127.0.0.1:${port}`,
    token,
    log: server.log,
    /** The hosts that it tried to reach, other than this one. */
    refused: () => readFileSync(refused, "utf8"),
    async close() {
      await server.close();
      await database.close();
      rmSync(home, { recursive: true });
    },
  };
}
