import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../../src/cli/local/build.ts";
import { newToken } from "../../src/cli/local/instance.ts";
import { startExecutor } from "../../src/executor/server.ts";

type Variables = Record<string, string>;

/** A hunt starts hundreds of processes, and each start takes longer the more memory its parent holds. */
async function startApart({ token, variables }: { token: string; variables: Variables }) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^MAZDA_(?!OCR_MODELS)/.test(name));
  const data = mkdtempSync(join(tmpdir(), "mazda-executor-"));
  const child = fork(join(ROOT, "bin/mazda.js"), ["executor", "--port", "0", "--data", data], {
    env: { ...Object.fromEntries(inherited), ...variables, MAZDA_EXECUTOR_TOKEN: token },
    execArgv: [],
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  const ended = once(child, "exit");
  const [said] = await Promise.race([once(child.stdout, "data"), ended]);
  const url = String(said).match(/http:\S+/)?.[0];
  if (!url) throw new Error("The executor did not start.");
  async function close() {
    child.kill();
    await ended;
  }
  return { url, close };
}

async function newExecutor(variables: Variables) {
  const token = newToken();
  const start = variables.MAZDA_REPOSITORIES ? startApart : startExecutor;
  const { url, close } = await start({ port: 0, token, variables });
  return { variables: { MAZDA_EXECUTOR_URL: url, MAZDA_EXECUTOR_TOKEN: token }, close };
}

let plainExecutor: ReturnType<typeof newExecutor> | undefined;

/** As `startInstance` would give. The one without settings stays, since its OCR processes are slow to start. */
export async function executorFor(variables: Variables) {
  if (variables.MAZDA_EXECUTOR_URL !== undefined) return {};
  if (Object.keys(variables).length > 0) return newExecutor(variables);
  plainExecutor ??= newExecutor({});
  return { variables: (await plainExecutor).variables };
}
