import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { z } from "zod";
import { withSocket } from "../../src/shared/fleet/letta/app-server-socket.ts";
import type { Script } from "../support/letta-script.ts";
import { lettaCode } from "./letta-install.ts";
import { MODEL, startScriptedModel } from "./letta-model.ts";

const START_MS = 120_000;
const PROBED = ["OLLAMA", "OLLAMA_CLOUD", "LMSTUDIO", "LLAMA_CPP", "LETTA"];

/** Built from nothing. The addresses that the server probes unasked all lead to the scripted model's 404. */
const environment = (home: string, origin: string) => ({
  PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
  HOME: home,
  LETTA_CODE_TELEM: "0",
  DO_NOT_TRACK: "1",
  DISABLE_AUTOUPDATER: "1",
  LETTA_SKIP_KEYCHAIN_CHECK: "1",
  LETTA_DISABLE_CRON_SCHEDULER: "1",
  ...Object.fromEntries(PROBED.map((name) => [`${name}_BASE_URL`, `${origin}/none`])),
});

/** The real App Server, with `script` as its model. Give the executor `variables`. */
export async function startLetta({ script }: { script: Script }) {
  const program = lettaCode();
  const folder = mkdtempSync(join(tmpdir(), "mazda-letta-"));
  const [home, cwd, tokenFile] = ["home", "cwd", "token"].map((name) => join(folder, name));
  const address = { url: "", token: randomUUID() };
  mkdirSync(home);
  mkdirSync(cwd);
  writeFileSync(tokenFile, address.token, { mode: 0o600 });

  /** One command of the App Server's own protocol, as someone other than Mazda would send it. */
  const command = (type: string, fields: object) =>
    withSocket(address, (socket) => socket.ask(type, fields, z.looseObject({})));
  const names = new Map<string, string>();
  const model = await startScriptedModel(script, async (agent_id) => {
    if (!names.has(agent_id)) names.set(agent_id, (await command("agent_retrieve", { agent_id })).agent.name);
    return names.get(agent_id);
  });

  const listen = ["--listen", "ws://127.0.0.1:0", "--ws-auth", "capability-token", "--ws-token-file", tokenFile];
  const server = spawn(process.execPath, [program, "server", "--backend", "local", ...listen], {
    cwd,
    env: environment(home, model.origin),
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  async function close() {
    server.kill("SIGKILL");
    await Promise.all([exited, model.close()]);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    address.url = await new Promise((resolve, reject) => {
      let printed = "";
      server.stdout.on("data", (data) => {
        printed += data;
        const url = /Listening on (ws:\S+)\s/.exec(printed)?.[1];
        if (url) resolve(url);
      });
      const fail = () => reject(new Error(`The App Server did not start.\n${printed}`));
      exited.then(fail, reject);
      setTimeout(fail, START_MS).unref();
    });
    const fields = { baseUrl: `${model.origin}/v1`, apiKey: "not-needed" };
    await command("connect_provider", { target: "local", provider_id: "openai-compatible", fields });
  } catch (error) {
    await close();
    throw error;
  }
  const handle = `openai-compatible/${MODEL}`;
  const variables = { MAZDA_LETTA_URL: address.url, MAZDA_LETTA_TOKEN: address.token, MAZDA_LETTA_MODEL: handle };
  return { ...address, model: handle, modelUrl: `${model.origin}/v1`, variables, command, close };
}
