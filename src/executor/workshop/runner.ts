import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import pLimit from "p-limit";
import { sha256 } from "../../shared/core/digest.ts";
import { Outage } from "../../shared/core/outage.ts";
import { gitDirOf } from "./clone.ts";
import type { Entry } from "./config.ts";
import { disarm, found, MB, remove, removeFiles, sizeOf } from "./disk.ts";
import { type Outcome, overDisk, runProcess } from "./process.ts";
import { confine, type Sandbox, WORKTREE } from "./sandbox.ts";
import { lendRepository, type Worktree } from "./worktree.ts";

interface RunnerParts {
  sandbox: Sandbox;
  hidden: string[];
  concurrency: number;
  signal: AbortSignal;
}

export interface Runner {
  confined: boolean;
  run(tree: Worktree, argv: string[], purpose?: "setup"): Promise<Outcome>;
}

export const searchPathOf = ({ env }: Entry): string => env.PATH ?? "/usr/local/bin:/usr/bin:/bin";

export const notStarted = (stopped: string, confined: boolean): Outcome => ({
  exit_code: null,
  stopped,
  output: "",
  duration_ms: 0,
  confined,
});

const environment = (entry: Entry, home: string): Record<string, string> => ({
  HOME: home,
  TMPDIR: home,
  LANG: "C.UTF-8",
  CI: "1",
  NO_COLOR: "1",
  // Python would trust its cache of a file that was edited within the second, and the cache would be committed.
  PYTHONDONTWRITEBYTECODE: "1",
  ...entry.env,
  PATH: searchPathOf(entry),
});

export function createRunner({ sandbox: { bwrap, fault }, hidden, concurrency, signal }: RunnerParts): Runner {
  const limit = pLimit(concurrency);
  const confined = bwrap !== null;

  async function runWith(tree: Worktree, argv: string[], scratch: string, setup: boolean): Promise<Outcome> {
    const { entry, folder, record } = tree.scratch;
    const home = confined ? "/tmp" : scratch;
    const env = environment(entry, home);
    await mkdir(join(scratch, "document"), { recursive: true });
    if (record.document && !setup) {
      // Each command has its own copy, since an importer may move or rewrite what it has read.
      const bytes = await readFile(join(folder, "document")).catch(() => "");
      if ((await sha256(bytes)) !== record.document.sha256) return notStarted("The document was altered.", confined);
      await writeFile(join(scratch, "document", record.document.name), bytes);
      env.MAZDA_DOCUMENT = join(home, "document", record.document.name);
    }
    await lendRepository(tree);
    const began = (await found(join(tree.path, ".git")))?.ctimeMs ?? Date.now();
    const read_only = [...entry.read_only_paths, join(gitDirOf(folder), "objects")];
    const view = { worktree: tree.path, scratch, read_only, hidden, network: setup && entry.setup_network };
    const limits = { ...entry.limits, ...(setup ? { seconds: entry.limits.setup_seconds } : {}) };
    const writable = [tree.path, scratch];
    const start = bwrap ? { argv: confine(bwrap, view, env, argv), env: {} } : { argv, env };
    const outcome = await runProcess({ ...start, cwd: tree.path, confined, limits, writable }, signal);
    await disarm(tree.path);
    // Agents are refused absolute paths, and would copy these from a traceback.
    const output = outcome.output.replaceAll(`${confined ? WORKTREE : tree.path}/`, "");
    if ((await sizeOf(writable)) <= limits.disk_mb * MB) return { ...outcome, output };
    await removeFiles(tree.path, ({ ctimeMs }) => ctimeMs > began);
    return { ...outcome, output, exit_code: null, stopped: overDisk(limits.disk_mb) };
  }

  return {
    confined,
    run: (tree, argv, purpose) =>
      limit(async () => {
        // For a hunt that began while there was a sandbox. It waits, and is not failed.
        if (fault) throw new Outage({ reason: fault, retry_after_seconds: null });
        const scratch = join(tree.scratch.folder, "scratch", basename(tree.path));
        await remove(scratch);
        return runWith(tree, argv, scratch, purpose === "setup").finally(() => remove(scratch));
      }),
  };
}
