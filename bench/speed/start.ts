// The time from `npm start`, already built, to the first 200 from /health. It uses the Node and npm that you ran it with.
// And the time of commands that do next to nothing.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildWorkers, ROOT } from "../../src/cli/local/build.ts";
import { startServer } from "../../src/cli/server.ts";
import { stopwatch } from "./load.ts";

/** Without the folder that the launcher put first, so that each start goes through the launcher as a user's does. */
const PATH = process.env.PATH?.split(delimiter).slice(1).join(delimiter);

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function secondsToReady(data: string): Promise<number> {
  const port = await freePort();
  const began = performance.now();
  const npm = spawn("npm", ["start", "--", "--port", String(port), "--data", data], {
    cwd: ROOT,
    env: { ...process.env, PATH },
    stdio: ["ignore", "ignore", "inherit"],
  });
  while (!(await fetch(`http://127.0.0.1:${port}/health`).catch(() => null))?.ok) {
    if (npm.exitCode !== null) throw new Error(`npm start ended with ${npm.exitCode}.`);
    await sleep(25);
  }
  const seconds = (performance.now() - began) / 1_000;
  npm.kill();
  await once(npm, "exit");
  return seconds;
}

export async function measureStarts(rounds: number): Promise<Record<string, number[]>> {
  await buildWorkers();
  const times = { "a new data folder": [] as number[], "an old one": [] as number[] };
  for (let round = 0; round < rounds; round++) {
    const data = mkdtempSync(join(tmpdir(), "mazda-bench-"));
    for (const seconds of Object.values(times)) seconds.push(await secondsToReady(data));
    rmSync(data, { recursive: true });
  }
  return times;
}

async function secondsOf(rounds: number, node: string, ...args: string[]): Promise<number[]> {
  const times: number[] = [];
  for (let round = 0; round <= rounds; round++) {
    const elapsed = stopwatch();
    const [code] = await once(spawn(node, args, { stdio: ["ignore", "ignore", "inherit"] }), "exit");
    if (code !== 0) throw new Error(`${args.join(" ")} ended with ${code}.`);
    times.push(elapsed());
  }
  // The first may have had to build the command.
  return times.slice(1);
}

type CommandTimes = { version: string; bare: number[]; times: Record<string, number[]> };

/** On this Node, and on npm's if that is an older one, which has to start this one. */
export async function measureCommands(rounds: number): Promise<CommandTimes[]> {
  await using cleanUp = new AsyncDisposableStack();
  const data = mkdtempSync(join(tmpdir(), "mazda-bench-"));
  cleanUp.defer(() => rmSync(data, { recursive: true }));
  cleanUp.defer((await startServer(data, 0, {})).close);
  const measured: CommandTimes[] = [];
  for (const node of new Set([process.execPath, process.env.npm_node_execpath ?? process.execPath])) {
    const mazda = (...args: string[]): Promise<number[]> =>
      secondsOf(rounds, node, join(ROOT, "bin/mazda.js"), ...args);
    measured.push({
      version: execFileSync(node, ["--version"], { encoding: "utf8" }).trim().slice(1),
      bare: await secondsOf(rounds, node, "-e", ""),
      times: {
        "--version": await mazda("--version"),
        "--help": await mazda("--help"),
        status: await mazda("status", "--data", data),
      },
    });
  }
  return measured;
}
