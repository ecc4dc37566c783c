import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Ending } from "../../shared/core/conversation.ts";
import { type Probe, SdkTask } from "../../shared/fleet/contracts/sdk.ts";
import type { Conversations } from "../conversations.ts";
import { bodyOf, problem, stepResponse } from "../respond.ts";
import { keyOf } from "../steps.ts";
import { createKeys } from "./keys.ts";
import type { SdkRunner } from "./runner.ts";
import { tabOf } from "./tab.ts";

/** 25 MB of files in base64, and the task. */
const MAX_BODY_BYTES = 40_000_000;

async function plainResponse({ text, spent, error }: Ending): Promise<Response> {
  if (error === null) return Response.json({ status: "ok", output: text, usage: spent });
  const failure = problem(422, error);
  return Response.json({ ...((await failure.json()) as object), usage: spent }, failure);
}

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
