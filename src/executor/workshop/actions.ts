import { isUtf8 } from "node:buffer";
import { mkdir, readFile, unlink, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import type { Action, ActionResult, CommandRun, Trial } from "../../shared/agents/suzuki/contracts/workshop.ts";
import { jsonDigest } from "../../shared/core/digest.ts";
import { isRefusal, Refusal } from "../../shared/core/refusal.ts";
import { isInside } from "../sdk/workspace.ts";
import { type Scratch, withGit } from "./clone.ts";
import { invocationOf, whyNotAllowed } from "./commands.ts";
import { found, MB, reach, remove, replaceFile } from "./disk.ts";
import type { Outcome } from "./process.ts";
import { notStarted, type Runner } from "./runner.ts";
import { furnish, productsOf } from "./setup.ts";
import { checkOut, discard, noteEdit, type Worktree, worktreeOf } from "./worktree.ts";

/** Runs a command that came from a report or an agent, if it is allowed. */
async function execute(tree: Worktree, command: string, runner: Runner): Promise<Outcome> {
  const { entry, record } = tree.scratch;
  const invocation = invocationOf(entry, command, record.approved_command);
  if (!invocation) throw new Refusal(403, whyNotAllowed(entry));
  if (command.trim() === entry.reprocess_command && !record.document) {
    return notStarted(record.document_problem ?? "The clone has no document to reprocess.", runner.confined);
  }
  const fault = await furnish(tree, runner);
  if (fault) return notStarted(fault, runner.confined);
  // A test's name or line follows its file after a colon.
  for (const path of invocation.added.flatMap((word) => word.split(":"))) {
    // A runner fails on a test file that is not there, which would pass for the bug until any such file is added.
    const absent = !(await found(await reach(tree.path, path)));
    if (absent && path.includes("/") && /\.\w{1,8}$/.test(path)) {
      return notStarted(`There is no file ${path}.`, runner.confined);
    }
  }
  return runner.run(tree, invocation.argv);
}

export async function runTrial(
  scratch: Scratch,
  { commit, run, without = [] }: Trial,
  runner: Runner,
): Promise<CommandRun> {
  const { test_command, reprocess_command } = scratch.entry;
  const command = typeof run === "object" ? run.command : { suite: test_command, reprocess: reprocess_command }[run];
  if (!command) return { command: "", commit, ...notStarted("No command is configured for this.", runner.confined) };
  const tree = worktreeOf(scratch, `_trial-${crypto.randomUUID()}`);
  try {
    await checkOut(tree, commit);
    for (const path of without) await remove(await reach(tree.path, path));
    return { command, commit, ...(await execute(tree, command, runner)) };
  } finally {
    await discard(tree);
  }
}

const MAX_FILE_BYTES = 8 * MB;
const MAX_ANSWER = 24_000;
const MAX_FOUND_LINE = 300;

/** Faults of the path that was asked for. Any other, such as a full disk, is the host's and is tried again. */
const PATH_FAULTS: Record<string, string> = {
  EISDIR: "That is a folder.",
  ENOTDIR: "A part of that path is a file, not a folder.",
  EEXIST: "A part of that path is a file, not a folder.",
  ENAMETOOLONG: "That name is too long.",
  EACCES: "That file's permissions forbid it.",
};

async function textOf(file: string, path: string): Promise<string> {
  const stats = await found(file);
  if (!stats?.isFile()) throw new Refusal(404, stats ? `${path} is not a file.` : `There is no file ${path}.`);
  if (stats.size > MAX_FILE_BYTES) throw new Refusal(413, `${path} is over 8 MB.`);
  const bytes = await readFile(file);
  if (bytes.includes(0)) throw new Refusal(415, `${path} is not text.`);
  return bytes.toString();
}

async function read(tree: Worktree, path: string, from_line: number): Promise<string> {
  const lines = (await textOf(await reach(tree.path, path), path)).split(/(?<=\n)/);
  if (from_line > lines.length) throw new Refusal(422, `${path} ends at line ${lines.length}.`);
  const rest = lines.slice(from_line - 1).join("");
  if (rest.length <= MAX_ANSWER) return rest;
  const shown = rest.slice(0, rest.lastIndexOf("\n", MAX_ANSWER) + 1) || `${rest.slice(0, MAX_ANSWER)}…\n`;
  return `${shown}[Of ${lines.length} lines. Read on with from_line ${from_line + shown.split("\n").length - 1}.]`;
}

async function lookThrough(tree: Worktree, args: string[], none: string): Promise<string> {
  // With no index, git tells what is on the disk and not what was last committed.
  const options = { env: { GIT_INDEX_FILE: join(tree.admin, "no-index") }, cut_at: MB };
  const { bytes, cut } = await withGit(tree.scratch, () => tree.git.ask(args, options));
  const lines = bytes.toString().trimEnd().split("\n");
  const text = lines.map((line) => line.slice(0, MAX_FOUND_LINE)).join("\n");
  if (!cut && text.length <= MAX_ANSWER) return text || none;
  return `${text.slice(0, MAX_ANSWER)}\n[There is more. Ask for less.]`;
}

async function changeable(tree: Worktree, file: string): Promise<string> {
  const product = (await productsOf(tree.scratch)).find((path) => isInside(join(tree.path, path), file));
  if (product) throw new Refusal(403, `${product} is made by the set-up, so a change there would be no part of a fix.`);
  if ((await found(file))?.isDirectory()) throw new Refusal(422, "That is a folder.");
  return file;
}

async function write(tree: Worktree, file: string, content: string): Promise<void> {
  await noteEdit(tree, file);
  await mkdir(dirname(file), { recursive: true });
  await replaceFile(file, content, join(tree.admin, "written"));
}

async function edit(tree: Worktree, action: Extract<Action, { tool: "edit_file" }>): Promise<string> {
  const { path } = action;
  const file = await changeable(tree, await reach(tree.path, path));
  const text = await textOf(file, path);
  if (!isUtf8(await readFile(file))) throw new Refusal(415, `${path} is not UTF-8, and an edit would damage it.`);
  // An edit whose answer was lost comes again, and would be made twice if `replace` holds `find`.
  const last = join(tree.admin, "last-edit");
  if ((await readFile(last, "utf8").catch(() => "")) === (await jsonDigest([action, text]))) return `Edited ${path}.`;
  // Models write LF, whatever the file has.
  const crlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
  const asInFile = (given: string): string => (crlf ? given.replace(/\r?\n/g, "\r\n") : given);
  const parts = text.split(asInFile(action.find));
  if (parts.length !== 2) {
    throw new Refusal(422, `\`find\` stands in ${parts.length - 1} places of ${path}, and must stand in exactly one.`);
  }
  const edited = parts.join(asInFile(action.replace));
  await writeFile(last, await jsonDigest([action, edited]));
  await write(tree, file, edited);
  return `Edited ${path}.`;
}

async function erase(tree: Worktree, path: string): Promise<string> {
  // A link is deleted itself, wherever it leads.
  const link = join(await reach(tree.path, dirname(path)), basename(path));
  const isLink = dirname(link) !== dirname(tree.path) && (await found(link))?.isSymbolicLink();
  const file = await changeable(tree, isLink ? link : await reach(tree.path, path));
  if (!(await found(file))) return `There is no file ${path}.`;
  await noteEdit(tree, file);
  await unlink(file);
  return `Deleted ${path}.`;
}

async function perform(tree: Worktree, action: Action, runner: Runner): Promise<string> {
  switch (action.tool) {
    case "list_files": {
      const folder = relative(tree.path, await reach(tree.path, action.path)) || ".";
      return lookThrough(tree, ["ls-files", "--others", "--exclude-standard", "--", folder], "No files are there.");
    }
    case "read_file":
      return read(tree, action.path, action.from_line);
    case "search":
      if (/[\n\0]/.test(action.text)) throw new Refusal(422, "Search for one line of text at a time.");
      return lookThrough(tree, ["grep", "--untracked", "-InF", "-e", action.text], "No line holds that text.");
    case "write_file":
      await write(tree, await changeable(tree, await reach(tree.path, action.path)), action.content);
      return `Wrote ${action.path}.`;
    case "edit_file":
      return edit(tree, action);
    case "delete_file":
      return erase(tree, action.path);
    case "run_command": {
      const { exit_code, stopped, output } = await execute(tree, action.command, runner);
      return `${stopped ? `Stopped. ${stopped}` : `Exit code ${exit_code}.`}\n${output}`;
    }
  }
}

export async function act(tree: Worktree, action: Action, runner: Runner): Promise<ActionResult> {
  try {
    return { refused: false, text: (await perform(tree, action, runner)).toWellFormed() };
  } catch (error) {
    const text = isRefusal(error) ? error.message : PATH_FAULTS[(error as NodeJS.ErrnoException).code ?? ""];
    if (!text) throw error;
    return { refused: true, text };
  }
}
