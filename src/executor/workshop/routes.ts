import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { z } from "zod";
import {
  Action,
  CloneId,
  CloneOrder,
  Commit,
  Tree,
  Trial,
  type Workshop,
} from "../../shared/agents/suzuki/contracts/workshop.ts";
import { type Ending, NOTHING_SPENT } from "../../shared/core/conversation.ts";
import { isRefusal } from "../../shared/core/refusal.ts";
import type { Conversations } from "../conversations.ts";
import { bodyOf, problem, stepResponse } from "../respond.ts";
import { keyOf } from "../steps.ts";

/** A document of 25 MB in base64. */
const MAX_BODY_BYTES = 40_000_000;

async function endingOf(result: Promise<unknown>): Promise<Ending> {
  try {
    return { text: JSON.stringify((await result) ?? null), spent: NOTHING_SPENT, error: null };
  } catch (error) {
    if (isRefusal(error)) return { text: "", spent: NOTHING_SPENT, error: error.message };
    throw error;
  }
}

/** The `Workshop` port over HTTP, as `relayedWorkshop` calls it. */
export function workshopRoutes(workshop: Workshop, conversations: Conversations): Hono {
  const app = new Hono().basePath("/workshop");
  app.use(bodyLimit({ maxSize: MAX_BODY_BYTES, onError: () => problem(413, "The request is over 40 MB.") }));

  function relay<Method extends keyof Workshop>(method: Method, shape: z.ZodType<Parameters<Workshop[Method]>>): void {
    const call = workshop[method] as (...args: unknown[]) => Promise<unknown>;
    app.post(`/${method}`, async (c) => {
      const { args } = await bodyOf(c, z.object({ args: shape }));
      // Each call can be made again, so its result, often a file of source code, is not worth the disk.
      return stepResponse(await conversations.start(keyOf(c), () => endingOf(call(...args)), { durable: false }));
    });
  }

  relay("state", z.tuple([]));
  relay("find", z.tuple([z.string()]));
  relay("allows", z.tuple([z.string(), z.string()]));
  relay("open", z.tuple([CloneOrder]));
  relay("checkout", z.tuple([Tree, Commit]));
  relay("merge", z.tuple([Tree, Commit]));
  relay("act", z.tuple([Tree, Action]));
  relay("commit", z.tuple([Tree, z.string()]));
  relay("try", z.tuple([Trial]));
  relay("diff", z.tuple([CloneId, Commit, Commit]));
  relay("publish", z.tuple([CloneId, z.string(), Commit]));
  relay("merged", z.tuple([CloneId, Commit]));
  relay("tidy", z.tuple([CloneId, z.object({ all: z.boolean() })]));
  return app;
}
