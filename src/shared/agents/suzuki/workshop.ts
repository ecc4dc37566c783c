import { z } from "zod";
import type { Link } from "../../core/platform/link.ts";
import {
  ActionResult,
  Branch,
  Clone,
  CommandRun,
  Diff,
  Repository,
  type Workshop,
  WorkshopState,
} from "./contracts/workshop.ts";

/** The workshop as the Workers reach it. Any of it may take minutes, so each call is submitted and then polled. */
export function relayedWorkshop(link: Link): Workshop {
  async function ask<Reply>(method: keyof Workshop, args: unknown[], reply: z.ZodType<Reply>): Promise<Reply> {
    const options = { key: crypto.randomUUID() };
    const { text, error } = await link.conversation(`/workshop/${method}`)({ args }, async () => [], options);
    if (error !== null) throw new Error(error);
    return reply.parse(JSON.parse(text));
  }
  const done = z.null().transform((): void => {});

  return {
    state: () => ask("state", [], WorkshopState),
    find: (...args) => ask("find", args, Repository.nullable()),
    allows: (...args) => ask("allows", args, z.boolean()),
    open: (...args) => ask("open", args, Clone),
    checkout: (...args) => ask("checkout", args, done),
    merge: (...args) => ask("merge", args, z.string()),
    act: (...args) => ask("act", args, ActionResult),
    commit: (...args) => ask("commit", args, z.string()),
    try: (...args) => ask("try", args, CommandRun),
    diff: (...args) => ask("diff", args, Diff),
    publish: (...args) => ask("publish", args, Branch),
    merged: (...args) => ask("merged", args, z.boolean()),
    tidy: (...args) => ask("tidy", args, done),
  };
}
