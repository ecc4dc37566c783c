import { z } from "zod";

export const Tier = z.enum(["strong", "cheap", "cheapest"]);
export type Tier = z.infer<typeof Tier>;

/** One entry of the executor's configuration. No other repository can be hunted. */
export const Repository = z
  .object({
    path: z.string(),
    test_command: z.string(),
    reprocess_command: z.string().nullable().describe("Reads the original document again; exit 0 is outcome A"),
    commands: z.array(z.string()).describe("What else may be run without an operator's word"),
    problems: z.array(z.string()).describe("What keeps it from being hunted now"),
  })
  .meta({ id: "Repository" });
export type Repository = z.infer<typeof Repository>;

export const WorkshopState = z.object({
  repositories: z.array(Repository),
  confined: z.boolean().describe("Whether commands run inside bubblewrap"),
});
export type WorkshopState = z.infer<typeof WorkshopState>;

export const CloneId = z.string().regex(/^[a-z0-9][a-z0-9_-]{0,79}$/);
export const Commit = z.string().regex(/^[0-9a-f]{40,64}$/);

export const CloneOrder = z.object({
  id: CloneId,
  repo_path: z.string(),
  commit: Commit.optional().describe("The live checkout's HEAD unless given"),
  /** The original document: its bytes, or a path that must lie inside the repository or its document folders. */
  document: z.union([z.object({ name: z.string(), base64: z.base64() }), z.object({ path: z.string() })]).optional(),
  approved_command: z.string().optional().describe("A failing command that an operator has allowed"),
});
export type CloneOrder = z.infer<typeof CloneOrder>;

export const Clone = z.object({
  id: CloneId,
  repository: Repository,
  base: Commit,
  has_document: z.boolean(),
  /** Why the document that was named could not be had. */
  document_problem: z.string().nullable(),
});
export type Clone = z.infer<typeof Clone>;

/** One worktree of a clone. */
export const Tree = z.object({ clone: CloneId, tree: z.string().regex(/^[a-z][a-z0-9-]{0,39}$/) });
export type Tree = z.infer<typeof Tree>;

/** What an agent may do in a worktree. Paths are relative to it. */
export const Action = z.discriminatedUnion("tool", [
  z.object({ tool: z.literal("list_files"), path: z.string().max(1_000).default(".") }),
  z.object({ tool: z.literal("read_file"), path: z.string().max(1_000), from_line: z.int().min(1).default(1) }),
  z.object({ tool: z.literal("search"), text: z.string().min(1).max(1_000) }),
  z.object({ tool: z.literal("write_file"), path: z.string().max(1_000), content: z.string().max(1_000_000) }),
  z.object({
    tool: z.literal("edit_file"),
    path: z.string().max(1_000),
    find: z.string().min(1).max(100_000),
    replace: z.string().max(1_000_000),
  }),
  z.object({ tool: z.literal("delete_file"), path: z.string().max(1_000) }),
  z.object({ tool: z.literal("run_command"), command: z.string().min(1).max(2_000) }),
]);
export type Action = z.infer<typeof Action>;

/** A refusal says why, in words for the agent. */
export const ActionResult = z.object({ refused: z.boolean(), text: z.string() });
export type ActionResult = z.infer<typeof ActionResult>;

/** A command as the executor ran it: the only kind of evidence that a proof takes. */
export const CommandRun = z
  .object({
    command: z.string(),
    commit: Commit,
    exit_code: z.int().nullable().describe("Null when it was stopped, or could not be started"),
    stopped: z.string().nullable().describe("Why it has no exit code"),
    output: z.string().describe("Its start and its end, when it is long"),
    duration_ms: z.number(),
    confined: z.boolean(),
  })
  .meta({ id: "CommandRun" });
export type CommandRun = z.infer<typeof CommandRun>;

export const Trial = z.object({
  clone: CloneId,
  commit: Commit,
  run: z.union([z.object({ command: z.string() }), z.enum(["suite", "reprocess"])]),
  without: z.array(z.string()).optional().describe("Files of the commit that are deleted before the command runs"),
});
export type Trial = z.infer<typeof Trial>;

export const ChangedFile = z.object({
  path: z.string(),
  change: z.enum(["added", "modified", "deleted"]).describe("A renamed file is one deleted and one added"),
  added: z.int(),
  removed: z.int(),
  /** `test`, or `harness`: what decides which tests run and how, and the files that the test command names. */
  role: z.enum(["source", "test", "harness"]),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

export const Diff = z.object({ files: z.array(ChangedFile), text: z.string(), cut: z.boolean() }).meta({ id: "Diff" });
export type Diff = z.infer<typeof Diff>;

export const Branch = z
  .object({
    name: z.string(),
    commit: Commit,
    fetch_commands: z.array(z.string()).describe("For a person to run in the live checkout"),
  })
  .meta({ id: "Branch" });
export type Branch = z.infer<typeof Branch>;

/**
 * The executor's scratch clones. Every call may be made again after a crash, and the slow ones are submitted and
 * polled. It throws an `Outage` when the executor is down, and an `Error` with the cause when it refuses.
 */
export interface Workshop {
  state(): Promise<WorkshopState>;
  /** The configured repository at this path, however it is spelt: only the executor's host can follow its links. */
  find(repo_path: string): Promise<Repository | null>;
  /** Whether the command is one of the repository's own, perhaps with plain arguments that stay inside the clone. */
  allows(repo_path: string, command: string): Promise<boolean>;
  /** Clones it, with no origin, and runs its set-up once. The same id again gives the same clone. */
  open(order: CloneOrder): Promise<Clone>;
  /** Makes the worktree, or takes it back, so that it holds `commit` and nothing else. */
  checkout(tree: Tree, commit: string): Promise<void>;
  /** Merges a commit into the worktree's branch, and gives its head. */
  merge(tree: Tree, commit: string): Promise<string>;
  act(tree: Tree, action: Action): Promise<ActionResult>;
  /** Commits the files that `act` wrote or deleted, and none that a command left. Gives the head. */
  commit(tree: Tree, message: string): Promise<string>;
  /** Runs a command in a fresh checkout of the commit, where nothing that an agent left uncommitted can count. */
  try(trial: Trial): Promise<CommandRun>;
  diff(clone: string, from: string, to: string): Promise<Diff>;
  /** Names the commit as a branch of the clone. Nothing is pushed. */
  publish(clone: string, name: string, commit: string): Promise<Branch>;
  /** Whether the live checkout's HEAD has this fix, as it is, rebased or squashed. It only reads the checkout. */
  merged(clone: string, commit: string): Promise<boolean>;
  /** Removes the worktrees and, unless a branch was published or with `all`, the clone. */
  tidy(clone: string, options: { all: boolean }): Promise<void>;
}
