import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setPriority } from "node:os";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { llamaServer, modelFile } from "./install.ts";

const REPOSITORY = "HuggingFaceTB/SmolLM2-360M-Instruct";
const NICENESS = 3;
const LOG_CHARACTERS = 2_000;

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** llama-server on loopback, and the variables that point Mazda at it. MAZDA_LIVE_GGUF names another model's file. */
export async function startLlama() {
  const file = process.env.MAZDA_LIVE_GGUF ?? modelFile(REPOSITORY);
  const threads = process.env.MAZDA_LIVE_THREADS ?? "1";
  const port = await freePort();
  const options = { model: file, host: "127.0.0.1", port, threads, "ctx-size": 8_192, parallel: 1, temp: 0, seed: 1 };
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const env = { ...process.env, MKL_NUM_THREADS: threads };
  const child = spawn(llamaServer(), [...args, "--offline"], { env, stdio: ["ignore", "ignore", "pipe"] });
  const stop = () => child.kill("SIGKILL");
  const exited = once(child, "exit");
  process.once("exit", stop);
  if (child.pid) setPriority(child.pid, NICENESS);
  let log = "";
  child.stderr.on("data", (chunk) => {
    log = (log + chunk).slice(-LOG_CHARACTERS);
  });

  const origin = `http://127.0.0.1:${port}`;
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  while (!(await fetch(`${origin}/health`).catch(() => null))?.ok) {
    if (!isRunning()) throw new Error(`llama-server stopped while it was starting:\n${log}`);
    await sleep(500);
  }
  const { build_info } = (await (await fetch(`${origin}/props`)).json()) as { build_info: string };
  const name = basename(file, ".gguf");
  return {
    description: `${name} on llama.cpp ${build_info}, threads: ${threads}`,
    variables: {
      MAZDA_MODEL_URL: `${origin}/v1`,
      MAZDA_MODEL: name,
      MAZDA_MODEL_TIMEOUT: "600",
      // A small model can repeat itself until it is stopped.
      MAZDA_MODEL_MAX_TOKENS: "256",
    },
    isRunning,
    async close() {
      process.off("exit", stop);
      stop();
      await exited;
    },
  };
}
