import type { CommandRun, Trial } from "../../shared/agents/suzuki/contracts/workshop.ts";
import { Refusal } from "../../shared/core/refusal.ts";
import type { Scratch } from "./clone.ts";
import { invocationOf, whyNotAllowed } from "./commands.ts";
import { found, remove } from "./disk.ts";
import { reach } from "./paths.ts";
import type { Outcome } from "./process.ts";
import { notStarted, type Runner } from "./runner.ts";
import { furnish } from "./setup.ts";
import { checkOut, discard, type Worktree, worktreeOf } from "./worktree.ts";

/** Runs a command that came from a report or an agent, if it is allowed. */
export async function execute(tree: Worktree, command: string, runner: Runner): Promise<Outcome> {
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
