import { realpath } from "node:fs/promises";
import { delimiter, isAbsolute, join, posix } from "node:path";
import type { Repository } from "../../shared/agents/suzuki/contracts/workshop.ts";
import { isInside } from "../sdk/workspace.ts";
import { plainWords } from "./commands.ts";
import type { Entry } from "./config.ts";
import { found } from "./disk.ts";
import { gitIn } from "./git.ts";
import { searchPathOf } from "./runner.ts";
import { shownPaths } from "./sandbox.ts";

const BUILT_IN = [".", ":", "cd", "command", "eval", "exec", "exit", "export", "set", "ulimit", "umask"];

interface Host {
  folder: string;
  confined: boolean;
  /** What keeps every repository from being hunted. */
  problems: string[];
}

async function checkoutProblem({ path }: Entry): Promise<string | null> {
  if (!(await found(path))) return `There is no folder ${path}.`;
  const asked = gitIn(path).ask(["rev-parse", "--show-toplevel", "--verify", "--quiet", "HEAD^{commit}"]);
  const answer = await asked.catch(() => null);
  if (!answer) return "The executor cannot run git. Install it.";
  if (!answer.bytes.toString().startsWith(`${path}\n`)) return `${path} is not the root of a git checkout.`;
  return answer.ok ? null : `${path} has no commit yet.`;
}

async function programProblem(entry: Entry, program: string, confined: boolean): Promise<string | null> {
  if (program.includes("/") && !isAbsolute(program)) {
    const committed = (await gitIn(entry.path).ask(["cat-file", "-e", `HEAD:${posix.normalize(program)}`])).ok;
    return committed || entry.setup_command ? null : `${program} is not committed, and no setup_command makes it.`;
  }
  const folders = isAbsolute(program) ? ["/"] : searchPathOf(entry).split(delimiter);
  // A relative folder is in the clone, which is not there to look in yet.
  if (BUILT_IN.includes(program) || !folders.every((folder) => isAbsolute(folder))) return null;
  const real = (path: string): Promise<string | null> => realpath(path).catch(() => null);
  const places = (await Promise.all(folders.map((folder) => real(join(folder, program))))).flatMap((at) => at ?? []);
  if (places.length === 0) return `${program} was not found. Install it, or give its folder in env.PATH.`;
  const shown = await Promise.all(shownPaths(entry.read_only_paths).map(real));
  const seen = !confined || places.some((place) => shown.some((folder) => folder && isInside(folder, place)));
  return seen ? null : `${places[0]} is hidden from confined commands. Add its installation to read_only_paths.`;
}

async function problemsOf(entry: Entry, host: Host): Promise<string[]> {
  const checkout = await checkoutProblem(entry);
  if (checkout) return [checkout];
  const commands = [entry.test_command, entry.reprocess_command, entry.setup_command, ...entry.commands];
  const programs = new Set(commands.flatMap((command) => plainWords(command?.split(" ")[0] ?? "") ?? []));
  const missing = await Promise.all([...programs].map((program) => programProblem(entry, program, host.confined)));
  const inside = `The executor's data is inside ${entry.path}, where nothing may be written. Move it with --data.`;
  return [...(isInside(entry.path, host.folder) ? [inside] : []), ...missing.flatMap((problem) => problem ?? [])];
}

export const describe = async (entry: Entry, host: Host): Promise<Repository> => ({
  path: entry.path,
  test_command: entry.test_command,
  reprocess_command: entry.reprocess_command ?? null,
  commands: entry.commands,
  problems: [...host.problems, ...(await problemsOf(entry, host))],
});
