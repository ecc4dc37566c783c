import { execFile } from "node:child_process";
import { join } from "node:path";
import { OFFLINE, ROOT } from "../../src/cli/local/build.ts";

const PROGRAM = join(ROOT, "node_modules/wrangler/bin/wrangler.js");

/** Runs wrangler as someone would at a prompt. `env` says where it finds Cloudflare. */
export function wrangler(args: string[], env: Record<string, string>, cwd = ROOT) {
  const options = { cwd, env: { ...process.env, ...OFFLINE, WRANGLER_NO_SKILLS_UPDATE_PROMPTS: "true", ...env } };
  return new Promise<{ code: unknown; said: string }>((resolve) =>
    execFile(process.execPath, [PROGRAM, ...args], { ...options, timeout: 100_000 }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, said: stdout + stderr }),
    ),
  );
}
