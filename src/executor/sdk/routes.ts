import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Ending } from "../../shared/core/conversation.ts";
import { jsonDigest, sha256 } from "../../shared/core/digest.ts";
import { Refusal } from "../../shared/core/refusal.ts";
import { type Probe, SdkTask } from "../../shared/fleet/contracts/sdk.ts";
import type { Conversations, Work } from "../conversations.ts";
import { bodyOf, problem, stepResponse } from "../respond.ts";
import { keyOf } from "../steps.ts";
import type { SdkRunner } from "./runner.ts";
import { tabOf } from "./tab.ts";

type BindKey = (key: string, task: SdkTask, work: Work) => Promise<Work>;

/**
 * Refuses a key whose run, under way or finished, was of another task: its caller would be given that task's answer.
 * `folder` is the conversations' own, so that a digest is pruned with the steps that it belongs to.
 */
function createKeys(folder: string): BindKey {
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

/** 25 MB of files in base64, and the task. */
const MAX_BODY_BYTES = 40_000_000;

async function plainResponse({ text, spent, error }: Ending): Promise<Response> {
  if (error === null) return Response.json({ status: "ok", output: text, usage: spent });
  const failure = problem(422, error);
  return Response.json({ ...((await failure.json()) as object), usage: spent }, failure);
}

/**
 * A plain call to `/claude_sdk` waits for its answer, and its run stops if the caller hangs up. With an
 * `Idempotency-Key`, the caller polls `/steps` and answers tool calls there, and a finished run is replayed for a week.
 * 403: the folder or model is not allowed. 422 with `usage`: the run met a limit, or a tool call was refused. 429: too
 * many wait, or the daily cap is spent. 503 with no `Retry-After`: something must be installed or set.
 */
export function sdkRoutes(runner: SdkRunner, conversations: Conversations, runs: string): Hono {
  const bindKey = createKeys(runs);
  const limit = bodyLimit({ maxSize: MAX_BODY_BYTES, onError: () => problem(413, "The request is over 40 MB.") });
  return new Hono()
    .post("/probe", async (c) => c.json({ sdk: await runner.readiness() } satisfies Probe))
    .post("/claude_sdk", limit, async (c) => {
      const task = await bodyOf(c, SdkTask);
      if (c.req.header("idempotency-key") === undefined) {
        return plainResponse(await runner.runPlain(task, c.req.raw.signal));
      }
      const key = keyOf(c);
      const work = await runner.prepare(task, await tabOf(runs, key));
      return stepResponse(await conversations.start(key, await bindKey(key, task, work)));
    });
}
