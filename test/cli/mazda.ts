import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { ROOT } from "../../src/cli/local/build.ts";
import { runInProcess } from "./in-process.ts";

type Environment = Record<string, string>;

const LAUNCHER = [process.execPath, join(ROOT, "bin/mazda.js")];

export const example = (name: string) => join(ROOT, "examples", name);

/**
 * Runs the `mazda` command as a user would, in a folder that goes when the file's tests end. With `inProcess`, `run` and
 * `json` save the time that a process takes, for commands that only talk to a server and then return.
 */
export function useMazda({ inProcess = false } = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "mazda-cli-"));
  const inherited = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^MAZDA_(?!OCR_MODELS)/.test(name)),
  );
  const started: { stop(): Promise<unknown> }[] = [];
  afterAll(async () => {
    await Promise.all(started.map((each) => each.stop()));
    rmSync(cwd, { recursive: true, force: true });
  });

  function start(command: string[], env: Environment = {}) {
    const child = spawn(command[0], command.slice(1), { cwd, env: { ...inherited, ...env } });
    const seen = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (seen.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (seen.stderr += text));
    const ended = once(child, "close").then(([code]) => ({ code, ...seen }));
    const stop = (signal: NodeJS.Signals = "SIGTERM") => {
      child.kill(signal);
      return ended;
    };
    started.push({ stop });
    return { child, seen, ended, stop };
  }

  const launch = (args: string[], env?: Environment) => start([...LAUNCHER, ...args], env).ended;
  const run = (args: string[], env?: Environment) => (inProcess ? runInProcess(cwd, args, env) : launch(args, env));

  async function json(args: string[], env?: Environment) {
    const { code, stdout, stderr } = await run([...args, "--json"], env);
    if (stdout === "") throw new Error(stderr);
    return { code, body: JSON.parse(stdout) };
  }

  async function serve(args: string[], env?: Environment, command = [...LAUNCHER, "serve"]) {
    const server = start([...command, ...args], env);
    const failed = server.ended.then(({ stderr }) => Promise.reject(new Error(stderr)));
    while (!server.seen.stdout.includes("listening")) await Promise.race([once(server.child.stdout, "data"), failed]);
    return { ...server, url: new URL(server.seen.stdout.match(/http:\S+/)?.[0] ?? "") };
  }

  return { cwd, run, launch, json, serve };
}
