import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { jsonDigest, sha256 } from "../../shared/core/digest.ts";
import { Refusal } from "../../shared/core/refusal.ts";
import type { SdkTask } from "../../shared/fleet/contracts/sdk.ts";
import type { Work } from "../conversations.ts";

export type BindKey = (key: string, task: SdkTask, work: Work) => Promise<Work>;

/**
 * Refuses a key whose run, under way or finished, was of another task: its caller would be given that task's answer.
 * `folder` is the conversations' own, so that a digest is pruned with the steps that it belongs to.
 */
export function createKeys(folder: string): BindKey {
  const underWay = new Map<string, string>();
  return async (key, task, work) => {
    // An agent that starts over words its request anew, so a task about documents is known by them.
    const digest = await jsonDigest(task.files?.length ? task.files : { ...task, max_cost_microdollars: undefined });
    const path = join(folder, `${await sha256(key)}.task`);
    const kept = await readFile(path, "utf8").catch(() => "");
    if ((underWay.get(key) ?? (kept || digest)) !== digest) {
      throw new Refusal(409, "This Idempotency-Key was used for a different task.");
    }
    return async (answer, signal) => {
      underWay.set(key, digest);
      try {
        const ending = await work(answer, signal);
        await mkdir(folder, { recursive: true, mode: 0o700 })
          .then(() => writeFile(path, digest))
          .catch((error) => console.warn("A task's digest could not be kept.", error));
        return ending;
      } finally {
        underWay.delete(key);
      }
    };
  };
}
