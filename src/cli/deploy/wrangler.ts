import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { OFFLINE } from "../local/build.ts";

const PROGRAM = join(dirname(createRequire(import.meta.url).resolve("wrangler/package.json")), "bin/wrangler.js");
/** The banner is what looks for a newer release. A log level of the user's own could silence the JSON that we read. */
const QUIET = { ...OFFLINE, WRANGLER_NO_SKILLS_UPDATE_PROMPTS: "true", WRANGLER_LOG: "log", FORCE_COLOR: "0" };

export interface RunOptions {
  /** Hands it the terminal, for its questions and its progress. */
  attached?: boolean;
  env?: Record<string, string>;
}

export interface Wrangler {
  /** Gives what it printed. A failure is thrown, in wrangler's own words. */
  run(args: string[], options?: RunOptions): Promise<string>;
  /** Writes JSON into the folder that it runs in, which only this user can read, and gives the path. */
  write(name: string, value: unknown): string;
  folder: string;
  /** Stops what still runs, and removes the folder with the secrets in it. */
  close(): Promise<void>;
}

export function openWrangler(): Wrangler {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "mazda-deploy-")));
  // Cloudflare's own CI sets the second, and wrangler would then upload every Worker over the one that it names.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(MAZDA_|WRANGLER_CI_OVERRIDE_NAME$)/.test(name));
  const stop = new AbortController();
  return {
    folder,
    async run(args, { attached = false, env = {} } = {}) {
      const child = spawn(process.execPath, [PROGRAM, ...args], {
        cwd: folder,
        env: { ...Object.fromEntries(inherited), ...QUIET, ...env },
        stdio: attached ? "inherit" : ["ignore", "pipe", "pipe"],
        signal: stop.signal,
      });
      const seen = { stdout: "", stderr: "" };
      child.stdout?.setEncoding("utf8").on("data", (text) => (seen.stdout += text));
      child.stderr?.setEncoding("utf8").on("data", (text) => (seen.stderr += text));
      const [code] = await once(child, "close");
      if (code === 0) return seen.stdout;
      throw new Error(seen.stderr.trim() || `wrangler ended with code ${code}.`);
    },
    write(name, value) {
      const path = join(folder, name);
      writeFileSync(path, JSON.stringify(value), { mode: 0o600 });
      return path;
    },
    async close() {
      stop.abort();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
