import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { z } from "zod";
import { type Letta, LettaMessage, NewLettaAgent, Projection } from "../shared/fleet/contracts/letta.ts";
import { configuredLetta, type LettaVariables } from "../shared/fleet/letta/index.ts";
import type { Conversations } from "./conversations.ts";
import { bodyOf, problem, stepResponse } from "./respond.ts";
import { keyOf } from "./steps.ts";

const MAX_BODY_BYTES = 8_000_000;

/** Letta makes a path of an id. */
const Id = z.string().regex(/^\w[\w.:-]{0,199}$/, "expected the id of a Letta agent");
const Named = z.object({ id: Id });

/** The `Letta` port over HTTP, as `relayedLetta` calls it. */
export function lettaRoutes(variables: LettaVariables, conversations: Conversations): Hono {
  let configured: Letta | undefined;
  // At the first call and not at the start, since OCR must work without it.
  const letta = (): Letta => (configured ??= configuredLetta(variables));

  const app = new Hono().basePath("/letta");
  app.use(bodyLimit({ maxSize: MAX_BODY_BYTES, onError: () => problem(413, "The request to Letta is over 8 MB.") }));
  function relay<Body>(path: string, shape: z.ZodType<Body>, call: (body: Body) => Promise<unknown>): void {
    app.post(path, async (c) => Response.json((await call(await bodyOf(c, shape))) ?? null));
  }

  relay("/server", z.object({}), () => letta().server());
  relay("/create", NewLettaAgent, (agent) => letta().create(agent));
  relay("/read", Named, ({ id }) => letta().read(id));
  relay("/list", z.object({ tag: z.string().min(1) }), ({ tag }) => letta().list(tag));
  relay("/write", Named.extend({ projection: Projection }), ({ id, projection }) => letta().write(id, projection));
  relay("/recompile", Named.extend({ dry_run: z.boolean() }), ({ id, dry_run }) => letta().recompile(id, { dry_run }));
  relay("/remove", Named, ({ id }) => letta().remove(id));
  app.post("/converse", async (c) => {
    const message = await bodyOf(c, LettaMessage.extend({ agent_id: Id }));
    const key = keyOf(c);
    const { converse } = letta();
    return stepResponse(await conversations.start(key, (answer, signal) => converse(message, answer, { key, signal })));
  });
  return app;
}
