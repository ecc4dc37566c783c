import { join, relative, sep } from "node:path";
import { Refusal } from "../../shared/core/refusal.ts";
import { destination, isInside } from "../sdk/paths.ts";
import { isGitName } from "./disk.ts";

const ONLY_THE_CLONE =
  "You work in a scratch clone, and paths are relative to its root. The live checkout and its virtualenv are not " +
  "yours: they are in use, and a fix must not depend on them. The clone is already set up.";

/** Where an agent's path leads, with its links resolved. Anything outside the worktree is refused with the reason. */
export async function reach(root: string, path: string): Promise<string> {
  const refuse = (why: string): Refusal => new Refusal(403, `${JSON.stringify(path)} ${why}`);
  const parts = path.split(/[/\\]/);
  if (/\p{Cc}/u.test(path)) throw refuse("holds a control character.");
  if (/^([/\\]|~(\w*\/|$)|[a-z]:[/\\])/i.test(path) || parts.includes("..")) {
    throw refuse(`is outside the clone, or goes by way of "..". ${ONLY_THE_CLONE}`);
  }
  const real = await destination(join(root, path));
  if (!real || !isInside(root, real)) throw refuse(`goes through a link that leaves the clone. ${ONLY_THE_CLONE}`);
  if ([...parts, ...relative(root, real).split(sep)].some(isGitName)) {
    throw refuse("is git's own. Change the files, and they will be committed for you.");
  }
  return real;
}
