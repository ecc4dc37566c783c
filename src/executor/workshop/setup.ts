import { constants } from "node:fs";
import { cp, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { z } from "zod";
import { Refusal } from "../../shared/core/refusal.ts";
import { destination } from "../sdk/workspace.ts";
import { gitDirOf, readJson, type Scratch, withGit } from "./clone.ts";
import { inShell } from "./commands.ts";
import { fingerprint, found, remove, replaceFile } from "./disk.ts";
import { itemsOf } from "./git.ts";
import type { Runner } from "./runner.ts";
import { checkOut, discard, type Worktree, worktreeOf } from "./worktree.ts";

/** `products` are the files and folders that the set-up added to a checkout, such as `node_modules`. */
const SetUp = z.object({ products: z.array(z.string()), fingerprint: z.string() });
type SetUp = z.infer<typeof SetUp>;

const CACHES = ["__pycache__/", ".pytest_cache/"];

/** No agent's worktree can have this name. */
const placeOf = (scratch: Scratch): Worktree => worktreeOf(scratch, "_setup");
const notesOf = (scratch: Scratch): string => join(placeOf(scratch).admin, "setup.json");

export const productsOf = async (scratch: Scratch): Promise<string[]> =>
  (await readJson(notesOf(scratch), SetUp))?.products ?? [];

async function exclude(scratch: Scratch, products: string[]): Promise<void> {
  const patterns = products.map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&").replaceAll("\n", "?")}`);
  await replaceFile(join(gitDirOf(scratch.folder), "info", "exclude"), [...CACHES, ...patterns, ""].join("\n"));
}

/** Runs the set-up on the base commit, unless it has been run. */
export const setUp = (scratch: Scratch, runner: Runner): Promise<SetUp | null> =>
  scratch.turns.alone(`setup ${scratch.folder}`, async () => {
    const command = scratch.entry.setup_command;
    if (!command) return exclude(scratch, []).then(() => null);
    const done = await readJson(notesOf(scratch), SetUp);
    if (done) return done;
    const tree = placeOf(scratch);
    await checkOut(tree, scratch.record.base);
    const { exit_code, stopped, output } = await runner.run(tree, inShell(command).argv, "setup");
    if (exit_code !== 0) {
      await discard(tree);
      const cause = stopped ?? `Its exit code was ${exit_code}.`;
      throw new Refusal(422, `The set-up (${command}) failed. ${cause}\n${output.slice(-2_000)}`.trim());
    }
    const added = await withGit(scratch, () => tree.git.run(["ls-files", "-z", "--others", "--directory"]));
    const products = itemsOf(added).map((path) => path.replace(/\/$/, ""));
    const made = { products, fingerprint: await fingerprint(tree.path) };
    await exclude(scratch, products);
    await replaceFile(notesOf(scratch), JSON.stringify(made));
    return made;
  });

/**
 * Gives a worktree the set-up's products, or says why it cannot. They are copied and not mounted, since test runners
 * write into `node_modules` and `target`, and no later trial must see that.
 */
export async function furnish(tree: Worktree, runner: Runner): Promise<string | null> {
  const marker = join(tree.admin, "furnished");
  if (!tree.scratch.entry.setup_command || (await found(marker))) return null;
  const made = await setUp(tree.scratch, runner);
  const from = placeOf(tree.scratch).path;
  if (!runner.confined && (await fingerprint(from)) !== made?.fingerprint) return "The shared set-up was altered.";
  for (const product of made?.products ?? []) {
    const to = join(tree.path, product);
    const parent = await found(dirname(to));
    if ((await destination(dirname(to))) !== dirname(to) || (parent && !parent.isDirectory())) {
      return `The set-up's ${product} has no place: a link or a file stands where its folder was.`;
    }
    await remove(to);
    const exactly = { verbatimSymlinks: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE };
    await cp(join(from, product), to, { recursive: true, ...exactly });
  }
  await writeFile(marker, "");
  return null;
}
