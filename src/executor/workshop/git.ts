import { spawn } from "node:child_process";
import { Refusal } from "../../shared/core/refusal.ts";

const TIME_LIMIT_MS = 600_000;
const MAX_OUTPUT_BYTES = 64_000_000;

const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.quotePath=false",
  // A commit that no branch names is still an earlier stage's result.
  "gc.auto=0",
  "maintenance.auto=false",
  // The executor may well run as another user than the live checkout's owner.
  "safe.directory=*",
  "user.name=Mazda",
  "user.email=mazda@localhost",
].flatMap((setting) => ["-c", setting]);

const ENVIRONMENT = {
  LC_ALL: "C",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_ATTR_NOSYSTEM: "1",
  GIT_ALLOW_PROTOCOL: "file",
  GIT_NO_LAZY_FETCH: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_TERMINAL_PROMPT: "0",
};

interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  /** Git is stopped at this many bytes, and what it wrote until then is the answer. */
  cut_at?: number;
}

interface GitAnswer {
  ok: boolean;
  cut: boolean;
  bytes: Buffer;
  complaint: string;
}

export interface Git {
  /** Its output without the last line's end. A failure is a refusal. */
  run(args: string[], options?: GitOptions): Promise<string>;
  ask(args: string[], options?: GitOptions): Promise<GitAnswer>;
}

/** Git in `cwd`. With `gitDir` it never looks for a `.git` there, which a command may have written. */
export function gitIn(cwd: string, gitDir?: string): Git {
  const place = gitDir ? { GIT_DIR: gitDir, ...(gitDir === cwd ? {} : { GIT_WORK_TREE: cwd }) } : {};

  const ask: Git["ask"] = (args, { input, env, cut_at } = {}) =>
    new Promise((resolve, reject) => {
      const child = spawn("git", [...SETTINGS, ...args], {
        cwd,
        env: { PATH: process.env.PATH, ...ENVIRONMENT, ...place, ...env },
        timeout: TIME_LIMIT_MS,
      });
      const chunks: Buffer[] = [];
      const most = cut_at ?? MAX_OUTPUT_BYTES;
      let [size, complaint] = [0, ""];
      child.stdout.on("data", (chunk: Buffer) => {
        if (size <= most) chunks.push(chunk);
        size += chunk.length;
        if (size > most) child.kill();
      });
      child.stderr.on("data", (chunk) => {
        complaint = (complaint + chunk).slice(-2_000);
      });
      // Git may end without reading all of its input.
      child.stdin.on("error", () => {}).end(input);
      child.on("error", reject).on("close", (code) => {
        const cut = size > most;
        const [ok, bytes] = [cut ? cut_at !== undefined : code === 0, Buffer.concat(chunks).subarray(0, most)];
        resolve({ ok, cut, bytes, complaint: cut ? "its answer is too long" : complaint.trim() });
      });
    });

  return {
    ask,
    async run(args, options) {
      const { ok, bytes, complaint } = await ask(args, options);
      if (!ok) throw new Refusal(422, `git ${args[0]} failed: ${complaint || "it was stopped"}`);
      return bytes.toString().replace(/\n$/, "");
    },
  };
}

/** The items of an answer that was asked for with `-z`. */
export const itemsOf = (text: string): string[] => text.split("\0").slice(0, -1);
